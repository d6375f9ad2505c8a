extends CharacterBody2D
## The thief, seen from the side. It jumps a little higher than the guards, and runs faster.

# In pixels a second.
const SPEED: float = 190.0
const JUMP_SPEED: float = 450.0

@onready var _sprite: Sprite2D = $Sprite2D


func _physics_process(delta: float) -> void:
	velocity.x = Input.get_axis(&"move_left", &"move_right") * SPEED
	velocity += get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = -JUMP_SPEED
	move_and_slide()
	if velocity.x != 0.0:
		_sprite.flip_h = velocity.x < 0.0

extends CharacterBody2D
## The thief, seen from above. Its WaryTarget2D makes the footsteps, and measures the light.

# In pixels a second. Sneaking is below the target's walk_noise_speed, so it is silent.
const SNEAK_SPEED: float = 45.0
const WALK_SPEED: float = 105.0
const RUN_SPEED: float = 165.0
const THROW_RANGE: float = 360.0
const SHADE := Color(0.5, 0.55, 0.75)
const STONE: PackedScene = preload("stone.tscn")

@onready var _sprite: Sprite2D = $Sprite2D
@onready var _target: WaryTarget2D = $WaryTarget2D


func _physics_process(_delta: float) -> void:
	var is_sneaking: bool = Input.is_action_pressed(&"crouch")
	var speed: float = RUN_SPEED if Input.is_action_pressed(&"run") else WALK_SPEED
	var way: Vector2 = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	velocity = way * (SNEAK_SPEED if is_sneaking else speed)
	move_and_slide()
	_target.visibility = 0.6 if is_sneaking else 1.0
	_sprite.self_modulate = SHADE.lerp(Color.WHITE, _target.get_light_level())
	_sprite.scale.y = _sprite.scale.x * (0.8 if is_sneaking else 1.0)
	if way.x != 0.0:
		_sprite.flip_h = way.x < 0.0


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"throw"):
		var aim: Vector2 = (make_input_local(event) as InputEventMouse).position
		var stone: Stone2D = STONE.instantiate()
		stone.position = position
		add_sibling(stone)
		stone.fly_to(position + aim.limit_length(THROW_RANGE))

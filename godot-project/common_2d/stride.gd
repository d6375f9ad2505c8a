extends Sprite2D
## Picks a figure's frame from how its body moves. Which way it faces is left to others.

## Frames 1 to 3 are steps, which are played in this order.
const STEPS: Array[int] = [1, 2, 3, 2]
const STANDING: int = 0
const LEAPING: int = 4
const PIXELS_PER_STEP: float = 13.0

var _walked: float = 0.0

@onready var _body: CharacterBody2D = get_parent()


func _physics_process(delta: float) -> void:
	var speed: float = _body.velocity.length()
	_walked += speed * delta
	if _body.motion_mode == CharacterBody2D.MOTION_MODE_GROUNDED and _body.velocity.y != 0.0:
		frame = LEAPING
	elif speed < 5.0:
		frame = STANDING
	else:
		frame = STEPS[int(_walked / PIXELS_PER_STEP) % STEPS.size()]

extends Node3D
## Rocks a model from foot to foot while its body moves, in place of a walk animation.

## The body whose speed sets the pace.
@export var body: CharacterBody3D
## Metres covered by one step.
@export var stride: float = 0.7

var _phase: float = 0.0


func _physics_process(delta: float) -> void:
	var speed: float = Vector2(body.velocity.x, body.velocity.z).length()
	_phase = fmod(_phase + speed * delta / stride * PI, TAU)
	var swing: float = sin(_phase) * minf(speed, 1.0)
	rotation.z = swing * 0.08
	position.y = absf(swing) * 0.07

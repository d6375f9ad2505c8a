extends "res://bench/baseline_guard.gd"
## The baseline on a plain Node3D, steered round other guards by its NavigationAgent3D.

## The default, 50 m, would make the engine search far more than a walker needs.
const NEIGHBOR_DISTANCE := 5.0

var _delta := 0.0


func _ready() -> void:
	super()
	nav.avoidance_enabled = true
	nav.neighbor_distance = NEIGHBOR_DISTANCE
	nav.max_speed = RUN
	nav.velocity_computed.connect(_on_velocity_computed)


func _step(delta: float) -> void:
	if nav.is_navigation_finished():
		_speed = 0.0
		nav.velocity = Vector3.ZERO
		return
	var heading := nav.get_next_path_position() - global_position
	heading.y = 0.0
	nav.velocity = heading.normalized() * _speed
	_delta = delta


func _on_velocity_computed(safe_velocity: Vector3) -> void:
	if _speed > 0.0:
		rotation.y = atan2(-safe_velocity.x, -safe_velocity.z)
		global_position += safe_velocity * _delta

extends Node3D
## Runs toward the mouse pointer, over any wall. A click fires a shot.

const SPEED := 14.0

var _goal := Vector3.ZERO


func _ready() -> void:
	_goal = position


func _physics_process(delta: float) -> void:
	position = position.move_toward(_goal, SPEED * delta)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_aim_at((event as InputEventMouseMotion).position)
	elif event is InputEventMouseButton and event.is_pressed():
		if (event as InputEventMouseButton).button_index == MOUSE_BUTTON_LEFT:
			Wary.report_noise_3d(self, global_position, &"gunshot")


func _aim_at(pointer: Vector2) -> void:
	var camera := get_viewport().get_camera_3d()
	var spot: Variant = Plane.PLANE_XZ.intersects_ray(
		camera.project_ray_origin(pointer), camera.project_ray_normal(pointer)
	)
	if spot != null:
		_goal = spot

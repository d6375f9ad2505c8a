@tool
extends RefCounted
## Maps between the level and one of the editor's viewports.

## None is the 2D viewport.
var camera: Camera3D

var _canvas: Transform2D
var _near: Plane


func _init(through: Camera3D = null) -> void:
	camera = through
	_canvas = EditorInterface.get_editor_viewport_2d().global_canvas_transform
	if camera:
		var eye := camera.get_camera_transform()
		_near = Plane(eye.basis.z, eye.origin - eye.basis.z * maxf(camera.near, 0.1))


func is_behind(point: Vector3) -> bool:
	return camera and _near.is_point_over(point)


func project(point: Vector3) -> Vector2:
	if camera:
		return camera.unproject_position(point) * _shrink()
	return _canvas * Vector2(point.x, point.y)


## A polygon on the screen, less what is behind the camera.
func project_polygon(points: PackedVector3Array) -> PackedVector2Array:
	var seen := Geometry3D.clip_polygon(points, _near) if camera else points
	return PackedVector2Array(Array(seen).map(project))


## A line on the screen, in as many pieces as are before the camera.
func project_line(points: PackedVector3Array) -> Array[PackedVector2Array]:
	var pieces: Array[PackedVector2Array] = [PackedVector2Array()]
	for index: int in points.size():
		var is_hidden := is_behind(points[index])
		if index > 0 and is_hidden != is_behind(points[index - 1]):
			var cut: Variant = _near.intersects_segment(points[index - 1], points[index])
			if cut != null:
				pieces[-1].append(project(cut))
			if is_hidden:
				pieces.append(PackedVector2Array())
		if not is_hidden:
			pieces[-1].append(project(points[index]))
	return pieces.filter(func(piece: PackedVector2Array) -> bool: return piece.size() > 1)


## The point of a plane that is under the mouse, or null.
func pick(mouse: Vector2, plane: Plane) -> Variant:
	if not camera:
		var pixel := _canvas.affine_inverse() * mouse
		return Vector3(pixel.x, pixel.y, 0.0)
	mouse /= _shrink()
	return plane.intersects_ray(camera.project_ray_origin(mouse), camera.project_ray_normal(mouse))


## The normal of the plane that holds an axis and best faces the camera.
func facing(axis: Vector3) -> Vector3:
	return _near.normal.slide(axis.normalized()).normalized()


# A viewport at half resolution has pixels of twice the size.
func _shrink() -> float:
	return (camera.get_viewport().get_parent() as SubViewportContainer).stretch_shrink

extends RefCounted
## Takes a viewport's positions, in either dimension, to its screen as it is now.

var screen: Rect2

var _viewport: Viewport
var _camera: Camera3D
var _canvas: Transform2D
var _near: Plane


func _init(viewport: Viewport) -> void:
	_viewport = viewport
	screen = viewport.get_visible_rect()
	_canvas = viewport.canvas_transform
	_camera = viewport.get_camera_3d()
	if _camera:
		var eye := _camera.get_camera_transform()
		var forward := -eye.basis.z.normalized()
		_near = Plane(forward, eye.origin + forward * maxf(_camera.near, 0.05))


## Where an agent is, or null if it is in another world.
func locate(agent: Node) -> Variant:
	var node := agent
	while node and not (node is Node3D or node is Node2D):
		node = node.get_parent()
	if not node:
		return null
	var world: Resource = node.get_world_3d() if node is Node3D else node.get_world_2d()
	return node.global_position if shows_world(world.get_instance_id()) else null


func shows_world(id: int) -> bool:
	return id in list_worlds()


## The instance ids of its worlds, in both dimensions.
func list_worlds() -> Array[int]:
	return [
		_viewport.find_world_3d().get_instance_id(), _viewport.find_world_2d().get_instance_id()
	]


## Where the view is in each of those worlds.
func list_centers() -> Array:
	var eye := _camera.global_position if _camera else Vector3.ZERO
	return [eye, _canvas.affine_inverse() * screen.get_center()]


## It is not finite for a point behind the camera.
func project(point: Variant) -> Vector2:
	if point is Vector2:
		return _canvas * point
	if not _camera or _near.distance_to(point) < -0.01:
		return Vector2.INF
	return _camera.unproject_position(point)


## Lower for points nearer the 3D camera, or the middle of a 2D screen. INF if all are out of view.
func rank(points: Variant) -> float:
	var box := Rect2(Vector2.INF, Vector2.ZERO)
	var ends := project_line(Array(points))
	for end: Vector2 in ends:
		box = box.expand(end) if box.is_finite() else Rect2(end, Vector2.ZERO)
	if not ends or not screen.intersects(box.grow(100.0)):
		return INF
	if points[0] is Vector3:
		return _camera.global_position.distance_to(points[0])
	return screen.get_center().distance_to(box.get_center())


## A line's visible pieces, as pairs of ends.
func project_line(points: Array) -> PackedVector2Array:
	var ends := PackedVector2Array()
	for i: int in points.size() - 1:
		var from := project(points[i])
		var to := project(points[i + 1])
		if _camera and points[i] is Vector3 and from.is_finite() != to.is_finite():
			var cut: Variant = _near.intersects_segment(points[i], points[i + 1])
			if cut != null:
				from = from if from.is_finite() else project(cut)
				to = to if to.is_finite() else project(cut)
		if from.is_finite() and to.is_finite():
			ends.append_array([from, to])
	return ends

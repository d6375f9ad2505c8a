extends Node3D
## A square floor strewn with walls. The same arguments always give the same level and places.

const WALL_HEIGHT := 3.0
const WALL_THICKNESS := 0.4
const CLEARANCE := 0.6

var size: float

var _random := RandomNumberGenerator.new()
var _footprints: Array[Rect2] = []


func _init(side := 200.0, wall_count := 400):
	size = side
	_random.seed = 1
	_add_box(Vector3(0, -0.5, 0), Vector3(size, 1, size))
	for i in wall_count:
		var extent := Vector2(_random.randf_range(3.0, 9.0), WALL_THICKNESS)
		if i % 2:
			extent = Vector2(extent.y, extent.x)
		var at := _random_point()
		_footprints.append(Rect2(at - extent / 2, extent).grow(CLEARANCE))
		_add_box(Vector3(at.x, WALL_HEIGHT / 2, at.y), Vector3(extent.x, WALL_HEIGHT, extent.y))


## `count` new places on the floor, clear of the walls, each with a random heading.
func random_poses(count: int) -> Array[Transform3D]:
	var poses: Array[Transform3D] = []
	while poses.size() < count:
		var at := _random_point()
		if not _footprints.any(func(footprint): return footprint.has_point(at)):
			var heading := Basis(Vector3.UP, _random.randf() * TAU)
			poses.append(Transform3D(heading, Vector3(at.x, 0, at.y)))
	return poses


func _random_point() -> Vector2:
	return Vector2(_random.randf() - 0.5, _random.randf() - 0.5) * size


func _add_box(at: Vector3, extent: Vector3):
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = extent
	var body := StaticBody3D.new()
	body.position = at
	body.add_child(collider)
	add_child(body)

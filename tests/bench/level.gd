extends NavigationRegion3D
## A square floor strewn with walls that shut nothing in, baked with Godot's default settings.
## The same arguments always give the same level and places.

const SIZE := 200.0
const WALLS := 400
const WALL_HEIGHT := 3.0
const WALL_THICKNESS := 0.4
## Keeps places on the navmesh, which stops short of walls and edges.
const CLEARANCE := 1.0
const CELLS_PER_METRE := 4.0
const EDGE_CLUSTER := -1

var size: float
## A clear place near the centre.
var middle: Vector3

var _random := RandomNumberGenerator.new()
var _blocked := BitMap.new()
var _footprints: Array[Rect2i] = []
## For each footprint, a number that it shares with all those it is joined to.
var _clusters: Array[int] = []


## `area` multiplies the floor and the number of walls alike.
func _init(area := 1.0):
	size = SIZE * sqrt(area)
	_random.seed = 1
	_blocked.create(_cell(Vector3.ONE * size / 2))
	_add_box(Vector3(0, -0.5, 0), Vector3(size, 1, size))
	while _footprints.size() < roundi(WALLS * area):
		var extent := Vector3(_random.randf_range(3.0, 9.0), WALL_HEIGHT, WALL_THICKNESS)
		if _footprints.size() % 2:
			extent = Vector3(extent.z, extent.y, extent.x)
		var at := _random_point()
		var reach := extent / 2 + Vector3.ONE * CLEARANCE
		var corner := _cell(at - reach)
		if _claim(Rect2i(corner, _cell(at + reach) - corner + Vector2i.ONE)):
			_add_box(at + Vector3.UP * WALL_HEIGHT / 2, extent)
	middle = random_place_around(Vector3.ZERO, 0.0, 10.0)


func _ready():
	navigation_mesh = NavigationMesh.new()
	navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	bake_navigation_mesh(false)


## A new place on the floor, clear of the walls.
func random_place() -> Vector3:
	return _first_clear(_random_point)


## A new clear place from `least` to `most` metres from `centre`.
func random_place_around(centre: Vector3, least: float, most: float) -> Vector3:
	return _first_clear(
		func(): return centre + random_heading().z * _random.randf_range(least, most)
	)


## A new clear place on the line between two clear places.
func random_place_between(from: Vector3, to: Vector3) -> Vector3:
	return _first_clear(func(): return from.lerp(to, _random.randf()))


func random_heading() -> Basis:
	return Basis(Vector3.UP, _random.randf() * TAU)


## Blocks the cells of a wall, unless it would close a ring with other walls or the floor's edge.
func _claim(footprint: Rect2i) -> bool:
	var inside := Rect2i(Vector2i.ZERO, _blocked.get_size()).grow(-int(CLEARANCE * CELLS_PER_METRE))
	var joined: Array[int] = []
	if not inside.encloses(footprint):
		joined.append(EDGE_CLUSTER)
	for i in _footprints.size():
		if _footprints[i].intersects(footprint):
			if _clusters[i] in joined:
				return false
			joined.append(_clusters[i])
	var cluster: int = joined.min() if joined else _footprints.size()
	if joined.size() > 1:
		_clusters.assign(_clusters.map(func(other): return cluster if other in joined else other))
	_footprints.append(footprint)
	_clusters.append(cluster)
	_blocked.set_bit_rect(footprint, true)
	return true


func _first_clear(propose: Callable) -> Vector3:
	var at: Vector3 = propose.call()
	while maxf(absf(at.x), absf(at.z)) > size / 2 - CLEARANCE or _blocked.get_bitv(_cell(at)):
		at = propose.call()
	return at


func _cell(at: Vector3) -> Vector2i:
	return Vector2i((Vector2(at.x, at.z) + Vector2.ONE * size / 2) * CELLS_PER_METRE)


func _random_point() -> Vector3:
	return Vector3(_random.randf() - 0.5, 0, _random.randf() - 0.5) * size


func _add_box(at: Vector3, extent: Vector3):
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = extent
	var body := StaticBody3D.new()
	body.position = at
	body.add_child(collider)
	add_child(body)

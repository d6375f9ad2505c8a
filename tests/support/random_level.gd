extends Node3D
## A seeded random level: four baked tiles that meet exactly, across a gap or with an overlap, upper
## storeys reached by ramps, and links, layers and costs.

const TILE := 24.0
const STOREY := 4.0
## Baked beyond each tile and cut off again, so that the mesh reaches the tile's edge.
const BORDER := 2.0
## How far the second row and column of tiles are moved. The last is too far to connect.
const SHIFTS := [0.0, 0.0, 0.0, 0.1, 0.2, -0.1, 0.6]
## The masks worth asking for paths with.
const MASKS := [1, 3, 3, 7]

var regions: Array[NavigationRegion3D] = []
var links: Array[NavigationLink3D] = []

var _random := RandomNumberGenerator.new()
var _geometry := NavigationMeshSourceGeometryData3D.new()


## With [param costs] off, every region and link costs its length.
func _init(level_seed: int, costs := true) -> void:
	_random.seed = level_seed
	_add_box(Vector3(TILE, -0.5, TILE), Vector3(2.0 * TILE, 1.0, 2.0 * TILE), Basis())
	for index in 30:
		_add_wall(_random_spot(0.0))
	for index in 3:
		_add_tower(_random.randi_range(1, 2))
	var shift := Vector3(_pick(SHIFTS), 0.0, _pick(SHIFTS))
	for cell in [Vector3.ZERO, Vector3.RIGHT, Vector3.BACK, Vector3(1, 0, 1)]:
		_add_region(cell * TILE, cell * shift, costs)
	for index in 8:
		_add_link(costs)


## A point on the mesh, on any storey and layer.
func random_point() -> Vector3:
	var region: NavigationRegion3D = _pick(regions)
	var mesh := region.navigation_mesh
	var vertices := mesh.get_vertices()
	var point := Vector3.ZERO
	var total := 0.0
	for index in mesh.get_polygon(_random.randi() % mesh.get_polygon_count()):
		var weight := _random.randf_range(0.05, 1.0)
		point += vertices[index] * weight
		total += weight
	return region.transform * (point / total)


## One of [constant MASKS].
func random_mask() -> int:
	return _pick(MASKS)


## What a path costs, with lengths taken in plan, where any two ways of cutting it up agree.
func cost_of(path: PackedVector3Array, mask: int) -> float:
	var total := 0.0
	var region := _region_at(path[0], null)
	for index in path.size() - 1:
		var from := path[index]
		var to := path[index + 1]
		var length := (to - from).slide(Vector3.UP).length()
		var link := _link_between(from, to, mask)
		if link:
			region = _region_at(to, null)
			total += link.enter_cost + link.travel_cost * length + region.enter_cost
			continue
		var steps := ceili(length / 0.25)
		for step in steps:
			var here := _region_at(from.lerp(to, (step + 0.5) / steps), region)
			total += (
				here.travel_cost * length / steps + (here.enter_cost if here != region else 0.0)
			)
			region = here
	return total


func _link_between(from: Vector3, to: Vector3, mask: int) -> NavigationLink3D:
	for link in links.filter(func(it): return it.navigation_layers & mask):
		for ends in [[from, to], [to, from]] if link.bidirectional else [[from, to]]:
			var off_start: Vector3 = ends[0] - link.start_position
			if off_start.length() < 1.0 and ends[1].distance_to(link.end_position) < 0.01:
				return link
	return null


## A path along a seam stays in the region that it is in.
func _region_at(point: Vector3, current: NavigationRegion3D) -> NavigationRegion3D:
	for region in ([current] if current else []) + regions:
		var tile: Rect2 = region.get_meta("tile")
		if tile.grow(0.21 if region == current else 0.0).has_point(Vector2(point.x, point.z)):
			return region
	return current if current else regions[0]


func _pick(options: Array) -> Variant:
	return options[_random.randi() % options.size()]


func _random_spot(margin: float) -> Vector3:
	var far := 2.0 * TILE - margin
	return Vector3(_random.randf_range(margin, far), 0.0, _random.randf_range(margin, far))


func _random_turn() -> Basis:
	return Basis(Vector3.UP, _pick([0.0, PI / 2.0, _random.randf() * TAU]))


func _add_box(centre: Vector3, size: Vector3, basis: Basis) -> void:
	var box := BoxMesh.new()
	box.size = size
	_geometry.add_mesh_array(box.get_mesh_arrays(), Transform3D(basis, centre))


func _add_wall(foot: Vector3) -> void:
	var size := Vector3(_random.randf_range(2.0, 8.0), 2.5, 0.5)
	_add_box(foot + Vector3.UP * size.y / 2.0, size, _random_turn())


## Floors over one another, each with a wall on it and a ramp along its side.
func _add_tower(storeys: int) -> void:
	var tower := Transform3D(_random_turn(), _random_spot(10.0))
	for storey in storeys:
		var top := Vector3.UP * (storey + 1) * STOREY
		var facing := 1.0 if storey % 2 == 0 else -1.0
		_add_box(tower * (top + Vector3.DOWN * 0.1), Vector3(16.0, 0.2, 10.0), tower.basis)
		_add_wall(tower * top)
		var slope := Basis(Vector3.BACK, facing * atan2(STOREY, 10.0))
		var middle := top + Vector3(0.0, -STOREY / 2.0 - 0.1, facing * 6.5)
		var size := Vector3(Vector2(10.0, STOREY).length(), 0.2, 3.0)
		_add_box(tower * middle, size, tower.basis * slope)
		for landing in [Vector3(6.5, -0.1, 0.0), Vector3(-6.5, -STOREY - 0.1, 0.0)]:
			var centre := top + Vector3(facing * landing.x, landing.y, facing * 6.5)
			_add_box(tower * centre, Vector3(3.0, 0.2, 3.0), tower.basis)


func _add_region(corner: Vector3, shift: Vector3, costs: bool) -> void:
	var mesh := NavigationMesh.new()
	mesh.border_size = BORDER
	mesh.filter_baking_aabb = AABB(corner, Vector3(TILE, 3.0 * STOREY, TILE)).grow(BORDER)
	NavigationServer3D.bake_from_source_geometry_data(mesh, _geometry)
	var region := NavigationRegion3D.new()
	region.position = shift
	region.navigation_mesh = mesh
	region.navigation_layers = 1 if regions.is_empty() else _pick([1, 1, 1, 2, 3, 4])
	region.use_edge_connections = _random.randf() < 0.9
	region.set_meta("tile", Rect2(corner.x + shift.x, corner.z + shift.z, TILE, TILE))
	if costs:
		region.travel_cost = _pick([1.0, 1.0, 0.5, 2.0, 4.0])
		region.enter_cost = _pick([0.0, 0.0, 3.0, 10.0])
	add_child(region)
	regions.append(region)


## Some ends are lifted out of reach of the mesh, which leaves the link unattached.
func _add_link(costs: bool) -> void:
	var link := NavigationLink3D.new()
	link.start_position = random_point() + Vector3.UP * _pick([0.0, -0.5, 0.5, 0.9, 1.2])
	link.end_position = random_point()
	link.bidirectional = _random.randf() < 0.5
	link.navigation_layers = _pick([1, 1, 2, 4])
	if costs:
		link.travel_cost = _pick([1.0, 1.0, 0.2, 3.0])
		link.enter_cost = _pick([0.0, 0.0, 5.0])
	add_child(link)
	links.append(link)

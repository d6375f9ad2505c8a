extends "site.gd"
## A 3D site with a navigation mesh. It chooses errands that its oracle knows to be possible.

const Figure := preload("figure_3d.gd")
const Oracle := preload("oracle.gd")

const SHORTEST := 5.0
const TRIES := 400

## The level's physics layers.
var mask := 1

var _bounds: AABB
var _map: RID
var _oracle: Oracle
var _triangles: Array[PackedVector3Array] = []
var _areas := PackedFloat32Array()


func origin(copy: int):
	var spacing := ceilf(maxf(_bounds.size.x, _bounds.size.z)) + 30.0
	return Vector3([0, 1, -1][copy % 3], 0, floori(copy / 3.0)) * spacing


func errand_between(from: Vector3, to: Vector3, of_figure: RefCounted, keys: Array) -> Errand:
	var ends := []
	for place in [from, to]:
		ends.append(NavigationServer3D.map_get_closest_point(_map, place + Oracle.HOVER))
		if ends[-1].distance_to(place) > 0.8:
			return null
	return _errand_on_mesh(ends, of_figure, keys)


func is_at_goal(errand: Errand, feet) -> bool:
	var offset: Vector3 = feet - errand.finish
	return Vector2(offset.x, offset.z).length() <= NEAR and absf(offset.y) <= 1.0


func is_out_of_level(feet) -> bool:
	return not _bounds.grow(5.0).has_point(feet)


## Bakes with Godot's defaults, and keeps the mesh away from the props in `avoided`.
func _bake(level: Node3D, avoided := []) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
	for prop in avoided:
		for outline in prop.outlines:
			if prop is Door:
				# A leaf is thinner than a cell, and would often close none.
				var half_cell := mesh.cell_size / 2
				outline = Geometry2D.offset_polygon(outline, half_cell, Geometry2D.JOIN_MITER)[0]
			var corners := Array(outline).map(func(it): return prop.place * Vector3(it.x, 0, it.y))
			geometry.add_projected_obstruction(corners, prop.place.origin.y - 0.5, 2.0, false)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	return mesh


## Notes the mesh as a place to choose points from.
func _survey(mesh: NavigationMesh, place := Transform3D()) -> void:
	_map = get_viewport().world_3d.navigation_map
	var vertices := place * mesh.vertices
	for vertex in vertices:
		_bounds = _bounds.expand(vertex)
	for i in mesh.get_polygon_count():
		var corners := Array(mesh.get_polygon(i)).map(func(index): return vertices[index])
		for j in range(2, corners.size()):
			_triangles.append(PackedVector3Array([corners[0], corners[j - 1], corners[j]]))
			_areas.append((corners[j] - corners[0]).cross(corners[j - 1] - corners[0]).length())


## Whether Wary has its own copy of a mesh.
func _has_copy(level: Node3D) -> bool:
	return not Wary.find_path_3d(level, Vector3.ZERO, Vector3.ONE).is_empty()


func _is_on_map(region: NavigationRegion3D) -> bool:
	var point := region.global_transform * region.navigation_mesh.vertices[0]
	return NavigationServer3D.map_get_closest_point_owner(_map, point) == region.get_rid()


## An errand with one end at `lowest` or above, if such a one can be found, and with both ends
## away from those of `others`. Null if there is none at all.
func _errand(dice: Dice, of_figure: Figure, lowest: float, keys: Array, others := []) -> Errand:
	for attempt in TRIES:
		var ends := [_point(dice, lowest if attempt < TRIES / 2.0 else -INF), _point(dice, -INF)]
		if dice.chance(0.4):
			ends.reverse()
		var errand := _errand_on_mesh(ends, of_figure, keys)
		if errand and not others.any(_crowds.bind([errand.start, errand.finish])):
			return errand
	return null


func _errand_on_mesh(ends: Array, of_figure: Figure, keys: Array) -> Errand:
	var feet := ends.map(_footing.bind(of_figure))
	if null in feet or not _is_in_play(ends[0]):
		return null
	var errand := Errand.new()
	errand.figure = of_figure
	errand.keys = keys
	errand.start = feet[0]
	errand.goal = ends[1]
	errand.finish = feet[1]
	return errand if _oracle.judge(errand, ends[0], ends[1]) and errand.length >= SHORTEST else null


## The bake leaves islands inside large solids, where nobody belongs.
func _is_in_play(_place: Vector3) -> bool:
	return true


func _point(dice: Dice, lowest: float) -> Vector3:
	var corners := _triangles[dice.rand_weighted(_areas)]
	for attempt in 50:
		if corners[0].y < lowest:
			corners = _triangles[dice.rand_weighted(_areas)]
	return corners[0].lerp(corners[1].lerp(corners[2], dice.randf()), sqrt(dice.randf()))


## Where the figure's feet rest at a point of the mesh, or null if it has no room to turn there.
func _footing(point: Vector3, of_figure: Figure):
	var space := get_viewport().world_3d.direct_space_state
	var width := 2.1 * of_figure.radius
	var query := PhysicsShapeQueryParameters3D.new()
	query.collision_mask = mask
	query.shape = Figure.prism(Vector3(width, 0.2, width), 12)
	query.transform.origin = point + Vector3.UP * 0.5
	query.motion = Vector3.DOWN * 1.2
	var share := space.cast_motion(query)[0]
	var feet := query.transform.origin + query.motion * share + Vector3.DOWN * 0.08
	query.shape = Figure.prism(Vector3(width, of_figure.height, width), 12)
	query.transform.origin = feet + Vector3.UP * of_figure.height / 2
	query.motion = Vector3.ZERO
	return feet if share < 1.0 and space.intersect_shape(query, 1).is_empty() else null


func _crowds(other: Errand, places: Array) -> bool:
	for place in places:
		if minf(place.distance_to(other.start), place.distance_to(other.finish)) < 2.5:
			return true
	return false

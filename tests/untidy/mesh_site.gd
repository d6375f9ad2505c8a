extends "site.gd"
## A 3D site with a navigation mesh. It chooses errands that the mesh promises to be possible.

const Figure := preload("figure_3d.gd")

const SHORTEST := 5.0
const TRIES := 400

## The level's physics layers.
var mask := 1

var _bounds: AABB
var _map: RID
var _triangles: Array[PackedVector3Array] = []
var _areas := PackedFloat32Array()


func origin(copy: int):
	var spacing := ceilf(maxf(_bounds.size.x, _bounds.size.z)) + 30.0
	return Vector3([0, 1, -1][copy % 3], 0, floori(copy / 3.0)) * spacing


func is_at_goal(errand: Errand, feet) -> bool:
	var offset: Vector3 = feet - errand.finish
	return Vector2(offset.x, offset.z).length() <= NEAR and absf(offset.y) <= 1.0


func is_out_of_level(feet) -> bool:
	return not _bounds.grow(5.0).has_point(feet)


## Bakes with Godot's defaults.
func _bake(level: Node3D) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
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
func _errand(dice: Dice, figure: Figure, lowest := -INF, others := []) -> Errand:
	for attempt in TRIES:
		var ends := [_point(dice, lowest if attempt < TRIES / 2.0 else -INF), _point(dice, -INF)]
		if dice.chance(0.4):
			ends.reverse()
		var feet := ends.map(_footing.bind(figure))
		if null in feet or others.any(_crowds.bind(feet)) or not _is_in_play(ends[0]):
			continue
		var path := _path(ends[0], ends[1])
		if _length_of(path) >= SHORTEST:
			var errand := Errand.new()
			errand.figure = figure
			errand.start = feet[0]
			errand.goal = ends[1]
			errand.finish = feet[1]
			errand.length = _length_of(path)
			return errand
	return null


## The bake leaves islands inside large solids, where nobody belongs.
func _is_in_play(_place: Vector3) -> bool:
	return true


## Empty unless it reaches the goal.
func _path(from: Vector3, to: Vector3) -> PackedVector3Array:
	var path := NavigationServer3D.map_get_path(_map, from, to, true)
	return path if path and path[-1].distance_to(to) < 0.05 else PackedVector3Array()


func _point(dice: Dice, lowest: float) -> Vector3:
	var corners := _triangles[dice.rand_weighted(_areas)]
	for attempt in 50:
		if corners[0].y < lowest:
			corners = _triangles[dice.rand_weighted(_areas)]
	return corners[0].lerp(corners[1].lerp(corners[2], dice.randf()), sqrt(dice.randf()))


## Where the figure's feet rest at a point of the mesh, or null if it has no room to turn there.
func _footing(point: Vector3, figure: Figure):
	var space := get_viewport().world_3d.direct_space_state
	var width := 2.1 * figure.radius
	var query := PhysicsShapeQueryParameters3D.new()
	query.collision_mask = mask
	query.shape = Figure.prism(Vector3(width, 0.2, width), 12)
	query.transform.origin = point + Vector3.UP * 0.5
	query.motion = Vector3.DOWN * 1.2
	var share := space.cast_motion(query)[0]
	var feet := query.transform.origin + query.motion * share + Vector3.DOWN * 0.08
	query.shape = Figure.prism(Vector3(width, figure.height, width), 12)
	query.transform.origin = feet + Vector3.UP * figure.height / 2
	query.motion = Vector3.ZERO
	return feet if share < 1.0 and space.intersect_shape(query, 1).is_empty() else null


func _crowds(other: Errand, places: Array) -> bool:
	for place in places:
		if minf(place.distance_to(other.start), place.distance_to(other.finish)) < 2.5:
			return true
	return false

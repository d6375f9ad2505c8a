extends SubViewport
## A level of boxes in a world of its own, in 3D, from above or from the side.
## Places are in metres with Y up. A view from above drops Y, and one from the side drops Z.

enum View { SOLID, TOP_DOWN, SIDE_ON }

const SCALE := 32.0
## Physics layers. Only walls block sight, and guards' bodies mind all three kinds of solid.
const WALL := 1
const CHARACTER := 2
const GLASS := 4
const BARS := 8
const SOLIDS := WALL | GLASS | BARS
const RADIUS := 0.35
const HEIGHT := 1.8
const EYE := 1.6

var view: View
## Holds all that is in the level.
var level: Node
## The triangles of the navigation mesh. There are none from the side.
var triangles: Array[PackedVector3Array] = []

var _outlines := NavigationMeshSourceGeometryData2D.new()
var _graph: WaryWaypointGraph2D
var _region: Node


func _init(of_view: View) -> void:
	view = of_view
	# A guard's seed comes from its path.
	name = "Yard"
	world_3d = World3D.new()
	world_2d = World2D.new()
	level = make("Node")
	level.name = "Level"
	add_child(level)


## An object of this dimension, such as "WaryEnemy".
func make(kind: String) -> Object:
	return ClassDB.instantiate(kind + ("3D" if view == View.SOLID else "2D"))


## A place, as the engine has it.
func at(place: Vector3):
	if view == View.SOLID:
		return place
	return Vector2(place.x, place.z if view == View.TOP_DOWN else -place.y) * SCALE


## A position of the engine's, as a place.
func place_of(position) -> Vector3:
	if view == View.SOLID:
		return position
	var flat: Vector2 = position / SCALE
	return Vector3(flat.x, 0, flat.y) if view == View.TOP_DOWN else Vector3(flat.x, -flat.y, 0)


func where(body: Node) -> Vector3:
	return place_of(body.global_position)


func put(node: Node, place: Vector3) -> Node:
	node.position = at(place)
	level.add_child(node, true)
	return node


## A solid whose underside has its middle at `foot`.
func box(foot: Vector3, size: Vector3, layer := WALL, yaw := 0.0) -> void:
	var body := make("StaticBody")
	var collider := make("CollisionShape")
	collider.shape = make("BoxShape" if view == View.SOLID else "RectangleShape")
	collider.shape.size = at(size).abs()
	body.add_child(collider)
	body.collision_layer = layer
	put(body, foot + Vector3.UP * size.y / 2)
	if view == View.SOLID:
		body.rotation.y = yaw
	elif view == View.TOP_DOWN:
		body.rotation = -yaw
		var area := Rect2(-collider.shape.size / 2, collider.shape.size)
		_outlines.add_obstruction_outline(body.transform * _corners(area))


## A floor. From above it has no collider, and what lies round it is water.
func ground(area: Rect2, height := 0.0) -> void:
	if view == View.TOP_DOWN:
		_outlines.add_traversable_outline(_corners(Rect2(area.position * SCALE, area.size * SCALE)))
	else:
		var middle := area.get_center()
		box(Vector3(middle.x, height - 8, middle.y), Vector3(area.size.x, 8, area.size.y))


## Bakes a mesh, or from the side a graph of these waypoints. Await it.
func bake(waypoints: Array[Vector3]) -> void:
	if view == View.SIDE_ON:
		_graph = WaryWaypointGraph2D.new()
		_graph.collision_mask = SOLIDS
		for place in waypoints:
			var waypoint := WaryWaypoint2D.new()
			waypoint.position = at(place + Vector3.UP * 0.1)
			_graph.add_child(waypoint, true)
		put(_graph, Vector3.ZERO)
		await ticks(8)
		return
	_region = make("NavigationRegion")
	var mesh := _bake_solid() if view == View.SOLID else _bake_flat()
	_region.set("navigation_mesh" if view == View.SOLID else "navigation_polygon", mesh)
	put(_region, Vector3.ZERO)
	var vertices := Array(mesh.get_vertices()).map(place_of)
	for index in mesh.get_polygon_count():
		var corners := Array(mesh.get_polygon(index)).map(func(it): return vertices[it])
		for corner in range(2, corners.size()):
			triangles.append(PackedVector3Array([corners[0], corners[corner - 1], corners[corner]]))
	await ticks(2)
	# Wary copies the mesh on a thread. However long that takes, a replay must have the same clock.
	var find := "find_path_3d" if view == View.SOLID else "find_path_2d"
	var is_ready := false
	for attempt in 14:
		is_ready = not Wary.call(find, level, at(triangles[0][0]), at(triangles[0][1])).is_empty()
		OS.delay_msec(0 if is_ready else 1 << attempt)
		await ticks(1)
	if not is_ready:
		push_error("gave up waiting for Wary's copy of the mesh")


## The navigation server's own path, which ends as near to `to` as it can.
func path(from: Vector3, to: Vector3) -> Array:
	var server = NavigationServer3D if view == View.SOLID else NavigationServer2D
	var found = server.map_get_path(_region.get_navigation_map(), at(from), at(to), true)
	return Array(found).map(place_of)


## What a ray meets first, as the physics server gives it.
func ray(from: Vector3, to: Vector3, mask: int, excluded: Array[RID] = []) -> Dictionary:
	var kind = PhysicsRayQueryParameters3D if view == View.SOLID else PhysicsRayQueryParameters2D
	return _space().intersect_ray(kind.create(at(from), at(to), mask, excluded))


## Whether a character can stand at a place, with a little room round it.
func has_room(feet: Vector3, room := 0.1) -> bool:
	var query := make("PhysicsShapeQueryParameters")
	var collider := _collider(RADIUS + room)
	query.shape = collider.shape
	query.transform = collider.transform.translated(at(feet + Vector3.UP * 0.15))
	query.collision_mask = SOLIDS | CHARACTER
	collider.free()
	return _space().intersect_shape(query, 1).is_empty()


## A ready enemy that faces along `heading`.
func guard(feet: Vector3, heading: Vector3, profile: WaryProfile) -> Node:
	var body := _character("WaryEnemy", "Guard")
	body.collision_mask = SOLIDS | CHARACTER
	body.profile = profile
	match view:
		View.SOLID:
			body.basis = Basis.looking_at(heading)
		View.TOP_DOWN:
			body.rotation = at(heading).angle()
		View.SIDE_ON:
			body.waypoint_graph = _graph
			body.get_agent().rotation = 0.0 if heading.x > 0 else PI
	return put(body, feet)


## A body that has the children `Target` and `Health`, and does not die.
func player(feet: Vector3) -> Node:
	var body := _character("CharacterBody", "Player")
	var health := WaryHealth.new()
	health.name = "Health"
	health.max_health = 100_000
	body.add_child(health)
	var target := make("WaryTarget")
	target.name = "Target"
	body.add_child(target)
	return put(body, feet)


## A scene for an enemy's `projectile`.
func projectile(settings: Dictionary) -> PackedScene:
	var root := make("WaryProjectile")
	for key in settings:
		root.set(key, settings[key])
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func noise(source: Node, place: Vector3, kind: StringName) -> void:
	Wary.call(
		"report_noise_3d" if view == View.SOLID else "report_noise_2d", source, at(place), kind
	)


func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


func _space() -> Object:
	return (world_3d if view == View.SOLID else world_2d).direct_space_state


func _character(kind: String, title: String) -> Node:
	var body := make(kind)
	body.name = title
	body.collision_layer = CHARACTER
	body.add_child(_collider(RADIUS))
	if view == View.TOP_DOWN:
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	return body


func _collider(radius: float) -> Node:
	var collider := make("CollisionShape")
	var units := 1.0 if view == View.SOLID else SCALE
	collider.shape = make("CircleShape" if view == View.TOP_DOWN else "CapsuleShape")
	collider.shape.radius = radius * units
	if view != View.TOP_DOWN:
		collider.shape.height = HEIGHT * units
	collider.position = at(Vector3.UP * HEIGHT / 2)
	return collider


func _bake_solid() -> Resource:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	return mesh


func _bake_flat() -> Resource:
	var polygon := NavigationPolygon.new()
	polygon.agent_radius = 0.5 * SCALE
	NavigationServer2D.bake_from_source_geometry_data(polygon, _outlines)
	return polygon


func _corners(area: Rect2) -> PackedVector2Array:
	var low := area.position
	return [low, Vector2(area.end.x, low.y), area.end, Vector2(low.x, area.end.y)]

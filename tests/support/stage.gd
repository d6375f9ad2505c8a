extends Node
## Builds one level in either dimension, from a plan in metres that is seen from above.
## Guards face +X.

const SCALE := 32.0
const CHARACTERS := 2

var is_flat: bool
var _walls: Array[Rect2] = []


func _init(flat: bool) -> void:
	is_flat = flat
	# A guard's seed comes from its path, and automatic names depend on the tests that ran before.
	name = "Stage"


## An object of this dimension, such as "WaryAgent".
func make(kind: String) -> Object:
	return ClassDB.instantiate(kind + ("2D" if is_flat else "3D"))


## A point of the plan, as the engine has it.
func at(point: Vector2):
	return point * SCALE if is_flat else Vector3(point.x, 0, point.y)


## A position or a velocity of the engine's, on the plan.
func plan(vector) -> Vector2:
	return vector / SCALE if is_flat else Vector2(vector.x, vector.z)


func where(agent: Node) -> Vector2:
	return plan(agent.get_parent().global_position)


func put(node: Node, point: Vector2, parent: Node = self) -> Node:
	node.position = at(point)
	parent.add_child(node, true)
	return node


func wall(area: Rect2) -> void:
	_walls.append(area)
	if is_flat:
		put(_solid("StaticBody", "RectangleShape", {size = area.size * SCALE}), area.get_center())
	else:
		var size := Vector3(area.size.x, 6, area.size.y)
		put(_solid("StaticBody", "BoxShape", {size = size}), area.get_center())


## Has a 2D bake leave out an area. A 3D one finds the colliders by itself.
func mark_solid(area: Rect2) -> void:
	_walls.append(area)


## A floor, for 3D.
func lay_ground(size: float) -> void:
	var ground := _solid("StaticBody", "BoxShape", {size = Vector3(size, 1, size)})
	put(ground, Vector2.ZERO).position.y = -0.5


## A box 1.5 m high that no bake knows of.
func crate(area: Rect2, kind := "StaticBody") -> Node:
	var size = area.size * SCALE if is_flat else Vector3(area.size.x, 1.5, area.size.y)
	var body := _solid(kind, "RectangleShape" if is_flat else "BoxShape", {size = size})
	if not is_flat:
		body.get_child(0).position.y = 0.75
	return put(body, area.get_center())


## Lays ground under the walls so far, and bakes it.
func bake(size := 80.0) -> void:
	var region := make("NavigationRegion")
	if is_flat:
		var geometry := NavigationMeshSourceGeometryData2D.new()
		geometry.add_traversable_outline(outline(Rect2(-size / 2, -size / 2, size, size)))
		for area in _walls:
			geometry.add_obstruction_outline(outline(area))
		region.navigation_polygon = NavigationPolygon.new()
		region.navigation_polygon.agent_radius = 0.5 * SCALE
		NavigationServer2D.bake_from_source_geometry_data(region.navigation_polygon, geometry)
	else:
		lay_ground(size)
		var mesh := NavigationMesh.new()
		mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		var geometry := NavigationMeshSourceGeometryData3D.new()
		NavigationServer3D.parse_source_geometry_data(mesh, geometry, self)
		NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
		region.navigation_mesh = mesh
	add_child(region)


func outline(area: Rect2) -> PackedVector2Array:
	var low := area.position * SCALE
	var high := area.end * SCALE
	return [low, Vector2(high.x, low.y), high, Vector2(low.x, high.y)]


## A body 0.8 m wide that is not in the tree yet.
func character(kind := "CharacterBody") -> Node:
	var body: Node
	if is_flat:
		body = _solid(kind, "CircleShape", {radius = 0.4 * SCALE})
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	else:
		body = _solid(kind, "CapsuleShape", {radius = 0.4, height = 1.8})
		body.get_child(0).position.y = 0.9
		body.rotation.y = -PI / 2
	body.collision_layer = CHARACTERS
	return body


func guard(point: Vector2, settings := {}) -> Node:
	var agent := make("WaryAgent")
	agent.name = "Agent"
	agent.profile = WaryProfile.new()
	for key in settings:
		assert(key in agent.profile, "no such setting: " + key)
		agent.profile.set(key, settings[key])
	var body := character()
	body.name = "Guard"
	body.add_child(agent)
	put(body, point)
	return agent


func player(point: Vector2) -> Node:
	var body := character()
	body.name = "Player"
	body.add_child(make("WaryTarget"))
	return put(body, point)


func route(points: Array, wait := 0.5) -> Node:
	var path := make("WaryPatrolPath")
	path.curve = make("Curve")
	for point in points:
		path.curve.add_point(at(point))
	path.wait_time = wait
	return put(path, Vector2.ZERO)


## An overlay that is on, with a camera that takes in the whole stage.
func overlay() -> WaryDebugOverlay:
	var camera := make("Camera")
	add_child(camera)
	if is_flat:
		camera.zoom = Vector2.ONE * 0.05
	else:
		camera.look_at_from_position(Vector3(0, 30, 10), Vector3.ZERO)
	var made := WaryDebugOverlay.new()
	made.active = true
	add_child(made)
	return made


func noise(point: Vector2, kind: StringName) -> void:
	Wary.call("report_noise_2d" if is_flat else "report_noise_3d", null, at(point), kind)


func _solid(kind: String, shape: String, settings: Dictionary) -> Node:
	var body := make(kind)
	var collider := make("CollisionShape")
	collider.shape = make(shape)
	for key in settings:
		collider.shape.set(key, settings[key])
	body.add_child(collider)
	return body

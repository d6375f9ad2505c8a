extends Node
## The base of the levels that `fixtures/saves_v*/` were saved in, in either dimension.
##
## A save names nodes by path, and knows its trees, routes and mesh by fingerprint. So do not change
## these levels or move their scripts: add a new level. For the same reason they share nothing with
## other tests, and their meshes are laid out by hand, with no baker. Plans are in metres.

enum Body { PHYSICS, GLIDER, ENEMY }

const SCALE := 32.0
const CELL := 4.0
const WORLD := 1
const CHARACTERS := 2
const STATES := ["idle", "patrol", "suspicious", "alerted", "combat", "searching", "fleeing"]
const LOGGED := [
	"attack_started", "attack_requested", "attack_finished", "move_finished", "patrol_stop_reached"
]

var is_flat: bool
## By the names of their bodies.
var agents := {}
## The names of those who run stock trees, which later versions may change.
var stock: Array[String] = []
## The keys to record.
var keys: Array[StringName] = [&"combat_stance"]
## Each signal so far, as [guard, signal, first argument].
var events := []


func _init(flat: bool) -> void:
	is_flat = flat
	name = "Level"


## Plays from the start until about the moment to save.
func arrange() -> void:
	await ticks(1)


## What must be true when it is saved: a bool for each description.
func facts() -> Dictionary:
	return {}


func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


func make(kind: String, settings := {}) -> Object:
	return configure(ClassDB.instantiate(kind + ("2D" if is_flat else "3D")), settings)


func configure(object: Object, settings: Dictionary) -> Object:
	for key in settings:
		assert(key in object, "no such setting: " + key)
		object.set(key, settings[key])
	return object


## A point of the plan, as the engine has it.
func at(point: Vector2):
	return point * SCALE if is_flat else Vector3(point.x, 0, point.y)


func plan(vector) -> Vector2:
	return vector / SCALE if is_flat else Vector2(vector.x, vector.z)


func where(title: String) -> Vector2:
	return plan(get_node(title).global_position)


func value(title: String, key: StringName):
	return agents[title].get_blackboard().get_value(key)


## The first argument of each of a guard's emissions of a signal.
func emitted(title: String, entry: String) -> Array:
	var own := events.filter(func(event): return event[0] == title and event[1] == entry)
	return own.map(func(event): return event[2])


func put(node: Node, title: String, point: Vector2) -> Node:
	node.name = title
	node.position = at(point)
	add_child(node)
	return node


## A box on the plan. In 3D it is 4 m high, with its top at `top`.
func block(title: String, area: Rect2, top: float) -> void:
	var shape := make("RectangleShape" if is_flat else "BoxShape")
	shape.size = area.size * SCALE if is_flat else Vector3(area.size.x, 4, area.size.y)
	var body := make("StaticBody")
	var collider := make("CollisionShape", {name = "Shape", shape = shape})
	body.add_child(collider)
	if not is_flat:
		collider.position.y = top - 2
	put(body, title, area.get_center())


## An island of 6 by 6 cells, with a pillar in each of the cells given, from (0, 0) to (5, 5).
func room(title: String, centre: Vector2, pillars := []) -> void:
	var corner := centre - Vector2.ONE * 3 * CELL
	var mesh := NavigationPolygon.new() as Resource if is_flat else NavigationMesh.new()
	mesh.vertices = range(49).map(
		func(i): return at(corner + Vector2(i % 7, floor(i / 7.0)) * CELL)
	)
	for y in 6:
		for x in 6:
			if Vector2i(x, y) in pillars:
				var area := Rect2(corner + Vector2(x, y) * CELL, Vector2.ONE * CELL).grow(-0.5)
				block("%sPillar%d%d" % [title, x, y], area, 4)
			else:
				var first := y * 7 + x
				mesh.add_polygon([first, first + 1, first + 8, first + 7])
	var slot := "navigation_polygon" if is_flat else "navigation_mesh"
	put(make("NavigationRegion", {slot: mesh}), title + "Region", Vector2.ZERO)
	if not is_flat:
		block(title + "Floor", Rect2(corner, Vector2.ONE * 6 * CELL).grow(0.5), 0)


## A body 0.8 m wide that faces +X.
func character(kind: String) -> Node:
	var body := make(kind, {collision_layer = CHARACTERS, collision_mask = WORLD | CHARACTERS})
	var collider := make("CollisionShape", {name = "Shape"})
	if is_flat:
		collider.shape = make("CircleShape", {radius = 0.4 * SCALE})
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	else:
		collider.shape = make("CapsuleShape", {radius = 0.4, height = 1.8})
		collider.position.y = 0.9
		body.rotation.y = -PI / 2
	body.add_child(collider)
	return body


func tree(root: String) -> WaryTree:
	return WaryTree.from_ron("(root: %s)" % root)


## A guard who runs no stock tree: it stays as it is in each state that `settings` gives no tree.
func guard(title: String, point: Vector2, kind: Body, settings := {}, parts := []) -> Node:
	var still := {}
	for state in STATES:
		still[state + "_tree"] = tree("Stay()")
	return _spawn(title, point, kind, settings.merged(still), parts)


func stock_guard(title: String, point: Vector2, kind: Body, settings := {}, parts := []) -> Node:
	stock.append(title)
	return _spawn(title, point, kind, settings, parts)


func player(title: String, point: Vector2, tokens := 2) -> Node:
	var body := character("CharacterBody")
	body.add_child(make("WaryTarget", {name = "Target", attack_tokens = tokens}))
	body.add_child(configure(WaryHealth.new(), {name = "Health", max_health = 10000.0}))
	return put(body, title, point)


func route(title: String, points: Array, wait: float) -> Node:
	var path := make("WaryPatrolPath", {curve = make("Curve"), wait_time = wait})
	for point in points:
		path.curve.add_point(at(point))
	return put(path, title, Vector2.ZERO)


func blackboard(settings: Dictionary) -> Node:
	return configure(WaryBlackboard.new(), settings.merged({name = "Blackboard"}))


## What the public getters say of a guard, as plain data.
func observe(title: String) -> Dictionary:
	var agent: Node = agents[title]
	var body := get_node(title)
	var seen := {
		state = agent.get_state_name(),
		time_in_state = agent.get_state_machine().get_time_in_state(),
		active = agent.active,
		position = body.global_position,
		forward = body.global_transform.x if is_flat else -body.global_basis.z,
		velocity = body.velocity,
		collision_layer = body.collision_layer,
		meter = agent.get_alert().get_level(),
		stage = agent.get_alert().get_stage(),
		target = agent.get_target(),
		sees_target = agent.can_see_target(),
		last_known_location = agent.get_last_known_location(),
		known_targets = agent.get_memory().get_known_targets(),
		threats = agent.get_memory().get_known_targets().map(agent.get_memory().get_threat),
		home_location = agent.home_location,
		patrol_path = agent.patrol_path,
		patrol_index = value(title, &"patrol_index"),
		waypoint_graph = agent.waypoint_graph,
		link_kind = agent.get_link_kind(),
		health = health(title).health,
		is_dead = health(title).is_dead(),
		is_attacking = agent.is_attacking(),
		is_healing = agent.is_healing(),
		search_role = agent.get_search_role(),
		search_map_size = agent.get_search_map().size(),
		search_chance = agent.get_search_map().values().reduce(func(a, b): return a + b, 0.0),
	}
	var selector := body.get_node_or_null("Variants")
	if selector:
		seen.variant = selector.variants.find(selector.get_variant())
	for key in keys:
		seen["keys/" + key] = value(title, key)
	return plain(seen)


func health(title: String) -> WaryHealth:
	var body := get_node(title)
	return body.get_health() if body.has_method("get_health") else body.get_node("Health")


## Nodes become their paths, and null becomes text, since a ConfigFile cannot hold it.
func plain(data):
	if data is Array:
		return data.map(plain)
	if data is Dictionary:
		var copy := {}
		for key in data:
			copy[plain(key)] = plain(data[key])
		return copy
	if data is Node:
		return get_path_to(data)
	return "<null>" if data == null else data


func _spawn(title: String, point: Vector2, kind: Body, settings: Dictionary, parts: Array) -> Node:
	var profile := configure(WaryProfile.new(), settings)
	var body := character("WaryEnemy" if kind == Body.ENEMY else "CharacterBody")
	if kind == Body.ENEMY:
		# It supplies its agent and health, so the save depends on the names that it gives them.
		body.profile = profile
	else:
		body.add_child(make("WaryAgent", {name = "Agent", profile = profile}))
		body.add_child(configure(WaryHealth.new(), {name = "Health"}))
	if kind == Body.GLIDER:
		body.get_node("Agent").movement = Wary.MOVEMENT_NAVMESH
	for part in parts:
		body.add_child(part)
	put(body, title, point)
	var agent: Node = body.get_agent() if kind == Body.ENEMY else body.get_node("Agent")
	for entry in LOGGED:
		agent.connect(entry, func(...all): events.append([title, entry, all[0]]))
	agents[title] = agent
	return agent

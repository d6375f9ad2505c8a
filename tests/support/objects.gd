extends "res://support/passages.gd"
## A scenario with builders for smart objects, hiding places, alarms and routines.

const MESHES := ["3d", "2d"]
const GROUNDS := ["3d", "2d", "3d graph", "2d graph"]
## A guard that passes the time on whatever has this tag.
const SITTER := {activities = ["seat"]}


## Ground round the walls so far: a mesh, or a graph with a waypoint every 6 m.
func lay_out() -> void:
	if ground_name().ends_with("graph"):
		var points := []
		for x in range(-12, 13, 6):
			points.append_array(range(-12, 13, 6).map(func(y): return Vector2(x, y)))
		lay_graph(points)
	else:
		stage.bake(60)
	await ticks(5)


## How a message starts to name a node of this dimension.
func suffix() -> String:
	return '2D "' if stage.is_flat else '3D "'


func place(kind: String, point: Vector2, settings := {}, parent: Node = stage) -> Node:
	var node := stage.make(kind)
	for key in settings:
		assert(key in node, "no such property: " + key)
		node.set(key, settings[key])
	return stage.put(node, point, parent)


func seat(point: Vector2, settings := {}) -> Node:
	return place("WarySmartObject", point, settings.merged({tags = ["seat"], duration = 2.0}))


## A marker that faces along a direction of the plan. Under an object, it is a slot.
func marker(point: Vector2, facing := Vector2.RIGHT, parent: Node = stage) -> Node:
	var node := place("Marker", point, {}, parent)
	if stage.is_flat:
		node.rotation = facing.angle()
	else:
		node.basis = Basis.looking_at(stage.at(facing))
	return node


func heading(agent: Node) -> Vector2:
	var body := agent.get_parent()
	return body.global_transform.x if stage.is_flat else stage.plan(-body.global_basis.z)


## Each entry is a dictionary of properties, in which a node stands for the path to it.
func give_routine(agent: Node, entries: Array) -> void:
	var routine := WaryRoutine.new()
	for settings in entries:
		var entry := WaryRoutineEntry.new()
		for key in settings:
			assert(key in entry, "no such property: " + key)
			entry.set(
				key, agent.get_path_to(settings[key]) if settings[key] is Node else settings[key]
			)
		routine.entries.append(entry)
	agent.routine = routine


func clock(time: float, day_length := 0.0) -> WaryClock:
	var made := WaryClock.new()
	made.time = time
	made.day_length = day_length
	stage.add_child(made, true)
	return made


func kill(agent: Node) -> void:
	var health := WaryHealth.new()
	agent.get_parent().add_child(health, true)
	health.apply_damage(1e6, null)


## Whether an object is in use by then.
func until_used(object: Node, timeout := 15.0) -> bool:
	return await until(func(): return not object.get_users().is_empty(), timeout) < INF


func until_state(agent: Node, state: int, timeout: float) -> float:
	return await until(func(): return agent.get_state() == state, timeout)


func check_at(agent: Node, point: Vector2, tolerance: float) -> void:
	var distance := stage.where(agent).distance_to(point)
	check(distance <= tolerance, "%s: at %s, not %s" % [ground_name(), stage.where(agent), point])

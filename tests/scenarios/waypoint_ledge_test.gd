extends "res://support/courses.gd"
## Guards who share a short ledge keep patrolling.

const CONFIGURATIONS := ["jolt", "godot_physics"]


## Has three guards patrol between these places, and checks that each keeps reaching both ends.
func share(course: Node, graph: Node, xs: Array, wait: float, about: String) -> void:
	var route = course.route(xs.map(func(x): return Vector2(x, 0)), wait)
	route.mode = Wary.PATROL_PING_PONG
	var agents := []
	for i in 3:
		var agent = course.guard(Vector2(0.8 * (i - 1), 0))
		agent.get_parent().collision_mask = WORLD | CHARACTERS
		agent.waypoint_graph = graph
		agent.patrol_path = route
		agents.append(agent)
	for period in 2:
		var walked := [0.0, 0.0, 0.0]
		var stops := agents.map(func(it): return record(it.patrol_stop_reached))
		var last := agents.map(course.where)
		for sample in 60:
			await ticks(30)
			for i in 3:
				walked[i] += absf(course.where(agents[i]).x - last[i].x)
			last = agents.map(course.where)
		var counts := stops.map(func(it): return it.size())
		var span: float = xs[-1] - xs[0]
		check(counts.min() >= 6, "%s: stops %s" % [about, counts])
		check(walked.min() >= 4 * span, "%s: walked %s" % [about, walked])
		check(last.all(func(it): return absf(it.y) < 0.1), about + ": nobody fell")
	agents.map(func(it): it.get_parent().free())
	route.free()


func patrol_ledges(is_flat: bool, depth := Course.DEPTH) -> void:
	var course := Course.new(is_flat)
	add_child(course)
	for half in [1.0, 2.0]:
		var ledge := course.block(-half - 0.5, half + 0.5, 0)
		if not is_flat:
			ledge.get_child(0).shape.size.z = depth
		var graph := course.graph([Vector2(0, 0)])
		for wait in [0.0, 1.0]:
			await share(course, graph, [-half, half], wait, "%s m, wait %s" % [2 * half + 1, wait])
		graph.free()
		ledge.free()


func test_seen_from_the_side():
	await patrol_ledges(true)


func test_on_a_plank():
	await patrol_ledges(false, 0.6)


func test_with_no_room_to_pass():
	await patrol_ledges(false, 1.2)


func test_with_just_room_to_pass():
	await patrol_ledges(false, 2.0)

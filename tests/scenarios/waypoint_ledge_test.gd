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


func test_three_guards_keep_patrolling():
	var story := func(course):
		for depth in [6.0] if course.is_flat else [0.6, 1.2, 2.0]:
			for half in [1.0, 2.0]:
				var ledge = course.block(-half - 0.5, half + 0.5, 0)
				if not course.is_flat:
					ledge.get_child(0).shape.size.z = depth
				var graph = course.graph([Vector2(0, 0)])
				for wait in [0.0, 1.0]:
					var about := "%s by %s m, wait %s" % [2 * half + 1, depth, wait]
					await share(course, graph, [-half, half], wait, about)
				graph.free()
				ledge.free()
	await both(story)

extends "res://support/courses.gd"
## Methods that ask the physics engine something, called outside the physics tick.

const CONFIGURATIONS := ["jolt", "godot_physics", "jolt_threaded", "godot_physics_threaded"]


func test_a_graph_answers_the_same_from_process():
	var story := func(course):
		var graph = course.ledges()
		var agent = await settled(course.guard(Vector2(3, 0)), graph)
		var ask := func():
			return [
				agent.is_directly_reachable(course.at(Vector2(-1, 0))),
				agent.is_directly_reachable(course.at(Vector2(11, 0))),
				agent.get_anchor(),
				agent.find_path_toward(course.at(Vector2(28, 0))),
				names(agent.get_route()),
			]
		var in_physics: Array = ask.call()
		check_eq(in_physics.slice(0, 4), [true, false, graph.get_child(1), true])
		for i in 20:
			await get_tree().process_frame
			check_eq(ask.call(), in_physics)

		course.block(6, 8.5, 0)
		await get_tree().process_frame
		graph.bake()
		await graph.baked
		check(kinds(graph, 1, 2) & Wary.LINK_WALK, "the pit has been filled")
	await both(story)

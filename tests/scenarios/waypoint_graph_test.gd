extends "res://support/courses.gd"
## Routes, edits, saving and bad input.


func test_a_route_starts_at_the_anchor_and_leads_to_the_goal():
	var story := func(course):
		var graph = course.ledges()
		var agent = await settled(course.guard(Vector2(3, 0)), graph)
		check_eq(agent.get_anchor(), graph.get_child(1))
		check(agent.find_path_toward(course.at(Vector2(28, 0))))
		var route := names(agent.get_route())
		check_eq([route[0], route[1], route[-2], route[-1]], [1, 2, 5, 6])
		check(not agent.find_path_toward(course.at(Vector2(80, 0))), "beyond the level")
		check_eq(names(agent.get_route())[-1], 9)
		check_near(course.where(agent), Vector2(3, 0), 0.05, "it has not moved")
	await both(story)


func test_the_anchor_is_not_a_nearer_waypoint_behind_a_wall():
	var story := func(course):
		course.block(-8, 8, 0)
		course.block(1, 1.5, 1.5, 1.5)
		var graph = course.graph([Vector2(2.5, 0), Vector2(-5, 0)])
		var agent = await settled(course.guard(Vector2.ZERO), graph)
		check_eq(agent.get_anchor(), graph.get_child(1))
	await both(story)


func test_a_waypoint_with_no_way_out_is_still_an_anchor():
	var story := func(course):
		course.block(-1, 1, -3)
		course.block(1, 30, 0, 4)
		var points := [Vector2(0, -3)] + range(20).map(func(x): return Vector2(2 + x / 2.0, 0))
		var graph = course.graph(points)
		var agent = await settled(course.guard(Vector2(0, -3)), graph)
		check_eq(agent.get_anchor(), graph.get_child(0))
	await both(story)


func test_links_can_be_forced_one_way_or_switched_off_without_a_bake():
	var story := func(course):
		course.block(-2, 20, 0)
		course.block(13, 20, 7, 0.5)
		var graph = course.graph([Vector2(0, 0), Vector2(6, 0), Vector2(12, 0), Vector2(14, 7)])
		var points: Array = graph.get_children()
		points[2].forced_links = [points[3]]
		var agent = await settled(course.guard(Vector2.ZERO), graph)
		var bakes := record(graph.baked)
		var links := record(agent.link_reached)
		check_eq(await travel(course, agent, Vector2(17, 7)), Wary.MOVE_ARRIVED, "up the ladder")
		check_eq(links.map(func(it): return it[0]), [points[3]])
		points[0].one_way_links = [points[1]]
		check_eq(await travel(course, agent, Vector2(0, 0)), Wary.MOVE_UNREACHABLE, "against it")
		check(course.where(agent).x > 3)
		points[0].one_way_links = []
		points[1].one_way_links = [points[0]]
		check_eq(await travel(course, agent, Vector2(0, 0)), Wary.MOVE_ARRIVED, "with it")
		points[1].one_way_links = []
		points[2].disabled_links = [points[1]]
		check_eq(await travel(course, agent, Vector2(12, 0)), Wary.MOVE_UNREACHABLE, "locked")
		points[2].disabled_links = []
		check_eq(await travel(course, agent, Vector2(12.5, 0)), Wary.MOVE_ARRIVED, "unlocked")
		check_eq(bakes, [])
	await both(story)


func test_a_goal_node_says_when_it_is_reached():
	var story := func(course):
		var script := GDScript.new()
		script.source_code = (
			"extends Node%s\nvar edge\nfunc _reached_by(body): return body.position.x > edge"
			% label
		)
		script.reload()
		var goal = course.put(script.new(), Vector2(18, 2))
		goal.edge = course.at(Vector2(12, 0)).x
		var agent = await settled(course.guard(Vector2.ZERO), course.ledges())
		var results := record(agent.move_finished)
		agent.move_toward_node(goal)
		await until(func(): return results, 20)
		check_near(course.where(agent).x, 12.0, 0.2)
		await seconds(1)
		goal.edge = INF
		agent.move_toward_node(goal)
		await seconds(8)
		check_near(course.where(agent).x, 18.0, 0.5, "it waits at the goal")
		goal.edge = -INF
		await ticks(3)
		check_eq(results, [[Wary.MOVE_ARRIVED], [Wary.MOVE_ARRIVED]])
	await both(story)


func test_a_goal_that_gives_no_answer_is_reached_by_distance():
	var story := func(course):
		var script := GDScript.new()
		script.source_code = "extends Node%s\nfunc _reached_by(): return true" % label
		script.reload()
		var agent = await settled(course.guard(Vector2.ZERO), course.ledges())
		var results := record(agent.move_finished)
		expect_message([course.name, "_reached_by()", "true or false"])
		agent.move_toward_node(course.put(script.new(), Vector2(4, 0)))
		await until(func(): return results == [[Wary.MOVE_ARRIVED]], 5)
		check(course.where(agent).x > 2.5)
	await both(story)


func test_a_bake_is_saved_with_the_scene_and_serves_anywhere():
	var story := func(course):
		var graph = course.ledges()
		await graph.baked
		for waypoint in graph.get_children():
			waypoint.owner = graph
		graph.get_child(0).disabled_links = [graph.get_child(1)]
		var scene := PackedScene.new()
		scene.pack(graph)
		var path := "user://graph%s.tscn" % label
		check_eq(ResourceSaver.save(scene, path), OK)
		# It is far from any collider, so these links can only come from the file.
		var copy = course.put(load(path).instantiate(), Vector2(0, 500))
		var bakes := record(copy.baked)
		graph.get_child(0).disabled_links = []
		allow_messages("no links join")
		await ticks(12)
		check(copy.is_baked() and bakes.is_empty())
		check_eq([kinds(copy, 0, 1), kinds(copy, 5, 6)], [0, kinds(graph, 5, 6)])
		var last := func(it): return course.plan(it.get_links()[-1].points[1])
		check_near(last.call(copy) - last.call(graph), Vector2(0, 500), 0.01)
	await both(story)


func test_version_1_bakes_still_load():
	var story := func(course):
		var graph = load("res://fixtures/graph_%s_v1.tscn" % label.to_lower()).instantiate()
		course.add_child(graph)
		await ticks(12)
		check(graph.is_baked())
		check_eq(kinds(graph, 1, 2), Wary.LINK_JUMP | Wary.LINK_FLY)
		check(kinds(graph, 5, 6) & Wary.LINK_DROP)
	await both(story)


func test_a_changed_graph_warns_once_and_is_baked_again():
	var story := func(course):
		var graph = course.ledges()
		var agent = await settled(course.guard(Vector2.ZERO), graph)
		graph.get_child(0).position = course.at(Vector2(-1, 0))
		check(not graph.is_baked())
		graph.bake()
		check(graph.is_baked(), "and no warning follows")
		await ticks(12)
		expect_message([course.name, "Graph", "changed since it was baked", "bake()"])
		graph.get_child(0).free()
		check_eq(await travel(course, agent, Vector2(27, 0)), Wary.MOVE_ARRIVED)
		check(graph.is_baked())
	await both(story)


func test_an_unreadable_bake_is_reported_and_made_again():
	var story := func(course):
		var graph = course.ledges()
		await graph.baked
		var sound: PackedByteArray = graph.baked_data
		var newer := sound.duplicate()
		newer[0] = 200
		for row in [[sound.slice(0, 100), "damaged"], [newer, "newer version"]]:
			expect_message([course.name, "Graph", row[1]])
			graph.baked_data = row[0]
			check_eq(graph.baked_data, row[0], "it is kept until then")
			await graph.baked
			check_eq(graph.baked_data, sound)
	await both(story)


func test_bad_graphs_give_one_message_and_an_unreachable_move():
	var story := func(course):
		course.block(-30, 30, 0)
		course.block(4, 6, 9, 9)
		var rows := [
			[[], ["no waypoints", "WaryWaypoint" + label]],
			[[Vector2(0, 0), Vector2(10, 0)], ['"P0"', '"P1"', "no links join"]],
			[[Vector2(0, 0), Vector2(5, 1)], ['"P1"', "inside a collider"]],
			[[Vector2(10, 0), Vector2(14, 0)], ["WaryAgent" + label, "no waypoint of its"]],
		]
		for row in rows:
			expect_message(row[1] + [course.name])
			var graph = course.graph(row[0])
			var agent = await settled(course.guard(Vector2(-2, 0)), graph)
			check_eq(await travel(course, agent, Vector2(12, 0)), Wary.MOVE_UNREACHABLE, row[1][0])
			check_near(course.where(agent).x, 3.3, 0.5, "as near as it can get")
			agent.get_parent().free()
			graph.free()
	await both(story)


func test_a_floating_body_flies_and_is_told_to_be_grounded_if_it_has_no_way():
	var course := Course.new(true)
	add_child(course)
	var agent = course.guard(Vector2(-2, 0))
	agent.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	await settled(agent, course.ledges())
	check_eq(await travel(course, agent, Vector2(12, 1)), Wary.MOVE_ARRIVED)
	course.block(10, 14, -6, 4)
	agent.get_parent().position = course.at(Vector2(12, -13))
	expect_message(["no waypoint of its", "motion_mode", "Grounded"])
	check_eq(await travel(course, agent, Vector2(18, 3)), Wary.MOVE_UNREACHABLE)


func test_a_graph_that_is_freed_mid_jump_is_let_go():
	var story := func(course):
		var graph = course.ledges()
		var agent = await settled(course.guard(Vector2(4, 0)), graph)
		allow_messages("no navigation mesh")
		var results := record(agent.move_finished)
		agent.move_to(course.at(Vector2(11, 0)))
		await agent.link_reached
		await seconds(0.4)
		graph.free()
		await until(func(): return results, 10)
		check_eq(results.size(), 1)
		check(course.where(agent).is_finite() and agent.waypoint_graph == null)
	await both(story)


func test_a_graph_under_the_guard_is_refused():
	var story := func(course):
		var graph = course.ledges()
		var agent = course.guard(Vector2.ZERO)
		graph.reparent(agent.get_parent())
		expect_message([course.name, "waypoint_graph is under the body"])
		allow_messages("no navigation mesh")
		allow_messages("since it was baked")
		await settled(agent, graph)
		check_eq(await travel(course, agent, Vector2(3, 0), 5), Wary.MOVE_ARRIVED)
	await both(story)

extends "res://support/courses.gd"
## The stock behaviour, on a graph.

const CONFIGURATIONS := ["jolt", "jolt_threaded"]


func test_a_patrol_jumps_and_drops_round_its_route():
	var story := func(course):
		for mode in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
			var graph = course.get_node("Graph") if course.has_node("Graph") else course.ledges()
			var agent = course.guard(Vector2(2, 0))
			agent.movement = mode
			agent.waypoint_graph = graph
			var points := [Vector2(2, 0), Vector2(22.5, 3.5), Vector2(11, 0)]
			agent.patrol_path = course.route(points)
			var stops := []
			agent.patrol_stop_reached.connect(
				func(index):
					stops.append(index)
					check_near(course.where(agent), points[index], 0.5, "stop %d" % index)
			)
			await until(func(): return stops.size() == 5, 60)
			check_eq(stops, [0, 1, 2, 0, 1])
			agent.get_parent().free()
	await both(story)


func test_a_chase_crosses_the_pit_and_a_search_follows():
	var story := func(course):
		var settings := {attack_style = Wary.ATTACK_MELEE}
		var agent = await settled(course.guard(Vector2(0, 0), settings), course.ledges())
		var states := record_states(agent)
		var blows := record(agent.attack_requested)
		var intruder = course.player(Vector2(12, 0))
		await until(func(): return blows, 15)
		check_near(course.where(agent), Vector2(11, 0), 1.0)
		intruder.position = course.at(Vector2(22.5, 3.5))
		agent.set_target(intruder)
		blows.clear()
		await until(func(): return blows, 15)
		check_near(course.where(agent).y, 3.5, 0.2, "it has jumped up to the ledge")
		intruder.position = course.at(Vector2(0, -200))
		await until_state(agent, Wary.STATE_SEARCHING, 10)
		var visited := Rect2(course.where(agent), Vector2.ZERO)
		var cells := 0
		for tick in 30 * 60:
			if agent.get_state() == Wary.STATE_SEARCHING:
				visited = visited.expand(course.where(agent))
				cells = maxi(cells, agent.get_search_map().size())
				await ticks(1)
		check(cells > 5 and visited.size.x > 4, "%d cells, over %s" % [cells, visited])
		check_eq(states, ["suspicious", "alerted", "combat", "searching", "idle"])
	await both(story)


func test_a_noise_is_checked_and_the_guard_goes_home():
	var story := func(course):
		var agent = await settled(course.guard(Vector2(4, 0)), course.ledges())
		var states := record_states(agent)
		course.noise(Vector2(12, 0.2), &"run")
		await until(func(): return course.where(agent).x > 9.5, 10)
		await until(func(): return course.where(agent).distance_to(Vector2(4, 0)) < 0.5, 20)
		check_eq(states, ["suspicious", "idle"])
	await both(story)


func test_a_drone_flies_round_a_wall_to_its_target():
	var story := func(course):
		course.block(-10, 30, 0)
		course.block(5, 6, 6, 6)
		var graph = course.graph([Vector2(0, 3), Vector2(3, 8), Vector2(8, 8), Vector2(11, 3)])
		var agent = await settled(course.drone(Vector2(0, 3), {combat_range = 4.0}), graph)
		await seconds(1)
		check_near(course.where(agent), Vector2(0, 3), 0.01, "it hovers")
		var shots := record(agent.attack_requested)
		agent.set_target(course.player(Vector2(16, 0)))
		await until(func(): return shots, 15)
		check(course.where(agent).x > 6, "it is past the wall")
	await both(story)


func test_queries_give_only_places_that_the_body_can_get_to():
	var story := func(course):
		var graph = course.ledges()
		var query := WaryQuery.new()
		query.mode = Wary.QUERY_ALL
		query.generator = WaryGridGenerator.new()
		query.generator.radius = 8.0
		query.generator.spacing = 1.0
		query.tests = [WaryReachableTest.new()]
		for jump_height in [2.0, 0.0]:
			var agent = await settled(
				course.guard(Vector2(4, 0), {jump_height = jump_height}), graph
			)
			var found: Array = (await agent.run_query(query).finished).map(course.plan)
			check(found.size() >= 8, "found %d" % found.size())
			check(
				found.all(func(it): return absf(it.y) < 0.05 and absf(it.x - 7.25) > 1.2), "ground"
			)
			check_eq(found.any(func(it): return it.x > 8), jump_height > 0.0, "across the pit")
			agent.get_parent().free()
	await both(story)


func test_a_hurt_guard_hides_behind_cover():
	var story := func(course):
		course.block(-20, 20, 0)
		course.block(-4, -3, 1.9, 1.9)
		var graph = course.graph([Vector2(4, 0), Vector2(-1, 0), Vector2(-6, 0), Vector2(-12, 0)])
		var agent = await settled(course.guard(Vector2(0, 0)), graph)
		agent.report_damage(1, course.player(Vector2(9, 0)))
		agent.health_ratio = 0.2
		await until(func(): return agent.is_healing(), 15)
		check(course.where(agent).x < -4, "at %s" % course.where(agent))
	await both(story)


func test_two_guards_pass_each_other_on_one_ledge():
	var story := func(course):
		course.block(-10, 10, 0)
		var graph = course.graph([Vector2(-6, 0), Vector2(0, 0), Vector2(6, 0)])
		var agents := [course.guard(Vector2(-6, 0)), course.guard(Vector2(6, 0))]
		for agent in agents:
			agent.get_parent().collision_mask = WORLD | CHARACTERS
			await settled(agent, graph)
		var results := record(agents[1].move_finished)
		agents[1].move_to(course.at(Vector2(-6, 0)))
		check_eq(await travel(course, agents[0], Vector2(6, 0), 12), Wary.MOVE_ARRIVED)
		await until(func(): return results == [[Wary.MOVE_ARRIVED]], 2)
	await both(story)


func test_a_melee_guard_does_not_shove_a_player_whose_origin_is_at_its_middle():
	var story := func(course):
		course.block(-10, 10, 0)
		var graph = course.graph([Vector2(-6, 0), Vector2(0, 0)])
		var settings := {attack_style = Wary.ATTACK_MELEE}
		var agent = await settled(course.guard(Vector2(-6, 0), settings), graph)
		var intruder = course.player(Vector2(0, 0.9))
		intruder.get_child(0).position *= 0
		var blows := record(agent.attack_requested)
		await until(func(): return blows.size() == 4, 12)
		check_near(course.where(agent).x, -1.0, 0.2, "at arm's length")
	await both(story)


func test_a_jump_is_not_blocked_by_someone_on_the_far_side():
	var story := func(course):
		var agent = await settled(course.guard(Vector2(4, 0)), course.ledges())
		agent.get_parent().collision_mask = WORLD | CHARACTERS
		course.put(course.character(), Vector2(8.6, 0))
		check_eq(await travel(course, agent, Vector2(12, 0), 10), Wary.MOVE_ARRIVED)
		check_eq(agent.get_parent().get_collision_exceptions().size(), 0, "they are solid again")
	await both(story)


func test_stairs_are_climbed_and_throw_nobody_into_the_air():
	var story := func(course):
		course.block(-4, 12, 0)
		for step in 7:
			course.block(step * 0.43, 8, (step + 1) * 0.286, 0.286)
		var graph = course.graph([Vector2(-2, 0), Vector2(5, 2)])
		var agent = await settled(course.guard(Vector2(-2, 0)), graph)
		agent.move_to(course.at(Vector2(5, 2)))
		await until(func(): return course.where(agent).y > 0.2, 5)
		# It has just been lifted over a step, at a speed that must not carry on.
		agent.stop()
		await seconds(0.3)
		check(course.where(agent).y < 0.4, "at %s" % course.where(agent))
		check_eq(await travel(course, agent, Vector2(5, 2), 10), Wary.MOVE_ARRIVED)
	await both(story)

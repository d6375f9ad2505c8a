extends "res://support/set.gd"
## Taking navigation links.

const GOAL := Vector3(12, 1, 0)

var link: NavigationLink3D


func gap() -> void:
	box(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	box(Vector3(12, 0.5, 0), Vector3(8, 1, 8))
	bake()
	link = NavigationLink3D.new()
	link.start_position = Vector3(3, 0.5, 0)
	link.end_position = Vector3(9, 1.5, 0)
	add_child(link)


func test_a_body_glides_across_a_gap_and_says_so():
	gap()
	for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
		var agent := guard()
		agent.movement = movement
		var reached := record(agent.link_reached)
		check_eq(await walk(agent, GOAL, 8), Wary.MOVE_ARRIVED)
		check_near(where(agent), GOAL, 0.31)
		check_eq([reached.size(), reached[0][0]], [1, link])
		check_near(reached[0][1], Vector3(3, 0, 0), 0.21)
		check_near(reached[0][2], Vector3(9, 1, 0), 0.01)
		agent.get_parent().free()


func test_the_game_can_play_a_jump_or_open_a_door():
	gap()
	for jumps in [true, false]:
		var agent := guard()
		var results := record(agent.move_finished)
		agent.link_reached.connect(func(..._arguments): agent.hold_at_link())
		agent.move_to(GOAL)
		var reached: Array = await agent.link_reached
		agent.get_parent().position += Vector3.UP * (2 if jumps else 0)
		var held := where(agent)
		await seconds(5)
		check_eq([where(agent), results], [held, []], "no gravity, and not stuck")
		if jumps:
			agent.get_parent().position = reached[2]
		agent.resume_link()
		check_near(await until(func(): return results.size() == 1, 6), 1.4 if jumps else 4.5, 0.2)
		check_eq(results, [[Wary.MOVE_ARRIVED]])
		agent.get_parent().free()


func test_a_link_is_finished_before_a_new_order_is_followed():
	gap()
	var agent := guard()
	agent.move_to(GOAL)
	await until(func(): return where(agent).x > 5, 4)
	agent.stop()
	await seconds(4)
	check_near(where(agent), Vector3(9, 1, 0), 0.05)


func test_a_body_that_is_put_elsewhere_leaves_its_link():
	box(Vector3(12, 0.5, 24), Vector3(8, 1, 40))
	box(Vector3(10.5, 2, 20), Vector3(5, 2, 1))
	gap()
	for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
		for is_held in [false, true]:
			var agent := guard()
			agent.movement = movement
			var results := record(agent.move_finished)
			agent.move_to(GOAL)
			await until(func(): return where(agent).x > 5, 4)
			if is_held:
				agent.hold_at_link()
			agent.get_parent().position += Vector3(10, 1, 26) - where(agent)
			if is_held:
				await ticks(2)
				agent.resume_link()
			await until(func(): return where(agent).z < 20, 8)
			check(where(agent).x > 13, "round the wall, not through it: %s" % where(agent))
			await until(func(): return results, 20)
			check_eq(results, [[Wary.MOVE_ARRIVED]])
			agent.get_parent().free()


func test_one_way_and_disabled_links_are_respected():
	gap()
	link.bidirectional = false
	var agent := guard()
	check_eq(await walk(agent, GOAL, 8), Wary.MOVE_ARRIVED)
	check_eq(await walk(agent, Vector3.ZERO, 8), Wary.MOVE_UNREACHABLE)
	link.bidirectional = true
	link.enabled = false
	await seconds(0.5)
	check_eq(await walk(agent, Vector3.ZERO, 8), Wary.MOVE_UNREACHABLE)
	link.enabled = true
	await seconds(0.5)
	check_eq(await walk(agent, Vector3.ZERO, 8), Wary.MOVE_ARRIVED)


func test_a_handler_may_free_the_guard_or_the_link():
	gap()
	var agents := [guard(), guard(Vector3(-3, 0, 0))]
	agents[0].link_reached.connect(func(..._arguments): agents[0].get_parent().queue_free())
	agents[1].link_reached.connect(func(..._arguments): link.free())
	agents[0].move_to(GOAL)
	check_eq(await walk(agents[1], GOAL, 9), Wary.MOVE_ARRIVED)
	check(not is_instance_valid(agents[0]))

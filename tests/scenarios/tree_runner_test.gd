extends "res://support/trees.gd"
## WaryTreeRunner.


func test_it_runs_on_any_node():
	var bodies := []
	cues["a enter"] = func(context): bodies.append([context.body, context.agent])
	for body in [Node.new(), Node2D.new(), CharacterBody2D.new(), Control.new(), Node3D.new()]:
		add_child(body)
		await check_ends(run("TimeLimit(duration: 0.5, child: <a>)", {}, body), Wary.FAILURE, 0.5)
		check_eq(bodies.back(), [body, null])


func test_it_runs_on_a_part_of_a_physics_body():
	var body := character(Vector3.ZERO)
	var lamp := Node3D.new()
	body.add_child(lamp)
	add_child(body)
	await ending(run('CallMethod(method: "hide")', {}, lamp))
	check_eq([body.visible, lamp.visible], [false, true], "the body is the nearest physics body")


func test_two_on_one_node_each_run_their_own_tree():
	var first := run("<a>", {k = 1})
	var second := run("<b>", {k = 2}, first.get_parent())
	await ticks(3)
	check_eq([diary.count("a tick"), diary.count("b tick")], [3, 3])
	check_eq([first, second].map(func(it): return it.get_blackboard().get_value(&"k")), [1, 2])
	first.free()
	await ticks(3)
	check_eq([diary.count("a tick"), diary.count("b tick")], [3, 6])


func test_beside_an_agent_it_shares_the_keys_and_outlasts_states():
	var agent := fixed_guard()
	var seen := []
	cues["a enter"] = func(context): seen.assign([context.body, context.agent, context.blackboard])
	var runner := run(
		'KeyCondition(key: "has_los", negate: true, child: <a>)', {}, agent.get_parent()
	)
	await ticks(2)
	player(Vector3(0, 0, -8))
	await until_state(agent, Wary.STATE_COMBAT, 3)
	check_eq(seen, [agent.get_parent(), agent, agent.get_blackboard()])
	check_eq(runner.get_blackboard(), agent.get_blackboard())
	check_eq(story(), ["a enter"])


func test_active_and_restart_abort_the_tree():
	var runner := run("<a>")
	var ends := record(runner.finished)
	await ticks(2)
	check(runner.is_running())
	runner.active = false
	await ticks(2)
	check(not runner.is_running())
	runner.active = true
	await ticks(2)
	runner.restart()
	await ticks(1)
	check_eq(story(), ["a enter", "a aborted", "a enter", "a aborted", "a enter"])
	check_eq(ends, [])


func test_turning_it_off_and_on_within_a_tick_starts_afresh():
	var runner := run("Wait(duration: 0.5)")
	await seconds(0.3)
	runner.active = false
	runner.active = true
	await check_ends(runner, Wary.SUCCESS, 0.5)
	runner.active = false
	runner.active = true
	await check_ends(runner, Wary.SUCCESS, 0.5)


func test_repeat_and_finished():
	var runner := run("RunLimit(count: 2, child: ForceResult())")
	var ends := record(runner.finished)
	await ticks(5)
	check_eq(ends, [[Wary.SUCCESS]])
	runner.restart()
	runner.repeat = true
	await ticks(3)
	check_eq(ends.slice(1), [[Wary.SUCCESS], [Wary.SUCCESS], [Wary.FAILURE]])


func test_a_handler_of_finished_may_swap_the_tree_or_free_the_runner():
	var runner := run("ForceResult()")
	var next := tree("Wait(duration: 0.5)")
	runner.finished.connect(func(_status): runner.tree = next)
	await ending(runner)
	await check_ends(runner, Wary.SUCCESS, 0.5)
	runner.finished.connect(func(_status): runner.get_parent().queue_free())
	runner.restart()
	await seconds(0.6)
	check_eq(get_child_count(), 0)


func test_keys_set_before_it_is_in_the_tree_are_kept():
	for body in [Node.new(), fixed_guard().get_parent()]:
		var runner := WaryTreeRunner.new()
		runner.tree = tree('Wait(duration_key: "t")')
		runner.get_blackboard().set_value(&"t", 0.5)
		body.add_child(runner)
		if not body.is_inside_tree():
			add_child(body)
		await check_ends(runner, Wary.SUCCESS, 0.5)


func test_time_stands_still_while_it_is_paused_or_out_of_the_tree():
	var runner := run("TimeLimit(child: <a>)")
	var body := runner.get_parent()
	await seconds(0.5)
	get_tree().paused = true
	await seconds(2)
	get_tree().paused = false
	body.process_mode = PROCESS_MODE_DISABLED
	await seconds(2)
	body.process_mode = PROCESS_MODE_INHERIT
	remove_child(body)
	await seconds(2)
	add_child(body)
	await check_ends(runner, Wary.FAILURE, 0.5)
	check_eq(story(), ["a enter", "a aborted"])


func test_a_duplicate_starts_afresh_with_keys_of_its_own():
	var runner := run("Wait()", {k = 1})
	await seconds(0.5)
	var copy := runner.get_parent().duplicate()
	add_child(copy)
	await check_ends(copy.get_child(0), Wary.SUCCESS, 1.0)
	check_eq(copy.get_child(0).get_blackboard().get_value(&"k"), null)


func test_a_scene_with_ron_files_loads_on_threads():
	var scene := load_on_threads("res://fixtures/sentry.tscn")
	var thread := Thread.new()
	thread.start(scene.instantiate)
	add_child(thread.wait_to_finish())
	await ticks(3)
	check_eq(story(), ["ron enter", "tres enter"])

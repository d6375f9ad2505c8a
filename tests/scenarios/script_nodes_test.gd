extends "res://support/trees.gd"
## Script tasks, conditions, decorators and services.

const HOARDER := preload("res://support/probes/hoarder.gd")


class Keepsake:
	var on_delete: Callable

	func _notification(what):
		if what == NOTIFICATION_PREDELETE:
			on_delete.call()


func idler(root: String) -> WaryAgent3D:
	return fixed_guard(Vector3.ZERO, {idle_tree = tree(root)})


func scripted(source: String) -> WaryTree:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	var made := WaryTree.new()
	made.root = script.new()
	return made


func test_scripts_cost_no_extra_frame():
	cues["a tick"] = func(_context): return Wary.SUCCESS
	cues["b tick"] = func(_context): return Wary.FAILURE
	var inner := "child: Sequence(children: [<a>, <b>]), services: [%s]" % probe("Service", "s")
	var runner := run(
		probe("Condition", "c", "child: " + probe("Decorator", "d", inner)), {c = true}
	)
	var ends := record(runner.finished)
	await ticks(1)
	check_eq(diary.slice(0, 4), ["c check", "s tick", "d enter", "d before"])
	check_eq(story().slice(2, 6), ["a enter", "a succeeded", "b enter", "b failed"])
	check_eq(story().slice(6), ["d after", "d failed"])
	check_eq(ends, [[Wary.FAILURE]])


func test_a_decorator_may_refuse_or_repeat_its_child():
	cues["d after"] = func(_context): return Wary.RUNNING
	cues["d before"] = func(_context):
		return Wary.FAILURE if diary.count("d after") == 3 else Wary.RUNNING
	var runner := run(probe("Decorator", "d", "child: Wait(duration: 0.5)"))
	await check_ends(runner, Wary.FAILURE, 1.5)
	check_eq([diary.count("d enter"), diary.count("d failed")], [1, 1])


func test_a_condition_aborts_in_both_directions():
	var first := probe("Condition", "c", "abort: Both, child: <a>")
	var keys := run("Selector(children: [%s, <b>])" % first).get_blackboard()
	for value in [false, true, false]:
		keys.set_value(&"c", value)
		await seconds(0.12)
	check_eq(story(), ["b enter", "b aborted", "a enter", "a aborted", "b enter"])


func test_a_service_keeps_its_interval_only_while_its_node_runs():
	var steady := probe("Service", "s", "interval: 0.5, jitter: 0")
	var unsteady := probe("Service", "u", "interval: 0.5, jitter: 0.4")
	var gaps := []
	cues["u tick"] = func(_context): gaps.append(Engine.get_physics_frames() % 30)
	run(
		"Sequence(children: [Wait(duration: 4.2, services: [%s, %s]), Stay()])" % [steady, unsteady]
	)
	await seconds(8)
	check_eq(diary.count("s tick"), 9)
	check(gaps.min() != gaps.max())


func test_members_are_per_agent_and_start_from_the_exported_values():
	var shared := WaryTree.new()
	shared.root = HOARDER.new()
	shared.root.step = 10
	shared.root.exported_list.append(0)
	var early := run(shared).get_blackboard()
	await ticks(3)
	var late := run(shared).get_blackboard()
	await ticks(2)
	check_eq(early.get_value(&"counts"), [50, 6, 5, 5, 5])
	check_eq(late.get_value(&"counts"), [20, 3, 2, 2, 2])
	check_near(early.get_value(&"elapsed"), 4 / 60.0, 0.0001)
	check_eq([shared.root.count, shared.root.exported_list, shared.root.list], [0, [0], []])


func test_initialize_gives_fresh_members():
	var agent := idler('Task(script: "%s")' % HOARDER.resource_path)
	await ticks(10)
	agent.initialize(agent.profile)
	await ticks(2)
	check_eq(agent.get_blackboard().get_value(&"counts"), [2, 2, 2, 2, 2])


func test_initialize_from_a_script_gives_fresh_members():
	var agent := idler('Parallel(children: [Task(script: "%s"), <a>])' % HOARDER.resource_path)
	cues["a tick"] = func(_context):
		if diary.count("a tick") == 5:
			agent.initialize(agent.profile)
	await ticks(7)
	check_eq(agent.get_blackboard().get_value(&"counts"), [2, 2, 2, 2, 2])


func test_freeing_gives_one_exit_that_can_use_the_context():
	var seen := []
	cues["a aborted"] = func(context):
		context.blackboard.set_value(&"left", true)
		seen.append([context.body.name, context.blackboard.get_value(&"left")])
	for method in ["free", "queue_free"]:
		for victim in [".", "..", "../.."]:
			for owner_class in ["WaryAgent3D", "WaryTreeRunner"]:
				var level := Node3D.new()
				add_child(level)
				var agent := possess(Node3D.new(), {idle_tree = tree("<a>")}, level)
				var node: Node = agent
				if owner_class == "WaryTreeRunner":
					node = run("<a>", {}, agent.get_parent())
					agent.free()
				await ticks(3)
				node.get_node(victim).call(method)
				await ticks(3)
				var case := "%s %s of %s" % [method, victim, owner_class]
				check_eq(story(), ["a enter", "a aborted"], case)
				check_eq(seen, [[&"Guard0", true]], case)
				diary.clear()
				seen.clear()


func test_a_handler_that_frees_the_agent_gives_an_exit_that_can_use_the_context():
	var seen := []
	cues["a aborted"] = func(context): seen.append(context.agent and context.blackboard)
	var agent := idler("<a>")
	await ticks(3)
	var body := agent.get_parent()
	var runner := run("ForceResult()", {}, body)
	runner.finished.connect(func(_status): agent.free())
	await ticks(3)
	check_eq(seen, [true])


func test_a_script_may_free_its_agent_or_its_body_at_any_point():
	for line in ["a enter", "a tick", "a succeeded", "d before", "s tick"]:
		for victim in ["agent", "body"]:
			diary.clear()
			cues.clear()
			cues["a tick"] = func(_context): return Wary.SUCCESS
			cues[line] = func(context): context.get(victim).free()
			var inner := "child: Sequence(children: [<a>, <b>]), services: [%s]"
			var agent := idler(probe("Decorator", "d", inner % probe("Service", "s")))
			await ticks(4)
			check(not is_instance_valid(agent))
			for label in ["a", "b", "d"]:
				var exits := diary.count(label + " aborted") + diary.count(label + " succeeded")
				check_eq(exits, diary.count(label + " enter"), "%s %s: %s" % [line, victim, diary])
			check(not "b enter" in diary)


func test_a_task_that_swaps_its_own_tree_finishes_its_tick_first():
	var runner := run("Sequence(children: [<a>, <b>])")
	cues["a tick"] = func(_context):
		runner.tree = tree("<new>")
		return Wary.SUCCESS
	await ticks(2)
	check_eq(story(), ["a enter", "a succeeded", "b enter", "b aborted", "new enter"])


func test_a_task_may_swap_its_profile_change_state_or_initialize():
	var next := profile({idle_tree = tree("<new>")})
	for change in [
		func(context): context.agent.profile = next,
		func(context): context.agent.profile.idle_tree = next.idle_tree,
		func(context): context.agent.initialize(next),
		func(context): context.agent.set_state(Wary.STATE_SEARCHING),
	]:
		cues["a tick"] = change
		diary.clear()
		var agent := idler("<a>")
		agent.profile.searching_tree = next.idle_tree
		await ticks(4)
		check_eq(story(), ["a enter", "a aborted", "new enter"])
		agent.get_parent().free()


func test_a_script_may_call_any_method():
	expect_message(["find_path_toward()", "waypoint_graph is not set"])
	allow_messages("its flip_node is not under its body")
	field()
	var thief := player(Vector3(0, 0, 9))
	var agent := guard()
	var arguments := {TYPE_VECTOR3: Vector3.ONE, TYPE_INT: 1, TYPE_FLOAT: 1.0, TYPE_OBJECT: thief}
	arguments[TYPE_STRING_NAME] = &"idle"
	var called := []
	var call_all := func(context):
		var nodes := [agent, context.blackboard, agent.get_alert(), agent.get_memory()]
		for node in nodes + [agent.get_perception(), agent.get_state_machine()]:
			for method in ClassDB.class_get_method_list(node.get_class(), true):
				var fits := func(it): return it.type in arguments and not "Wary" in it.class_name
				if (
					method.args.all(fits)
					and not "possess" in method.name
					and method.name != "hold_at_link"
				):
					node.callv(method.name, method.args.map(func(it): return arguments[it.type]))
					called.append(method.name)
		Wary.report_noise_3d(null, Vector3.ONE, &"gunshot")
		Wary.find_path_3d(agent, Vector3.ZERO, Vector3.ONE)
	cues["a tick"] = call_all
	cues["a aborted"] = call_all
	var runner := run("<a>", {}, agent.get_parent())
	await ticks(5)
	runner.free()
	check_eq(called.count("set_state"), 12)


func test_a_bad_script_fails_its_node_with_one_message_for_all_agents():
	allow_messages("Out of bounds")
	var task := "extends WaryTask\nfunc _tick(_c, _d)"
	for case in [
		[task + ": return 'done'", "returned done"],
		[task + ": return 77", "returned 77"],
		[task + ": pass", "_tick() returned <null>"],
		[task + ":\n\tawait _c.body.tree_exiting\n\treturn Wary.SUCCESS", "GDScriptFunctionState"],
		[
			task + " -> int:\n\tvar none := []\n\treturn none[3]",
			"root:Task: its script had an error"
		],
		["extends WaryCondition\nfunc _check(_c): return 'yes'", "_check() returned yes"],
		["extends WaryCondition", "no _check()"],
	]:
		expect_message([case[1], "root:"])
		var shared := scripted(case[0])
		var runners := [run(shared), run(shared), run(shared)]
		var ends := record(runners[2].finished)
		for runner in runners:
			runner.repeat = true
		await ticks(3)
		check_eq(ends, [[Wary.FAILURE], [Wary.FAILURE], [Wary.FAILURE]], case[0])


func test_a_script_error_is_not_repeated():
	expect_message(["Invalid access of index"])
	expect_message(["had an error"])
	run(scripted("extends WaryTask\nvar none = []\nfunc _tick(_c, _d): return none[3]")).repeat = true
	await ticks(10)


func test_a_task_that_awaits_is_not_started_again_in_every_tick():
	expect_message(["do not await"])
	var source := "extends WaryTask\nfunc _tick(c, _d):\n\tc.body.name += 'x'"
	var runner := run(scripted(source + "\n\tawait c.body.tree_exiting"))
	runner.get_parent().name = "N"
	runner.repeat = true
	await ticks(10)
	check_eq(runner.get_parent().name, "Nx")


func test_an_object_that_a_key_lets_go_of_may_call_wary():
	for way in 4:
		var agent := fixed_guard()
		var keys := agent.get_blackboard()
		var keepsake := Keepsake.new()
		var id := keys.get_instance_id()
		keepsake.on_delete = func():
			diary.append("deleted %d" % way)
			Wary.report_noise_3d(null, Vector3(900, 0, 0), &"gunshot")
			var board := instance_from_id(id)
			if board:
				board.set_value(&"other", board.get_value(&"k"))
		keys.set_value(&"k", keepsake)
		keepsake = null
		await ticks(2)
		match way:
			0:
				keys.set_value(&"k", 1)
			1:
				run('SetKey(key: "k", value: 1)', {}, agent.get_parent())
			2:
				agent.initialize(null)
			3:
				agent.get_parent().free()
		await ticks(3)
		check_eq(diary.count("deleted %d" % way), 1)

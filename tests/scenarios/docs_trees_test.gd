extends "res://support/examples.gd"
## The manual's examples of trees, charts, queries and RON.


func test_a_guard_with_a_swapped_tree_stares():
	field()
	var agent := guard()
	await perform("trees.md: suspicious_tree", {agent = agent})
	await ticks(5)
	Wary.report_noise_3d(null, Vector3(6, 0, 0), &"run")
	await seconds(1.5)
	check_state(agent, Wary.STATE_SUSPICIOUS)
	check_near(heading(agent), Vector3.RIGHT, 0.1)
	await until_state(agent, Wary.STATE_IDLE, 5)
	check_near(where(agent), Vector3.ZERO, 0.05)


func test_a_lamp_blinks():
	var lamp := part(self, OmniLight3D.new())
	var changes := record_times(lamp.visibility_changed)
	await perform("trees.md: blink.ron", {lamp = lamp})
	await seconds(1.9)
	check_eq(changes.size(), 4)
	check_near(changes[3] - changes[0], 1.5, 0.1)


func test_a_key_interrupts_a_wait():
	var runner := run(load(scratch("eat.ron")))
	await seconds(1)
	check("Eating soup" not in "".join(printed))
	await perform("trees.md: hungry", {runner = runner})
	await ticks(2)
	check("Eating soup" in "".join(printed))
	check_eq(runner.get_blackboard().get_value(&"hungry"), false)


func test_a_subtree_waits_and_then_goes_home():
	field()
	var agent := guard(Vector3.ZERO, {idle_tree = load(scratch("go_home.ron"))})
	agent.home_location = AHEAD
	check_near(await until(func(): return where(agent).z < -0.05, 3), 1.5, 0.15)
	check_near(await until(func(): return where(agent).z < -5.7, 3), 5.7 / 4.5, 0.15)


func test_a_script_task_reloads():
	check_eq(compile("trees.md: # reload.gd").new().duration, 2.0)
	var keys := run(load(scratch("keep_loaded.ron"))).get_blackboard()
	await ticks(2)
	check_eq(keys.get_value(&"ammo"), 6)
	keys.set_value(&"ammo", 0)
	check_near(await until(func(): return keys.get_value(&"ammo") == 6, 3), 1.5, 0.06)


func test_a_tree_built_in_gdscript_runs_while_it_has_ammo():
	var runner := run(await perform("trees.md: WaryKey.new()", {}, "return tree"))
	await seconds(0.3)
	check(runner.is_running())
	check_eq(runner.get_blackboard().get_value(&"ammo"), 6)
	runner.get_blackboard().set_value(&"ammo", 0)
	await check_ends(runner, Wary.FAILURE)


func test_an_edit_inside_an_array_restarts_the_tree():
	var runner := run("Sequence(children: [Wait(duration: 1)])")
	await seconds(0.5)
	await perform("trees.md: emit_changed", {tree = runner.tree})
	await seconds(3)
	check(runner.is_running())


func test_a_guard_takes_a_break():
	var agent := fixed_guard()
	await ticks(2)
	await perform("charts.md: tea_time", {agent = agent})
	check_eq(printed, ["on_break"])
	check_near(await until(func(): return agent.get_state_name() == &"idle", 11), 10, 0.1)
	agent.send_event(&"tea_time")
	agent.send_event(&"whistle")
	agent.send_event(&"tea_time")
	Wary.report_noise_3d(null, AHEAD, &"run")
	await ticks(5)
	check_eq(printed, ["on_break", "idle", "on_break", "idle", "on_break", "suspicious"])


func test_a_cautious_guard_holds_while_it_is_hurt():
	var agent := fixed_guard(Vector3.ZERO, {chart = load(scratch("cautious.ron"))})
	await engage(agent, player(AHEAD))
	for row in [[0.5, &"holding"], [0.9, &"combat"]]:
		agent.health_ratio = row[0]
		await until(func(): return agent.get_state_name() == row[1], 1)


func test_a_guard_takes_cover_by_script_or_by_tree():
	ground()
	wall(5, 0, 4, 0.5)
	bake()
	var foe := player(Vector3(0, 0, -12))
	for is_scripted in [true, false]:
		var agent := guard(Vector3.ZERO, {sight_enabled = false, alerted_tree = tree("Stay()")})
		await ticks(10)
		agent.set_target(foe)
		check(is_in_view(where(agent), foe.position))
		if is_scripted:
			await perform("queries.md: run_query", {agent = agent})
			check_eq(await agent.move_finished, Wary.MOVE_ARRIVED)
		else:
			var runner := run(load(scratch("take_cover.ron")), {}, agent.get_parent())
			check_eq(await ending(runner, 3), Wary.SUCCESS)
		check(not is_in_view(where(agent), foe.position))
		check(where(agent).length() < 7, "the cover is near")
		agent.get_parent().queue_free()


func test_a_script_test_prefers_high_ground_and_rules_out_low():
	for height in [1, -1, 4]:
		var marker := part(self, Marker3D.new())
		marker.position.y = height
		marker.add_to_group(&"posts")
	var query := WaryQuery.from_ron('(generator: GroupGenerator(group: "posts"), mode: All)')
	query.tests = [compile("queries.md: extends WaryQueryTest").new()]
	check_eq(await fixed_guard().run_query(query).finished, [Vector3(0, 4, 0), Vector3(0, 1, 0)])


func test_a_profile_is_read_printed_and_saved():
	await perform("ron.md: from_ron")
	check_eq(WaryProfile.from_ron(printed[0]).sight_range, 12.0)
	check_eq(load(scratch("guard.ron")).to_ron(), load(scratch("short_sighted.ron")).to_ron())


func test_values_of_any_type_are_written():
	var body := part(self, Node3D.new())
	var lamp := part(body, OmniLight3D.new(), "Lamp")
	var runner := run(load(scratch("red_alert.ron")), {}, body)
	check_eq(await ending(runner), Wary.SUCCESS)
	check_eq(lamp.light_color, Color.RED)
	check_eq(runner.get_blackboard().get_value(&"rally_point"), Vector3(4, 0, -2))
	check_eq(runner.get_blackboard().get_value(&"next_tree"), load(scratch("blink.ron")))


func test_a_runner_is_updated_in_turns():
	var runner := run("Wait(duration: 1)")
	var ends := record(runner.finished)
	for turn in 3:
		check_eq(ends, [])
		await perform("trees.md: UPDATE_MANUAL", {runner = runner})
	check_eq(ends, [[Wary.SUCCESS]])


func test_a_bound_key_turns_a_lamp_off():
	var lamp := part(self, OmniLight3D.new())
	var runner := run('KeyCondition(key: "is_lit", child: SetKey(key: "is_lit", value: false))')
	await perform("trees.md: bind_property", {runner = runner, lamp = lamp})
	await ticks(2)
	check(not lamp.visible)


func test_a_script_composite_takes_turns():
	var turns := WaryTree.new()
	turns.root = compile("trees.md: # take_turns.gd").new()
	turns.root.children = [
		tree("Wait(duration: 0)").root, tree("ForceResult(succeeds: false)").root
	]
	var runner := run(turns)
	runner.repeat = true
	var ends := record(runner.finished)
	await ticks(5)
	check_eq(ends.slice(0, 3), [[Wary.SUCCESS], [Wary.FAILURE], [Wary.SUCCESS]])

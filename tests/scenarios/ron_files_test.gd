extends "res://support/trees.gd"
## Loading, saving and reloading files.

const SENTRY := preload("res://fixtures/sentry.ron")
## Long enough for a changed file to be noticed.
const RELOAD := 0.5


func fresh(path: String) -> Resource:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func test_preload_and_relative_paths():
	check_eq([SENTRY.sight_range, SENTRY.field_of_view], [12.0, 120.0])
	check_eq(SENTRY.idle_tree, load("res://fixtures/sentry_tree.ron"))
	check_eq(SENTRY.idle_tree.root.label, "ron")


func test_saved_resources_keep_their_values():
	var saved: WaryProfile = load("res://fixtures/profile.tres")
	check_eq([saved.sight_range, saved.combat_tree], [14.0, SENTRY.idle_tree])
	var root: WarySelector = saved.chart.states[0].tree.root
	var armed: WaryKeyCondition = root.children[0]
	check_eq([armed.comparison, armed.abort], [Wary.COMPARE_GREATER, Wary.ABORT_BOTH])
	check_eq([root.children[1].duration, root.services[0].interval], [2.5, 1.0])
	var agent := fixed_guard()
	agent.profile = saved
	agent.send_event(&"doze")
	await ticks(2)
	check_eq([agent.get_state_name(), agent.get_blackboard().get_value(&"ammo")], [&"nap", 6])
	check_eq(story(), ["tres enter"])


func test_a_saved_scene_keeps_its_values():
	var sentry: Node = load("res://fixtures/sentry.tscn").instantiate()
	add_child(sentry)
	await ticks(2)
	var keys: WaryBlackboard = sentry.get_node("Keys")
	check_eq(sentry.get_node("Agent").profile, SENTRY)
	check_eq([keys.get_value(&"ammo"), keys.squad], [3, &"gate"])
	check_eq(story(), ["ron enter", "tres enter"])


func test_each_kind_is_saved_in_each_format():
	for kind in ["profile", "tree", "chart", "plan"]:
		var original := load("res://fixtures/%s.tres" % kind)
		for format in ["ron", "tres", "res"]:
			var path := scratch(kind + "." + format)
			check_eq(ResourceSaver.save(original, path), OK)
			check_eq(fresh(path).to_ron(), original.to_ron(), path)


func test_a_changed_profile_and_a_changed_tree_apply_while_running():
	write("tree.ron", "(root: <old>)")
	var agent := fixed_guard()
	agent.profile = load(write("guard.ron", '(sight_range: 5, idle_tree: "tree.ron")'))
	player(Vector3(0, 0, -9))
	await seconds(RELOAD)
	write("tree.ron", "(root: <newer>)")
	await seconds(RELOAD)
	check_eq(story(), ["old enter", "old aborted", "newer enter"])
	write("guard.ron", '(turn_speed: 90, idle_tree: "tree.ron")')
	await until_state(agent, Wary.STATE_COMBAT, 3)
	check_eq([agent.profile.sight_range, agent.profile.turn_speed], [20.0, 90.0])


func test_a_bad_edit_is_reported_once_and_the_last_good_version_runs_on():
	run(load(write("tree.ron", "(root: <old>)")))
	await ticks(2)
	expect_message(["tree.ron", "line 2", "column 9", "`Wait`"])
	write("tree.ron", "(\n  root: wait())")
	await seconds(3 * RELOAD)
	expect_message(["tree.ron", "root:Sequence", "no children", "last good version"])
	write("tree.ron", "(root: Sequence())")
	await seconds(3 * RELOAD)
	expect_message(["tree.ron", "now holds a WaryProfile"])
	write("tree.ron", "(sight_range: 3)")
	await seconds(3 * RELOAD)
	check_eq([story(), diary.back()], [["old enter"], "old tick"])
	write("tree.ron", "(root: <mended>)")
	await seconds(RELOAD)
	check_eq(story().back(), "mended enter")


func test_an_edit_to_a_nested_resource_applies_while_running():
	var runner := run("Sequence(children: [Wait(duration: 9)])")
	await ticks(2)
	runner.tree.root.children[0].duration = 0.5
	await check_ends(runner, Wary.SUCCESS, 0.5)


func test_files_that_cannot_be_followed_are_named():
	allow_messages("Failed loading resource")
	allow_messages("Unable to convert array index")
	write("b.ron", '(root: Subtree(tree: "a.ron"))')
	write("plan.ron", '(keys: [(name: "k")])')
	for case in [
		["a.ron", 'Subtree(tree: "b.ron")', "contains itself"],
		["c.ron", 'Subtree(tree: "none.ron")', "there is no file"],
		["d.ron", 'Subtree(tree: "plan.ron")', "holds a WaryBlackboardPlan"],
		["e.ron", 'Task(script: "%sservice.gd")' % PROBES, "make it extend WaryTask"],
		["f.ron", 'Task(script: "%stask.gd", properties: {"lable": 1})' % PROBES, "`label`"],
		["g.ron", 'Task(script: "%ssettings.gd", properties: {"tint": [1]})' % PROBES, "`tint`"],
		[
			"h.ron",
			'Task(script: "%ssettings.gd", properties: {"numbers": ["a"]})' % PROBES,
			"`numbers`"
		],
		["i.ron", "Stay() /* %s */" % " ".repeat(4 << 20), "4 MiB"],
		["j.ron", "Invert(child: ".repeat(200) + "Stay()" + ")".repeat(200), "128 levels"],
	]:
		expect_message([case[0] + ",", case[2]])
		check_eq(load(write(case[0], "(root: %s)" % case[1])), null, case[0])

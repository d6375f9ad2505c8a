extends "res://support/trees.gd"
## A node's name and comment, disabled nodes, and what the debugger is told of each node.

const Probe := preload("res://addons/wary/debug/probe.gd")
const NOTE := '"a" [b]%s[/b]\n// ),'
const OFF := "Wait(node_disabled: true)"


func rows(runner: WaryTreeRunner) -> Array:
	return ClassDB.class_call_static(&"WaryProbe", &"inspect", runner).runner_tree


func column(runner: WaryTreeRunner, field: String) -> Array:
	return rows(runner).map(func(row): return row[field])


func test_every_class_of_node_keeps_its_notes_in_each_format_and_can_be_disabled():
	var all := WarySequence.new()
	for type in ClassDB.get_inheriters_from_class(&"Resource"):
		var node = ClassDB.instantiate(type) if type.begins_with("Wary") else null
		if node and "node_disabled" in node:
			node.resource_name = type + NOTE
			node.node_comment = NOTE
			node.node_disabled = true
			(all.children if "services" in node else all.services).append(node)
	check(all.children.size() > 50 and all.services.size() > 2)
	all.children.append(tree("Wait(duration: 0)").root)
	var whole := WaryTree.new()
	whole.root = all
	for format in ["ron", "tres"]:
		check_eq(ResourceSaver.save(whole, scratch("all." + format)), OK)
		var back: WaryTree = load(scratch("all." + format))
		for node in back.root.services + back.root.children.slice(0, -1):
			var notes := [node.resource_name, node.node_comment, node.node_disabled]
			check_eq(notes, [node.get_class() + NOTE, NOTE, true])
		var runner := run(back)
		check_eq(await ending(runner), Wary.SUCCESS)
		check_eq(column(runner, "name"), [""] + all.children.map(func(it): return it.resource_name))
		check_eq(column(runner, "comment").count(NOTE), all.children.size() - 1)
		check_eq(column(runner, "disabled").count(true), all.children.size() - 1)


func test_a_node_with_nothing_left_to_run_is_left_out_too():
	for empty in [
		"Invert(child: %s)",
		"HasTarget(negate: true, child: %s)",
		"Sequence(children: [%s])",
		"Subtree(tree: (root: %s))"
	]:
		await check_ends(
			run("Selector(children: [%s, Wait(duration: 0.1)])" % (empty % OFF)), Wary.SUCCESS, 0.1
		)
	await check_ends(run(OFF), Wary.FAILURE)


func test_weights_and_required_successes_follow_the_children_that_are_left():
	run("RandomSequence(weights: [1, 0, 1], children: [%s, <never>, <b>])" % OFF)
	await ticks(3)
	check_eq(story(), ["b enter"])
	var both := "Parallel(required_successes: 2, children: [%s, Wait(duration: 0.1)])"
	await check_ends(run(both % OFF), Wary.SUCCESS, 0.1)


func test_a_transition_whose_condition_is_disabled_is_never_taken():
	var agent := fixed_guard()
	agent.profile = WaryProfile.new()
	var unaware := "HasTarget(negate: true, node_disabled: true)"
	agent.profile.chart = chart(
		'transitions: [(to: "fleeing", event: "boo", condition: %s)]' % unaware
	)
	agent.send_event(&"boo")
	check_eq(agent.get_state_name(), &"idle")


func test_naming_a_node_does_not_restart_a_saved_tree():
	var ids := []
	for fields in ["", 'resource_name: "Nap", node_comment: "Why"', "extra: 1"]:
		var runner := run("Wait(%s)" % fields)
		await ticks(2)
		ids.append(ClassDB.class_call_static(&"WaryProbe", &"inspect", runner).runner_tree_id)
	check(ids[0] == ids[1] and ids[0] != ids[2])


func test_each_nodes_result_and_duration_are_kept_while_someone_watches():
	Probe.watch(true)
	var second := "Sequence(children: [Wait(duration: 0.1), Stay])"
	var runner := run("Selector(children: [TimeLimit(duration: 0.2, child: Stay), %s])" % second)
	await seconds(0.5)
	check_eq(column(runner, "result"), [0, Wary.FAILURE, Wary.ABORTED, 0, Wary.SUCCESS, 0])
	var durations := [0.5, 0.2, 0.2, 0.3, 0.1, 0.2]
	for index in durations.size():
		check_near(column(runner, "duration")[index], durations[index], 0.04)
	Probe.watch(false)


func test_a_script_node_with_no_name_goes_by_its_scripts():
	var runner := run('Task(script: "%stick_count.gd")' % PROBES)
	await ticks(2)
	check_eq(column(runner, "name"), ["Tick Count"])

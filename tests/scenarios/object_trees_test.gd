extends "res://support/objects.gd"
## Trees that use smart objects, and the trees that objects give their users.


func _run(agent: Node, root: String) -> Array:
	var runner := WaryTreeRunner.new()
	runner.tree = WaryTree.from_ron("(root: %s)" % root)
	runner.repeat = false
	agent.profile.idle_tree = WaryTree.from_ron("(root: Stay())")
	agent.get_parent().add_child(runner)
	return record(runner.finished)


func test_a_claim_keeps_others_off_until_it_is_used():
	await on_each(_claim, GROUNDS)


func _claim():
	await lay_out()
	var bench := seat(Vector2(3, 0))
	var agent := guard(Vector2.ZERO)
	var steps := 'FindObject(tags: ["seat"]), ClaimObject(), Wait(duration: 3), UseObject()'
	var endings := _run(agent, "Sequence(children: [%s])" % steps)
	await seconds(1)
	var rival := _run(guard(Vector2(4, 2)), 'FindObject(tags: ["seat"])')
	await until_used(bench)
	check_eq([bench.get_users(), rival], [[agent.get_parent()], [[Wary.FAILURE]]])
	await until(func(): return endings.size(), 3)
	check_eq(endings, [[Wary.SUCCESS]])


func test_a_claim_that_is_never_used_times_out():
	await on_each(_forget, MESHES)


func _forget():
	await lay_out()
	var bench := seat(Vector2(3, 0))
	var agent := guard(Vector2.ZERO)
	_run(agent, 'Sequence(children: [FindObject(tags: ["seat"]), ClaimObject(), Stay()])')
	await until(agent.get_smart_object, 1)
	check_near(await until(func(): return not agent.get_smart_object(), 31), 30, 0.1)
	guard(Vector2(4, 2), SITTER)
	await until_used(bench)


func test_an_objects_tree_runs_on_its_user_and_can_end_the_use():
	await on_each(_lend.bind("true"), MESHES)
	await on_each(_lend.bind("false"), MESHES)


func _lend(succeeds: String):
	await lay_out()
	var call := 'CallMethod(node_key: "smart_object", method: "set_meta", arguments: ["lit", 1])'
	var steps := "%s, Wait(duration: 1.5), ForceResult(succeeds: %s)" % [call, succeeds]
	var tree := WaryTree.from_ron("(root: Sequence(children: [%s]))" % steps)
	var stove := seat(Vector2(1, 0), {duration = 0.0, tree = tree})
	var agent := guard(Vector2.ZERO, SITTER)
	var finished := record(stove.use_finished)
	await until_used(stove)
	check_near(await until(func(): return finished.size(), 3), 1.5, 0.1)
	check_eq([stove.get_meta(&"lit", 0), finished[0][1]], [1, succeeds == "true"])
	check_eq(agent.get_blackboard().get_value(&"smart_object"), null)


func test_a_tree_can_raise_an_alarm():
	await on_each(_ring, MESHES)


func _ring():
	await lay_out()
	var alarm := place("WaryAlarm", Vector2(3, 0))
	var agent := guard(Vector2.ZERO)
	var raised := record(alarm.raised)
	_run(agent, 'Sequence(children: [FindObject(tags: ["alarm"]), UseObject(speed: 5)])')
	await until(func(): return raised.size(), 4)
	check_eq(raised, [[agent.get_parent()]])

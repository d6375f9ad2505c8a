extends "res://support/trees.gd"
## Runners that are updated by hand or in each frame, bound keys, composites and events' data.


class Pack:
	extends Node2D

	var items := []
	var anything = null
	var health := 10:
		set(value):
			health = mini(value, 50)


func _ready():
	for label in "abc":
		cues[label + " tick"] = func(_context): return Wary.SUCCESS


func by_hand(root: String, body: Node = null) -> WaryTreeRunner:
	var runner := run(root, {}, body)
	runner.update_mode = Wary.UPDATE_MANUAL
	return runner


func packed(bindings: Dictionary) -> WaryBlackboard:
	var keys := WaryBlackboard.new()
	keys.bindings = bindings
	var pack := Pack.new()
	pack.add_child(keys)
	add_child(pack)
	return keys


func backwards(children: String, keys := {}) -> WaryTreeRunner:
	return run(probe("Composite", "all", "children: [%s]" % children), keys)


func entries() -> Array:
	return story().filter(func(line): return line.ends_with("enter"))


func test_a_manual_runner_ticks_at_once_and_counts_only_the_time_that_it_is_given():
	var runner := by_hand(
		'Sequence(children: [SetKey(key: "a", value: 1), Wait(duration: 2), <b>])'
	)
	var ends := record(runner.finished)
	runner.update(0.0)
	check_eq(runner.get_blackboard().get_value(&"a"), 1)
	await seconds(2.5)
	runner.update(1.5)
	check_eq([story(), ends], [[], []])
	runner.update(0.5)
	check_eq([entries(), ends], [["b enter"], [[Wary.SUCCESS]]])


func test_a_manual_runners_cooldown_is_on_its_own_clock_beside_an_agent():
	var agent := fixed_guard()
	var runner := by_hand("Cooldown(duration: 3, child: <a>)", agent.get_parent())
	runner.repeat = true
	for turn in 7:
		runner.update(1.0)
		await ticks(2)
	check_eq(entries().size(), 3)


func test_a_manual_runners_clock_is_saved():
	var runner := by_hand("Wait(duration: 5)")
	var ends := record(runner.finished)
	runner.update(100.0)
	runner.update(3.0)
	var save := Wary.save_state(self)
	runner.update(1.5)
	Wary.load_state(self, save)
	await ticks(2)
	runner.update(1.5)
	check_eq(ends, [])
	runner.update(0.5)
	check_eq(ends, [[Wary.SUCCESS]])


func test_an_idle_runner_ticks_in_the_frame_and_pauses_with_its_node():
	var in_physics := []
	cues["a tick"] = func(_context):
		in_physics.append(Engine.is_in_physics_frame())
		return Wary.RUNNING
	var runner := run("TimeLimit(duration: 0.3, child: <a>)")
	runner.update_mode = Wary.UPDATE_IDLE
	await ticks(2)
	runner.process_mode = PROCESS_MODE_DISABLED
	await seconds(0.5)
	runner.process_mode = PROCESS_MODE_INHERIT
	await check_ends(runner, Wary.FAILURE, 0.3, 0.06)
	check(in_physics.size() > 10 and true not in in_physics)


func test_bad_updates_are_refused():
	var runner := run("<a>")
	expect_message(["update() does nothing", "UPDATE_MANUAL"])
	runner.update(0.1)
	runner.update_mode = Wary.UPDATE_MANUAL
	expect_message(["delta"])
	runner.update(NAN)
	check_eq(diary, [])
	cues["a enter"] = func(_context): runner.update(0.1)
	expect_message(["its own tree"])
	runner.update(0.1)
	check_eq(entries(), ["a enter"])


func test_a_bound_key_and_its_property_are_one_for_scripts():
	var keys := packed({health = ^"..:health", x = ^"..:position:x", any = ^"..:anything"})
	var pack := keys.get_parent()
	check_eq(keys.get_value(&"health"), 10)
	pack.position.x = 4
	pack.anything = "text"
	check_eq([keys.get_value(&"x"), keys.get_value(&"any")], [4.0, "text"])
	keys.set_value(&"health", 80)
	check_eq([pack.health, keys.get_value(&"health")], [50, 50])
	var afar := packed({health = NodePath("%s:health" % pack.get_path())})
	check_eq(afar.get_value(&"health"), 50)
	keys.unbind_property(&"health")
	pack.health = 1
	check_eq(keys.get_value(&"health"), 50)


func test_a_tree_observes_and_writes_a_bound_property():
	var keys := packed({health = ^"..:health", items = ^"..:items"})
	var pack := keys.get_parent()
	var changes := record(keys.value_changed)
	var heal := 'SetKey(key: "health", value: 20), SetKey(key: "items", value: [1])'
	var low := 'KeyCondition(key: "health", comparison: Less, value: 5, abort: LowerPriority)'
	run("Selector(children: [Sequence(children: [%s, %s]), Stay])" % [low, heal], {}, pack)
	await ticks(3)
	changes.clear()
	await ticks(3)
	check_eq(changes, [])
	pack.health = 2
	await ticks(2)
	check_eq([pack.health, pack.items], [20, [1]])


func test_a_binding_ends_with_its_object_and_a_bad_one_is_named():
	var keys := packed({})
	var other := Pack.new()
	keys.bind_property(&"health", other, "health")
	other.free()
	await ticks(2)
	check_eq(keys.get_value(&"health"), 10)
	expect_message(['"a" cannot be bound', '"helth"'])
	expect_message(['"b" cannot be bound', "no such node"])
	expect_message(['"self_actor" cannot be bound'])
	packed({a = ^"..:helth", b = ^"Gone:health", self_actor = ^"..:health"})


func test_a_script_composite_chooses_its_enabled_children_and_its_result():
	await check_ends(
		backwards("<a>, Wait(duration: 0.1), Stay(node_disabled: true), <c>"), Wary.SUCCESS, 0.1
	)
	check_eq(entries(), ["all enter", "c enter", "a enter"])
	check_eq(story().back(), "all exit %d" % Wary.SUCCESS)
	await check_ends(backwards("Stay, ForceResult(succeeds: false)"), Wary.FAILURE)
	await check_ends(
		backwards("Stay, ForceResult(succeeds: false)", {forgives = true}), Wary.SUCCESS
	)


func test_a_script_composite_aborts_a_child_and_goes_on():
	var runner := backwards("Wait(duration: 0.1), Stay")
	await seconds(0.3)
	runner.get_blackboard().set_value(&"skip", 1)
	await check_ends(runner, Wary.SUCCESS, 0.1)


func test_a_script_composite_cannot_hang_the_game_or_choose_no_child():
	var endless := backwards("<a>", {answer = 0})
	await ticks(5)
	check(entries().size() in range(4, 8) and endless.is_running())
	expect_message(["_next_child() returned 3", "an index in `children`"])
	await check_ends(backwards("Stay", {answer = 3}), Wary.FAILURE)


func test_an_events_data_reaches_the_condition_and_the_next_state():
	var agent := fixed_guard()
	agent.profile = WaryProfile.new()
	agent.profile.chart = chart(
		"""states: [(name: "paid", parent: "idle", tree: (root: Sequence(children: [
			SendEvent(event: "go", data_key: "coins"), Stay]))), (name: "gone", parent: "idle")],
		transitions: [
			(from: ["paid"], to: "gone", event: "go", data_key: "purse"),
			(to: "paid", event: "bribe", data_key: "coins",
				condition: KeyCondition(key: "coins", comparison: Greater, value: 9))]"""
	)
	agent.send_event(&"bribe", 5)
	agent.send_event(&"bribe")
	agent.send_event(&"go", 1)
	var keys := agent.get_blackboard()
	check_eq(
		[agent.get_state_name(), keys.get_value(&"coins"), keys.get_value(&"purse")],
		[&"idle", null, null]
	)
	agent.send_event(&"bribe", 10)
	agent.send_event(&"bribe", 20)
	await ticks(3)
	check_eq([agent.get_state_name(), keys.get_value(&"purse")], [&"gone", 10])

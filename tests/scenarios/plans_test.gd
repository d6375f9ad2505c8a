extends "res://support/trees.gd"
## Blackboard plans, and the containers that properties take.

const PLAN := preload("res://fixtures/plan.tres")


func blackboard(plan: WaryBlackboardPlan, settings := {}) -> WaryBlackboard:
	var keys := WaryBlackboard.new()
	keys.plan = plan
	for setting in settings:
		keys.set(setting, settings[setting])
	var body := Node3D.new()
	body.add_child(keys)
	possess(body)
	return keys


func test_a_key_takes_only_null_or_its_type():
	for case in [
		["Bool", true, 1],
		["Int", 3, "3"],
		["Float", 0.5, Vector3.ONE],
		["String", "a", 2],
		["Position", Vector3.ONE, true],
		["Object", self, []],
		["Object", Curve.new(), "b"],
	]:
		var plan := WaryBlackboardPlan.from_ron('(keys: [(name: "k", value_type: %s)])' % case[0])
		var keys := blackboard(plan)
		keys.set_value(&"k", case[1])
		expect_message(['"k" cannot be set to %s.' % [case[2]]])
		keys.set_value(&"k", case[2])
		check_eq(keys.get_value(&"k"), case[1])
		keys.set_value(&"k", null)
		check(not keys.has_value(&"k"))


func test_initial_values_override_defaults_and_initialize_restores_both():
	var typed: Dictionary[StringName, int] = {ammo = 2}
	var boards := [blackboard(PLAN), blackboard(PLAN, {initial_values = typed})]
	var ammo := func(): return boards.map(func(keys): return keys.get_value(&"ammo"))
	check_eq(ammo.call(), [6, 2])
	for keys in boards:
		keys.set_value(&"ammo", 0)
	await ticks(2)
	check_eq(ammo.call(), [0, 0])
	for keys in boards:
		keys.get_node("../Agent").initialize(null)
	check_eq(ammo.call(), [6, 2])


func test_a_default_array_is_not_shared():
	var plan := WaryBlackboardPlan.new()
	var key := WaryKey.new()
	key.name = &"bag"
	key.value = [1]
	plan.keys = [key]
	blackboard(plan).get_value(&"bag").append(2)
	check_eq(blackboard(plan).get_value(&"bag"), [1])


func test_a_shared_key_reaches_its_squad_alone_and_those_who_join():
	var boards := [&"a", &"a", &"b", &""].map(func(it): return blackboard(PLAN, {squad = it}))
	run(
		'KeyCondition(key: "alarm", negate: true, abort: Self, child: <a>)',
		{},
		boards[1].get_parent()
	)
	await ticks(2)
	boards[0].set_value(&"alarm", true)
	boards[0].set_value(&"ammo", 1)
	await ticks(2)
	boards.append(blackboard(PLAN, {squad = &"a"}))
	await ticks(2)
	check_eq(boards.map(func(it): return it.get_value(&"alarm")), [true, true, false, false, true])
	check_eq(boards[1].get_value(&"ammo"), 6)
	check_eq(story(), ["a enter", "a aborted"])
	boards[2].squad = &"a"
	await ticks(2)
	check_eq(boards[2].get_value(&"alarm"), true)


func test_a_trees_plan_fills_in_only_what_is_not_set():
	var planned := tree("Stay()")
	planned.plan = PLAN
	var keys := run(planned, {ammo = 1}).get_blackboard()
	await ticks(1)
	check_eq(["ammo", "alarm"].map(keys.get_value), [1, false])


func test_a_freed_object_reads_as_null_and_aborts_its_observer():
	var thing := Node.new()
	var root := 'KeyCondition(key: "k", comparison: IsSet, abort: Self, child: Stay())'
	var runner := run(root, {k = thing})
	await ticks(3)
	thing.free()
	check_eq(runner.get_blackboard().get_value(&"k"), null)
	await check_ends(runner, Wary.FAILURE, 0, 0.15)


func test_array_properties_take_untyped_arrays():
	var target: WaryTarget3D = player(Vector3.ZERO).get_node("Target")
	var untyped := [^"../Shape", ".."]
	target.sample_points = untyped
	check_eq(target.sample_points, [^"../Shape", ^".."])
	var path := route([Vector3.ZERO, Vector3.ONE])
	untyped = [null, WaryPatrolStop3D.new()]
	path.stops = untyped
	check_eq(path.stops, untyped)
	var sequence := WarySequence.new()
	var typed: Array[WaryWait] = [WaryWait.new()]
	sequence.children = typed
	sequence.children.append(WaryStay.new())
	check_eq(sequence.children.size(), 2)

extends "res://support/set.gd"
## The component nodes: placed by hand, supplied by an agent, and alone.

const AHEAD := Vector3(0, 0, -8)
const GETTERS := {
	WaryPerception3D = "get_perception",
	WaryAlert = "get_alert",
	WaryMemory = "get_memory",
	WaryStateMachine = "get_state_machine",
	WaryBlackboard = "get_blackboard",
}


func test_hand_placed_components_are_used_wherever_they_come_in_order():
	for before in [true, false]:
		var body := character(Vector3.ZERO)
		var agent := WaryAgent3D.new()
		agent.movement = Wary.MOVEMENT_NONE
		var placed := {}
		for type in GETTERS:
			placed[type] = ClassDB.instantiate(type)
			body.add_child(placed[type])
		body.add_child(agent)
		body.move_child(agent, 0 if before else -1)
		add_child(body)
		var changes := record(placed.WaryStateMachine.state_changed)
		var thief := player(AHEAD)
		await until_state(agent, Wary.STATE_COMBAT, 2)
		check_eq(changes.back(), [Wary.STATE_ALERTED, Wary.STATE_COMBAT])
		check_eq(placed.WaryBlackboard.get_value(&"target_actor"), thief)
		for type in GETTERS:
			check_eq(agent.call(GETTERS[type]), placed[type])
		thief.free()
		body.free()


func test_missing_components_become_nodes_only_when_asked_for():
	var agent := fixed_guard()
	player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 2)
	check_eq(agent.get_child_count(true), 0)
	for type in GETTERS:
		check_eq(agent.call(GETTERS[type]).get_class(), type)
		check_eq(agent.call(GETTERS[type]), agent.call(GETTERS[type]))
	agent.get_alert().free()
	check_eq(agent.get_alert().get_level(), 1.0)


func test_lone_eyes_in_a_level_each_see_for_themselves():
	var thief := player(AHEAD)
	wall(4, -4, 4, 0.2)
	var cameras := []
	for x in [0, 8, -3]:
		var camera := WaryPerception3D.new()
		camera.position = Vector3(x, 2, 0)
		camera.profile = profile({sight_range = 5.0 if x < 0 else 20.0})
		add_child(camera)
		cameras.append(camera)
	var seen := record(cameras[0].perceived)
	var lost := record(cameras[0].sight_lost)
	await seconds(1)
	var reasons := cameras.map(func(it): return it.explain(thief).reason)
	check_eq(reasons, ["visible", "occluded", "out_of_range"])
	check_near(seen.size(), 10, 1)
	check_eq([seen[0][0].sense, seen[0][0].source, seen[0][0].position], [0, thief, AHEAD])
	thief.position.z = 8
	await seconds(0.2)
	check_eq(lost, [[thief]])


func test_components_on_one_body_work_together_with_no_agent():
	var body := character(Vector3.ZERO)
	var meter := WaryAlert.new()
	var states := WaryStateMachine.new()
	for component in [meter, WaryPerception3D.new(), states]:
		body.add_child(component)
	add_child(body)
	var stages := record(meter.stage_changed)
	player(AHEAD)
	await until_state(states, Wary.STATE_COMBAT, 2)
	check_eq(stages, [[0, 1], [1, 2], [2, 3]])
	check_eq(body.transform, Transform3D.IDENTITY)


func test_a_lone_meter_holds_decays_and_lags_its_thresholds():
	var holder := Node.new()
	var meter := WaryAlert.new()
	holder.add_child(meter)
	add_child(holder)
	meter.raise_alert(0.65)
	check_eq(meter.get_stage(), Wary.STAGE_ALERTED)
	await seconds(1.9)
	check_near(meter.get_level(), 0.65, 0.001)
	await seconds(1.1)
	check_near(meter.get_level(), 0.5, 0.02)
	check_eq(meter.get_stage(), Wary.STAGE_ALERTED)
	await seconds(3.5)
	check_eq([meter.get_level(), meter.get_stage()], [0.0, Wary.STAGE_NONE])


func test_a_lone_memory_fades():
	var memory := WaryMemory.new()
	memory.profile = profile(
		{target_memory_time = 4.0, threat_memory_time = 8.0, point_memory_time = 1.0}
	)
	add_child(memory)
	var thief := player(AHEAD)
	memory.remember(thief, Vector3(1, 2, 3))
	memory.add_threat(thief, 40)
	memory.add_investigation_point(AHEAD)
	check_eq(memory.get_investigation_points(), [AHEAD])
	await seconds(2)
	check_eq(memory.get_last_known_location(thief), Vector3(1, 2, 3))
	check_eq(memory.get_known_targets(), [thief])
	check_near(memory.get_confidence(thief), 0.5, 0.02)
	check_near(memory.get_threat(thief), 30, 0.3)
	check_eq(memory.get_investigation_points(), [])
	await seconds(2.2)
	check_eq(memory.get_last_known_location(thief), null)
	memory.clear()
	check_eq(memory.get_threat(thief), 0.0)


func test_a_lone_state_machine_changes_when_told():
	var states := WaryStateMachine.new()
	add_child(states)
	var changes := record(states.state_changed)
	states.set_state(Wary.STATE_DISABLED)
	await seconds(1)
	check_eq(changes, [[Wary.STATE_IDLE, Wary.STATE_DISABLED]])
	check_near(states.get_time_in_state(), 1.0, 0.05)


func test_a_blackboard_holds_any_value_even_outside_the_tree():
	var board := WaryBlackboard.new()
	var changes := record(board.value_changed)
	check(not board.has_value(&"k"))
	var values := [true, 3, 0.1, Vector3.ONE, "text", Color.RED, [1], Resource.new(), self, null]
	for value in values:
		board.set_value(&"k", value)
		if not value is Array:
			board.set_value(&"k", value)
		check_eq(board.get_value(&"k"), value)
		check_eq(board.has_value(&"k"), value != null)
	check_eq(changes.size(), values.size(), "only changes are signalled")
	var node := Node.new()
	board.set_value(&"target_actor", node)
	node.free()
	check_eq(board.get_value(&"target_actor"), null)
	board.free()


func test_the_built_in_keys_follow_the_agent():
	field()
	var agent := guard(Vector3(1, 0, 1))
	agent.patrol_path = route([Vector3(1, 0, 1), Vector3(1, 0, -9)])
	var board := agent.get_blackboard()
	var changes := record(board.value_changed)
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_SUSPICIOUS, 1)
	check_eq(board.get_value(&"is_investigating"), true)
	await until_state(agent, Wary.STATE_COMBAT, 2)
	var expected := {
		self_actor = agent.get_parent(),
		target_actor = thief,
		target_location = AHEAD,
		last_known_location = AHEAD,
		home_location = Vector3(1, 0, 1),
		ai_state = Wary.STATE_COMBAT,
		alert_level = 1.0,
		has_los = true,
		is_investigating = false,
		patrol_index = 1,
		patrol_path = agent.patrol_path,
		combat_stance = Wary.STANCE_AGGRESSIVE,
		stimulus_location = AHEAD,
	}
	for key in expected:
		check(board.has_value(key), key)
		check_eq(board.get_value(key), expected[key], key)
	check_eq(changes.count([&"has_los"]), 1)


func test_set_target_clear_target_and_their_keys():
	field()
	var agent := guard()
	var thief := player(Vector3(0, 0, 30))
	var lost := record(agent.target_lost)
	agent.set_target(thief)
	check_eq([agent.get_target(), agent.get_last_known_location()], [thief, thief.position])
	await until_state(agent, Wary.STATE_COMBAT, 5)
	agent.clear_target()
	check_eq(agent.get_target(), null)
	check_eq(lost.size(), 1)
	check_state(agent, Wary.STATE_SEARCHING)
	agent.get_blackboard().set_value(&"ai_state", Wary.STATE_IDLE)
	check_state(agent, Wary.STATE_IDLE)
	agent.get_blackboard().set_value(&"target_actor", thief)
	check_state(agent, Wary.STATE_ALERTED)


func test_alert_raised_marks_each_threshold():
	var agent := fixed_guard()
	var levels := record(agent.alert_raised)
	player(AHEAD)
	await seconds(3)
	check_eq(levels.size(), 3)
	for i in 3:
		check_near(levels[i][0], [0.285, 0.635, 1.0][i], 0.036)


func test_raising_the_meter_makes_a_calm_guard_look_round():
	var agent := fixed_guard()
	agent.get_alert().raise_alert(0.2)
	check_state(agent, Wary.STATE_IDLE)
	agent.get_alert().raise_alert(0.2)
	check_state(agent, Wary.STATE_SUSPICIOUS)


func test_combat_readiness_counts_health_ammunition_and_alert():
	var agent := fixed_guard()
	check_eq(agent.get_combat_readiness(), 0.5)
	agent.get_alert().raise_alert(1.0)
	agent.health_ratio = 0.5
	agent.ammo_ratio = 0.0
	check_eq(agent.get_combat_readiness(), 0.25)


func test_home_is_the_spawn_point_unless_set():
	field()
	var agent := guard()
	agent.get_parent().position.x = 5
	await seconds(0.5)
	check_near(agent.home_location, Vector3(5, 0, 0), 0.001)
	agent.home_location = Vector3(5, 0, 4)
	await seconds(3)
	check_near(where(agent), Vector3(5, 0, 4), 0.31)


func test_an_agent_possesses_another_body_and_lets_it_go():
	field()
	var agent := guard()
	var other := character(Vector3(10, 0, 0))
	var board := WaryBlackboard.new()
	board.initial_values = {rank = 3}
	other.add_child(board)
	add_child(other)
	await ticks(2)
	agent.possess(other)
	check_eq(await walk(agent, Vector3(10, 0, 4), 3), Wary.MOVE_ARRIVED)
	check_near(other.position, Vector3(10, 0, 4), 0.31)
	check_near(where(agent), Vector3.ZERO, 0.01)
	check_eq([board.get_value(&"rank"), board.get_value(&"self_actor")], [3, other])
	agent.unpossess()
	check_state(agent, Wary.STATE_DISABLED)
	agent.possess(agent.get_parent())
	check_state(agent, Wary.STATE_IDLE)
	check(agent.get_blackboard() != board)


func test_a_profile_edit_applies_at_once_to_all_who_share_it():
	var shared := profile({sight_range = 5.0, team_enabled = false})
	var agents := [fixed_guard(), fixed_guard(Vector3(1, 0, 0))]
	for agent in agents:
		agent.profile = shared
	var thief := player(AHEAD)
	await seconds(1)
	check(not agents[0].get_perception().can_see(thief))
	var changes := record(shared.changed)
	shared.sight_range = 10.0
	await seconds(0.15)
	check_eq(agents.map(func(it): return it.get_perception().can_see(thief)), [true, true])
	await seconds(4)
	check_eq(changes.size(), 1, "agents never write to it")


func test_every_number_in_a_profile_has_a_range_and_a_group():
	var group := ""
	var numbers := 0
	for property in WaryProfile.new().get_property_list():
		if property.usage & PROPERTY_USAGE_GROUP:
			group = property.name
		elif property.type == TYPE_FLOAT:
			numbers += 1
			check(property.hint == PROPERTY_HINT_RANGE and group != "Resource", property.name)
	check(numbers > 40)


func test_a_node_path_in_the_initial_values_gives_the_node():
	expect_message(["no node at", "../Nowhere", "initial_values"])
	var board := WaryBlackboard.new()
	board.initial_values = {bell = ^"../Bell", gong = ^"../Nowhere"}
	check_eq(board.get_value(&"bell"), null)
	var bell := Node3D.new()
	bell.name = "Bell"
	add_child(bell)
	add_child(board)
	check_eq(board.get_value(&"bell"), bell)

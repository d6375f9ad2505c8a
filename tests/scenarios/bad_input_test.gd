extends "res://support/set.gd"
## Each mistake gives one clear message, and the game goes on.

const AHEAD := Vector3(0, 0, -8)
const NOWHERE := Vector3(NAN, 0, 0)


func test_bad_settings_are_named_once_and_kept():
	expect_message(["WaryProfile", "detection_time is NaN", "between"])
	expect_message(["WaryProfile", "sight_range is -3", "using 20"])
	expect_message(["WaryProfile", "alerted_threshold", "suspicious_threshold", "Raise"])
	var bad := profile({detection_time = NAN, sight_range = -3.0, alerted_threshold = 0.1})
	var agents := [fixed_guard(), fixed_guard()]
	for agent in agents:
		agent.profile = bad
	player(AHEAD)
	await until_state(agents[0], Wary.STATE_COMBAT, 2)
	for i in 30:
		bad.patrol_speed = 2.0 + i
		await ticks(1)
	check_eq(bad.sight_range, -3.0)


func test_with_no_navmesh_guards_warn_once_and_walk_straight():
	expect_message(["WaryAgent3D", "no navigation mesh", "NavigationRegion3D"])
	ground()
	var glider := possess(Node3D.new())
	glider.patrol_path = route([Vector3(0, 0, 5), Vector3(5, 0, 5)])
	var stops := record(glider.patrol_stop_reached)
	var agent := guard()
	check_eq(await walk(agent, AHEAD, 5), Wary.MOVE_ARRIVED)
	check_near(where(agent), AHEAD, 0.31)
	await until(func(): return stops.size() == 3, 10)


func test_a_region_that_was_never_baked_counts_as_no_navmesh():
	expect_message(["no navigation mesh", "bake"])
	ground()
	region(NavigationMesh.new())
	check_eq(await walk(guard(), AHEAD, 5), Wary.MOVE_ARRIVED)


func test_a_body_that_is_not_a_node_3d():
	expect_message(["Guard0/Agent", "its body is a Timer", "Node3D"])
	expect_message(["WaryTarget3D", "its parent is a Timer"])
	var agent := possess(Timer.new())
	agent.get_parent().add_child(WaryTarget3D.new())
	await seconds(1)
	check_state(agent, Wary.STATE_DISABLED)


func test_a_body_that_cannot_be_swept():
	expect_message(["no collision shape", "CollisionShape3D"])
	field()
	var shapeless := possess(CharacterBody3D.new())
	check_eq(await walk(shapeless, AHEAD, 5), Wary.MOVE_ARRIVED)
	check_near(where(shapeless).y, 0.0, 0.01)


func test_two_agents_or_targets_on_one_body():
	expect_message(["already has an agent"])
	expect_message(["already has a target"])
	var agent := fixed_guard()
	var second := WaryAgent3D.new()
	agent.get_parent().add_child(second)
	player(AHEAD).add_child(WaryTarget3D.new())
	await until_state(agent, Wary.STATE_COMBAT, 2)
	check_state(second, Wary.STATE_DISABLED)


func test_a_possessed_body_that_is_freed():
	expect_message(["Agent", "has been freed", "unpossess()"])
	var agent := fixed_guard()
	var other := character(AHEAD)
	add_child(other)
	agent.possess(other)
	await ticks(3)
	other.free()
	await seconds(0.5)
	check_state(agent, Wary.STATE_DISABLED)


func test_a_route_that_is_freed():
	field()
	var agent := guard()
	agent.patrol_path = route([Vector3.ZERO, AHEAD])
	await seconds(2)
	agent.patrol_path.free()
	await until_state(agent, Wary.STATE_IDLE, 0.2)
	check_eq(agent.patrol_path, null)


func test_bad_arguments_given_every_tick_are_reported_once_and_change_nothing():
	var agent := fixed_guard()
	var target: WaryTarget3D = player(Vector3(0, 0, 50)).get_node("Target")
	var outside := Node3D.new()
	var stimulus := WaryStimulus3D.new()
	stimulus.strength = NAN
	var mistakes := {
		"move_to()'s location": agent.move_to.bind(NOWHERE),
		"set_focal_point()'s location": agent.set_focal_point.bind(Vector3.INF),
		"start_investigation()'s location": agent.start_investigation.bind(NOWHERE),
		"move_toward_node()'s node": agent.move_toward_node.bind(null),
		"set_target()'s node": agent.set_target.bind(outside),
		"possess()'s body": agent.possess.bind(null),
		"Wary.STATE_": agent.set_state.bind(99),
		"report_damage()'s amount": agent.report_damage.bind(-1, null),
		"stimulus is null": agent.update_perception.bind(null),
		"a stimulus's strength": agent.update_perception.bind(stimulus),
		"raise_alert()'s amount": agent.get_alert().raise_alert.bind(NAN),
		"Give a Vector3": agent.get_memory().add_investigation_point.bind("here"),
		'"has_los" cannot be set': agent.get_blackboard().set_value.bind(&"has_los", true),
		"Wary.STANCE_": agent.get_blackboard().set_value.bind(&"combat_stance", "bold"),
		"Wary.MOVEMENT_": agent.set.bind("movement", 7),
		"health_ratio is NaN": agent.set.bind("health_ratio", NAN),
		"ammo_ratio is 30": agent.set.bind("ammo_ratio", 30),
		"not on a link": agent.hold_at_link,
		"find_path_3d()'s node": Wary.find_path_3d.bind(outside, AHEAD, AHEAD),
		"physics_range is -1": agent.set.bind("physics_range", -1),
		"home_location is": agent.set.bind("home_location", NOWHERE),
		"visibility is NaN": target.set.bind("visibility", NAN),
		"wait_time is -2": route([]).set.bind("wait_time", -2),
		'no noise kind "gunshoot"': Wary.report_noise_3d.bind(null, AHEAD, &"gunshoot"),
		"a noise's position": Wary.report_noise_3d.bind(null, NOWHERE, &"gunshot"),
		"a noise's loudness": Wary.report_noise_3d.bind(null, AHEAD, &"gunshot", INF),
	}
	for fragment in mistakes:
		expect_message([fragment])
	for i in 20:
		for mistake in mistakes.values():
			mistake.call()
		await ticks(1)
	check_state(agent, Wary.STATE_IDLE)
	check_eq([agent.get_combat_readiness(), target.visibility], [0.5, 1.0])
	outside.free()


func test_a_missing_marker_and_a_missing_animation():
	expect_message(["Target", '"Nope" in sample_points'])
	expect_message(["Agent", '"dance"', "AnimationPlayer"])
	field()
	var path := route([Vector3.ZERO, Vector3(0, 0, -1)])
	path.stops = [WaryPatrolStop3D.new()] as Array[WaryPatrolStop3D]
	path.stops[0].animation = &"dance"
	var agent := guard()
	agent.patrol_path = path
	await seconds(5)
	agent.get_parent().rotation.y = 0
	player(Vector3(0, 0, -5)).get_node("Target").sample_points = [^"Nope"] as Array[NodePath]
	await until_state(agent, Wary.STATE_COMBAT, 6)


func test_a_body_sent_to_nan_is_halted_until_it_comes_back():
	expect_message(["Guard0", "not finite"])
	var agent := possess(Node3D.new())
	agent.movement = Wary.MOVEMENT_NONE
	await ticks(3)
	agent.get_parent().position = NOWHERE
	player(AHEAD)
	await seconds(2)
	check_state(agent, Wary.STATE_IDLE)
	agent.get_parent().position = Vector3.ZERO
	await until_state(agent, Wary.STATE_COMBAT, 2)


func test_nodes_under_the_wrong_parent():
	expect_message(["Agent", "patrol_path is under the body"])
	expect_message(["Agent", "only a part of a CharacterBody3D"])
	expect_message(["WaryTarget3D", "only a part of", "sample_points"])
	field()
	var carrier := guard()
	carrier.patrol_path = route([Vector3.ZERO, AHEAD])
	carrier.patrol_path.reparent(carrier.get_parent())
	var body := character(Vector3(50, 0, 0))
	add_child(body)
	possess(MeshInstance3D.new(), {}, body).get_parent().add_child(WaryTarget3D.new())
	await seconds(1)
	check_state(carrier, Wary.STATE_IDLE)


func test_a_guard_that_has_missed_the_floor():
	expect_message(["Guard0", "falling", "collision_mask"])
	guard()
	await seconds(6)


func test_raising_only_the_sight_range_is_no_mistake():
	var agent := fixed_guard(Vector3.ZERO, {sight_range = 40.0})
	var thief := player(Vector3(0, 0, -35))
	await seconds(1)
	check(agent.get_perception().can_see(thief))

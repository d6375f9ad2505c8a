extends "res://support/set.gd"
## Moves that a script orders, in each movement mode.

const CONFIGURATIONS := ["jolt", "godot_physics"]


func test_a_move_goes_round_a_wall_turns_at_a_limited_rate_and_ends_once():
	ground()
	wall(0, 5, 8, 1)
	bake()
	for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
		var agent := guard(Vector3.ZERO, {turn_speed = 180.0})
		agent.movement = movement
		var results := record(agent.move_finished)
		agent.move_to(Vector3(1, 0, 10))
		var widest := 0.0
		for i in 600:
			var before := heading(agent)
			await ticks(1)
			check(before.angle_to(heading(agent)) < deg_to_rad(3.01))
			widest = maxf(widest, absf(where(agent).x))
		check(widest > 4.3)
		check_eq(results, [[Wary.MOVE_ARRIVED]])
		check_near(where(agent), Vector3(1, 0, 10), 0.31)
		agent.get_parent().free()


func test_ramps_and_stairs_are_climbed_with_feet_on_the_floor():
	ground(40)
	box(Vector3(0, 2.9, -12), Vector3(12, 0.2, 6))
	ramp(Vector3(-4, 0, 0), Vector3(-4, 3, -9))
	for i in 15:
		box(Vector3(4, 0.1 + 0.2 * i, -1.75 - 0.5 * i), Vector3(3, 0.2, 0.5))
	bake()
	var stops := [Vector3(-4, 0, 3), Vector3(-4, 3, -12), Vector3(4, 3, -12), Vector3(4, 0, 3)]
	var path := route(stops, Wary.PATROL_LOOP, 0.0)
	for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
		for centred in [false, true]:
			var agent := possess(character(stops[0], 0.4, centred))
			agent.movement = movement
			agent.patrol_path = path
			var reached := record(agent.patrol_stop_reached)
			var worst := [0.0]
			var lap := func():
				var feet := where(agent) - Vector3.UP * (0.9 if centred else 0.0)
				var ray := PhysicsRayQueryParameters3D.create(
					feet + Vector3.UP, feet + Vector3.DOWN, 1
				)
				var hit := get_world_3d().direct_space_state.intersect_ray(ray)
				worst[0] = maxf(worst[0], absf(feet.y - hit.position.y) if hit else INF)
				return reached.size() == 5
			await until(lap, 35)
			check_eq(reached, [[0], [1], [2], [3], [0]])
			if movement == Wary.MOVEMENT_NAVMESH:
				check(worst[0] < 0.25, "%s m off the floor, more than a stair" % worst[0])
				check_near(where(agent).y, 0.9 if centred else 0.0, 0.02)
			agent.get_parent().free()


func test_the_same_order_every_tick_downhill_changes_nothing():
	ground(40)
	box(Vector3(0, 2.9, -12), Vector3(6, 0.2, 6))
	ramp(Vector3(0, 0, 0), Vector3(0, 3, -9))
	bake()
	var agent := guard(Vector3(0, 3, -12))
	var results := record(agent.move_finished)
	# The monitor is a mean over 30 ticks, so its readings in every tick add up to the count.
	var queries := 0.0
	await ticks(60)
	for i in 660:
		agent.move_to(Vector3(0, 0, 4))
		await ticks(1)
		queries += Performance.get_custom_monitor(&"wary/path_queries")
	check_near(queries, 1.0, 0.01, "path queries")
	check_eq(results, [[Wary.MOVE_ARRIVED]])
	check_near(where(agent), Vector3(0, 0, 4), 0.31)


func test_one_of_two_equal_ways_is_kept_to():
	ground()
	wall(0, -10, 16, 1)
	bake()
	var agent := guard()
	var lure := Node3D.new()
	add_child(lure)
	lure.position = Vector3(0, 0, -20)
	var results := record(agent.move_finished)
	agent.move_toward_node(lure)
	var sides := {}
	for i in 1200:
		lure.position.x = 2.0 if i % 40 < 20 else -2.0
		await ticks(1)
		if where(agent).z > -9 and absf(where(agent).x) > 0.05:
			sides[signf(agent.get_desired_velocity().x)] = true
	check_eq(sides.size(), 1)
	check_eq(results, [[Wary.MOVE_ARRIVED]])


func test_50_m_per_s_at_10_ticks_never_doubles_back():
	Engine.physics_ticks_per_second = 10
	ground(120)
	wall(-6, -20, 20, 1)
	wall(6, 10, 20, 1)
	bake()
	for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
		var agent := guard(Vector3(0, 0, 42), {patrol_speed = 50.0})
		agent.movement = movement
		var results := record(agent.move_finished)
		agent.move_to(Vector3(0, 0, -41))
		for i in 30:
			var before := where(agent).z
			await ticks(1)
			check(where(agent).z <= before + 0.01)
		check_eq(results, [[Wary.MOVE_ARRIVED]])
		check_near(where(agent), Vector3(0, 0, -41), 0.31)
		agent.get_parent().free()


func test_a_wide_body_works_free_of_a_corner():
	ground()
	wall(-10, -5, 24, 1)
	bake()
	var agent := possess(character(Vector3(-4, 0, 0), 0.9))
	check_eq(await walk(agent, Vector3(-4, 0, -10), 20), Wary.MOVE_ARRIVED)


func test_a_body_too_wide_for_a_gap_reports_stuck_once():
	ground(20)
	wall(-5.8, -5, 10, 1)
	wall(5.8, -5, 10, 1)
	bake()
	var agent := possess(character(Vector3.ZERO, 1.0))
	var results := record(agent.move_finished)
	agent.move_to(Vector3(0, 0, -8))
	await seconds(25)
	check_eq(results, [[Wary.MOVE_STUCK]])


func test_a_wall_that_is_not_baked_in_is_given_up_nearest_to_the_goal_at_any_slant():
	field()
	wall(0, -1, 80, 0.5)
	for across in [0, 12, 24, 36]:
		var agent := guard()
		var limit: float = 10 + across / WaryProfile.new().patrol_speed
		check_eq(await walk(agent, Vector3(across, 0, -38), limit), Wary.MOVE_STUCK, str(across))
		check_near(where(agent).x, float(across), 0.5)
		agent.get_parent().free()


func test_crates_that_are_not_baked_in_are_got_round_one_after_another():
	field()
	for z in [-4, -14, -24]:
		box(Vector3(0, 1, z), Vector3(2.4, 2, 1))
	check_eq(await walk(guard(), Vector3(0, 0, -28), 45), Wary.MOVE_ARRIVED)


func test_an_island_and_the_floor_above_are_unreachable_once():
	ground(20)
	box(Vector3(18, -0.5, 0), Vector3(6, 1, 6))
	box(Vector3(-4, 2.9, 0), Vector3(6, 0.2, 6))
	bake()
	for trial in [[Vector3(18, 0, 0), Vector3(9.5, 0, 0)], [Vector3(-4, 3, 0), Vector3(-4, 0, 0)]]:
		var agent := guard(Vector3(3, 0, 3))
		var results := record(agent.move_finished)
		agent.move_to(trial[0])
		await seconds(8)
		check_eq(results, [[Wary.MOVE_UNREACHABLE]])
		check_near(where(agent), trial[1], 0.5)
		agent.get_parent().free()


func test_a_target_at_or_above_the_guard_leaves_its_heading_alone():
	field()
	for height in [0.0, 2.5]:
		var agent := guard(Vector3.ZERO, {vertical_field_of_view = 180.0, combat_range = 1.0})
		agent.get_parent().rotation.y = 1.0
		var facing := heading(agent)
		var thief := player(Vector3(0, height, 0))
		await until_state(agent, Wary.STATE_COMBAT, 4)
		await seconds(2)
		check_near(heading(agent), facing, 0.001)
		check_near(where(agent), Vector3.ZERO, 0.01)
		thief.free()
		agent.get_parent().free()


func test_a_place_at_or_above_the_guard_leaves_its_heading_alone():
	field()
	var agent := guard()
	agent.get_parent().rotation.y = 1.0
	var facing := heading(agent)
	for place in [Vector3.ZERO, Vector3(0, 4, 0)]:
		agent.set_focal_point(place)
		var result := Wary.MOVE_UNREACHABLE if place.y else Wary.MOVE_ARRIVED
		check_eq(await walk(agent, place, 2), result)
		agent.clear_focal_point()
		Wary.report_noise_3d(null, place, &"run")
		await until_state(agent, Wary.STATE_SUSPICIOUS, 1)
		await seconds(0.4)
		check_near(heading(agent), facing, 0.001)
		check_near(agent.get_desired_facing(), facing, 0.001)
		agent.return_to_patrol()


func test_a_move_is_cancelled_by_another_by_stop_and_by_a_freed_node():
	field()
	var agent := guard()
	var results := record(agent.move_finished)
	var lure := Node3D.new()
	add_child(lure)
	lure.position.x = 20
	agent.move_to(Vector3(0, 0, 20))
	agent.move_to(Vector3(0, 0, -20))
	check_eq(results.size(), 1)
	await seconds(1)
	agent.stop()
	agent.stop()
	var stopped := where(agent)
	await seconds(1)
	check_near(where(agent), stopped, 0.01)
	agent.move_toward_node(lure)
	await seconds(1)
	lure.free()
	await ticks(2)
	agent.move_to(Vector3(9, 0, 9))
	agent.active = false
	await ticks(2)
	var cancelled := [Wary.MOVE_CANCELLED]
	check_eq(results, [cancelled, cancelled, cancelled, cancelled])


func test_a_goal_that_is_nudged_every_tick_is_still_reached():
	field()
	var agent := guard()
	for i in 300:
		agent.move_to(Vector3(i * 0.015, 0, -5))
		await ticks(1)
	check_near(where(agent), Vector3(4.5, 0, -5), 0.6)


func test_an_order_overrides_the_patrol_until_it_ends():
	field()
	var agent := guard()
	agent.patrol_path = route([Vector3.ZERO, Vector3(0, 0, -10)])
	var stops := record(agent.patrol_stop_reached)
	await seconds(2)
	check_eq(await walk(agent, Vector3(6, 0, 0), 5), Wary.MOVE_ARRIVED)
	await until(func(): return stops.size() == 2, 8)
	check_near(where(agent), Vector3(0, 0, -10), 0.31)


func test_in_manual_mode_the_game_moves_the_body():
	ground()
	wall(0, -5, 6, 1)
	bake()
	var agent := guard()
	agent.movement = Wary.MOVEMENT_MANUAL
	var results := record(agent.move_finished)
	agent.move_to(Vector3(1, 0, -10))
	await seconds(0.5)
	check_eq(agent.get_parent().transform, Transform3D.IDENTITY)
	check_near(agent.get_desired_velocity(), agent.get_desired_facing() * 2, 0.001)
	var drive := func():
		agent.get_parent().position += agent.get_desired_velocity() * 0.7 / 60
		return not results.is_empty()
	await until(drive, 12)
	check_eq(results, [[Wary.MOVE_ARRIVED]])
	check_near(where(agent), Vector3(1, 0, -10), 0.31)
	check_eq(agent.get_desired_velocity(), Vector3.ZERO)


func test_with_no_movement_the_body_stays_but_says_where_it_would_look():
	var agent := fixed_guard(Vector3(0, 3, 0))
	check_eq(await walk(agent, Vector3(5, 0, 0), 0.1), Wary.MOVE_UNREACHABLE)
	agent.start_investigation(Vector3(5, 0, 0))
	await seconds(0.3)
	check_near(agent.get_desired_facing(), Vector3.RIGHT, 0.001)
	check_eq(agent.get_parent().transform, Transform3D(Basis.IDENTITY, Vector3(0, 3, 0)))


func test_a_plain_node_glides_and_keeps_its_scale_and_its_model_front():
	field()
	var body := Node3D.new()
	body.scale = Vector3(2, 2, 2)
	var agent := possess(body)
	agent.use_model_front = true
	check_eq(await walk(agent, Vector3(6, 0, 0), 5), Wary.MOVE_ARRIVED)
	check_near(body.basis.z, Vector3(2, 0, 0), 0.01)
	check_near(body.position.y, 0.0, 0.01)


func test_a_focal_point_is_faced_while_walking():
	field()
	var agent := guard()
	agent.set_focal_point(Vector3(1000, 0, 0))
	agent.move_to(Vector3(0, 0, -10))
	await seconds(1)
	check_near(heading(agent), Vector3.RIGHT, 0.01)
	agent.clear_focal_point()
	await seconds(1)
	check_near(heading(agent), Vector3.FORWARD, 0.01)


func test_a_standing_guard_falls_when_its_floor_goes():
	ground()
	var trapdoor := box(Vector3(0, 2.9, 0), Vector3(3, 0.2, 3))
	bake()
	var agent := guard(Vector3(0, 3.5, 0))
	await seconds(1)
	check_near(where(agent).y, 3.0, 0.02)
	trapdoor.free()
	await seconds(1.5)
	check_near(where(agent).y, 0.0, 0.02)


func test_navigation_layers_and_links_are_followed():
	box(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	box(Vector3(12, -0.5, 0), Vector3(8, 1, 8))
	bake().navigation_layers = 3
	var link := NavigationLink3D.new()
	link.start_position = Vector3(3, 0.5, 0)
	link.end_position = Vector3(9, 0.5, 0)
	link.navigation_layers = 2
	add_child(link)
	var agent := possess(Node3D.new(), {navigation_layers = 1})
	check_eq(await walk(agent, Vector3(12, 0, 0), 5), Wary.MOVE_UNREACHABLE)
	agent.profile.navigation_layers = 2
	await seconds(0.5)
	check_eq(await walk(agent, Vector3(12, 0, 0), 8), Wary.MOVE_ARRIVED)

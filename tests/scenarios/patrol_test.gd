extends "res://support/set.gd"
## Routes and their stops.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const SQUARE := [Vector3(0, 0, 0), Vector3(4, 0, 0), Vector3(4, 0, 4), Vector3(0, 0, 4)]


func patrol(path: WaryPatrolPath3D, at := Vector3.ZERO) -> WaryAgent3D:
	var agent := guard(at)
	agent.patrol_path = path
	return agent


func visits(agent: WaryAgent3D, count: int) -> Array:
	var stops := record(agent.patrol_stop_reached)
	await until(func(): return stops.size() >= count, 5.0 * count)
	return stops.map(func(it): return it[0])


func test_each_mode_visits_the_stops_in_its_order():
	field()
	check_eq(await visits(patrol(route(SQUARE)), 6), [0, 1, 2, 3, 0, 1])
	var there_and_back := patrol(route(SQUARE, Wary.PATROL_PING_PONG))
	check_eq(await visits(there_and_back, 8), [0, 1, 2, 3, 2, 1, 0, 1])
	var order := await visits(patrol(route(SQUARE, Wary.PATROL_RANDOM)), 20)
	var steps := {}
	for i in 19:
		steps[posmod(order[i + 1] - order[i], 4)] = true
	check(steps.has_all([1, 2, 3]) and not steps.has(0), str(order))


func test_a_route_walked_once_ends_at_a_new_post():
	field()
	var agent := patrol(route(SQUARE, Wary.PATROL_ONCE))
	check_eq(await visits(agent, 4), [0, 1, 2, 3])
	await until_state(agent, Wary.STATE_IDLE, 1)
	agent.start_investigation(Vector3(-6, 0, 4))
	await seconds(12)
	check_state(agent, Wary.STATE_IDLE)
	check_near(where(agent), SQUARE[3], 0.31)


func test_the_curve_itself_is_followed_and_left_only_where_blocked():
	ground()
	var path := route([Vector3.ZERO, Vector3(20, 0, 0)], Wary.PATROL_PING_PONG)
	path.curve.set_point_out(0, Vector3(0, 0, -12))
	path.curve.set_point_in(1, Vector3(0, 0, -12))
	wall(10, -9, 2, 2)
	bake()
	var agent := patrol(path)
	var stops := record(agent.patrol_stop_reached)
	var stalls := [0]
	var follows := func():
		var at := where(agent)
		var allowed := 2.0 if absf(at.x - 10) < 3.5 else 0.35
		check(path.curve.get_closest_point(at).distance_to(at) < allowed, str(at))
		stalls[0] += int(at.z < -3 and agent.get_desired_velocity().length() < 0.5)
		return stops.size() == 3
	await until(follows, 40)
	check_eq(stalls[0], 0, "it never halts between stops")


func test_a_stop_has_its_own_wait_look_and_animation():
	field()
	var path := route(SQUARE)
	var stop := WaryPatrolStop3D.new()
	stop.wait_time = 3.0
	stop.look_direction = Vector3.FORWARD
	stop.animation = &"smoke"
	var agent := patrol(path)
	var animator := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	for clip in [&"smoke", &"walk"]:
		library.add_animation(clip, Animation.new())
		library.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	animator.add_animation_library(&"", library)
	agent.get_parent().add_child(animator)
	animator.play(&"walk")
	await visits(agent, 1)
	path.stops.append_array([null, stop])
	var moves := func(): return agent.get_desired_velocity() != Vector3.ZERO
	check_near(await until(moves, 1), 0.5, 0.05)
	await visits(agent, 1)
	await seconds(1)
	check_near(heading(agent), Vector3.FORWARD, 0.01)
	check_eq(animator.current_animation, "smoke")
	check_eq(agent.get_blackboard().get_value(&"patrol_index"), 2)
	check_near(await until(moves, 3), 2.0, 0.05)
	check_eq(animator.current_animation, "walk")


func test_an_interrupted_wait_does_not_fire_later():
	field()
	var agent := patrol(route(SQUARE, Wary.PATROL_LOOP, 5.0))
	await visits(agent, 1)
	await seconds(1)
	agent.start_investigation(Vector3(-12, 0, 0))
	var stops := record(agent.patrol_stop_reached)
	var westward := func():
		check(agent.get_desired_velocity().x <= 0)
		return agent.get_state() == Wary.STATE_PATROL
	check(await until(westward, 10) > 6)
	await until(func(): return not stops.is_empty(), 9)
	check_eq(stops, [[1]])


func test_the_route_is_resumed_at_the_nearest_point():
	field()
	var agent := patrol(
		route([Vector3.ZERO, Vector3(20, 0, 0), Vector3(20, 0, 20), Vector3(0, 0, 20)])
	)
	await visits(agent, 1)
	agent.start_investigation(Vector3(12, 0, 16))
	await until_state(agent, Wary.STATE_PATROL, 12)
	await until(func(): return where(agent).z > 19.7, 4)
	check_near(where(agent).x, 11.4, 0.5)
	await seconds(2)
	check_eq(await visits(agent, 1), [3])


func test_guards_share_a_route_and_join_it_where_they_stand():
	field()
	var path := route(SQUARE)
	var first := record(patrol(path, Vector3(2, 0, -0.5)).patrol_stop_reached)
	check_eq(await visits(patrol(path, Vector3(2, 0, 4.5)), 3), [3, 0, 1])
	check_eq(first.slice(0, 2), [[1], [2]])


func test_a_route_with_no_points_warns_and_the_guard_keeps_its_post():
	field()
	expect_message(["Route", "no points"])
	var path := route([])
	var agent := patrol(path)
	patrol(path, Vector3(3, 0, 3))
	await seconds(2)
	check_state(agent, Wary.STATE_IDLE)
	for point in SQUARE:
		path.curve.add_point(point)
	check_eq(await visits(agent, 2), [0, 1])


func test_a_route_of_one_place_warns_and_becomes_the_post():
	field()
	for count in [1, 3]:
		var points := []
		points.resize(count)
		points.fill(Vector3(3, 0, 0))
		var path := route(points)
		path.name = "Of%d" % count
		expect_message([path.name, "single place"])
		var agent := patrol(path)
		var stops := record(agent.patrol_stop_reached)
		await seconds(5)
		check_eq(stops, [[0]])
		check_near(where(agent), points[0], 0.31)
		agent.get_parent().free()


func test_repeated_points_are_walked_through():
	field()
	var agent := patrol(route([SQUARE[0], SQUARE[1], SQUARE[1], SQUARE[2], SQUARE[0]], 0, 0.0))
	check_eq(await visits(agent, 6), [0, 1, 2, 3, 0, 1])
	check(where(agent).is_finite())


func test_a_scaled_and_rotated_route_is_walked_where_it_lies():
	field()
	var path := route(SQUARE)
	var agent := patrol(path)
	await visits(agent, 1)
	path.scale = Vector3(2, 1, 0.5)
	path.rotation.y = PI / 2
	for index in [1, 2]:
		await until(
			func(): return where(agent).distance_to(path.transform * SQUARE[index]) < 0.31, 8
		)


func test_a_route_scaled_to_nothing_warns_and_a_mirrored_one_is_walked():
	field()
	var path := route(SQUARE)
	path.transform = Transform3D(Basis.from_scale(Vector3.ZERO), Vector3(2, 0, 0))
	expect_message(["Route", "single place"])
	var agent := patrol(path)
	await seconds(3)
	check_near(where(agent), Vector3(2, 0, 0), 0.31)
	path.basis = Basis.from_scale(Vector3(-1, 1, 1))
	await until(func(): return where(agent).distance_to(Vector3(-2, 0, 4)) < 0.31, 12)


func test_a_stop_off_the_mesh_is_skipped_with_one_warning():
	field(12)
	expect_message(["Route", "point 1", "navigation mesh"])
	var agent := patrol(route([Vector3.ZERO, Vector3(9, 0, 0), Vector3(0, 0, 3)]))
	check_eq(await visits(agent, 5), [0, 2, 0, 2, 0])


func test_a_stop_that_a_guard_gets_stuck_on_the_way_to_is_skipped_with_one_warning():
	field(30)
	wall(0, -5, 40, 0.5)
	expect_message(["point 1 was not reached", "stuck at"])
	var agent := guard()
	agent.patrol_path = route([Vector3.ZERO, Vector3(0, 0, -10)])
	var stops := record(agent.patrol_stop_reached)
	await until(func(): return stops.size() == 3, 60)
	check_eq(stops, [[0], [0], [0]])

extends "res://support/queries.gd"
## The places that each generator makes, about each context.


func test_a_grid_a_ring_and_a_donut():
	field()
	var centre := Vector3(5, 0, 3)
	var agent := asker(centre)
	var grid := []
	for i in 25:
		grid.append(centre + Vector3(i % 5 - 2, 0, i / 5 - 2) * 1.5)
	check_places(await ask(agent, query("GridGenerator(radius: 3.2, spacing: 1.5)")), grid)
	var ring := [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]
	ring = ring.map(func(way): return centre + way * 6)
	check_places(await ask(agent, query("RingGenerator(radius: 6, count: 4)")), ring)
	var donut := query("DonutGenerator(radius: 9, inner_radius: 3, rings: 3, count: 5)")
	var counts := {}
	for place in await ask(agent, donut):
		var radius := roundi(place.distance_to(centre))
		counts[radius] = counts.get(radius, 0) + 1
	check_eq(counts, {3: 5, 6: 5, 9: 5})


func test_a_cone_points_ahead_or_at_a_context():
	field()
	var agent := asker()
	agent.get_blackboard().set_value(&"door", Vector3(9, 0, 0))
	var ways := {"": Vector3.FORWARD, 'toward: Key, toward_key: "door"': Vector3.RIGHT}
	for toward in ways:
		var cone := query("ConeGenerator(angle: 60, rings: 2, count: 6, %s)" % toward)
		var places := await ask(agent, cone)
		var angles := places.map(func(it): return it.signed_angle_to(ways[toward], Vector3.UP))
		check_eq(angles.size(), 12)
		check_near(rad_to_deg(angles.min()), -25, 2, toward)
		check_near(rad_to_deg(angles.max()), 25, 2, toward)


func test_random_places_are_reachable_and_within_the_radius():
	ground()
	wall(2, 0, 0.4, 80)
	bake()
	var agent := asker()
	var random := query("RandomGenerator(radius: 8, count: 100)")
	var places := await ask(agent, random)
	check_eq(places.size(), 100)
	check(places.all(func(it): return it.x < 1.8 and it.length() < 8.1 and absf(it.y) < 0.1))
	check(places.any(func(it): return it.z > 5) and places.any(func(it): return it.z < -5))
	check(places != await ask(agent, random))


func test_a_group_gives_its_nodes_within_the_radius():
	var agent := fixed_guard()
	agent.get_parent().add_to_group(&"posts")
	var posts := markers([Vector3(3, 0, 0), Vector3(0, 0, 7), Vector3(60, 0, 0)])
	var result := await answer(agent, query(posts, "DistanceTest()"))
	check_eq(result.get_locations(), [Vector3(0, 0, 7), Vector3(3, 0, 0)])
	check_eq(result.get_nodes().map(func(it): return it.position), result.get_locations())


func test_each_context():
	field()
	var agent := asker(Vector3(1, 0, 1))
	var bell := Node3D.new()
	bell.position = Vector3(-7, 0, 2)
	add_child(bell)
	agent.get_blackboard().set_value(&"bell", bell)
	agent.get_blackboard().set_value(&"door", Vector3(4, 0, 9))
	var about := func(context): return query("GridGenerator(radius: 0, context: %s)" % context)
	check_places(await ask(agent, about.call("Self")), [Vector3(1, 0, 1)])
	check_places(await ask(agent, about.call('Key, context_key: "door"')), [Vector3(4, 0, 9)])
	check_places(await ask(agent, about.call('Key, context_key: "bell"')), [bell.position])
	agent.start_investigation(Vector3(-3, 0, -8))
	check_places(await ask(agent, about.call("SearchCenter")), [Vector3(-3, 0, -8)])
	await foe(agent, Vector3(10, 0, -5))
	check_places(await ask(agent, about.call("Target")), [Vector3(10, 0, -5)])


func test_parameters_come_from_keys_each_time():
	field()
	var agent := asker(Vector3.ZERO, {combat_range = 5.0})
	var keys := agent.get_blackboard()
	var ring := query('RingGenerator(radius_key: "profile/combat_range", count: 1)')
	check_near((await best(agent, ring)).length(), 5, 0.1)
	var posts := markers([Vector3(2, 0, 0), Vector3(4, 0, 0), Vector3(6, 0, 0)])
	var band := query(posts, 'DistanceTest(minimum_key: "near", maximum_key: "far")')
	for x in [2, 4, 6]:
		keys.set_value(&"near", x - 1)
		keys.set_value(&"far", x + 0.5)
		check_eq(await ask(agent, band), [Vector3(x, 0, 0)])


func test_places_in_a_wall_or_off_the_mesh_are_dropped():
	ground(20)
	box(Vector3(-5, 5, 0), Vector3(6, 10, 0.4))
	bake()
	var places := await ask(asker(), query("GridGenerator(radius: 20)"))
	check(places.size() > 350 and places.size() <= 441, str(places.size()))
	check(places.all(func(it): return maxf(absf(it.x), absf(it.z)) < 9.6))
	check(not places.any(func(it): return it.x > -8 and it.x < -2 and absf(it.z) < 0.5))


func test_places_follow_a_ramp_and_keep_to_their_storey():
	ground()
	box(Vector3(0, 3.9, -20), Vector3(16, 0.2, 16))
	ramp(Vector3(0, 0, 0), Vector3(0, 4, -12))
	bake()
	var grid := query("GridGenerator(radius: 4)")
	for y in [0, 4]:
		var places := await ask(asker(Vector3(0, y, -20)), grid)
		check_eq(places.size(), 81)
		check(places.all(func(it): return absf(it.y - y) < 0.1), str(places))
	var climber := asker(Vector3(0, 2.05, -6))
	var slope := await ask(climber, query("ConeGenerator(radius: 4, angle: 0, count: 1)"))
	check_eq(slope.size(), 3)
	for place in slope:
		check_near(place.y, -place.z / 3, 0.35)
	# The way to the floor overhead is round by the ramp.
	var overhead := query(markers([Vector3(0, 4, -20)]), "PathLengthTest(maximum: 100)")
	var scores := (await answer(asker(Vector3(0, 0, -20)), overhead)).get_scores()
	check_near(scores[0] * 100, 40, 5)


func test_with_no_navmesh_all_is_open_ground():
	var tests := "ReachableTest(purpose: Filter), PathLengthTest(maximum: 10)"
	var agent := fixed_guard(Vector3(0, 7, 0))
	var result := await answer(agent, query("RingGenerator(radius: 5, count: 8)", tests))
	check_eq(result.get_locations().map(func(it): return roundi(it.y)), [7, 7, 7, 7, 7, 7, 7, 7])
	check_near(result.get_scores()[7], 0.5, 0.001)
	check_eq((await ask(agent, query("RandomGenerator(count: 9)"))).size(), 9)


func test_an_agent_that_the_game_moves_uses_the_navmesh_too():
	field(10)
	check_eq(await ask(fixed_guard(), query("RingGenerator(radius: 20)")), [])

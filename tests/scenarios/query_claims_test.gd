extends "res://support/queries.gd"
## Two agents do not take one place.

const POSTS := [Vector3(9, 0, 0), Vector3(5, 0, 0)]


func test_agents_that_ask_in_one_tick_get_places_apart():
	field()
	var about := 'context: Key, context_key: "flag"'
	var near := "DistanceTest(%s, weight: -1)" % about
	# A script makes each query last several ticks, so that they overlap.
	var slow := near + ", " + scripted("a", func(_context, at): return absf(sin(at.x + at.z)) / 50)
	for mode in ["Best", "NearBest"]:
		for tests in [near, slow]:
			var fields := "mode: %s, claim_radius: 2" % mode
			var asked := query("GridGenerator(%s, spacing: 0.5)" % about, tests, fields)
			var agents := range(12).map(func(i): return asker(Vector3(i, 0, 20)))
			var results := []
			for agent in agents:
				agent.get_blackboard().set_value(&"flag", Vector3.ZERO)
				results.append(agent.run_query(asked))
			await until(func(): return results.all(func(it): return it.is_finished()), 10)
			var places := []
			for result in results:
				for place in result.get_locations():
					check(places.all(func(it): return it.distance_to(place) >= 1.999), mode)
					places.append(place)
			check_eq(places.size(), 12, mode)
			agents.map(func(it): it.get_parent().free())


func test_a_claim_ends_with_the_state_the_agent_or_its_next_claim():
	field()
	var far := query(markers(POSTS), "DistanceTest()", "")
	var elsewhere := query(markers([Vector3(-9, 0, 0)], "others"), "", "")
	var endings := [
		func(agent): agent.start_investigation(Vector3(0, 0, 9)),
		func(agent): agent.set_state(Wary.STATE_DISABLED),
		func(agent): agent.get_parent().queue_free(),
		func(agent): agent.run_query(elsewhere),
	]
	for end in endings:
		var first := asker()
		var second := asker()
		check_eq([await best(first, far), await best(first, far)], [POSTS[0], POSTS[0]])
		check_eq(await best(second, far), POSTS[1])
		end.call(first)
		await ticks(4)
		check_eq(await best(second, far), POSTS[0])
		for agent in [first, second]:
			if is_instance_valid(agent):
				agent.get_parent().free()


func test_a_radius_of_zero_and_mode_all_claim_nothing():
	var posts := markers(POSTS)
	var careless := query(posts, "DistanceTest()", "claim_radius: 0")
	check_eq(await best(fixed_guard(), careless), POSTS[0])
	check_eq(await ask(fixed_guard(), query(posts, "DistanceTest()")), POSTS)
	check_eq(await best(fixed_guard(), query(posts, "DistanceTest()", "")), POSTS[0])
	check_eq(await best(fixed_guard(), careless), POSTS[0])
	check_eq(await ask(fixed_guard(), query(posts)), [POSTS[1]])

extends "res://support/set.gd"
## A squad's search: its map and its roles.

const LONG := {search_duration = 60.0, search_radius = 14.0}


## Guards in a row just south of `centre`.
func squad(count: int, settings := LONG, centre := Vector3.ZERO) -> Array:
	return range(count).map(func(i): return guard(centre + Vector3(i - count / 2, 0, 2), settings))


func alarm(at := Vector3.ZERO) -> void:
	await ticks(3)
	Wary.report_noise_3d(null, at, &"gunshot")


func with_role(agents: Array, role: int) -> Array:
	return agents.filter(func(it): return it.get_search_role() == role)


func until_all_have_roles(agents: Array) -> void:
	await until(func(): return with_role(agents, Wary.ROLE_NONE).is_empty(), 8)


func chance_in(agent: Node, area: Rect2) -> float:
	var map: Dictionary = agent.get_search_map()
	var inside := map.keys().filter(func(at): return area.has_point(Vector2(at.x, at.z)))
	return inside.reduce(func(sum, at): return sum + map[at], 0.0)


## A corridor along X with three rooms to the north and three to the south. Returns the rooms.
func house() -> Array:
	var rooms := []
	ground()
	for side in [-1, 1]:
		wall(0, side * 9, 24, 0.4)
		wall(side * 12, 0, 0.4, 18)
		for x in [-8, 0, 8]:
			wall(x - 1, side * 2.8, 6, 0.4)
			wall(x + 4, side * 5.9, 0.4, 6.2)
			rooms.append(Rect2(x - 4, side * 6 - 3, 8, 6))
	bake()
	return rooms


func metres_walked(agents: Array, duration: float) -> Array:
	var metres := agents.map(func(_agent): return 0.0)
	for step in duration * 4:
		var before := agents.map(where)
		await seconds(0.25)
		for i in agents.size():
			metres[i] += where(agents[i]).distance_to(before[i])
	return metres


func test_guards_split_up():
	house()
	var agents := squad(3)
	await alarm()
	await until_all_have_roles(agents)
	check_eq(with_role(agents, Wary.ROLE_SEARCHER).size(), 3)
	var gaps := 0.0
	for i in 8:
		await seconds(1)
		gaps += (
			[0, 1, 2].map(func(j): return where(agents[j]).distance_to(where(agents[j - 1]))).min()
		)
	check(gaps / 8 > 4, "the nearest two were %s m apart" % (gaps / 8))


## Has two guards search for as long as each could have a likely room of its own. Returns how many
## rooms they went into, and into how many of those one followed the other after it was cleared.
func count_visits(rooms: Array, squads: Array) -> Vector2i:
	var agents := squad(2)
	for i in 2:
		agents[i].get_blackboard().squad = squads[i]
	await alarm()
	await until_all_have_roles(agents)
	await seconds(3)
	var visitors := rooms.map(func(_room): return [])
	var counts := Vector2i.ZERO
	var is_likely := func(room): return agents.all(func(it): return chance_in(it, room) > 0.01)
	for step in 100:
		await seconds(0.25)
		if rooms.filter(is_likely).size() < 2:
			break
		for i in rooms.size():
			for agent in agents:
				var place := Vector2(where(agent).x, where(agent).z)
				if rooms[i].grow(-0.5).has_point(place) and agent not in visitors[i]:
					visitors[i].append(agent)
					counts += Vector2i(
						1, int(visitors[i].size() > 1 and not is_likely.call(rooms[i]))
					)
	check(rooms.filter(is_likely).size() < 2, "rooms are left")
	agents.map(func(it): it.get_parent().free())
	return counts


func test_nobody_rechecks_a_room_that_a_friend_has_cleared():
	var rooms := house()
	var friends := Vector2i.ZERO
	var strangers := Vector2i.ZERO
	for trial in 4:
		# Guards are seeded from their paths.
		name = "%s%d" % [name, trial]
		friends += await count_visits(rooms, [&"east", &"east"])
		strangers += await count_visits(rooms, [&"east", &"west"])
	check(friends.x >= 4 and friends.y == 0, str(friends))
	check(strangers.y > 0, "guards of two squads do recheck")


func test_the_map_is_shared_and_keeps_what_nobody_has_seen():
	var rooms := house()
	var agents := squad(2, LONG.merged({search_speed = 0.3}), Vector3(0, 0, -1.5))
	check_eq(agents[0].get_search_map(), {})
	await alarm()
	await until_all_have_roles(agents)
	await seconds(6)
	var map: Dictionary = agents[0].get_search_map()
	check_eq(agents[1].get_search_map(), map)
	check(map.keys().all(func(at): return absf(at.x) < 12 and absf(at.z) < 9), "beyond the walls")
	check(map.values().min() >= 0 and chance_in(agents[0], Rect2(-20, -20, 40, 40)) < 1)
	check(chance_in(agents[0], rooms[1]) > 5 * chance_in(agents[0], Rect2(-2, -2, 4, 4)))
	agents[0].return_to_patrol()
	check_eq([agents[0].get_search_map(), agents[0].get_search_role()], [{}, Wary.ROLE_NONE])


func test_a_spare_guard_holds_the_narrow_way_out():
	ground()
	for side in [-1, 1]:
		wall(0, side * 6, 12, 0.4)
		wall(6, side * 3.7, 0.4, 5)
		wall(16, side * 1.4, 20, 0.4)
	wall(-6, 0, 0.4, 12)
	bake()
	var agents := squad(4)
	await alarm()
	await until_all_have_roles(agents)
	var holders := with_role(agents, Wary.ROLE_EXIT_GUARD)
	check_eq([holders.size(), with_role(agents, Wary.ROLE_SEARCHER).size()], [1, 3])
	await seconds(8)
	check_near(where(holders[0]), Vector3(13, 0, 0), 1.5)
	check((await metres_walked(holders, 5))[0] < 1, "it left its place")
	check(heading(holders[0]).x < -0.7, "it has its back to the search")


func test_extra_guards_and_those_who_cannot_move_watch():
	field()
	var agents := squad(7)
	var camera := fixed_guard(Vector3(0, 0, 9), LONG)
	await alarm()
	await until_all_have_roles(agents + [camera])
	check_eq(camera.get_search_role(), Wary.ROLE_WATCHER)
	check_eq(camera.get_search_map(), agents[0].get_search_map())
	var searchers := with_role(agents, Wary.ROLE_SEARCHER)
	var watchers := with_role(agents, Wary.ROLE_WATCHER)
	check_eq([searchers.size(), watchers.size()], [5, 2])
	var metres := await metres_walked(searchers + watchers, 6)
	check(metres.slice(0, 5).min() > 6 and metres.slice(5).max() < 2, str(metres))
	searchers[0].get_parent().free()
	await until(func(): return with_role(watchers, Wary.ROLE_SEARCHER).size() == 1, 1)


func test_a_guard_keeps_walking_round_an_area_that_it_has_cleared():
	field()
	var agents := squad(1, {search_duration = 60.0, search_radius = 5.0})
	await alarm()
	await seconds(20)
	check(chance_in(agents[0], Rect2(-9, -9, 18, 18)) < 0.02)
	check((await metres_walked(agents, 10))[0] > 15)


func test_each_squad_has_its_own_search():
	field()
	var agents := squad(8)
	for agent in agents.slice(4):
		agent.get_blackboard().squad = &"east"
	await alarm()
	await until_all_have_roles(agents)
	await seconds(2)
	check_eq(with_role(agents, Wary.ROLE_SEARCHER).size(), 8)
	check_eq(agents[0].get_search_map(), agents[3].get_search_map())
	check_eq(agents[4].get_search_map(), agents[7].get_search_map())
	check(agents[0].get_search_map() != agents[4].get_search_map())


func test_with_no_navmesh_each_guard_sweeps_alone():
	ground()
	allow_messages("navigation")
	var agents := squad(2, {search_duration = 8.0})
	await alarm()
	var metres := await metres_walked(agents, 7)
	check(metres.min() > 4, str(metres))
	check_state(agents[0], Wary.STATE_SEARCHING)
	check_eq([agents[0].get_search_map(), agents[0].get_search_role()], [{}, Wary.ROLE_NONE])
	await until_state(agents[0], Wary.STATE_IDLE, 4)


func test_a_search_outlasts_a_freed_member_and_a_new_mesh():
	var old := field()
	var agents := squad(3, {search_duration = 20.0, search_radius = 14.0})
	await alarm()
	await until_all_have_roles(agents)
	agents.pop_front().get_parent().free()
	wall(0, -8, 60, 1)
	old.free()
	bake()
	await seconds(6)
	var metres := await metres_walked(agents, 10)
	check(metres.min() > 10, str(metres))
	check_eq(with_role(agents, Wary.ROLE_SEARCHER).size(), 2)
	await until_state(agents[0], Wary.STATE_IDLE, 6)


## Where the guards are and what they think at each tick, while a hider is moved between `places`.
func trace_search(places: Array) -> Array:
	var world := SubViewport.new()
	world.name = "World"
	world.own_world_3d = true
	add_child(world)
	for child in get_children().filter(func(it): return it != world):
		world.add_child(child.duplicate(0))
	var hider := player(places[0], world)
	hider.collision_layer = WORLD
	await ticks(3)
	var agents := [-1, 1].map(func(x): return possess(character(Vector3(x, 0, 1)), LONG, world))
	await ticks(3)
	agents.map(func(it): it.report_damage(1, null))
	var trace := []
	for tick in 600:
		hider.position = places[tick / 20 % places.size()]
		await ticks(1)
		trace.append([agents.map(where), agents[0].get_search_map().values()])
	world.free()
	return trace


func test_moving_an_unseen_hider_changes_nothing():
	# Two sealed closets, well within the search's radius.
	for x in [-8, 8]:
		for side in [-1, 1]:
			wall(x + side, -7, 0.4, 2.4)
			wall(x, -7 + side, 2.4, 0.4)
	house()
	var still := await trace_search([Vector3(-8, 0, -7)])
	check(still[-1][0][0].distance_to(still[0][0][0]) > 2 and still[-1][1], "nobody searched")
	check(still == await trace_search([Vector3(8, 0, -7), Vector3(30, 0, 0), Vector3(-8, 0, -7)]))
	var seen := await trace_search([Vector3(-8, 0, -7), Vector3(11, 0, 0), Vector3(-11, 0, 0)])
	check(still != seen, "a hider in view changed nothing")

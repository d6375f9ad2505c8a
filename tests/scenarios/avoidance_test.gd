extends "res://support/set.gd"
## Agents get past each other. Here their bodies collide, as they do on Godot's default layers.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const MOVEMENTS := [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]


## Sends a guard on each trip. Returns the least distance that there was between two of them.
func run(trips: Array, movement: int, timeout: float, settings := {}) -> float:
	var agents := []
	var results := []
	for trip in trips:
		var agent := guard(trip[0], settings)
		agent.get_parent().collision_mask = WORLD | CHARACTERS
		agent.movement = movement
		agent.move_finished.connect(results.append)
		agent.move_to(trip[1])
		agents.append(agent)
	var least := {gap = INF, height = INF}
	var watch := func():
		var places := agents.map(where)
		for i in places.size():
			least.height = minf(least.height, places[i].y)
			for j in i:
				least.gap = minf(least.gap, places[i].distance_to(places[j]))
		return results.size() == trips.size()
	await until(watch, timeout)
	check_eq(results.count(Wary.MOVE_ARRIVED), trips.size(), str(results))
	check(least.height > -0.05, "nobody falls")
	for agent in agents:
		agent.get_parent().free()
	return least.gap


func swap(a: Vector3, b: Vector3) -> Array:
	return [[a, b], [b, a]]


func test_guards_pass_each_other_in_the_open_unless_avoidance_is_off():
	field()
	var trips := swap(Vector3(0, 0, 5), Vector3(0, 0, -5))
	for movement in MOVEMENTS:
		check(await run(trips, movement, 6.5) > 0.8)
	check(await run(trips, Wary.MOVEMENT_NAVMESH, 6, {avoidance_enabled = false}) < 0.1)


func test_two_guards_meet_in_a_doorway():
	ground(20)
	wall(-5.75, 0, 10, 0.5)
	wall(5.75, 0, 10, 0.5)
	bake()
	for movement in MOVEMENTS:
		check(await run(swap(Vector3(0, 0, 4), Vector3(0, 0, -4)), movement, 10) > 0.75)


func test_a_crowd_meets_on_a_narrow_bridge():
	box(Vector3(-14, -0.5, 0), Vector3(20, 1, 12))
	box(Vector3(14, -0.5, 0), Vector3(20, 1, 12))
	box(Vector3(0, -0.5, 0), Vector3(8, 1, 2))
	bake()
	var trips := []
	for i in 15:
		var start := Vector3(7 + 1.5 * (i / 5), 0, 1.5 * (i % 5) - 3)
		var goal := Vector3(start.x - 26, 0, start.z)
		trips.append_array([[start, goal], [-start, -goal]])
	for movement in MOVEMENTS:
		check(await run(trips, movement, 60) > 0.75)


func test_guards_sent_to_one_place_gather_round_it():
	field()
	var trips := []
	for i in 12:
		trips.append([Vector3(6 + 0.3 * i, 0, 0).rotated(Vector3.UP, i * 0.9), Vector3.ZERO])
	for movement in MOVEMENTS:
		check(await run(trips, movement, 12) > 0.7)


func test_guards_on_different_storeys_ignore_each_other():
	ground(20)
	box(Vector3(0, 2.9, 0), Vector3(14, 0.2, 14))
	bake()
	guard(Vector3(0, 3, 0))
	var agent := guard(Vector3(0, 0, 4))
	agent.move_to(Vector3(0, 0, -4))
	await until(func(): return where(agent).z < 0, 3)
	check_near(where(agent).x, 0.0, 0.01)


func test_guards_share_a_route_in_both_directions_without_jamming():
	field()
	var path := route([Vector3.ZERO, Vector3(8, 0, 0)], Wary.PATROL_PING_PONG, 1.0)
	var visits := []
	for i in 4:
		var agent := guard(Vector3(2 * i + 1, 0, 0))
		agent.get_parent().collision_mask = WORLD | CHARACTERS
		agent.patrol_path = path
		visits.append(record(agent.patrol_stop_reached))
	await seconds(40)
	check(visits.all(func(it): return it.size() >= 6), str(visits.map(func(it): return it.size())))

extends "res://support/courses.gd"
## Crowds queue, give way and spread out. Nobody is inside anybody, even with no collisions.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const Stage := preload("res://support/stage.gd")
## Nine tenths of two radii.
const APART := 0.72
## Each is whether the world is flat, the movement, and whether bodies collide with each other.
const CASTS := [
	[false, Wary.MOVEMENT_PHYSICS, true],
	[false, Wary.MOVEMENT_PHYSICS, false],
	[false, Wary.MOVEMENT_NAVMESH, false],
	[true, Wary.MOVEMENT_PHYSICS, true],
	[true, Wary.MOVEMENT_NAVMESH, false],
]

var stage: Node
var agents := []
var results := []
var _cast: Array
var _orders := 0
var _closest := INF


## Plays a story with each cast, and checks that its guards kept apart.
func with_each_cast(story: Callable, casts := CASTS) -> void:
	for cast in casts:
		_cast = cast
		label = "flat: %s, movement %d, colliding: %s" % cast
		stage = Stage.new(cast[0])
		add_child(stage, true)
		agents = []
		results = []
		_orders = 0
		_closest = INF
		await story.call()
		check(_closest >= APART, "two came within %.2f m" % _closest)
		stage.free()
		await ticks(5)


## A wall along the y axis, with a gap 1.5 m wide.
func doorway(thickness := 0.3) -> void:
	stage.wall(Rect2(-thickness / 2, 0.75, thickness, 20))
	stage.wall(Rect2(-thickness / 2, -20.75, thickness, 20))
	stage.bake(40)


func post(point: Vector2, settings := {}) -> Node:
	var agent: Node = stage.guard(point, settings)
	agent.movement = _cast[1]
	agent.get_parent().collision_mask = WORLD | (CHARACTERS if _cast[2] else 0)
	agent.move_finished.connect(results.append)
	agents.append(agent)
	return agent


func send(start: Vector2, goal: Vector2) -> void:
	post(start).move_to(stage.at(goal))
	_orders += 1


## Sends a block of guards from one side of the wall to the other.
func send_across(count: int, side: float) -> void:
	for i in count:
		var start := Vector2(side * (5 + 1.5 * (i / 5)), 1.5 * (i % 5) - 3)
		send(start, start - Vector2(side * 22, 0))


func places() -> Array:
	return agents.map(stage.where)


func note_closest() -> void:
	var now := places()
	for i in now.size():
		for j in i:
			_closest = minf(_closest, now[i].distance_to(now[j]))


func watch(duration: float) -> void:
	for tick in duration * 60:
		await ticks(1)
		note_closest()


func finish(result: int, timeout: float) -> void:
	var is_over := func():
		note_closest()
		return results.size() == _orders
	await until(is_over, timeout)
	check_eq(results.count(result), _orders, str(results))


func check_still() -> void:
	var before := places()
	await watch(3)
	var after := places()
	for i in before.size():
		check_near(before[i].distance_to(after[i]), 0.0, 0.01, "guard %d keeps still" % i)


func test_a_crowd_packs_round_one_place():
	var story := func():
		stage.bake(60)
		for i in 40:
			send(Vector2(10 + 1.5 * (i / 6), 1.5 * (i % 6) - 4), Vector2.ZERO)
		await finish(Wary.MOVE_ARRIVED, 45)
		await watch(3)
		await check_still()
		check(places().all(func(it): return it.length() < 5.5), str(places()))
	await with_each_cast(story)


func test_the_last_of_a_few_does_not_wander_round_the_others():
	for count in [5, 8]:
		var story := func():
			stage.bake(60)
			for i in count:
				send(Vector2(-13 - 2.5 * (i / 4), 2.5 * (i % 4) - 4), Vector2.ZERO)
			await finish(Wary.MOVE_ARRIVED, 14)
		await with_each_cast(story)


func test_thirty_file_through_a_door():
	var story := func():
		doorway()
		send_across(30, -1)
		await finish(Wary.MOVE_ARRIVED, 70)
	await with_each_cast(story)


func test_opposing_groups_take_turns_in_a_door_and_in_a_corridor():
	for length in [0.3, 6.0]:
		var story := func():
			doorway(length)
			send_across(15, -1)
			send_across(15, 1)
			await finish(Wary.MOVE_ARRIVED, 90)
		await with_each_cast(story)


func test_a_guard_in_a_doorway_makes_way_and_goes_back():
	var story := func():
		doorway()
		var sentry := post(Vector2.ZERO)
		send_across(3, -1)
		await finish(Wary.MOVE_ARRIVED, 25)
		await watch(3)
		check_near(stage.where(sentry).length(), 0.0, 0.1)
		await check_still()
	await with_each_cast(story)


func test_a_shut_door_ends_every_order():
	var story := func():
		doorway()
		stage.wall(Rect2(-0.05, -1, 0.1, 2))
		send_across(10, -1)
		await finish(Wary.MOVE_STUCK, 45)
		check(places().all(func(it): return it.x < 0), str(places()))
	await with_each_cast(story, CASTS.filter(func(it): return it[1] == Wary.MOVEMENT_PHYSICS))


func test_gunmen_in_a_corridor_settle_apart():
	var story := func():
		stage.wall(Rect2(-20, 1, 40, 0.3))
		stage.wall(Rect2(-20, -1.3, 40, 0.3))
		stage.bake(40)
		stage.player(Vector2(12, 0))
		for i in 5:
			post(Vector2(-1.5 * i, 0))
		await watch(12)
		check(agents.all(func(it): return it.get_state() == Wary.STATE_COMBAT))
		await check_still()
	await with_each_cast(story)


func test_guards_that_are_spawned_inside_each_other_part():
	var story := func():
		stage.bake(40)
		for i in 6:
			post(Vector2(0.05 * i, 0))
		await seconds(5)
		await check_still()
	await with_each_cast(story, CASTS.filter(func(it): return not it[2]))


func test_on_a_graph_they_take_turns_in_a_door():
	var story := func():
		stage.wall(Rect2(-0.15, 0.65, 0.3, 20))
		stage.wall(Rect2(-0.15, -20.65, 0.3, 20))
		var graph: Node = stage.put(stage.make("WaryWaypointGraph"), Vector2.ZERO)
		for x in [-6, -1.5, 1.5, 6]:
			stage.put(stage.make("WaryWaypoint"), Vector2(x, 0), graph)
		send_across(4, -1)
		send_across(4, 1)
		for agent in agents:
			agent.waypoint_graph = graph
		await finish(Wary.MOVE_ARRIVED, 50)
	ground()
	await with_each_cast(story)

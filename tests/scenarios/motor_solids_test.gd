extends "res://support/motors.gd"
## No body that collides gets through a solid.

const CONFIGURATIONS := ["jolt", "godot_physics"]


## A wall across the plan at `x` 5, with a doorway 2 m wide in its middle.
func doorway(stage: Node) -> void:
	stage.wall(Rect2(4.85, -20, 0.3, 19))
	stage.wall(Rect2(4.85, 1, 0.3, 19))
	stage.bake(40)


func shut(stage: Node) -> Node:
	stage.wall(Rect2(4.95, -1, 0.1, 2))
	return stage.get_child(-1)


## Runs for a time, and returns the furthest along X that any of the agents got.
func furthest(stage: Node, agents: Array, duration: float) -> float:
	var most := -INF
	for tick in duration * 60:
		await ticks(1)
		for agent in agents:
			most = maxf(most, stage.where(agent).x)
	return most


func crowd(stage: Node, count: int, mask: int) -> Array:
	var agents := []
	for i in count:
		agents.append(stage.guard(Vector2(-1.2 * (i / 4), 1.2 * (i % 4) - 1.8)))
		agents[-1].get_parent().collision_mask = mask
		agents[-1].move_to(stage.at(Vector2(12, 0)))
	return agents


func test_a_group_stops_at_a_shut_door_and_every_order_ends():
	for mask in [WORLD, WORLD | CHARACTERS]:
		var story := func(stage):
			doorway(stage)
			shut(stage)
			var agents := crowd(stage, 12, mask)
			var results := agents.map(func(agent): return record(agent.move_finished))
			check(await furthest(stage, agents, 40) < 4.95 - 0.4 + 0.02)
			check_eq(results, agents.map(func(_agent): return [[Wary.MOVE_STUCK]]))
		await from_above(story)


func test_a_corpse_does_not_block_a_doorway():
	var story := func(stage):
		doorway(stage)
		var agents := [stage.guard(Vector2(5, 0)), stage.guard(Vector2.ZERO)]
		for agent in agents:
			agent.get_parent().collision_mask = WORLD | CHARACTERS
		var health := WaryHealth.new()
		agents[0].get_parent().add_child(health)
		await ticks(5)
		health.apply_damage(1000, null)
		check_eq(await travel(stage, agents[1], Vector2(10, 0), 7), Wary.MOVE_ARRIVED)
		check_near(stage.where(agents[0]), Vector2(5, 0), 0.1, "the corpse is not shoved")
	await from_above(story)


func test_a_body_does_not_dip_into_a_large_floor():
	ground(240)
	var agent := guard()
	allow_messages("navigation")
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var lowest := 0.0
	for errand in 150:
		agent.move_to(where(agent) + Vector3.FORWARD.rotated(Vector3.UP, random.randf() * TAU))
		for tick in 50:
			await ticks(1)
			lowest = minf(lowest, where(agent).y)
	check_near(lowest, 0.0, 0.02)


func test_a_group_does_not_shove_a_heavy_crate():
	var story := func(stage):
		doorway(stage)
		var crate = stage.make("RigidBody")
		crate.mass = 500
		var collider = stage.make("CollisionShape")
		collider.shape = stage.make("RectangleShape" if stage.is_flat else "BoxShape")
		collider.shape.size = (
			Vector2.ONE * 1.7 * Stage.SCALE if stage.is_flat else Vector3.ONE * 1.7
		)
		crate.add_child(collider)
		stage.put(crate, Vector2(5, 0))
		if stage.is_flat:
			crate.gravity_scale = 0
			crate.linear_damp = 10
		else:
			crate.position.y = 0.85
		check(await furthest(stage, crowd(stage, 4, WORLD | CHARACTERS), 15) < 5)
		check_near(stage.plan(crate.position), Vector2(5, 0), 0.1)
	await from_above(story)


func test_a_body_beyond_its_physics_range_stops_at_a_door():
	var story := func(stage):
		doorway(stage)
		shut(stage)
		var agent = stage.guard(Vector2.ZERO)
		agent.physics_range = 15.0
		var results := record(agent.move_finished)
		agent.move_to(stage.at(Vector2(12, 0)))
		check(await furthest(stage, [agent], 20) < 4.95 - 0.4 + 0.01)
		check_eq(results, [[Wary.MOVE_STUCK]])
	await from_above(story)


func test_a_door_that_appears_just_ahead_stops_a_walker():
	allow_messages("patrol_speed is 40 m/s")
	var story := func(stage):
		doorway(stage)
		var door := shut(stage)
		for speed in [2.0, 4.5, 12.0, 40.0]:
			for gap in [0.02, 0.2, 0.31]:
				door.collision_layer = 0
				var agent = stage.guard(Vector2.ZERO, {patrol_speed = speed})
				agent.move_to(stage.at(Vector2(15, 0)))
				var limit := 4.95 - 0.4
				await until(func(): return stage.where(agent).x > limit - gap - speed / 60, 5)
				door.collision_layer = WORLD
				var depth: float = await furthest(stage, [agent], 0.3) - limit
				var about := "%s m/s, %s m ahead: %s m in" % [speed, gap, depth]
				check(depth < (0.1 if gap < 0.1 else 0.005), about)
				check(stage.where(agent).x < limit + 0.005, about)
				agent.get_parent().free()
	await from_above(story)


func test_a_door_that_swings_into_a_standing_guard_pushes_it():
	var story := func(stage):
		stage.bake(40)
		var agent = stage.guard(Vector2(5.5, 0))
		await seconds(1)
		var door := shut(stage)
		for tick in 120:
			door.position += stage.at(Vector2(1.0 / 60, 0))
			await ticks(1)
		check(stage.where(agent).x > 7.3, str(stage.where(agent)))
	await from_above(story)


func test_a_link_does_not_lead_through_a_shut_door():
	var story := func(stage):
		stage.wall(Rect2(4.85, -20, 0.3, 40))
		stage.bake(40)
		var door = stage.get_child(0)
		var link = stage.make("NavigationLink")
		link.start_position = stage.at(Vector2(4, 0))
		link.end_position = stage.at(Vector2(6, 0))
		stage.add_child(link)
		var agent = stage.guard(Vector2.ZERO)
		var results := record(agent.move_finished)
		agent.move_to(stage.at(Vector2(10, 0)))
		check(await furthest(stage, [agent], 8) < 4.85 - 0.4 + 0.01)
		check_eq(results, [[Wary.MOVE_STUCK]])
		agent.move_to(stage.at(Vector2(10, 0)))
		await seconds(1.5)
		door.free()
		await until(func(): return results.size() == 2, 5)
		check_eq(results[-1], [Wary.MOVE_ARRIVED], "a door that opens in time")
	await from_above(story)


func test_a_link_goes_over_the_edge_of_a_ledge_and_not_through_it():
	ground(30)
	box(Vector3(7, 1, 0), Vector3(8, 2, 8))
	bake()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(2, 0.5, 0)
	link.end_position = Vector3(4, 2.5, 0)
	add_child(link)
	var agent := guard()
	var results := record(agent.move_finished)
	for goal in [Vector3(7, 2, 0), Vector3.ZERO]:
		results.clear()
		agent.move_to(goal)
		var is_over := func():
			check(where(agent).x < 2.62 or where(agent).y > 1.97, str(where(agent)))
			return results
		await until(is_over, 8)
		check_eq(results, [[Wary.MOVE_ARRIVED]])


func test_a_link_that_is_taken_from_below_its_start_ends_on_the_floor():
	ground(30)
	box(Vector3(7, 1.5, 0), Vector3(8, 3, 8))
	var lift := box(Vector3(0, 0.7, 0), Vector3(5, 1.4, 5))
	bake()
	lift.free()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(1.5, 1.75, 0)
	link.end_position = Vector3(4, 3.5, 0)
	add_child(link)
	var agent := guard(Vector3(0, 0.4, 0))
	box(Vector3(0, 0.2, 0), Vector3(5, 0.4, 5))
	var links := record(agent.link_reached)
	check_eq(await walk(agent, Vector3(7, 3, 0), 10), Wary.MOVE_ARRIVED)
	check_near(links[0][2].y, 3.0, 0.01)


func test_a_body_that_starts_inside_a_solid_comes_out():
	var story := func(stage):
		stage.wall(Rect2(0, -3, 2, 6))
		stage.bake(40)
		var agent = stage.guard(Vector2(0.2, 0))
		await seconds(1)
		check(stage.where(agent).x < -0.39, str(stage.where(agent)))
	await from_above(story)


func test_two_bodies_on_one_spot_step_apart_and_are_not_flung():
	var story := func(stage):
		stage.bake(40)
		var agents := [stage.guard(Vector2.ZERO), stage.guard(Vector2.ZERO)]
		for agent in agents:
			agent.get_parent().collision_mask = 1 | CHARACTERS
		await seconds(2)
		var places := agents.map(stage.where)
		check(places.all(func(place): return place.length() < 1), str(places))
		check(places[0].distance_to(places[1]) > 0.75, str(places))
	await from_above(story)


func test_a_body_that_cannot_come_out_is_reported_and_its_order_ends():
	field()
	for side in [-1, 1]:
		wall(side * 5.1, 0, 10, 10)
	expect_message(["Guard", "inside a solid", "room"])
	check_eq(await walk(guard(), Vector3(20, 0, 0), 20), Wary.MOVE_STUCK)

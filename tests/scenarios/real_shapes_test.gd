extends "res://support/duels.gd"
## Sight, aim and touch follow a target's collision shapes, and no wall is one-sided.

const STILL := {hearing_enabled = false, combat_range = 20.0, aim_deviation = 0.0}


func watcher(point := Vector2.ZERO, settings := {}) -> Node:
	var made := enemy(point, settings)
	made.get_agent().movement = Wary.MOVEMENT_NONE
	return made


func look(guard: Node, target: Node) -> String:
	await seconds(0.45)
	return reason(guard, target)


func one_sided_wall(turn: float) -> StaticBody3D:
	var wall := stage.crate(Rect2(4, 0, 0, 0).grow(0.1))
	var quad := QuadMesh.new()
	quad.size = Vector2(10, 6)
	wall.get_child(0).shape = quad.create_trimesh_shape()
	wall.rotation.y = turn
	return wall


func test_a_shape_away_from_its_origin_is_hit():
	var play := func():
		stage.bake()
		var guard := enemy(Vector2.ZERO, STILL)
		var player := hero(Vector2(6, 0))
		player.get_child(0).global_position += stage.at(Vector2(0, 0.7))
		var shots := record(guard.attack_requested)
		await seconds(5)
		check(shots.size() >= 3 and damage_to(player) == 10 * shots.size(), str(shots.size()))
		check_near(stage.plan(guard.get_agent().get_last_known_location()), Vector2(6, 0.7), 0.05)
	await in_both(play)


func test_a_body_of_two_shapes_is_not_shot_between_them():
	var play := func():
		stage.bake()
		var guard := enemy(Vector2.ZERO, STILL)
		var player := hero(Vector2(6, 0))
		player.add_child(player.get_child(0).duplicate())
		player.get_child(0).global_position += stage.at(Vector2(0, 0.8))
		player.get_child(-1).global_position -= stage.at(Vector2(0, 0.8))
		var shots := record(guard.attack_requested)
		await seconds(5)
		check(shots.size() >= 3 and damage_to(player) == 10 * shots.size(), str(shots.size()))
	await in_both(play)


func test_a_collider_at_the_feet_is_seen_and_sees_beside_a_wall():
	var play := func():
		stage.wall(Rect2(-10, -3, 20, 3.1))
		var guard := stage.guard(Vector2(0, 0))
		guard.movement = Wary.MOVEMENT_NONE
		var player := hero(Vector2(5, 0))
		for body in [player, guard.get_parent()]:
			body.get_child(0).position.y = 0.55 * Stage.SCALE
		await seconds(0.3)
		check_eq(guard.get_perception().explain(player).reason, "visible")
	await in_one(true, play)


func test_a_prone_body_is_seen_by_whichever_end_shows():
	var play := func():
		block(Rect2(7, -3, 0.3, 3), 3)
		var guard := watcher()
		var player := hero(Vector2(8, -1.0))
		player.rotation = Vector3(-PI / 2, 0, 0)
		player.position.y = 0.4
		check_eq(await look(guard, player), "occluded")
		player.rotation.x = PI / 2
		check_eq(await look(guard, player), "visible")
	await in_one(false, play)


func test_touch_follows_the_shapes():
	var play := func():
		var guard := watcher(Vector2.ZERO, {sight_enabled = false})
		var player := hero(Vector2(-0.6, 0))
		var shape := player.get_child(0)
		shape.global_position += stage.at(Vector2(-1, 0))
		await seconds(0.5)
		check_eq(state_of(guard), "idle", "its origin is near, and its shape is not")
		player.position += stage.at(Vector2(0.86, 0))
		await seconds(0.3)
		check_eq(state_of(guard), "combat")
	await in_both(play)


func test_the_parts_of_a_friend_do_not_block_sight():
	var play := func():
		var guard := watcher()
		var part := stage.crate(Rect2(-0.4, -0.4, 0.8, 0.8), "RigidBody")
		part.freeze = true
		part.scale *= 2
		part.reparent(watcher(Vector2(3, 0)), false)
		var player := hero(Vector2(8, 0))
		await seconds(0.3)
		check_eq(guard.get_agent().get_perception().explain(player).get("exposure"), 1.0)
	await in_both(play)


func test_a_one_sided_wall_blocks_sight_and_shots_from_both_sides():
	for turn in [PI / 2, -PI / 2]:
		var play := func():
			var wall := one_sided_wall(turn)
			var guard := watcher(Vector2.ZERO, {shot_mask = 5})
			var player := hero(Vector2(8, 0))
			check_eq(await look(guard, player), "occluded")
			wall.collision_layer = GLASS
			var shots := record(guard.attack_requested)
			await seconds(4)
			check_eq([state_of(guard), shots.size()], ["combat", 0])
		await in_one(false, play)


func test_an_eye_in_a_wall_sees_nothing_beyond():
	var play := func():
		stage.wall(Rect2(-0.2, -5, 4, 10))
		check_eq(await look(watcher(), hero(Vector2(8, 0))), "occluded")
	await in_both(play)


func test_an_eye_that_is_pushed_through_a_wall_stays_on_its_own_side():
	var play := func():
		stage.wall(Rect2(0.5, -5, 0.1, 10))
		stage.bake()
		var guard := stage.guard(Vector2.ZERO, {field_of_view = 360.0})
		var eye := stage.make("WaryPerception")
		guard.get_parent().add_child(eye)
		eye.global_position = stage.at(Vector2(0.8, 0))
		if not stage.is_flat:
			eye.position.y = 1.6
		var players := [hero(Vector2(8, 0)), hero(Vector2(-18, 0))]
		await seconds(0.3)
		check_eq(players.map(func(it): return eye.explain(it).reason), ["occluded", "visible"])
	await in_both(play)


func test_a_camera_sees_out_of_its_housing():
	var play := func():
		var mount := stage.put(stage.make("Marker"), Vector2.ZERO)
		var housing := stage.crate(Rect2(0.8, -0.2, 0.4, 0.4))
		var eye := stage.put(stage.make("WaryPerception"), Vector2(1, 0), mount)
		if not stage.is_flat:
			housing.get_child(0).shape.size.y = 0.4
			eye.position.y = 0.75
			eye.rotation.y = -PI / 2
		var player := hero(Vector2(8, 0))
		await seconds(0.3)
		check_eq(eye.explain(player).reason, "visible")
	await in_both(play)


func test_a_guard_looks_up_at_a_beam_and_down_from_one():
	for heights in [[0.0, 3.6], [5.0, 0.0]]:
		var play := func():
			block(Rect2(-0.2, -0.2, 0.4, 0.4), 0.1, heights[0] - 0.1)
			block(Rect2(1.9, -0.1, 0.2, 0.2), 0.1, heights[1] - 0.1)
			stage.bake()
			var guard := enemy(Vector2.ZERO, STILL)
			var player := hero(Vector2(2, 0))
			guard.position.y = heights[0]
			player.position.y = heights[1]
			check_eq(await look(guard, player), "outside_cone")
			guard.apply_damage(1, player)
			await until(func(): return damage_to(player) > 0, 1.5)
		await in_one(false, play)

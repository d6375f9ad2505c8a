extends "res://support/passages.gd"
## Solids and obstacles that are in no bake.

const GROUNDS := ["3d", "2d", "3d graph", "2d graph"]
const ARRIVED := Wary.MOVE_ARRIVED


func _field() -> void:
	if ground_name().ends_with("graph"):
		lay_graph([NORTH, SOUTH])
	else:
		stage.bake(30)
	await ticks(10)


## Walks, and returns the result and the seconds taken.
func _timed(agent: Node, goal: Vector2) -> Array:
	var start := Engine.get_physics_frames()
	var result: int = (await walk(agent, goal))[0]
	return [result, (Engine.get_physics_frames() - start) / 60.0]


func test_a_guard_gets_round_a_solid_and_the_next_never_touches_it():
	await on_each(
		func():
			await _field()
			for width in [1.0, 4.5, 8.0]:
				for kind in ["StaticBody", "RigidBody"]:
					var crate := stage.crate(Rect2(-width / 2, -1, width, 2), kind)
					if kind == "RigidBody":
						crate.freeze = true
					await ticks(2)
					var times := []
					for i in 2:
						var agent := guard(SOUTH)
						var walked := await _timed(agent, NORTH)
						check_eq(walked[0], ARRIVED, "%s m %s on %s" % [width, kind, ground_name()])
						times.append(walked[1])
						agent.get_parent().free()
					var shortest: float = Vector2(width / 2 + 0.5, 3.5).length() + 1.5
					check(
						width < 2 or times[1] < shortest + 0.8,
						"%s for %s m on %s" % [times, width, ground_name()]
					)
					crate.free(),
		GROUNDS
	)


func test_a_gap_beside_a_solid_is_used_if_the_body_just_fits():
	# Where a guard meets a solid decides where the cells that measure it fall.
	for start in [0.0, 0.05, 0.1, 0.15]:
		await on_each(
			func():
				for x in [-3.5, 3.0]:
					stage.wall(Rect2(x, -16, 0.5, 32))
				await _field()
				stage.crate(Rect2(-3, -1, 4.95, 2))
				var aside := Vector2(start, 0)
				var result: int = (await walk(guard(SOUTH + aside), NORTH + aside))[0]
				check_eq(result, ARRIVED, "from %s on %s" % [start, ground_name()]),
			["3d", "2d"]
		)


func test_a_guard_gets_out_of_a_concave_solid():
	await on_each(
		func():
			await _field()
			for area in [Rect2(-3, -1, 6, 0.3), Rect2(-3, -1, 0.3, 4), Rect2(2.7, -1, 0.3, 4)]:
				stage.crate(area)
			check_eq((await walk(guard(SOUTH), NORTH))[0], ARRIVED, ground_name()),
		GROUNDS
	)


func test_a_shut_doorway_is_remembered_until_it_is_seen_to_be_open():
	await on_each(
		func():
			await rooms([0, 8], [])
			var board := stage.crate(Rect2(-0.75, -0.1, 1.5, 0.2))
			var agent := guard(SOUTH, {sight_enabled = false})
			check_eq(await walk(agent, NORTH), [ARRIVED, 8], ground_name())
			board.free()
			check_eq(await walk(agent, SOUTH), [ARRIVED, 8], "unseen on " + ground_name())
			agent.profile.sight_enabled = true
			agent.profile.field_of_view = 360
			await seconds(1)
			check_eq(await walk(agent, NORTH), [ARRIVED, 0], "seen on " + ground_name()),
		GROUNDS
	)


func test_the_guards_of_the_next_level_know_nothing_of_a_solid_that_has_gone():
	await on_each(
		func():
			await rooms([0, 8], [])
			stage.player(Vector2(-14, 14))
			var board := stage.crate(Rect2(-0.75, -0.1, 1.5, 0.2))
			for doorway in [8, 0]:
				var agent := guard(SOUTH, {sight_enabled = false})
				await ticks(3)
				check_eq(await walk(agent, NORTH), [ARRIVED, doorway], ground_name())
				agent.get_parent().free()
				if doorway:
					board.free(),
		GROUNDS
	)


func test_a_crate_behind_a_door_is_planned_round():
	await on_each(
		func():
			await rooms([0, 8], [0])
			stage.crate(Rect2(-1, -1, 2, 0.8))
			stage.find_child("Door", true, false).motion = Wary.DOOR_SLIDE
			check_eq(await walk(guard(SOUTH), NORTH), [ARRIVED, 8], ground_name()),
		["3d", "2d", "3d baked in", "2d baked in"]
	)


func test_the_only_way_is_tried_again_once_it_is_clear():
	await on_each(
		func():
			await rooms([0], [])
			var board := stage.crate(Rect2(-0.75, -0.1, 1.5, 0.2))
			var agent := guard(SOUTH, {sight_enabled = false})
			check_eq(await walk(agent, NORTH), [Wary.MOVE_STUCK, null], ground_name())
			board.free()
			check_eq(await walk(agent, NORTH), [ARRIVED, 0], ground_name()),
		GROUNDS
	)


func test_a_crowd_goes_round_by_the_open_doorway():
	await on_each(
		func():
			await rooms([0, 8], [])
			stage.crate(Rect2(-0.75, -0.1, 1.5, 0.2))
			var results := []
			for i in 10:
				var agent := guard(Vector2(i % 5 - 2, 3 + i / 5))
				agent.move_finished.connect(results.append)
				agent.move_to(stage.at(Vector2(i * 1.5 - 8, -7)))
			await until(func(): return results.size() == 10, 50)
			check_eq(results.count(ARRIVED), 10, ground_name()),
		GROUNDS
	)


func test_a_crate_on_a_waypoint_is_walked_round():
	await on_each(
		func():
			stage.wall(Rect2(-15, -0.2, 15, 0.4))
			lay_graph([Vector2(-5, 4), Vector2(3, 0), Vector2(-5, -4)])
			await ticks(10)
			stage.crate(Rect2(2.3, -0.7, 1.4, 1.4))
			check_eq(
				(await walk(guard(Vector2(-5, 4)), Vector2(-5, -4)))[0], ARRIVED, ground_name()
			),
		["3d graph", "2d graph"]
	)


func test_a_crate_on_a_ledge_is_jumped_over():
	await on_each(
		func():
			stage.wall(Rect2(-10, 0, 20, 1))
			lay_graph([Vector2(-5, -0.5), Vector2(5, -0.5)])
			await ticks(10)
			stage.crate(Rect2(-0.5, -1, 1, 1))
			for jump_height in [2.0, 0.0]:
				var agent := guard(Vector2(-5, -0.41), {jump_height = jump_height})
				agent.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
				var result: int = (await walk(agent, Vector2(5, -0.4)))[0]
				check_eq(result, ARRIVED if jump_height else Wary.MOVE_STUCK)
				agent.get_parent().free(),
		["2d graph"]
	)


func test_a_navigation_obstacle_is_kept_out_of_even_by_a_glider():
	await on_each(
		func():
			await _field()
			var obstacle := stage.make("NavigationObstacle")
			obstacle.radius = 2 * (Stage.SCALE if stage.is_flat else 1.0)
			stage.put(obstacle, Vector2(0, -12))
			for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
				obstacle.position = stage.at(Vector2(9, 0))
				var agent := guard(SOUTH)
				agent.movement = movement
				var results := record(agent.move_finished)
				agent.move_to(stage.at(NORTH))
				await seconds(0.3)
				obstacle.position = stage.at(Vector2(0.3, 0))
				var has_ended := func():
					check(stage.where(agent).distance_to(Vector2(0.3, 0)) > 2.2, ground_name())
					return results
				await until(has_ended, 10)
				check_eq(results, [[ARRIVED]], ground_name())
				agent.get_parent().free(),
		GROUNDS
	)


func test_an_obstacle_on_the_player_does_not_keep_guards_off():
	await on_each(
		func():
			await _field()
			var obstacle := stage.make("NavigationObstacle")
			obstacle.radius = 2 * (Stage.SCALE if stage.is_flat else 1.0)
			var player := stage.player(NORTH)
			player.add_child(obstacle)
			var agent := guard(SOUTH, {attack_style = Wary.ATTACK_MELEE})
			var attacks := record(agent.attack_requested)
			await seconds(1)
			agent.set_target(player)
			check(await until(func(): return attacks, 6) < 6),
		["3d", "2d"]
	)


func test_a_save_has_what_the_guards_remember():
	await on_each(
		func():
			await rooms([0, 8], [])
			stage.crate(Rect2(-0.75, -0.1, 1.5, 0.2))
			var agent := guard(SOUTH)
			await ticks(3)
			var saves := [Wary.save_state(stage)]
			var first := await _timed(agent, NORTH)
			await walk(agent, SOUTH)
			saves.append(Wary.save_state(stage))
			var times := []
			for save in saves:
				Wary.load_state(stage, save)
				times.append((await _timed(agent, NORTH))[1])
			check_near(times[0], first[1], 0.2)
			check(times[1] < times[0] - 1, "%s on %s" % [times, ground_name()]),
		GROUNDS
	)

extends "res://support/motors.gd"
## Floors that move or go, and gravity.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const MOVEMENTS := [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]


func test_a_standing_guard_rides_a_small_deck_from_its_first_tick():
	var story := func(course):
		for movement in MOVEMENTS:
			for velocity in [Vector2(5, 0), Vector2(0, 8), Vector2(0, -3)]:
				for wait in [40, 47, 58]:
					var lift := deck(course, Vector2.ZERO)
					var agent = course.guard(Vector2(0, 0.02))
					agent.movement = movement
					await ticks(wait)
					var worst := 0.0
					for tick in 60:
						lift.position += course.at(velocity / 60)
						await ticks(1)
						var slip: Vector2 = course.where(agent) - course.plan(lift.position)
						worst = maxf(worst, slip.length())
					check(worst < 0.15, "mode %d at %s slips %s m" % [movement, velocity, worst])
					agent.get_parent().free()
					lift.free()
	await both(story)


func test_a_conveyor_that_starts_carries_a_standing_guard():
	var story := func(course):
		var belt := deck(course, Vector2.ZERO, 20, "StaticBody")
		var agent = course.guard(Vector2.ZERO)
		await seconds(1)
		belt.constant_linear_velocity = course.at(Vector2(2, 0))
		await seconds(2)
		check_near(course.where(agent).x, 3.5, 0.55)
	await both(story)


func test_a_body_falls_when_its_floor_is_freed_or_switched_off():
	var story := func(course):
		course.block(-6, 6, 0)
		var removals := [
			func(trapdoor): trapdoor.free(),
			func(trapdoor): trapdoor.get_child(0).disabled = true,
			func(trapdoor): trapdoor.collision_layer = 0,
		]
		for movement in MOVEMENTS:
			for remove in removals:
				var trapdoor = course.block(-2, 2, 3, 0.2)
				await finish(course)
				var agent = course.guard(Vector2(0, 3))
				agent.movement = movement
				await seconds(1)
				check_near(course.where(agent).y, 3.0, 0.02)
				remove.call(trapdoor)
				await seconds(1.5)
				check_near(course.where(agent).y, 0.0, 0.02, "mode %d" % movement)
				agent.get_parent().free()
				if is_instance_valid(trapdoor):
					trapdoor.free()
				if not course.is_flat:
					course.get_child(-1).free()
	await both(story)


func test_a_body_that_is_spawned_in_the_air_lands_and_carries_on():
	var story := func(course):
		course.block(-6, 16, 0)
		await finish(course)
		for movement in MOVEMENTS:
			for height in [0.65, 1.0, 2.0, 4.0]:
				var agent = course.guard(Vector2(0, height))
				agent.movement = movement
				await seconds(1.2)
				var about := "mode %d from %s m" % [movement, height]
				check_near(course.where(agent), Vector2.ZERO, 0.02, about)
				check_eq(await travel(course, agent, Vector2(4, 0), 3), Wary.MOVE_ARRIVED, about)
				agent.get_parent().free()
	await both(story)


func test_a_glider_keeps_to_hills_that_the_mesh_only_roughly_follows():
	var land := box(Vector3.ZERO, Vector3.ONE)
	var hill := func(x: float, z: float): return 4 * sin(x / 6) * cos(z / 5)
	var shape := HeightMapShape3D.new()
	shape.map_width = 61
	shape.map_depth = 61
	shape.map_data = range(61 * 61).map(func(i): return hill.call(i % 61 - 30, i / 61 - 30))
	land.get_child(0).shape = shape
	bake()
	var agent := possess(Node3D.new(), {patrol_speed = 6.0})
	var worst := [0.0]
	var watch := func():
		var at := where(agent)
		worst[0] = maxf(worst[0], absf(at.y - hill.call(at.x, at.z)))
	get_tree().physics_frame.connect(watch)
	for goal in [Vector2(25, 20), Vector2(-22, 14), Vector2(10, -25)]:
		var place := Vector3(goal.x, hill.call(goal.x, goal.y), goal.y)
		check_eq(await walk(agent, place, 30), Wary.MOVE_ARRIVED)
	get_tree().physics_frame.disconnect(watch)
	check(worst[0] < 0.1, "%s m off the ground" % worst[0])


func test_a_glider_on_a_mesh_with_no_collider_does_not_fall_to_the_ground_below():
	var bridge := box(Vector3(0, 4.5, 0), Vector3(4, 1, 20))
	bake()
	bridge.free()
	ground()
	var body := Node3D.new()
	body.position.y = 5
	var agent := possess(body)
	check_eq(await walk(agent, Vector3(0, 5, -8), 6), Wary.MOVE_ARRIVED)
	agent.apply_impulse(Vector3.UP * 4)
	await seconds(2)
	check_near(where(agent).y, 5.0, 0.01)


func test_a_dead_body_falls_and_comes_to_rest():
	var story := func(course):
		course.block(-6, 6, 0)
		await finish(course)
		for case in ["walker", "flyer", "no shape", "no mask"]:
			var agent = course.guard(Vector2(0, 3), {can_fly = case == "flyer"})
			var body = agent.get_parent()
			var health := WaryHealth.new()
			body.add_child(health)
			await ticks(10)
			health.apply_damage(1000, null)
			await ticks(2)
			body.get_child(0).disabled = case == "no shape"
			body.collision_mask = 0 if case == "no mask" else WORLD
			await seconds(1.5)
			check_near(course.where(agent), Vector2.ZERO, 0.02, case)
			check_near(course.plan(body.velocity), Vector2.ZERO, 0.001, case)
			body.free()
	await both(story)


func test_a_corpse_that_the_game_carries_and_an_inactive_body_stay_up():
	field()
	var enemies := [WaryEnemy3D.new(), WaryEnemy3D.new(), WaryEnemy3D.new()]
	var porter := character(Vector3(9, 0, 0))
	add_child(porter)
	enemies.map(add_child)
	await ticks(2)
	enemies[0].apply_damage(1000, null)
	enemies[1].apply_damage(1000, null)
	enemies[1].reparent(porter)
	enemies[2].get_agent().active = false
	await ticks(2)
	for enemy in enemies:
		enemy.position.y = 2
	for tick in 60:
		enemies[0].position.x += 0.02
		await ticks(1)
	for enemy in enemies:
		check_near(enemy.position.y, 2.0, 0.01)
	await seconds(1)
	check_near(enemies[0].position.y, 0.0, 0.01, "once it is let go")


func test_a_gravity_area_lifts_a_standing_guard():
	var story := func(course):
		course.block(-6, 6, 0)
		await finish(course)
		var agent = course.guard(Vector2.ZERO)
		await seconds(1)
		var area = deck(course, Vector2(0, 0.9), 4, "Area")
		area.collision_mask = CHARACTERS
		area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
		area.gravity_direction = course.at(Vector2(0, 1)).normalized()
		await until(func(): return course.where(agent).y > 0.7, 1)
		area.free()
		await seconds(2)
		check_near(course.where(agent), Vector2.ZERO, 0.02)
	await both(story)


func test_another_up_direction_is_reported_once():
	field()
	expect_message(["Guard", "up_direction", "Manual"])
	var body := character(Vector3.ZERO)
	body.up_direction = Vector3.LEFT
	possess(body).physics_range = 1.0
	await seconds(1)


func test_an_order_ends_in_a_fall_that_never_does():
	field(10)
	var agent := guard()
	await ticks(5)
	agent.apply_impulse(Vector3(15, 5, 0))
	check_eq(await walk(agent, Vector3(-3, 0, 0), 20), Wary.MOVE_STUCK)


## With no time in a step, GodotPhysics gives a kinematic body a velocity of NaN.
func test_a_guard_on_a_platform_survives_a_time_scale_of_zero():
	var story := func(course):
		var platform := deck(course, Vector2(0, 0), 6)
		var drift := func(): platform.position += course.at(Vector2(0.001, 0))
		get_tree().physics_frame.connect(drift)
		await finish(course)
		var all := [course.guard(Vector2(-1, 0.5)), course.guard(Vector2(1, 0.5))]
		await seconds(1)
		all[0].move_to(course.at(Vector2(-2.5, 0)))
		for pause in [1, 2, 3, 10, 11, 12]:
			Engine.time_scale = 0.0
			await ticks(pause)
			Engine.time_scale = 1.0
			await ticks(7)
		for agent in all:
			check_near(course.where(agent).y, 0.0, 0.1)
			check(agent.get_parent().velocity.is_finite())
		get_tree().physics_frame.disconnect(drift)
	await both(story)

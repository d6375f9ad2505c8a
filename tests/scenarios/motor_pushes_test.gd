extends "res://support/motors.gd"
## Pushes, impulses and stuns.

const CONFIGURATIONS := ["jolt", "godot_physics"]


func test_setting_velocity_pushes_a_guard_that_stands_or_walks():
	var story := func(stage):
		stage.bake()
		for is_walking in [false, true]:
			var agent = stage.guard(Vector2.ZERO)
			var results := record(agent.move_finished)
			if is_walking:
				agent.move_to(stage.at(Vector2(10, 0)))
			await seconds(1)
			agent.get_parent().velocity = stage.at(Vector2(0, 8))
			await seconds(0.7)
			check_near(stage.where(agent).y, 2.6, 0.2)
			await seconds(6)
			check_eq(results, [[Wary.MOVE_ARRIVED]] if is_walking else [])
			check_near(stage.plan(agent.get_parent().velocity), Vector2.ZERO, 0.001)
			agent.get_parent().free()
	await from_above(story)


func test_any_body_is_thrown_stops_at_a_wall_lands_and_carries_on():
	var story := func(course):
		course.block(-6, 16, 0)
		course.block(-6, -3, 6, 6)
		await finish(course)
		var gravity := 980.0 / Stage.SCALE if course.is_flat else 9.8
		var kinds := ["CharacterBody", "RigidBody"] + ([] if course.is_flat else ["Node"])
		for kind in kinds:
			var agent := guard_on(course, kind, Vector2.ZERO)
			var results := record(agent.move_finished)
			await ticks(10)
			agent.move_to(course.at(Vector2(8, 0)))
			await ticks(10)
			agent.apply_impulse(course.at(Vector2(-12, sqrt(2 * gravity * 2))))
			var most := Vector2.ZERO
			for tick in 90:
				await ticks(1)
				most = most.max(course.where(agent) * Vector2(-1, 1))
			check_near(most.x, 2.65, 0.25, kind + " at the wall")
			check(most.y > 1.0 and most.y < 2.1, "%s rises %s m" % [kind, most.y])
			await until(func(): return results, 12)
			check_eq(results, [[Wary.MOVE_ARRIVED]], kind)
			check_near(course.where(agent), Vector2(8, 0), 0.35, kind)
			agent.get_parent().free()
	await both(story)


func test_a_guard_that_is_thrown_over_a_wall_finds_a_new_path():
	ground()
	wall(0, -2, 12, 0.4)
	bake()
	var agent := guard()
	var results := record(agent.move_finished)
	agent.move_to(Vector3(0, 0, 15))
	await ticks(5)
	agent.apply_impulse(Vector3(0, 10, -3))
	await until(func(): return where(agent).z < -3 and where(agent).y < 0.01, 3)
	await until(func(): return results, 17)
	check_eq(results, [[Wary.MOVE_ARRIVED]])


func test_the_blow_that_kills_still_throws_the_body():
	field()
	for is_impulse in [false, true]:
		var enemy := WaryEnemy3D.new()
		add_child(enemy)
		await ticks(5)
		enemy.apply_damage(1000, null)
		if is_impulse:
			enemy.get_agent().apply_impulse(Vector3(6, 0, 0))
		else:
			enemy.velocity = Vector3(6, 0, 0)
		await seconds(1)
		check_near(enemy.position, Vector3(1.45, 0, 0), 0.1)
		enemy.free()


func test_a_stunned_guard_neither_steers_nor_attacks_and_then_goes_on():
	var story := func(stage):
		stage.bake()
		var agent = stage.guard(Vector2.ZERO, {attack_interval = 0.7})
		var thief = stage.player(Vector2(6, 0))
		var blows := record(agent.attack_requested)
		var ends := record(agent.attack_finished)
		await until(agent.is_attacking, 5)
		agent.move_to(stage.at(Vector2(0, 5)))
		agent.stun(2.0)
		agent.stun(0.5)
		check(agent.is_stunned() and not agent.is_attacking())
		var pose = agent.get_parent().global_transform
		thief.position = stage.at(Vector2(6, 2))
		check_near(await until(func(): return not agent.is_stunned(), 3), 2.0, 0.02)
		check_eq([blows, ends], [[], [[false]]])
		check_near(stage.where(agent), stage.plan(pose.origin), 0.08)
		var results := record(agent.move_finished)
		await until(func(): return results and blows, 6)
		check_eq(results, [[Wary.MOVE_ARRIVED]])
	await from_above(story)


func test_a_throw_and_a_stun_go_on_after_a_load():
	var story := func(course):
		course.block(-6, 16, 0)
		await finish(course)
		var kinds := ["CharacterBody", "RigidBody"] + ([] if course.is_flat else ["Node"])
		for kind in kinds:
			var agent := guard_on(course, kind, Vector2.ZERO)
			await ticks(10)
			agent.apply_impulse(course.at(Vector2(4, 8)))
			agent.stun(3.0)
			await ticks(10)
			var bytes := Wary.save_state(course)
			await seconds(2.5)
			var landed: Vector2 = course.where(agent)
			agent.get_parent().free()
			agent = guard_on(course, kind, Vector2(-3, 0))
			check_eq(Wary.load_state(course, bytes), OK)
			await seconds(2.5)
			check(landed.x > 1.9 and agent.is_stunned(), kind)
			check_near(course.where(agent), landed, 0.15 if kind == "RigidBody" else 0.01, kind)
			agent.get_parent().free()
	await both(story)


func test_bad_pushes_and_stuns_are_reported_once_and_ignored():
	field()
	var agent := guard()
	expect_message(["Guard", "apply_impulse()'s velocity", "1000 m/s"])
	expect_message(["Guard", "stun()'s seconds is -1"])
	expect_message(["Guard", "its velocity is not finite"])
	for tick in 30:
		for bad in [NAN, INF, 2000.0]:
			agent.apply_impulse(Vector3(bad, 0, 0))
		agent.stun(-1)
		agent.get_parent().velocity.x = NAN
		await ticks(1)
	check(not agent.is_stunned())
	check_near(where(agent), Vector3.ZERO, 0.01)

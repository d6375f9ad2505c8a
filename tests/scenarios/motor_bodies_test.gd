extends "res://support/motors.gd"
## Bodies of users' own making.

const CONFIGURATIONS := ["jolt", "godot_physics"]


func test_a_rigid_body_walks_upright_at_its_speed_and_over_steps():
	var story := func(course):
		course.block(-6, 30, 0)
		for i in 4:
			course.block(8 + 0.5 * i, 16, 0.15 * (i + 1), 0.15)
		await finish(course)
		for kind in ["capsule", "box"]:
			for mass in [1.0, 80.0]:
				var agent := guard_on(course, "RigidBody", Vector2.ZERO)
				var body := agent.get_parent()
				body.mass = mass
				reshape(course, agent, kind)
				var about := "a %s of %s kg" % [kind, mass]
				await ticks(10)
				agent.move_to(course.at(Vector2(7, 0)))
				await seconds(1)
				var before: Vector2 = course.where(agent)
				await seconds(1)
				check_near(course.where(agent).x - before.x, 2.0, 0.1, about)
				agent.stop()
				for goal in [Vector2(13, 0.6), Vector2(4, 0)]:
					check_eq(await travel(course, agent, goal, 7), Wary.MOVE_ARRIVED, about)
					await seconds(0.5)
					check_near(course.where(agent), goal, 0.35, about)
				var tilt = body.rotation if course.is_flat else body.basis.y.angle_to(Vector3.UP)
				check_near(tilt, 0.0, 0.05, about)
				body.free()
	await both(story)


func test_a_rigid_body_that_is_seen_from_above_walks_and_is_thrown():
	var story := func(stage):
		stage.wall(Rect2(3, -2, 1, 4))
		stage.bake()
		var agent := guard_on(stage, "RigidBody", Vector2.ZERO)
		check_eq(await travel(stage, agent, Vector2(7, 0), 8), Wary.MOVE_ARRIVED)
		await seconds(1)
		var rest: Vector2 = stage.where(agent)
		agent.get_parent().apply_central_impulse(stage.at(Vector2(8, 0)))
		await seconds(2)
		var slid: Vector2 = stage.where(agent) - rest
		check(slid.x > 1 and slid.x < 3 and absf(slid.y) < 0.3, str(slid))
	await from_above(story)


func test_a_rigid_walker_lands_upright_whatever_gravity_the_engine_gives_it():
	var story := func(course):
		course.block(-6, 30, 0)
		await finish(course)
		var rows := [["mass", 1.0], ["custom_integrator", true]]
		# In 2D, a body with no gravity is seen from above.
		for row in rows + ([] if course.is_flat else [["gravity_scale", 0.0]]):
			var agent := guard_on(course, "RigidBody", Vector2.ZERO)
			var body := agent.get_parent()
			body.set(row[0], row[1])
			await seconds(0.5)
			for push in [Vector2(6, 3), Vector2(6, 0)]:
				agent.apply_impulse(course.at(push))
				for tick in 150:
					await ticks(1)
					var tilt = (
						body.rotation if course.is_flat else body.basis.y.angle_to(Vector3.UP)
					)
					check(absf(tilt) < 0.6, "%s is tilted by %s" % [row, tilt])
				check_near(course.where(agent).y, 0.0, 0.05, str(row))
				check(course.plan(body.linear_velocity).length() < 0.3, str(row))
			check_eq(await travel(course, agent, Vector2.ZERO, 8), Wary.MOVE_ARRIVED, str(row))
			body.free()
	await both(story)


func test_a_sleeping_rigid_body_rides_its_floor_and_falls_without_it():
	var story := func(course):
		course.block(-6, 30, 0)
		await finish(course)
		for is_freed in [false, true]:
			var floor := deck(course, Vector2(0, 3), 4.0)
			var agent := guard_on(course, "RigidBody", Vector2(0, 3))
			await until(func(): return agent.get_parent().sleeping, 5)
			await ticks(10)
			if is_freed:
				floor.free()
			for tick in 120:
				if not is_freed:
					floor.position += course.at(Vector2(2.0 / 60, 0))
				await ticks(1)
			check_near(course.where(agent), Vector2.ZERO if is_freed else Vector2(4, 3), 0.3)
			agent.get_parent().free()
			if not is_freed:
				floor.free()
	await both(story)


func test_a_rigid_body_that_thaws_as_it_walks_flies_freely():
	field()
	var course := Course.new(false)
	add_child(course)
	var agent := guard_on(course, "RigidBody", Vector2.ZERO)
	var body: RigidBody3D = agent.get_parent()
	body.freeze = true
	var results := record(agent.move_finished)
	agent.move_to(Vector3(15, 0, 0))
	await seconds(1)
	check(body.position.x > 1)
	body.freeze = false
	body.apply_central_impulse(Vector3.UP * 10)
	await until(func(): return body.position.y > 4.5, 1.2)
	await until(func(): return results, 10)
	check_eq(results, [[Wary.MOVE_ARRIVED]])


func test_the_real_shape_is_measured():
	field()
	var lying := Basis(Vector3.RIGHT, PI / 2)
	var tilted := Basis(Vector3.RIGHT, PI / 4)
	# The shape's basis and height, the parent's scale, and how high the origin must then stand.
	var rows := [
		[Basis(), 0.0, 3.0, 2.7],
		[Basis(), 0.0, 0.5, 0.45],
		[Basis(), 2.0, 1.0, -1.1],
		[lying, 0.0, 1.0, 0.4],
		[tilted, 0.0, 2.0, 2 * (0.4 + 0.5 * sqrt(0.5))],
	]
	for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
		for row in rows:
			var parent := Node3D.new()
			parent.scale = Vector3.ONE * row[2]
			add_child(parent)
			var body := character(Vector3.UP * (row[3] + 0.02) / row[2])
			body.get_node("Shape").transform = Transform3D(row[0], Vector3.UP * row[1])
			var agent := possess(body, {}, parent)
			agent.movement = movement
			check_eq(await walk(agent, Vector3(6, 0, 0), 6), Wary.MOVE_ARRIVED, str(row))
			check_near(where(agent), Vector3(6, row[3], 0), 0.31, str(row))
			check_near(where(agent).y, row[3], 0.02, str(row))
			parent.free()


func test_a_shape_beside_the_origin_is_what_follows_the_path():
	for facing in [Wary.FACING_TURN, Wary.FACING_FLIP]:
		for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
			var story := func(stage):
				stage.wall(Rect2(4.85, -20, 0.3, 19.2))
				stage.wall(Rect2(4.85, 0.8, 0.3, 19.2))
				stage.bake(40)
				var body: Node = stage.character()
				var collider := body.get_child(0)
				collider.position += Vector2(0, 32) if stage.is_flat else Vector3.RIGHT
				var agent: Node = stage.make("WaryAgent")
				agent.facing = facing
				agent.movement = movement
				body.add_child(agent)
				stage.put(body, Vector2(0, 3))
				await seconds(1)
				check_near(stage.where(agent), Vector2(0, 3), 0.01, "it is at home already")
				var results := record(agent.move_finished)
				agent.move_to(stage.at(Vector2(8, -3)))
				var is_over := func():
					var middle: Vector2 = stage.plan(collider.global_position)
					check(absf(middle.x - 5) > 0.15 or absf(middle.y) < 0.42, str(middle))
					return results
				check(await until(is_over, 10) < 6.5, "it takes no detour")
				check_eq(results, [[Wary.MOVE_ARRIVED]])
				check_near(stage.plan(collider.global_position), Vector2(8, -3), 0.31)
			await from_above(story)


func test_a_long_body_does_not_turn_into_the_walls_of_a_passage():
	field()
	for side in [-1, 1]:
		wall(side * 1.0, 0, 1, 6)
	var body := character(Vector3.ZERO)
	body.get_node("Shape").shape = BoxShape3D.new()
	body.get_node("Shape").shape.size = Vector3(0.5, 1.8, 1.6)
	possess(body).set_focal_point(Vector3(100, 0, 0))
	await seconds(2)
	var half_width := absf(body.basis.x.x) * 0.25 + absf(body.basis.z.x) * 0.8
	check(half_width > 0.4 and half_width + absf(body.position.x) < 0.53, str(half_width))


func test_a_locked_axis_stays_locked():
	field()
	var agent := guard()
	agent.get_parent().axis_lock_linear_z = true
	agent.move_to(Vector3(10, 0, 3))
	await seconds(3)
	check(where(agent).x > 4)
	check_eq(where(agent).z, 0.0)

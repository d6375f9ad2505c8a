extends "res://support/motors.gd"
## Bodies get over steps, and their flags stay right for animations.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const STEPS := 10


func flight(course: Node, rise: float, tread: float) -> Vector2:
	course.block(-6, 30, 0)
	for i in STEPS:
		course.block(3 + tread * i, 3 + tread * STEPS + 4, rise * (i + 1), rise)
	await finish(course)
	return Vector2(5.5 + tread * STEPS, rise * STEPS)


## Walks a flight one way, and checks every tick that is spent on it.
func check_flight(course: Node, agent: Node, goal: Vector2, span: Vector2, about: String) -> void:
	var body := agent.get_parent()
	var results := record(agent.move_finished)
	var way: Vector2 = (goal - course.where(agent)).sign()
	var worst := {slowest = INF, reversal = 0.0, airborne = 0, real_error = 0.0}
	agent.move_to(course.at(goal))
	for tick in 900:
		var before: Vector2 = course.where(agent)
		await ticks(1)
		var speed: Vector2 = (course.where(agent) - before) * 60
		if before.x > span.x and before.x < span.y:
			worst.slowest = minf(worst.slowest, speed.x * way.x)
			worst.reversal = maxf(worst.reversal, -speed.y * way.y / 60)
			worst.airborne += int(not body.is_on_floor())
			var real: float = course.plan(body.get_real_velocity()).x
			worst.real_error = maxf(worst.real_error, absf(real - speed.x))
		if results:
			break
	check_eq(results, [[Wary.MOVE_ARRIVED]], about)
	check_near(course.where(agent), goal, 0.35, about)
	var is_smooth: bool = worst.slowest > 1.8 and worst.reversal < 0.01 and worst.airborne == 0
	check(is_smooth and worst.real_error < 0.2, "%s: %s" % [about, worst])


func test_a_flight_is_walked_up_and_down_at_full_speed_by_any_shape():
	for size in [Vector2(0.05, 0.3), Vector2(0.12, 0.3), Vector2(0.2, 0.28), Vector2(0.25, 0.6)]:
		var story := func(course):
			var top: Vector2 = await flight(course, size.x, size.y)
			var span := Vector2(2.5, top.x - 2)
			for kind in ["capsule", "box"]:
				var agent = course.guard(Vector2.ZERO)
				reshape(course, agent, kind)
				await ticks(5)
				await check_flight(course, agent, top, span, "%s up %s" % [kind, size])
				await check_flight(course, agent, Vector2.ZERO, span, "%s down %s" % [kind, size])
				agent.get_parent().free()
		await both(story)


func test_step_height_is_the_limit():
	var story := func(course):
		course.block(-6, 30, 0)
		await finish(course)
		for row in [[0.4, 0.38, true], [0.4, 0.6, false], [0.1, 0.2, false], [0.8, 0.7, true]]:
			var kerb = course.block(3, 5, row[1], row[1])
			var agent = course.guard(Vector2.ZERO, {step_height = row[0]})
			await ticks(5)
			var highest := [0.0]
			var watch := func(): highest[0] = maxf(highest[0], course.where(agent).y)
			get_tree().physics_frame.connect(watch)
			var result = await travel(course, agent, Vector2(8, 0))
			get_tree().physics_frame.disconnect(watch)
			check_eq([result == Wary.MOVE_ARRIVED, highest[0] > 0.1], [row[2], row[2]], str(row))
			agent.get_parent().free()
			kerb.free()
	await both(story)


func test_a_sill_under_a_low_lintel_is_stepped_over():
	var story := func(course):
		course.block(-6, 30, 0)
		course.block(3, 3.3, 0.1, 0.1)
		course.block(3, 3.3, 3.0, 1.05)
		await finish(course)
		var agent = course.guard(Vector2.ZERO, {step_height = 0.11 if course.is_flat else 0.4})
		await ticks(5)
		check_eq(await travel(course, agent, Vector2(6, 0), 3.5), Wary.MOVE_ARRIVED)
	await both(story)


func test_a_narrow_sill_is_never_walked_into():
	var story := func(course):
		course.block(-6, 30, 0)
		course.block(3, 3.2, 0.08, 0.08)
		await finish(course)
		for start in 12:
			var agent = course.guard(Vector2(start * 0.04, 0))
			var radius: float = agent.get_parent().get_child(0).shape.radius
			radius /= Stage.SCALE if course.is_flat else 1.0
			var deepest := 0.0
			agent.move_to(course.at(Vector2(5, 0)))
			for tick in 150:
				await ticks(1)
				var centre: Vector2 = course.where(agent) + Vector2(0, radius)
				var nearest := Vector2(clampf(centre.x, 3, 3.2), 0.08)
				deepest = maxf(deepest, radius - centre.distance_to(nearest))
			check(deepest < 0.02 and course.where(agent).x > 4, "%s m deep" % deepest)
			agent.get_parent().free()
	await both(story)


func test_a_slope_that_is_too_steep_is_not_climbed_as_steps():
	field()
	ramp(Vector3(0, 0, -2), Vector3(0, 6, -6))
	var agent := guard()
	agent.move_to(Vector3(0, 0, -9))
	for tick in 120:
		await ticks(1)
		check(where(agent).y < 0.1)


func test_a_guard_rests_on_the_edge_of_a_step():
	var story := func(course):
		await flight(course, 0.2, 0.3)
		var agent = course.guard(Vector2(3.65, 1.0))
		await seconds(1)
		var rest: Vector2 = course.where(agent)
		await seconds(20)
		check_near(course.where(agent), rest, 0.01)
		check(agent.get_parent().is_on_floor())
	await both(story)


func test_the_flags_that_animations_read_follow_a_patrol():
	var story := func(stage):
		stage.wall(Rect2(3, -3, 1, 6))
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		agent.patrol_path = stage.route([Vector2.ZERO, Vector2(8, 0), Vector2(0, 7)])
		var body = agent.get_parent()
		var area = stage.make("Area")
		area.collision_mask = CHARACTERS
		area.add_child(body.get_child(0).duplicate())
		var entries := record(stage.put(area, Vector2(0, 3.5)).body_entered)
		var stops := record(agent.patrol_stop_reached)
		await ticks(5)
		var worst := {velocity = 0.0, real = 0.0, airborne = 0}
		while stops.size() < 4:
			var before: Vector2 = stage.where(agent)
			await ticks(1)
			var speed: Vector2 = (stage.where(agent) - before) * 60
			# At a wall, the engine leaves the velocity that it means to slide on at.
			if not body.is_on_wall():
				worst.velocity = maxf(worst.velocity, speed.distance_to(stage.plan(body.velocity)))
			worst.real = maxf(worst.real, speed.distance_to(stage.plan(body.get_real_velocity())))
			worst.airborne += int(not stage.is_flat and not body.is_on_floor())
		check(worst.velocity < 0.01 and worst.real < 0.13 and worst.airborne == 0, str(worst))
		check_eq(entries, [[body]])
	await from_above(story)

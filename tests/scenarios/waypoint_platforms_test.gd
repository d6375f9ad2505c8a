extends "res://support/courses.gd"
## Guards wait for moving platforms, ride them and leave them.

const CONFIGURATIONS := ["jolt", "godot_physics", "jolt_threaded"]


## A platform 3 m long whose top's middle is at `point`.
func platform(course: Node, point: Vector2) -> Node:
	var slab = course.block(-1.5, 1.5, 0, 0.3)
	var body = course.make("AnimatableBody")
	body.name = "Platform"
	slab.get_child(0).reparent(body, false)
	body.get_child(0).position = slab.position
	slab.free()
	return course.put(body, point)


## Tweens a platform to `goal` and back for ever, with a pause at each end.
func shuttle(course: Node, body: Node, goal: Vector2, time: float, pause: float) -> Tween:
	var tween := body.create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for place in [course.at(goal), body.position]:
		tween.tween_interval(pause)
		tween.tween_property(body, "position", place, time)
	return tween


## Two banks with 16 m between them, and a platform at the first.
func chasm(course: Node) -> Array:
	course.block(-8, 0, 0)
	course.block(16, 24, 0)
	var body := platform(course, Vector2(1.6, 0))
	return [body, course.graph([Vector2(-2, 0), Vector2(1.6, 0), Vector2(18, 0)])]


func errands(course: Node, agent: Node, goals: Array, about := "") -> void:
	for goal in goals:
		check_eq(await travel(course, agent, goal, 50), Wary.MOVE_ARRIVED, "%s %s" % [about, goal])
		await seconds(0.3)
		check_near(course.where(agent), goal, 0.45, about)


func clear(course: Node) -> void:
	course.get_children().map(func(it): it.free())
	await ticks(2)


func test_a_guard_crosses_a_chasm_and_comes_back():
	var story := func(course):
		for row in [[1.0, 5.0, 2.0], [1.0, 5.0, 0.0], [0.0, 3.5, 2.0], [0.0, 6.0, 0.0]]:
			var level := chasm(course)
			shuttle(course, level[0], Vector2(14.4, 0), row[1], row[0])
			var guard = course.guard(Vector2(-6, 0), {jump_height = row[2]})
			var agent = await settled(guard, level[1])
			await errands(course, agent, [Vector2(22, 0), Vector2(-5, 0)], str(row))
			await clear(course)
	await both(story)


func test_an_animated_platform_takes_any_kind_of_body_up_and_down():
	var story := func(course):
		for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
			course.block(-8, 0, 0)
			course.block(3.4, 12, 12)
			var body := platform(course, Vector2(1.7, 0))
			var animation := Animation.new()
			animation.length = 8
			animation.loop_mode = Animation.LOOP_LINEAR
			animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ":position")
			animation.track_insert_key(0, 0, body.position)
			animation.track_insert_key(0, 4, course.at(Vector2(1.7, 12)))
			var player := AnimationPlayer.new()
			player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
			player.add_animation_library("", AnimationLibrary.new())
			player.get_animation_library("").add_animation("move", animation)
			body.add_child(player)
			player.play("move")
			var graph = course.graph([Vector2(-2, 0), Vector2(1.7, 0), Vector2(6, 12)])
			var agent = await settled(course.guard(Vector2(-6, 0)), graph)
			agent.movement = movement
			await errands(course, agent, [Vector2(10, 12), Vector2(-5, 0)], str(movement))
			await clear(course)
	await both(story)


func test_a_guard_changes_from_one_platform_to_another():
	var story := func(course):
		course.block(-8, 0, 0)
		course.block(26, 34, 0)
		shuttle(course, platform(course, Vector2(1.6, 0)), Vector2(11, 0), 4, 0.5)
		shuttle(course, platform(course, Vector2(24.4, 0)), Vector2(15, 0), 4, 0.5)
		var xs := [-2, 1.6, 24.4, 28]
		var graph = course.graph(xs.map(func(x): return Vector2(x, 0)))
		var agent = await settled(course.guard(Vector2(-6, 0)), graph)
		await errands(course, agent, [Vector2(31, 0), Vector2(-5, 0)])
	await both(story)


func test_three_guards_share_a_platform():
	var story := func(course):
		var level := chasm(course)
		shuttle(course, level[0], Vector2(14.4, 0), 5, 1)
		var results := []
		for i in 3:
			var agent = await settled(course.guard(Vector2(-3 - 1.5 * i, 0)), level[1])
			agent.get_parent().collision_mask = WORLD | CHARACTERS
			agent.move_finished.connect(results.append)
			agent.move_to(course.at(Vector2(23 - 1.5 * i, 0)))
		await until(func(): return results.size() == 3, 45)
		check_eq(results, [Wary.MOVE_ARRIVED, Wary.MOVE_ARRIVED, Wary.MOVE_ARRIVED])
	await both(story)


func test_a_guard_follows_someone_onto_a_platform_and_can_be_sent_back():
	var story := func(course):
		var level := chasm(course)
		shuttle(course, level[0], Vector2(14.4, 0), 5, 1)
		var mark = course.put(course.make("Node"), Vector2(0.5, 0.2), level[0])
		var agent = await settled(course.guard(Vector2(-6, 0)), level[1])
		var results := record(agent.move_finished)
		await seconds(3)
		agent.move_toward_node(mark)
		await until(func(): return results.size() > 0, 30)
		check_eq(results, [[Wary.MOVE_ARRIVED]])
		await seconds(4)
		check_near(course.where(agent), course.plan(mark.global_position), 1.2, "at arm's length")
		await errands(course, agent, [Vector2(-5, 0)])
	await both(story)


func test_a_waypoint_may_be_the_child_of_its_platform():
	var story := func(course):
		var level := chasm(course)
		level[0].reparent(level[1])
		level[1].get_node("P1").reparent(level[0])
		shuttle(course, level[0], Vector2(14.4, 0), 5, 0)
		var agent = await settled(course.guard(Vector2(-6, 0)), level[1])
		await errands(course, agent, [Vector2(22, 0)])
	await both(story)


func test_a_platform_may_start_away_from_its_waypoint():
	var story := func(course):
		allow_messages("no links join")
		course.block(-8, 0, 0)
		course.block(16, 24, 0)
		shuttle(course, platform(course, Vector2(14.4, 0)), Vector2(1.6, 0), 5, 1)
		var graph = course.graph([Vector2(-2, 0), Vector2(1.6, 0.2), Vector2(18, 0)])
		var agent = await settled(course.guard(Vector2(-6, 0)), graph)
		await seconds(7)
		await errands(course, agent, [Vector2(22, 0)])
	await both(story)


func test_a_guard_walks_round_the_hole_that_a_platform_leaves():
	var story := func(course):
		course.block(-8, 0, 0)
		course.block(3, 11, 0)
		shuttle(course, platform(course, Vector2(1.5, 0)), Vector2(1.5, -9), 3, 2)
		var graph = course.graph([Vector2(-2, 0), Vector2(1.5, 0), Vector2(5, 0)])
		var agent = await settled(course.guard(Vector2(-6, 0)), graph)
		await seconds(11)
		await errands(course, agent, [Vector2(9, 0)])
	await both(story)


func test_an_order_ends_when_its_platform_stops_or_is_freed():
	var story := func(course):
		for is_freed in [false, true]:
			var level := chasm(course)
			var tween := shuttle(course, level[0], Vector2(14.4, 0), 4, 0)
			var agent = await settled(course.guard(Vector2(-6, 0)), level[1])
			await seconds(10)
			tween.kill()
			if is_freed:
				level[0].free()
			check_eq(await travel(course, agent, Vector2(22, 0), 45), Wary.MOVE_UNREACHABLE)
			check_near(course.where(agent).y, 0.0, 0.1, "it has not fallen")
			await clear(course)
	await both(story)


func test_a_rider_stands_clear_of_a_ledge_that_its_platform_passes():
	var course := Course.new(true)
	add_child(course)
	course.block(-8, 8, 0)
	course.block(1, 8, 6, 1)
	var body := platform(course, Vector2(0, 0.8))
	body.get_child(0).shape.size.x = 6 * Course.SCALE
	body.get_child(0).one_way_collision = true
	shuttle(course, body, Vector2(0, 9), 4, 0)
	var graph := course.graph([Vector2(5, 0), Vector2(0, 0.8), Vector2(4, 6)])
	var agent = await settled(course.guard(Vector2(6, 0)), graph)
	await errands(course, agent, [Vector2(6, 6)])


## The level of the chasm, with its platform `time` seconds into its course.
func _saved_level(course: Node, time: float) -> Array:
	var level := chasm(course)
	var tween := shuttle(course, level[0], Vector2(14.4, 0), 5, 0)
	var agent = course.guard(Vector2(-3, 0))
	agent.waypoint_graph = level[1]
	await ticks(2)
	tween.custom_step(time)
	await ticks(10)
	return [agent, tween]


func test_a_save_may_be_made_at_any_stage_of_a_ride():
	var story := func(course):
		for stage in ["waiting", "boarding", "riding", "leaving"]:
			var level := await _saved_level(course, 0)
			var agent = level[0]
			var links := record(agent.link_reached)
			await seconds(14)
			agent.move_to(course.at(Vector2(22, 0)))
			var count: int = {waiting = 0, boarding = 1, riding = 1, leaving = 2}[stage]
			await until(func(): return links.size() == count, 30)
			await ticks(120 if stage in ["waiting", "riding"] else 4)
			var time: float = level[1].get_total_elapsed_time()
			var bytes := Wary.save_state(course)
			await clear(course)
			level = await _saved_level(course, time - 10 / 60.0)
			var results := record(level[0].move_finished)
			check_eq(Wary.load_state(course, bytes), OK)
			await until(func(): return results.size() > 0, 40)
			check_eq(results, [[Wary.MOVE_ARRIVED]], stage)
			check_near(course.where(level[0]), Vector2(22, 0), 0.45, stage)
			await clear(course)
	await both(story)

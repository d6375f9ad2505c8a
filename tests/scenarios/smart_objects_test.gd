extends "res://support/objects.gd"
## Guards who pass the time with smart objects.


func test_a_calm_guard_walks_to_an_object_uses_it_and_goes_back():
	await on_each(_use_and_go_back, GROUNDS)


func _use_and_go_back():
	await lay_out()
	var bench := seat(Vector2(5, 2))
	var ignored := [seat(Vector2(1, 1), {tags = ["stove"]}), seat(Vector2(2, 0), {enabled = false})]
	var agent := guard(Vector2.ZERO, SITTER)
	var started := record(bench.use_started)
	var finished := record(bench.use_finished)
	await until_used(bench)
	check_at(agent, Vector2(5, 2), 0.3)
	check_eq(agent.get_smart_object(), bench)
	check_near(await until(func(): return finished.size(), 3), 2.0, 0.1)
	check_eq([started, finished], [[[agent.get_parent()]], [[agent.get_parent(), true]]])
	await seconds(6)
	check_at(agent, Vector2.ZERO, 0.6)
	check(ignored.all(func(it): return it.get_users().is_empty()))
	check_eq(agent.get_state(), Wary.STATE_IDLE)


func test_a_slot_says_where_to_stand_and_which_way_to_face():
	await on_each(_use_slot, GROUNDS)


func _use_slot():
	await lay_out()
	var bench := seat(Vector2(4, 0))
	marker(Vector2(0, 2), Vector2.UP, bench)
	var agent := guard(Vector2.ZERO, SITTER)
	await until_used(bench)
	check_at(agent, Vector2(4, 2), 0.2)
	check(heading(agent).dot(Vector2.UP) > 0.98, ground_name())


func test_nobody_sits_beside_a_slot_that_a_guard_is_standing_on():
	await on_each(_crowd_slot, MESHES)


func _crowd_slot():
	await lay_out()
	var bench := seat(Vector2(4, 0))
	marker(Vector2.ZERO, Vector2.UP, bench)
	guard(Vector2(4, 0)).movement = Wary.MOVEMENT_NONE
	var other := seat(Vector2(-6, 0))
	var started := record(bench.use_started)
	guard(Vector2.ZERO, SITTER)
	await until_used(other, 25)
	check_eq(started, [])


func test_an_object_inside_a_collider_is_used_from_beside_that():
	await on_each(_use_inside, GROUNDS + ["3d not baked", "2d not baked"])


func _use_inside():
	var area := Rect2(2, 2, 2, 2)
	if ground_name().ends_with("not baked"):
		await lay_out()
		stage.crate(area)
	else:
		stage.wall(area)
		await lay_out()
	var stove := seat(area.get_center())
	var agent := guard(Vector2(-3, 3), SITTER)
	await until_used(stove)
	check_at(agent, area.get_center(), 2.2)
	check(heading(agent).dot(stage.where(agent).direction_to(area.get_center())) > 0.95)


func test_an_object_is_not_used_through_a_wall():
	await on_each(_go_round, MESHES)


func _go_round():
	stage.wall(Rect2(-4, -0.05, 8, 0.1))
	await lay_out()
	var bell := seat(Vector2(0, 0.1))
	var agent := guard(Vector2(0, -1), SITTER)
	await until_used(bell)
	check(stage.where(agent).y > 0, ground_name())


func test_a_body_seen_from_the_side_uses_an_object_over_its_ground():
	stage = Stage.new(true)
	stage.set_meta(&"ground", "side")
	add_child(stage)
	stage.wall(Rect2(-15, 0, 30, 1))
	var window := seat(Vector2(5, -1.5))
	var agent := guard(Vector2(0, -0.5), SITTER)
	agent.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	await until_used(window)
	check_at(agent, Vector2(5, -0.4), 0.3)


func test_guards_take_turns_and_never_exceed_the_capacity():
	await on_each(_take_turns, MESHES)


func _take_turns():
	await lay_out()
	var bench := seat(Vector2.ZERO, {capacity = 2})
	var started := record(bench.use_started)
	var settings := SITTER.merged({activity_interval = 0.0})
	for index in 5:
		guard(Vector2.from_angle(index) * (2 + index), settings)
	var most := 0
	for tick in 3600:
		await ticks(1)
		most = maxi(most, bench.get_users().size())
	check_eq(most, 2)
	var counts := {}
	for arguments in started:
		counts[arguments[0]] = counts.get(arguments[0], 0) + 1
	check_eq(counts.size(), 5)
	check(counts.values().max() - counts.values().min() <= 2, str(counts.values()))


func test_a_guard_does_not_repeat_one_thing():
	await on_each(_vary, MESHES)


func _vary():
	await lay_out()
	var order := []
	for spot in [
		["seat", 1, 0], ["seat", 1, 1], ["seat", 0, 1], ["stove", 8, 0], ["window", -9, 0]
	]:
		var object := seat(Vector2(spot[1], spot[2]), {tags = [spot[0]], duration = 0.5})
		object.use_started.connect(func(_user): order.append(spot[0]))
	guard(Vector2.ZERO, {activities = ["seat", "stove", "window"], activity_interval = 0.0})
	await until(func(): return order.size() == 6, 60)
	for tag in ["seat", "stove", "window"]:
		check(tag in order.slice(0, 3) and tag in order.slice(3), str(order))


func test_a_cooldown_keeps_everyone_off():
	await on_each(_cool_down, MESHES)


func _cool_down():
	await lay_out()
	var bench := seat(Vector2(1, 0), {cooldown = 6.0})
	var finished := record(bench.use_finished)
	guard(Vector2.ZERO, SITTER.merged({activity_interval = 0.0}))
	await until(func(): return finished.size(), 10)
	check_near(await until(func(): return bench.get_users().size(), 12), 7.2, 1.2)


func test_a_patrolling_guard_leaves_its_route_for_an_object_and_comes_back():
	await on_each(_break_patrol, MESHES)


func _break_patrol():
	await lay_out()
	var bench := seat(Vector2(0, 4))
	var agent := guard(Vector2(-4, 0), SITTER.merged({activity_interval = 12.0}))
	agent.patrol_path = stage.route([Vector2(-4, 0), Vector2(4, 0)])
	var events := []
	agent.patrol_stop_reached.connect(func(_index): events.append("stop"))
	bench.use_started.connect(func(_user): events.append("sit"))
	await until(func(): return events.count("sit") == 2, 40)
	check(events.slice(events.find("sit"), -1).count("stop") >= 2, str(events))
	check_eq(agent.get_state(), Wary.STATE_PATROL)


func test_a_patrol_stop_uses_the_object_that_it_names():
	await on_each(_stop_at_object, MESHES)


func _stop_at_object():
	await lay_out()
	var window := seat(Vector2(4, 2), {tags = []})
	var path := stage.route([Vector2.ZERO, Vector2(4, 0)])
	var stop := stage.make("WaryPatrolStop")
	stop.smart_object = path.get_path_to(window)
	path.stops = [null, stop]
	var agent := guard(Vector2.ZERO)
	agent.patrol_path = path
	var stops := record(agent.patrol_stop_reached)
	await until_used(window)
	check_eq(stops[-1], [1])
	check_at(agent, Vector2(4, 2), 0.3)
	await until(func(): return stops[-1] == [0], 8)


func test_whatever_ends_a_use_frees_the_object_for_another():
	var ways := {
		noise = func(agent): stage.noise(stage.where(agent) + Vector2(0, 1), &"walk"),
		death = kill,
		knocked_out = func(agent): agent.knock_out(60),
		inactive = func(agent): agent.active = false,
		pooled = func(agent): agent.get_parent().process_mode = PROCESS_MODE_DISABLED,
		removed = func(agent): stage.remove_child(agent.get_parent()),
		freed = func(agent): agent.get_parent().free(),
		ordered = func(agent): agent.move_to(stage.at(Vector2(0, 20))),
		initialized = func(agent): agent.initialize(null),
	}
	for way in ways:
		await on_each(_interrupt.bind(way, ways[way]), MESHES)


func _interrupt(way: String, end: Callable):
	await lay_out()
	var bench := seat(Vector2.ZERO, {duration = 100.0})
	var first := guard(Vector2(1, 0), SITTER)
	var body := first.get_parent()
	var finished := record(bench.use_finished)
	await until_used(bench)
	var second := guard(Vector2(-9, 0), SITTER.merged({evidence_enabled = false}))
	await ticks(30)
	end.call(first)
	await ticks(5)
	check_eq(finished.map(func(it): return it[1]), [false], way)
	await until(func(): return second.get_smart_object() == bench, 2)
	if is_instance_valid(body):
		body.free()


func test_pausing_the_game_interrupts_nothing():
	await on_each(_pause, MESHES)


func _pause():
	await lay_out()
	var bench := seat(Vector2(1, 0))
	guard(Vector2.ZERO, SITTER)
	var finished := record(bench.use_finished)
	await until_used(bench)
	get_tree().paused = true
	await seconds(5)
	get_tree().paused = false
	check_near(await until(func(): return finished.size(), 3), 2.0, 0.1)
	check_eq(finished[0][1], true)


func test_an_object_that_goes_while_in_use_lets_its_user_do_something_else():
	var ways := {
		freed = func(bench): bench.free(),
		freed_later = func(bench): bench.queue_free(),
		disabled = func(bench): bench.enabled = false,
		moved = func(bench): bench.position = stage.at(Vector2(28, 28)),
	}
	for way in ways:
		await on_each(_lose_object.bind(way, ways[way]), MESHES)


func _lose_object(way: String, end: Callable):
	await lay_out()
	var bench := seat(Vector2(1, 0), {duration = 100.0})
	var other := seat(Vector2(4, 0))
	guard(Vector2.ZERO, SITTER)
	var finished := record(bench.use_finished)
	await until_used(bench)
	end.call(bench)
	await until_used(other)
	check_eq(finished.map(func(it): return it[1]), [false], way)


func test_a_handler_may_free_the_object_or_its_user():
	await on_each(_free_in_handlers, MESHES)


func _free_in_handlers():
	await lay_out()
	var near := seat(Vector2(1, 0))
	var far := seat(Vector2(4, 0))
	near.use_started.connect(func(_user): near.queue_free())
	far.use_started.connect(func(user): user.free())
	var finished := record(far.use_finished)
	guard(Vector2.ZERO, SITTER)
	await until(func(): return finished.size(), 10)
	check_eq(finished, [[null, false]])


func test_an_unreachable_object_is_reported_once_and_another_is_used():
	await on_each(_skip_unreachable, GROUNDS)


func _skip_unreachable():
	for area in [
		Rect2(1, 1, 4, 0.2), Rect2(1, 5, 4, 0.2), Rect2(1, 1, 0.2, 4), Rect2(5, 1, 0.2, 4)
	]:
		stage.wall(area)
	await lay_out()
	seat(Vector2(3, 3)).name = "Walled in " + ground_name()
	var other := seat(Vector2(-9, 0))
	expect_message(['Walled in %s"' % ground_name(), "cannot get to it", "Move it"])
	guard(Vector2.ZERO, SITTER)
	guard(Vector2(0, -2), SITTER)
	await until_used(other)
	await seconds(35)


func test_an_object_behind_a_locked_door_is_used_once_that_is_unlocked():
	await on_each(_wait_for_door, GROUNDS)


func _wait_for_door():
	var doors := await rooms([0], [0])
	doors[0].locked = true
	var bench := seat(SOUTH)
	var agent := guard(NORTH, SITTER)
	await seconds(5)
	check_at(agent, NORTH, 0.1)
	doors[0].locked = false
	await until_used(bench, 45)


func test_a_tag_that_nothing_offers_is_reported_once():
	await on_each(_miss_tag, MESHES)


func _miss_tag():
	await lay_out()
	var bench := seat(Vector2(2, 0))
	expect_message([suffix(), 'no smart object has the tag "stvoe"', "spelling"])
	for y in 3:
		guard(Vector2(0, y), {activities = ["seat", "stvoe"]})
	await until_used(bench)
	await seconds(10)


func test_a_user_plays_the_animation_and_then_goes_back_to_its_own():
	await on_each(_animate.bind(false), MESHES)
	await on_each(_animate.bind(true), MESHES)


func _animate(is_sprite: bool):
	await lay_out()
	var bench := seat(Vector2(1, 0), {animation = &"sit"})
	var player: Node = stage.make("AnimatedSprite") if is_sprite else AnimationPlayer.new()
	if is_sprite:
		player.sprite_frames = SpriteFrames.new()
	else:
		player.add_animation_library(&"", AnimationLibrary.new())
	for clip in [&"idle", &"walk", &"sit"]:
		if is_sprite:
			player.sprite_frames.add_animation(clip)
			player.sprite_frames.add_frame(clip, PlaceholderTexture2D.new())
		else:
			var animation := Animation.new()
			animation.loop_mode = Animation.LOOP_LINEAR
			player.get_animation_library(&"").add_animation(clip, animation)
	var enemy := stage.character("WaryEnemy")
	enemy.profile = WaryProfile.new()
	enemy.profile.activities = ["seat"]
	enemy.add_child(player)
	stage.put(enemy, Vector2(-2, 0))
	var playing := func():
		return StringName(player.animation if is_sprite else player.current_animation)
	await until_used(bench)
	await seconds(1.5)
	check_eq(playing.call(), &"sit")
	await seconds(1.3)
	check_eq(playing.call(), &"walk")


func test_a_body_seen_from_the_side_never_faces_up_at_an_object():
	stage = Stage.new(true)
	add_child(stage)
	stage.wall(Rect2(-15, 0, 30, 1))
	var window := seat(Vector2(5, -0.8), {duration = 9.0})
	var agent := guard(Vector2(0, -0.5), SITTER)
	agent.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	await until_used(window)
	stage.player(Vector2(9, -0.5))
	await until(agent.can_see_target, 3)


func test_nobody_climbs_onto_a_low_bench_and_a_wide_table_is_used_from_its_edge():
	for size in [Vector3(2.4, 0.4, 1.2), Vector3(2.2, 0.4, 1.8), Vector3(3.4, 0.9, 3.4)]:
		await on_each(_use_prop.bind(size), ["3d"])


func _use_prop(size: Vector3):
	var prop := stage.crate(Rect2(4 - size.x / 2, -size.z / 2, size.x, size.z))
	prop.get_child(0).shape.size = size
	prop.get_child(0).position.y = size.y / 2
	await lay_out()
	var object := place("WarySmartObject", Vector2.ZERO, {tags = ["seat"]}, prop)
	object.position.y = size.y + 0.02
	var agent := guard(Vector2(4, -6), SITTER)
	await until_used(object)
	check_near(agent.get_parent().position.y, 0, 0.05, str(size))

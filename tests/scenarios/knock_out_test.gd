extends "res://support/duels.gd"
## knock_out().


## A guard who has just been knocked out.
func sleeper(duration: float, point := Vector2.ZERO) -> Node:
	var guard := enemy(point)
	await seconds(0.2)
	guard.get_agent().knock_out(duration)
	return guard


func is_awake(guard: Node) -> bool:
	return not guard.get_agent().is_unconscious()


func test_it_senses_nothing_until_its_time_is_up_and_then_searches():
	var play := func():
		stage.bake()
		var guard := enemy(Vector2.ZERO)
		var agent: Node = guard.get_agent()
		var signals := [record(agent.knocked_out), record(agent.woke_up)]
		await seconds(0.2)
		agent.knock_out(3)
		agent.knock_out(1)
		check_eq([state_of(guard), signals], ["disabled", [[[]], []]])
		var player := hero(Vector2(2, 0))
		guard.apply_damage(1, player)
		stage.noise(Vector2(1, 0), &"gunshot")
		await seconds(2)
		player.free()
		check_near(await until(is_awake.bind(guard), 2), 1.0, 0.05)
		check_eq([state_of(guard), signals], ["searching", [[[]], [[]]]])
	await in_both(play)


func test_a_friend_finds_it_and_wakes_it():
	var play := func():
		stage.bake()
		var guard := await sleeper(INF, Vector2(10, 0))
		await seconds(1)
		var friend := enemy(Vector2.ZERO)
		var found := record(friend.get_agent().evidence_found)
		check(await until(is_awake.bind(guard), 6) > 2)
		check_eq(found, [[guard, Wary.EVIDENCE_BODY]])
		check_eq([state_of(guard), state_of(friend)], ["searching", "searching"])
	await in_both(play)


func test_a_friend_behind_a_wall_does_not_wake_it():
	var play := func():
		pane(Rect2(5, -50, 0.1, 100))
		stage.bake()
		var guard := await sleeper(INF, Vector2(5.6, 0))
		var friend := enemy(Vector2.ZERO)
		friend.collision_mask = 1 | GLASS
		await seconds(6)
		check_eq([is_awake(guard), state_of(friend)], [false, "searching"])
	await in_both(play)


func test_it_is_carried_and_does_not_wake_until_it_is_put_down():
	var play := func():
		stage.bake()
		var guard := await sleeper(1)
		var carrier := stage.put(stage.character(), Vector2(1, 0))
		guard.reparent(carrier)
		guard.position = Vector2(0, -20) if stage.is_flat else Vector3(0, 1.5, 0)
		var on_shoulder = guard.position
		for tick in 120:
			carrier.position += stage.at(Vector2(0.05, 0))
			await ticks(1)
		check_eq([is_awake(guard), guard.position], [false, on_shoulder])
		guard.reparent(stage)
		await until(is_awake.bind(guard), 0.2)
		check_near(place_of(guard).x, 7.0, 0.3)
	await in_both(play)


func test_its_carrier_does_not_collide_with_it():
	var play := func():
		stage.bake()
		var guard := await sleeper(INF)
		var carrier := stage.put(stage.character(), Vector2(2, 0))
		carrier.collision_mask |= guard.collision_layer
		guard.reparent(carrier)
		guard.position = stage.at(Vector2(0.1, 0))
		for tick in 60:
			await ticks(1)
			carrier.move_and_slide()
		check_near(place_of(carrier), Vector2(2, 0), 0.01)
		guard.reparent(stage)
		await ticks(2)
		check_eq(carrier.get_collision_exceptions(), [], "once it is put down")
	await in_both(play)


func test_a_reported_body_is_found_afresh_once_it_has_been_moved():
	var play := func():
		stage.bake()
		var guard := await sleeper(INF, Vector2(10, 0))
		var squad := [enemy(Vector2.ZERO), enemy(Vector2(0, 3))]
		await seconds(1.2)
		for body in squad:
			body.free()
		var found := record(enemy(Vector2.ZERO).get_agent().evidence_found)
		await seconds(1)
		check_eq(found, [])
		guard.reparent(stage.put(stage.character(), Vector2(10, 1)))
		await ticks(3)
		guard.reparent(stage)
		await until(func(): return found, 1)
	await in_both(play)


func test_a_body_that_is_put_down_falls_and_lies_low():
	var play := func():
		stage.bake()
		block(Rect2(1, -2, 0.3, 4), 1.2)
		var guard := await sleeper(3)
		var player := hero(Vector2(30, 0))
		guard.position.y = 2
		await seconds(1.5)
		check_near(guard.position.y, 0.0, 0.05)
		check(not is_exposed(guard, player))
		await until(is_awake.bind(guard), 2)
		await ticks(2)
		check(is_exposed(guard, player))
	await in_one(false, play)


func test_those_who_walk_through_a_body_do_not_push_it():
	for is_dead in [false, true]:
		var play := func():
			stage.bake()
			var guard := await sleeper(INF)
			if is_dead:
				guard.apply_damage(1000, null)
			var walker := stage.put(stage.character(), Vector2(-2, 0.2))
			walker.collision_layer = 1
			for tick in 200:
				walker.position += stage.at(Vector2(0.02, 0))
				await ticks(1)
			check_near(place_of(guard), Vector2.ZERO, 0.01)
		await in_both(play)


func test_a_death_animation_that_calls_a_method_is_not_played_for_it():
	var play := func():
		stage.bake()
		var library := AnimationLibrary.new()
		for title in [&"idle", &"death"]:
			library.add_animation(title, Animation.new())
		var death := library.get_animation(&"death")
		death.track_set_path(death.add_track(Animation.TYPE_METHOD), ^".")
		death.track_insert_key(0, 0.5, {method = &"queue_free", args = []})
		var model := AnimationPlayer.new()
		model.add_animation_library(&"", library)
		var guard := stage.make("WaryEnemy")
		guard.add_child(model)
		stage.put(guard, Vector2.ZERO)
		await seconds(0.2)
		guard.get_agent().knock_out(INF)
		await seconds(1.5)
		check(is_instance_valid(guard))
		guard.apply_damage(1000, null)
		await seconds(1)
		check(not is_instance_valid(guard), "it is played once the guard dies")
	await in_one(false, play)


func test_it_is_heard_only_close_by():
	var play := func():
		stage.bake()
		var guards := [enemy(Vector2(2, 0), {reinforcement_range = 0.0}), enemy(Vector2(4, 1))]
		await sleeper(9)
		await ticks(4)
		check_eq(guards.map(state_of), ["searching", "idle"])
	await in_both(play)


func test_death_inactivity_and_wake_up():
	var play := func():
		stage.bake()
		var dead := await sleeper(1, Vector2(0, 0))
		var inactive := await sleeper(1, Vector2(0, 30))
		var woken := await sleeper(INF, Vector2(0, -30))
		var wakings := record(dead.get_agent().woke_up)
		dead.apply_damage(1000, null)
		inactive.get_agent().active = false
		woken.get_agent().wake_up()
		check_eq(state_of(woken), "searching")
		await seconds(2)
		check_eq([state_of(dead), wakings, is_awake(inactive)], ["disabled", [], false])
		inactive.get_agent().active = true
		await until(is_awake.bind(inactive), 0.2)
	await in_both(play)


func test_a_bad_time_is_reported():
	expect_message(["WaryAgent3D", "knock_out()'s seconds"])
	var play := func():
		stage.bake()
		check(is_awake(await sleeper(NAN)))
	await in_one(false, play)


func test_a_save_keeps_the_time_left_and_the_evidence():
	var play := func():
		stage.bake()
		var guard := await sleeper(3, Vector2(15, 0))
		await seconds(1)
		var saved := Wary.save_state(stage)
		await until(is_awake.bind(guard), 3)
		await ticks(5)
		var knock_outs := record(guard.get_agent().knocked_out)
		check_eq(Wary.load_state(stage, saved), OK)
		var found := record(enemy(Vector2.ZERO).get_agent().evidence_found)
		check_near(await until(is_awake.bind(guard), 3), 2.0, 0.1)
		check_eq([knock_outs.size(), found.size()], [1, 1])
	await in_both(play)

extends "res://support/models.gd"
## A ready enemy's animations on an AnimationPlayer or an animated sprite.

const Course := preload("res://support/course.gd")


func test_it_stands_walks_and_runs_with_no_map():
	await with_each_model(
		func(body, model):
			await until_shown(model, "Idle")
			await keeps_playing(model, "Idle", 1.0)
			body.get_agent().move_to(stage.at(Vector2(4, 0)))
			await until_shown(model, "Walk", 1.0)
			await keeps_playing(model, "Walk", 1.2)
			await until_shown(model, "Idle", 2.0)
			body.get_agent().set_target(stage.player(Vector2(19, 0)))
			await until_shown(model, "Run", 1.0)
			await keeps_playing(model, "Run", 1.0)
			if model is AnimationPlayer:
				check_eq(model.get_animation("Run").loop_mode, Animation.LOOP_NONE, "it is shared")
	)


func test_a_glider_walks_too():
	await with_each_model(
		func(body, model):
			body.get_agent().movement = Wary.MOVEMENT_NAVMESH
			body.get_agent().move_to(stage.at(Vector2(4, 0)))
			await until_shown(model, "Walk", 1.0)
			await keeps_playing(model, "Walk", 1.2)
			await until_shown(model, "Idle", 2.0)
	)


func test_it_flinches_dies_holds_the_pose_and_is_revived():
	await with_each_model(
		func(body, model):
			body.get_agent().active = false
			await ticks(3)
			body.apply_damage(1, null)
			await until_shown(model, "Hit", 0.05)
			await seconds(0.4)
			body.apply_damage(1, null)
			await ticks(2)
			check(progress(model) < 0.2, "a second hit starts it again")
			check_near(await until_shown(model, "Idle", 1.0), 0.58, 0.05)
			body.apply_damage(100, null)
			await until_shown(model, "Die", 0.05)
			check(progress(model) < 0.2)
			await seconds(0.7)
			body.add_child(Node.new())
			await seconds(0.2)
			check_eq([shown(model), model.is_playing()], ["Die", false])
			check_near(progress(model), 1.0, 0.01)
			body.get_health().health = 100
			await until_shown(model, "Idle")
	)


func test_a_looping_death_stops_and_revival_undoes_it():
	await in_both(
		func():
			var model := new_player()
			var fall := model.get_animation("Die")
			fall.loop_mode = Animation.LOOP_LINEAR
			fall.track_set_path(fall.add_track(Animation.TYPE_VALUE), ^"Art:rotation")
			fall.track_insert_key(0, 0.0, 0.0)
			fall.track_insert_key(0, 0.5, 1.5)
			var body := enemy_with(model)
			var art := Node2D.new()
			art.name = "Art"
			body.add_child(art)
			await ticks(3)
			body.apply_damage(100, null)
			await seconds(1.2)
			check_near(art.rotation, 1.5, 0.01)
			body.get_health().health = 100
			await seconds(0.3)
			check_near(art.rotation, 0.0, 0.01)
	)


func test_a_loaded_corpse_does_not_fall_again():
	await with_each_model(
		func(body, model):
			await ticks(3)
			body.apply_damage(100, null)
			await seconds(1)
			var bytes := Wary.save_state(stage)
			body.get_health().health = 100
			await until_shown(model, "Idle")
			check_eq(Wary.load_state(stage, bytes), OK)
			await until_shown(model, "Die")
			check_near(progress(model), 1.0, 0.01)
	)


func test_missing_slots_fall_back():
	await with_each_model(
		func(body, model):
			await until_shown(model, "run")
			await seconds(0.2)
			check_eq([model.is_playing(), progress(model)], [false, 0.0])
			body.get_agent().move_to(stage.at(Vector2(9, 0)))
			await seconds(0.6)
			await keeps_playing(model, "run", 1.0)
			body.apply_damage(100, null)
			await ticks(3)
			check(not model.is_playing(), "a corpse runs"),
		{run = 0.4}
	)


func test_states_and_stuns_have_their_own_animations():
	var lengths := CLIPS.merged({alert = 0.4, sneak = 0.4, aim = 0.4, dizzy = 0.4, flee = 0.4})
	await with_each_model(
		func(body, model):
			var agent: Node = body.get_agent()
			await ticks(3)
			agent.stun(1.0)
			await until_shown(model, "dizzy")
			await keeps_playing(model, "dizzy", 0.8)
			await until_shown(model, "Idle")
			agent.start_investigation(stage.at(Vector2(3, 0)))
			await until_shown(model, "alert")
			await until_shown(model, "sneak", 2.0)
			var foe := stage.player(Vector2(6, 0))
			await until_shown(model, "Shoot", 4.0)
			await until_shown(model, "aim", 2.0)
			body.apply_damage(80, foe)
			await until_shown(model, "flee", 3.0),
		lengths
	)


func test_one_who_is_knocked_out_falls_as_if_dead_and_gets_up():
	await with_each_model(
		func(body, model):
			await ticks(3)
			body.get_agent().knock_out(1.0)
			await until_shown(model, "Die")
			check(progress(model) < 0.2)
			await seconds(0.8)
			check_eq([model.is_playing(), progress(model) > 0.99], [false, true])
			await until(model.is_playing, 0.3)
			await seconds(0.25)
			check_near(progress(model), 0.5, 0.15, "it plays backward")
			await until(func(): return shown(model) != "Die", 0.4)
	)


func test_a_knock_out_has_its_own_animations():
	await with_each_model(
		func(body, model):
			await ticks(3)
			body.get_agent().knock_out(0.5)
			await until_shown(model, "Faint")
			await until_shown(model, "GetUp", 0.6)
			await seconds(1.0)
			body.get_agent().knock_out(5.0)
			await seconds(0.6)
			body.apply_damage(100, null)
			await seconds(0.2)
			check_eq([shown(model), model.is_playing()], ["Faint", false], "it stood up to die")
			body.get_agent().initialize(null)
			await ticks(3)
			check_eq(shown(model), "Idle"),
		CLIPS.merged({Faint = 0.3, GetUp = 0.6})
	)


func test_it_jumps_and_falls():
	for is_flat in [false, true]:
		stage = Course.new(is_flat)
		add_child(stage)
		stage.block(-8, -1, 0)
		stage.block(1, 8, 0)
		var model := new_player(CLIPS.merged({Jump = 0.3, Falling = 0.3}))
		var body := stage.character("WaryEnemy")
		body.add_child(model)
		stage.put(body, Vector2(-4, 0))
		body.waypoint_graph = stage.graph([Vector2(-4, 0), Vector2(-1.5, 0), Vector2(1.5, 0)])
		await ticks(10)
		body.get_agent().move_to(stage.at(Vector2(4, 0)))
		for title in ["Walk", "Jump", "Falling", "Walk", "Idle"]:
			await until_shown(model, title, 3.0)
		body.position = stage.at(Vector2(4, 5))
		await until_shown(model, "Falling", 1.0)
		await until_shown(model, "Idle", 2.0)
		stage.free()


func test_the_attack_is_timed_by_its_slot():
	await with_each_model(
		func(body, model):
			var blow := 0.3
			model.speed_scale = 1.5
			if model is AnimationPlayer:
				blow = 0.4
				model.get_animation("Shoot").add_marker(&"hit", 0.6)
				body.profile.attack_windup = 0.0
			body.attack_requested.connect(func(..._all): check_eq(shown(model), "Shoot"))
			body.profile.attack_duration = 2.0
			check_near(await time_attack(body), Vector2(blow, 0.6), 0.04)
	)


func test_attack_animation_and_patrol_stops_come_first():
	await in_both(
		func():
			var model := new_player(CLIPS.merged({smoke = 2.0, special = 1.3}))
			var body := enemy_with(model, {attack_animation = &"special", attack_interval = 3.0})
			var stop := stage.make("WaryPatrolStop")
			stop.animation = &"smoke"
			stop.wait_time = 1.0
			var route := stage.route([Vector2(3, 0), Vector2(-3, 0)])
			route.stops = [stop, stop]
			body.patrol_path = route
			await until_shown(model, "smoke", 3.0)
			await keeps_playing(model, "smoke", 0.9)
			await until_shown(model, "Walk", 1.5)
			await keeps_playing(model, "Walk", 0.6)
			body.attack_requested.connect(func(..._all): check_eq(shown(model), "special"))
			check_near(await time_attack(body), Vector2(0.3, 1.3), 0.04)
			await until_shown(model, "Idle")
			await until_shown(model, "special", 4.0)
			body.apply_damage(100, null)
			await seconds(0.2)
			check_eq([shown(model), model.is_playing()], ["Die", true])
	)


func test_with_no_map_it_leaves_a_model_that_the_game_plays():
	for delay in [0, 20]:
		await with_each_model(
			func(body, model):
				await ticks(delay)
				model.play("Hit")
				body.get_agent().move_to(stage.at(Vector2(4, 0)))
				await seconds(1.0)
				body.add_child(Node.new())
				check_near(await time_attack(body), Vector2(0.3, 0.6), 0.04)
				body.apply_damage(100, null)
				await seconds(0.2)
				check_eq(shown(model), "Hit")
		)


func test_a_game_that_plays_only_its_attacks_keeps_its_timers():
	await with_each_model(
		func(body, model):
			body.get_agent().attack_started.connect(func(_target): model.play("Shoot"))
			check_near(await time_attack(body), Vector2(0.3, 0.6), 0.04)
	)


func test_autoplay_is_replaced_only_if_it_fills_a_slot():
	await in_both(
		func():
			for make in [new_player, new_sprite]:
				for row in [["Idle", "Walk"], ["dance", "dance"]]:
					var model: Node = make.call(CLIPS.merged({dance = 5.0}))
					model.autoplay = row[0]
					var body := enemy_with(model)
					body.get_agent().move_to(stage.at(Vector2(4, 0)))
					await seconds(1.0)
					check_eq(shown(model), row[1])
					body.free()
	)


func test_with_a_map_the_games_animation_plays_out():
	await in_both(
		func():
			var model := new_player(CLIPS.merged({wave = 1.0, topple = 0.3}))
			var body := enemy_with(model)
			body.animation_map = map_of()
			await until_shown(model, "Idle")
			model.play("wave")
			body.get_agent().move_to(stage.at(Vector2(9, 0)))
			await keeps_playing(model, "wave", 0.9)
			await until_shown(model, "Walk")
			model.play("wave")
			await ticks(3)
			body.apply_damage(1, null)
			await until_shown(model, "Hit", 0.05)
			body.died.connect(model.play.bind("topple"))
			body.apply_damage(100, null)
			await seconds(1.0)
			check_eq(shown(model), "topple")
	)


func test_a_map_names_other_animations_and_may_change():
	await with_each_model(
		func(body, model):
			body.animation_map = map_of({idle = "b", hurt = "none"})
			await until_shown(model, "b")
			body.get_agent().active = false
			body.apply_damage(1, null)
			await keeps_playing(model, "b", 0.6)
			body.animation_map.idle = "a"
			await until_shown(model, "a")
			body.animates = false
			body.apply_damage(100, null)
			await seconds(0.2)
			check_eq(shown(model), "a"),
		{a = 0.3, b = 0.3, Idle = 0.3, Hit = 0.3, Die = 0.3}
	)


func test_it_picks_the_model_and_follows_a_swap():
	await in_both(
		func():
			var flash := new_sprite({fire = 0.2, default = 0.2})
			var body := enemy_with(flash)
			await ticks(5)
			check(not flash.is_playing() and not body.get_animation_names())
			var model := new_player()
			body.add_child(model)
			await until_shown(model, "Idle")
			model.free()
			model = new_player({stand = 0.3})
			body.add_child(model)
			await until_shown(model, "stand")
			body.animation_node = flash
			await until(flash.is_playing, 0.1)
	)


func test_handlers_of_the_model_may_call_the_enemy_or_free_the_model():
	await in_both(
		func():
			var model := new_player()
			var body := enemy_with(model)
			model.animation_started.connect(
				func(title):
					body.get_agent()
					if title == &"Hit":
						body.apply_damage(100, null)
			)
			await ticks(3)
			body.apply_damage(1, null)
			await until_shown(model, "Die")
			model.free()
			await ticks(3)
	)


func test_art_drawn_from_four_sides():
	stage = Stage.new(true)
	add_child(stage)
	stage.bake()
	var lengths := {}
	for title in ["idle_down", "idle_up", "walk_down", "walk_up", "walk_left", "walk_right"]:
		lengths[title] = 0.4
	lengths.back_left_walk = 0.4
	var model := new_sprite(lengths)
	var body := enemy_with(model)
	var ways := {right = Vector2.RIGHT, down = Vector2.DOWN, left = Vector2.LEFT, up = Vector2.UP}
	for way in ways:
		body.get_agent().move_to(body.position + stage.at(ways[way] * 4))
		await seconds(1.0)
		await keeps_playing(model, "walk_" + way, 0.5)
		check_eq([body.rotation, model.flip_h], [0.0, false])
	await until_shown(model, "idle_up", 2.0)
	body.get_agent().move_to(body.position + stage.at(Vector2(-4, -4)))
	await seconds(1.0)
	await keeps_playing(model, "back_left_walk", 0.5)
	body.flip_node = model
	body.get_agent().facing = Wary.FACING_FLIP
	body.get_agent().move_to(body.position + stage.at(Vector2.LEFT * 4))
	await seconds(1.0)
	check_eq([shown(model), model.scale.x], ["walk_right", -1.0])


func test_art_with_a_front_a_back_and_one_side_is_flipped():
	stage = Stage.new(true)
	add_child(stage)
	stage.bake()
	var model := new_sprite({walk_down = 0.4, walk_up = 0.4, walk_side = 0.4})
	var body := enemy_with(model)
	body.get_agent().move_to(stage.at(Vector2.LEFT * 4))
	await seconds(1.0)
	check_eq([shown(model), body.rotation, model.flip_h], ["walk_side", 0.0, true])


func test_bad_input_is_reported_once_and_the_enemy_fights_on():
	stage = Stage.new(false)
	add_child(stage)
	stage.bake()
	expect_message(["Enemy", "animation_map's attack", '"Kick"', "Model", "Choose one"])
	expect_message(["Enemy", "animation_node", "plays no animations", "Choose an"])
	expect_message(["Enemy", "get_animation_for()", '"dance"'])
	var body := enemy_with(new_player())
	body.animation_map = map_of({attack = "Kick"})
	body.animation_node = body.get_child(0)
	check_near(await time_attack(body), Vector2(0.3, 0.9), 0.04)
	check_eq(body.get_animation_for(&"dance"), &"")
	expect_message(["Enemy", "nothing to animate", "Put an AnimationPlayer"])
	body.get_node("Model").free()
	await seconds(1.0)
	await until(body.get_agent().is_attacking, 3.0)


func test_usual_names():
	stage = Stage.new(false)
	add_child(stage)
	var rows := [
		{idle = "Idle_Loop", walk = "mixamo/Walking", run = "Armature|Run", death = "die"},
		{idle = "idle/mixamo_com", run = "Rifle Run 02", hurt = "HitReact", attack = "shoot"},
		{walk = "Armature|Walk|Base Layer", get_up = "Stand_Up", searching = "LookAround"},
		{idle = "ZombieIdle", crouch = "Crouch_Idle", jump = "Jump_Idle", hurt = "Hit_A"},
		{death = "Falling Back Death", attack = "1H_Melee_Attack_Chop", fall = "falling"},
	]
	var decoys := [
		"Run_Back", "Jump_Start", "Crouch_Walk", "Sit_Idle", "Death_Pose", "white", "RESET"
	]
	for row in rows:
		var lengths := {}
		for title in decoys + row.values():
			lengths[title] = 1.0
		var body := enemy_with(new_player(lengths))
		body.animation_map = map_of()
		var found := {}
		for property in ClassDB.class_get_property_list("WaryAnimationMap", true):
			if property.type == TYPE_STRING_NAME and body.get_animation_for(property.name):
				found[StringName(property.name)] = String(body.get_animation_for(property.name))
		check_eq(found, row)
		body.free()
	var armed := enemy_with(new_player({Idle = 1, Idle_Gun = 1, Sword_Slash = 1, Gun_Shoot = 1}))
	check_eq([&"idle", &"attack"].map(armed.get_animation_for), [&"Idle", &"Gun_Shoot"])
	armed.free()
	armed = enemy_with(
		new_player({Idle = 1, Sword_Slash = 1, Shoot = 1}), {attack_style = Wary.ATTACK_MELEE}
	)
	allow_messages("navigation")
	await ticks(2)
	check_eq(armed.get_animation_for(&"attack"), &"Sword_Slash")

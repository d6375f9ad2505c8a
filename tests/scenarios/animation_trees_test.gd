extends "res://support/models.gd"
## A ready enemy's animations on an AnimationTree with the user's own names.


func clip(title: String) -> AnimationNodeAnimation:
	var made := AnimationNodeAnimation.new()
	made.animation = title
	return made


## A state for each clip, or under the names that `states` gives them.
func machine(states := {}) -> AnimationNodeStateMachine:
	var made := AnimationNodeStateMachine.new()
	for title in states if states else CLIPS:
		made.add_node(title, clip(states.get(title, title)))
	return made


## Puts a one-shot for each action over a base.
func one_shots(base_name: String, base: AnimationNode) -> AnimationNodeBlendTree:
	var made := AnimationNodeBlendTree.new()
	made.add_node(base_name, base)
	var last := base_name
	for title in ["Shoot", "Hit", "Die"]:
		made.add_node(title, AnimationNodeOneShot.new())
		made.add_node(title + "Clip", clip(title))
		made.connect_node(title, 0, last)
		made.connect_node(title, 1, title + "Clip")
		last = title
	made.connect_node(&"output", 0, last)
	return made


func enemy_with_tree(root: AnimationRootNode) -> Node:
	var model := Node.new()
	model.name = "Rig"
	var clips := new_player()
	# A tree does not advance what has no tracks.
	for title in CLIPS:
		var animation := clips.get_animation(title)
		animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ^".:process_priority")
		animation.track_insert_key(0, 0.0, 0)
	model.add_child(clips)
	var mixer := AnimationTree.new()
	mixer.name = "Tree"
	mixer.tree_root = root
	mixer.anim_player = ^"../Model"
	model.add_child(mixer)
	return enemy_with(model)


func until_node(body: Node, title: String, timeout := 0.3, path := "parameters/playback") -> void:
	var playback = body.get_node("Rig/Tree")[path]
	await until(func(): return playback.get_current_node() == title, timeout)
	check_eq(playback.get_current_node(), title)


## How many times a parameter goes back within a second.
func count_restarts(body: Node, parameter: String) -> int:
	var count := 0
	var last := 0.0
	for tick in 60:
		await ticks(1)
		var position: float = body.get_node("Rig/Tree")[parameter]
		count += int(position < last)
		last = position
	return count


func test_a_state_machine_with_usual_names():
	await in_both(
		func():
			var body := enemy_with_tree(machine())
			body.get_node("Rig/Model").get_animation("Die").loop_mode = Animation.LOOP_LINEAR
			await until_node(body, "Idle")
			body.get_agent().move_to(stage.at(Vector2(4, 0)))
			await until_node(body, "Walk", 1.0)
			check(await count_restarts(body, "parameters/Walk/current_position") >= 2)
			check_near(await time_attack(body), Vector2(0.3, 0.9), 0.04)
			await until_node(body, "Shoot", 2.0)
			body.apply_damage(100, null)
			await until_node(body, "Die")
			await seconds(1.2)
			check_near(body.get_node("Rig/Tree")["parameters/Die/current_position"], 0.5, 0.02)
			check(not body.get_node("Rig/Model").is_playing(), "the tree's player is left alone")
			body.get_agent().initialize(null)
			await until_node(body, "Idle")
	)


func test_a_map_names_states():
	await in_both(
		func():
			var body := enemy_with_tree(machine({a = "Idle", b = "Walk", attack = "Shoot"}))
			body.animation_map = map_of({idle = "a", walk = "b"})
			check_eq(Array(body.get_animation_names()), ["a", "attack", "b"])
			await until_node(body, "a")
			body.get_agent().move_to(stage.at(Vector2(2, 0)))
			await until_node(body, "b", 1.0)
			check_near(await time_attack(body), Vector2(0.3, 0.9), 0.04)
	)


func test_one_shots_over_a_blend_space():
	await in_both(
		func():
			var gait := AnimationNodeBlendSpace1D.new()
			gait.max_space = 5
			gait.add_blend_point(clip("Idle"), 0)
			gait.add_blend_point(clip("Walk"), 2)
			var body := enemy_with_tree(one_shots("Locomotion", gait))
			var mixer := body.get_node("Rig/Tree")
			body.get_agent().move_to(stage.at(Vector2(4, 0)))
			await seconds(0.7)
			check_near(mixer["parameters/Locomotion/blend_position"], 2.0, 0.1)
			check(await count_restarts(body, "parameters/Locomotion/current_position") >= 2)
			body.attack_requested.connect(func(..._all): check(mixer["parameters/Shoot/active"]))
			check_near(await time_attack(body), Vector2(0.3, 0.9), 0.04)
			body.apply_damage(100, null)
			await seconds(1.5)
			check(mixer["parameters/Die/active"], "it stays down")
			check_near(mixer["parameters/DieClip/current_position"], 0.5, 0.02)
			body.get_agent().initialize(null)
			await until(func(): return not mixer["parameters/Die/active"], 0.2)
	)


func test_one_shots_over_a_state_machine_or_a_transition():
	await in_both(
		func():
			var body := enemy_with_tree(one_shots("Legs", machine({Idle = "Idle", Walk = "Walk"})))
			body.get_agent().move_to(stage.at(Vector2(2, 0)))
			await until_node(body, "Walk", 1.0, "parameters/Legs/playback")
			await until_node(body, "Idle", 2.0, "parameters/Legs/playback")
			body.free()
			var legs := AnimationNodeTransition.new()
			legs.add_input("standing")
			legs.add_input("walking")
			var root := one_shots("Legs", legs)
			for index in 2:
				root.add_node("Leg%d" % index, clip(["Idle", "Walk"][index]))
				root.connect_node(&"Legs", index, "Leg%d" % index)
			body = enemy_with_tree(root)
			var mixer := body.get_node("Rig/Tree")
			body.get_agent().move_to(stage.at(Vector2(4, 0)))
			await until(func(): return mixer["parameters/Legs/current_state"] == "walking", 1.0)
			check(await count_restarts(body, "parameters/Leg1/current_position") >= 2)
			await until(func(): return mixer["parameters/Legs/current_state"] == "standing", 2.0)
	)


func test_a_tree_that_the_game_steers_is_driven_only_by_the_stock_names():
	await in_both(
		func():
			for way in ["at once", "later", "by a condition"]:
				var states := machine({idle = "Idle", walk = "Walk", sit = "Run", death = "Die"})
				if way == "by a condition":
					var transition := AnimationNodeStateMachineTransition.new()
					transition.advance_condition = &"is_tired"
					states.add_transition(&"idle", &"sit", transition)
				var body := enemy_with_tree(states)
				await ticks(0 if way == "at once" else 20)
				var playback = body.get_node("Rig/Tree")["parameters/playback"]
				if way == "by a condition":
					check(playback.get_current_node() != &"idle")
				playback.start(&"sit")
				body.get_agent().move_to(stage.at(Vector2(4, 0)))
				await seconds(1.0)
				check_eq(playback.get_current_node(), &"sit", way)
				body.apply_damage(100, null)
				await until_node(body, "death")
				body.free()
	)


func test_a_blend_space_that_the_game_sets_is_left_to_it():
	await in_both(
		func():
			var gait := AnimationNodeBlendSpace1D.new()
			gait.add_blend_point(clip("Idle"), 0)
			var body := enemy_with_tree(one_shots("Locomotion", gait))
			await ticks(5)
			body.get_node("Rig/Tree")["parameters/Locomotion/blend_position"] = 0.25
			body.get_agent().move_to(stage.at(Vector2(4, 0)))
			await seconds(1.0)
			check_eq(body.get_node("Rig/Tree")["parameters/Locomotion/blend_position"], 0.25)
	)


func test_stock_names_keep_the_timers_and_add_no_others():
	await in_both(
		func():
			var body := enemy_with_tree(machine({move = "Walk", attack = "Shoot", idle = "Idle"}))
			await until_node(body, "move")
			check_near(await time_attack(body), Vector2(0.3, 0.6), 0.04)
			await until_node(body, "move")
	)

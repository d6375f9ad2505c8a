extends "res://support/fights.gd"
## A scenario with ready enemies that have animated models, in both dimensions.

const Stage := preload("res://support/stage.gd")

const CLIPS := {Idle = 0.4, Walk = 0.4, Run = 0.4, Shoot = 0.9, Hit = 0.6, Die = 0.5}

var stage: Stage


func in_both(story: Callable) -> void:
	for is_flat in [false, true]:
		print("in 2D" if is_flat else "in 3D")
		stage = Stage.new(is_flat)
		add_child(stage)
		stage.bake(40.0)
		await story.call()
		stage.free()
		await ticks(3)


## Plays a story in both dimensions, with each kind of model that plays one clip at a time.
func with_each_model(story: Callable, lengths := CLIPS) -> void:
	await in_both(
		func():
			for make in [new_player, new_sprite]:
				var model: Node = make.call(lengths)
				var body := enemy_with(model)
				await story.call(body, model)
				body.free()
				for foe in stage.find_children("Player*", "", false, false):
					foe.free()
	)


## None of its animations loops, as after an import.
func new_player(lengths := CLIPS) -> AnimationPlayer:
	var made := AnimationPlayer.new()
	made.name = "Model"
	for title: String in lengths:
		var library := title.get_base_dir()
		if not made.has_animation_library(library):
			made.add_animation_library(library, AnimationLibrary.new())
		var animation := Animation.new()
		animation.length = lengths[title]
		made.get_animation_library(library).add_animation(title.get_file(), animation)
	return made


## Ten frames a second. All its animations loop, as in new sprite frames.
func new_sprite(lengths := CLIPS) -> Node:
	var made := stage.make("AnimatedSprite")
	made.name = "Model"
	made.sprite_frames = SpriteFrames.new()
	for title in lengths:
		if not made.sprite_frames.has_animation(title):
			made.sprite_frames.add_animation(title)
		made.sprite_frames.set_animation_speed(title, 10)
		for frame in roundi(lengths[title] * 10):
			made.sprite_frames.add_frame(title, PlaceholderTexture2D.new())
	return made


func enemy_with(model: Node, settings := {}) -> Node:
	var body := stage.character("WaryEnemy")
	body.name = "Enemy"
	body.profile = profile(settings)
	body.add_child(model)
	return stage.put(body, Vector2.ZERO)


func map_of(slots := {}) -> WaryAnimationMap:
	var map := WaryAnimationMap.new()
	for slot in slots:
		assert(slot in map)
		map.set(slot, slots[slot])
	return map


## What a player or a sprite shows, playing or not.
func shown(model: Node) -> String:
	return model.assigned_animation if model is AnimationPlayer else model.animation


func progress(model: Node) -> float:
	if model is AnimationPlayer:
		return model.current_animation_position / model.current_animation_length
	return (model.frame + model.frame_progress) / model.sprite_frames.get_frame_count(shown(model))


func until_shown(model: Node, title: String, timeout := 0.3) -> float:
	var waited := await until(func(): return shown(model) == title, timeout)
	check_eq(shown(model), title)
	return waited


## Checks that it plays this, and nothing else, in every tick.
func keeps_playing(model: Node, title: String, duration: float) -> void:
	var seen := {}
	for tick in roundi(duration * 60):
		await ticks(1)
		seen[shown(model) if model.is_playing() else "nothing"] = true
	check_eq(seen.keys(), [title])


## Starts a fight, and returns the times of the first attack's blow and end.
func time_attack(body: Node) -> Vector2:
	var agent: Node = body.get_agent()
	var times := [agent.attack_started, agent.attack_requested, agent.attack_finished].map(
		record_times
	)
	await ticks(2)
	agent.report_damage(1, stage.player(Vector2(5, 0)))
	await until(func(): return times[2], 5)
	return Vector2(times[1][0] - times[0][0], times[2][0] - times[0][0])

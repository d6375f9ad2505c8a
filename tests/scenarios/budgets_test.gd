extends "res://support/duels.gd"
## A busy part of a level cannot make a guard elsewhere deaf or blind.

const FAR := Vector2(300, 0)


func fixed(point: Vector2) -> Node:
	var agent := stage.guard(point)
	agent.movement = Wary.MOVEMENT_NONE
	return agent


func crowd(count: int) -> void:
	for index in count:
		fixed(Vector2(-(index / 10), index % 10 - 5))


func test_a_gunshot_is_heard_beside_a_crowd_that_hears_many_noises():
	var play := func():
		crowd(30)
		var lone := fixed(FAR)
		await ticks(10)
		for index in 10:
			stage.noise(Vector2(3, index - 5) * 1.1, &"run")
		stage.noise(FAR + Vector2(2, 0), &"gunshot")
		await ticks(3)
		check_eq(lone.get_state(), Wary.STATE_SEARCHING)
	await in_both(play)


func test_a_firefight_deafens_nobody_and_is_reported_once():
	expect_message(["budget has been full", "hear noises", "wary/budgets/listeners_per_tick"])
	var play := func():
		crowd(100)
		var lone := range(20).map(func(index): return fixed(FAR + Vector2(80 * index, 0)))
		await ticks(10)
		for tick in 700:
			stage.noise(Vector2(5, tick % 7 - 3), &"gunshot")
			if tick % 35 == 0:
				stage.noise(stage.where(lone[tick / 35]) + Vector2(2, 0), &"gunshot")
			await ticks(1)
			if tick % 35 == 5:
				check_eq(lone[tick / 35].get_state(), Wary.STATE_SEARCHING)
	await in_one(false, play)


func test_lamps_cannot_take_the_rays_that_sight_needs():
	var play := func():
		for index in 90:
			var lamp := OmniLight3D.new()
			lamp.omni_range = 20
			lamp.shadow_enabled = true
			stage.put(lamp, Vector2(index % 10, index / 10)).position.y = 3
		for index in 8:
			stage.player(Vector2(index, 0)).get_child(1).light_mode = Wary.LIGHT_SCENE
		await ticks(10)
		var lone := fixed(FAR)
		stage.player(FAR + Vector2(5, 0))
		await until(func(): return lone.get_state() == Wary.STATE_COMBAT, 1.6)
	await in_one(false, play)


func test_hidden_bodies_cannot_keep_a_plain_one_from_being_found():
	var play := func():
		stage.wall(Rect2(4, -30, 0.5, 60))
		crowd(60)
		var lone := fixed(FAR)
		for index in 60:
			stage.put(stage.make("WaryEvidence"), Vector2(7, index * 0.05))
		await seconds(0.5)
		stage.put(stage.make("WaryEvidence"), FAR + Vector2(4, 0))
		await until(func(): return lone.get_state() == Wary.STATE_SEARCHING, 0.6)
	await in_both(play)

extends "res://support/duels.gd"
## ATTACK_COVER.

const COVER := {attack_style = Wary.ATTACK_COVER}


## A guard with a wall beside it, and the player that has shot it. In 3D the wall has a height.
func skirmish(height: float, settings := {}) -> Array:
	var area := Rect2(1, 1.5, 0.5, 3)
	if stage.is_flat:
		stage.wall(area)
	else:
		block(area, height)
	stage.bake()
	var cast := [enemy(Vector2.ZERO, COVER.merged(settings)), hero(Vector2(10, 1))]
	await seconds(0.3)
	cast[0].apply_damage(1, cast[1])
	return cast


## The share of a time for which a guard can be shot.
func exposure(cast: Array, duration: float) -> float:
	var exposed := 0
	for step in int(duration * 10):
		exposed += int(is_exposed(cast[0], cast[1]))
		await seconds(0.1)
	return exposed / (duration * 10)


func test_it_hides_behind_a_wall_and_leans_out_to_fire():
	var play := func():
		var cast := await skirmish(3)
		await until(func(): return not is_exposed(cast[0], cast[1]), 3)
		var states := record(cast[0].get_agent().state_changed)
		check_near(await exposure(cast, 20), 0.5, 0.2)
		check(damage_to(cast[1]) >= 90, str(damage_to(cast[1])))
		check_eq(states, [], "it does not lose a target that it hides from")
	await in_both(play)


func test_it_crouches_behind_a_low_wall_and_stands_to_fire():
	var play := func():
		var cast := await skirmish(1.2)
		var agent: Node = cast[0].get_agent()
		await until(agent.is_crouching, 3)
		await ticks(2)
		var place := place_of(cast[0])
		check(not is_exposed(cast[0], cast[1]), "its shape is lowered")
		await agent.attack_requested
		check(is_exposed(cast[0], cast[1]) and not agent.is_crouching())
		check_near(place_of(cast[0]), place, 0.5)
		await until(agent.is_crouching, 3)
		check_eq(damage_to(cast[1]), 30.0)
		check_near(cast[0].position.y, 0.0, 0.05)
	await in_one(false, play)


func test_it_reloads_in_cover_when_the_magazine_is_spent():
	var play := func():
		var cast := await skirmish(3, {magazine_size = 6})
		var agent: Node = cast[0].get_agent()
		var shots := record(agent.attack_requested)
		var reloads := record(agent.reloaded)
		await until(agent.is_reloading, 15)
		check_eq(shots.size(), 6)
		check(not is_exposed(cast[0], cast[1]))
		check_near(await until(func(): return not reloads.is_empty(), 3), 2.0, 0.05)
	await in_both(play)


func test_it_moves_when_it_is_flanked():
	var play := func():
		var cast := await skirmish(3)
		await until(func(): return not is_exposed(cast[0], cast[1]), 3)
		await seconds(0.8)
		var old = inspect(cast[0]).cover
		cast[1].position = stage.at(Vector2(-8, 4))
		await ticks(2)
		check(is_exposed(cast[0], cast[1]))
		cast[0].apply_damage(1, cast[1])
		await until(func(): return not is_exposed(cast[0], cast[1]), 3)
		check(stage.plan(inspect(cast[0]).cover).distance_to(stage.plan(old)) > 1)
	await in_both(play)


func test_it_searches_for_a_target_that_has_gone_while_it_hid():
	var play := func():
		var cast := await skirmish(3)
		# Until then it is under fire, and would shoot at where that came from.
		await seconds(4)
		await until(func(): return is_exposed(cast[0], cast[1]), 3)
		await until(func(): return not is_exposed(cast[0], cast[1]), 4)
		await seconds(0.3)
		cast[1].position = stage.at(Vector2(-39, -39))
		await until(func(): return state_of(cast[0]) == "searching", 7)
	await in_both(play)


func test_with_no_cover_it_fights_in_the_open():
	var play := func():
		stage.bake()
		enemy(Vector2.ZERO, COVER)
		var player := hero(Vector2(12, 0))
		await until(func(): return damage_to(player) >= 30, 9)
	await in_both(play)


func test_a_squad_takes_turns_to_fire_and_to_advance():
	var play := func():
		for x in [1, 6, 11]:
			for y in [-6, -1.5, 3]:
				var area := Rect2(x, y + (1.5 if x == 6 else 0.0), 0.5, 2.5)
				if stage.is_flat:
					stage.wall(Rect2(area.position, Vector2(0.5, 1.4)))
				else:
					block(area, 1.2)
		stage.bake()
		var squad := [-4, 0, 4].map(func(y): return enemy(Vector2(0, y), COVER))
		var player := hero(Vector2(18, 0))
		var fired := squad.map(func(it): return record(it.attack_requested))
		await seconds(0.3)
		for guard in squad:
			guard.apply_damage(1, player)
		await seconds(3)
		var most := [0, 0]
		for step in 450:
			var firing := squad.filter(func(it): return it.get_agent().is_attacking())
			most = [maxi(most[0], firing.size()), maxi(most[1], squad.filter(is_advancing).size())]
			await seconds(0.1)
		check(most[0] <= 2 and most[1] == 1, str(most))
		check(
			fired.all(func(shots): return shots.size() >= 6),
			str(fired.map(func(it): return it.size()))
		)
		check(squad.all(func(it): return place_of(it).x > 4), str(squad.map(place_of)))
	await in_both(play)


## Whether it is on its way to cover that is well ahead of it.
func is_advancing(guard: Node) -> bool:
	var cover = inspect(guard).cover
	return cover != null and stage.plan(cover).x - place_of(guard).x > 2.5


func test_a_save_in_cover_comes_back_crouching():
	var play := func():
		var cast := await skirmish(1.2)
		var agent: Node = cast[0].get_agent()
		await until(agent.is_crouching, 3)
		var saved := Wary.save_state(stage)
		var until_shot := await until(agent.is_attacking, 4)
		check_eq(Wary.load_state(stage, saved), OK)
		check(agent.is_crouching())
		check_near(await until(agent.is_attacking, 4), until_shot, 0.05)
		Wary.load_state(stage, saved)
		await ticks(2)
		check(not is_exposed(cast[0], cast[1]))
	await in_one(false, play)


func test_it_fights_in_the_open_when_every_cover_fails_it():
	var play := func():
		for y in [-5.0, 4.2]:
			stage.wall(Rect2(1, y, 0.5, 1.3))
		stage.bake()
		var guard := enemy(Vector2.ZERO, COVER.merged({flee_health = 0.0}))
		var player := hero(Vector2(8, 0))
		var shots := record(guard.attack_requested)
		# As from a blast, which no wall keeps off.
		for step in 100:
			guard.apply_damage(0.1, player)
			await seconds(0.3)
		check(shots.size() >= 12, str(shots.size()))
	await in_both(play)


func test_it_does_not_stop_short_of_its_cover():
	var play := func():
		var cast := await skirmish(3)
		var path := []
		for tick in 120:
			await ticks(1)
			if inspect(cast[0]).cover != null:
				path.append(place_of(cast[0]).distance_to(stage.plan(inspect(cast[0]).cover)))
		check(path.min() < 0.06, str(path.min()))
	await in_both(play)

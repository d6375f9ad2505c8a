extends "res://support/society.gd"
## Saves of zones, disguises, crimes, panic, escorts and followers.


func test_a_load_brings_back_zones_disguises_and_who_knows_what():
	await on_each(_come_back, MESHES)


func _come_back():
	await lay_out()
	var hall := zone(EVERYWHERE, ["waiter", "chef"])
	var player := dressed(Vector2(4, 0), &"waiter")
	var agents := [guard(Vector2.ZERO), facing(Vector2.LEFT, guard(Vector2(-6, 0)))]
	var chef := guard(Vector2(25, 25), {outfit = &"chef"})
	await ticks(10)
	var calm := Wary.save_state(stage)
	Wary.report_crime(player, &"assault")
	await until(func(): return knows(agents[1], "assault"), 3)
	player.position = stage.at(Vector2(25, 27))
	await ticks(2)
	chef.knock_out(100)
	target_of(player).take_disguise(chef.get_parent())
	hall.allowed_disguises = ["guard"]
	hall.kind = Wary.ZONE_TRESPASSING
	await ticks(10)
	var summary := func():
		var own := [target_of(player).disguise, status_of(player), chef.is_stripped()]
		return own + [hall.kind, hall.allowed_disguises, agents.map(crimes_of)]
	var later := [Wary.save_state(stage), summary.call()]
	check_eq(status_of(player), "trespassing")
	check_eq(Wary.load_state(stage, calm), OK)
	check_eq(status_of(player), "unnoticed", "at once")
	await ticks(2)
	var allowed := PackedStringArray(["waiter", "chef"])
	check_eq(summary.call(), [&"waiter", "unnoticed", false, Wary.ZONE_HOSTILE, allowed, [[], []]])
	player.position = stage.at(stage.where(agents[0]) + Vector2(3, 0))
	check_eq(Wary.load_state(stage, later[0]), OK)
	player.position = stage.at(Vector2(25, 27))
	check_eq(summary.call(), later[1], "at once")
	await ticks(2)
	check_eq(summary.call(), later[1])


func test_a_party_plays_on_after_a_load_as_it_did_after_the_save():
	await on_each(_replay, MESHES)


func _replay():
	await rooms([6], [])
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	zone(Rect2(-25, 0, 50, 25), [], Wary.ZONE_TRESPASSING)
	dressed(Vector2(-2, 6))
	var thief := dressed(Vector2(-8, -6), &"waiter")
	var agents := [
		guard(Vector2(-9, 6), DEAF), guard(Vector2(8, -10), DEAF), guard(Vector2(6, -11))
	]
	agents[1].patrol_path = stage.route([Vector2(8, -10), Vector2(13, -3)])
	agents[2].follow(agents[1].get_parent(), 1.5)
	for index in 6:
		agents.append(civilian(Vector2(-13 + index % 2, -9 + index)))
	await seconds(1)
	Wary.report_crime(thief, &"weapon")
	for wait in [0.0, 1.5]:
		await seconds(wait)
		var save := Wary.save_state(stage)
		var runs := []
		for run in 2:
			await seconds(4)
			runs.append(
				agents.map(func(it): return [stage.where(it), it.get_state(), crimes_of(it)])
			)
			check_eq(Wary.load_state(stage, save), OK)
		for index in agents.size():
			check_near(
				runs[1][index][0], runs[0][index][0], 0.05, "%s, %d" % [ground_name(), index]
			)
			check_eq(runs[1][index].slice(1), runs[0][index].slice(1))
	check(agents[3].is_panicking() and agents[2].leader == agents[1].get_parent())


func test_an_alarm_still_tells_newcomers_after_a_load():
	await on_each(_alarm_remembers, MESHES)


func _alarm_remembers():
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var player := dressed(Vector2(4, 0), &"waiter")
	var alarm := place("WaryAlarm", Vector2(-2, 0), {radius = 8.0})
	var witness := guard(Vector2.ZERO, DEAF)
	var newcomer := guard(Vector2(-25, 25), DEAF)
	await ticks(10)
	var calm := Wary.save_state(stage)
	Wary.report_crime(player, &"assault")
	await until(func(): return alarm.get_phase() == Wary.ALARM_ALERT, 8)
	witness.knock_out(100)
	await ticks(5)
	var raised := Wary.save_state(stage)
	for save in [calm, raised]:
		check_eq(Wary.load_state(stage, save), OK)
		await ticks(5)
		newcomer.get_parent().position = stage.at(Vector2(-8, 2))
		await seconds(4)
		check_eq(knows(newcomer, "assault"), save == raised)


func test_a_load_ends_an_order_to_follow_that_was_given_since():
	await on_each(_unfollow, MESHES)


func _unfollow():
	await lay_out()
	var agent := companion(Vector2.ZERO)
	await ticks(3)
	var save := Wary.save_state(stage)
	var results := record(agent.move_finished)
	agent.follow(dressed(Vector2(8, 0)))
	await seconds(1)
	check_eq(Wary.load_state(stage, save), OK)
	await seconds(1)
	check_eq([results, agent.leader], [[[Wary.MOVE_CANCELLED]], null])
	check_at(agent, Vector2.ZERO, 0.05)

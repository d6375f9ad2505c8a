extends "res://support/society.gd"
## Crimes, their witnesses, and how what those know spreads.

const AHEAD := Vector2(4, 0)
## Behind a wall from `AHEAD`, and facing away.
const ASIDE := Vector2(-4, 8)
const FAR_OFF := Vector2(-25, -25)


func _party() -> Node:
	stage.wall(Rect2(-10, 4, 20, 0.3))
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	return dressed(AHEAD, &"waiter")


func test_only_those_who_see_the_target_at_that_moment_learn_of_a_crime():
	await on_each(_who_sees, MESHES)


func _who_sees():
	var player := await _party()
	var witness := guard(Vector2.ZERO, DEAF)
	var others := [guard(ASIDE, DEAF), guard(Vector2(8, 0), DEAF), guard(FAR_OFF, DEAF)]
	var learned := record(witness.crime_learned)
	await ticks(10)
	Wary.report_crime(player, &"theft")
	await ticks(2)
	check_eq(learned, [[player, &"theft", null]])
	check_eq([attitude(witness, player), explain(witness, player).crime], ["compromised", &"theft"])
	check_eq(others.map(crimes_of), [[], [], []])
	check(status_of(player) in ["compromised", "hunted"])
	await until_state(witness, Wary.STATE_COMBAT, 3)


func test_an_assault_in_plain_view_starts_combat_whatever_the_disguise_or_range():
	await on_each(_assault, MESHES)


func _assault():
	var player := await _party()
	var witness := guard(Vector2(-12, 0), {aggression_range = 3.0})
	await ticks(10)
	Wary.report_crime(target_of(player), &"assault")
	await until_state(witness, Wary.STATE_COMBAT, 0.1)
	await until_status(player, "hunted", 0.2)


func test_damage_reports_itself_even_if_it_kills():
	for amount in [5.0, 1e6]:
		await on_each(_hurt.bind(amount), MESHES)


func _hurt(amount: float):
	var player := await _party()
	var witness := guard(Vector2.ZERO, DEAF)
	var victim := civilian(Vector2(5, 0))
	var health := WaryHealth.new()
	victim.get_parent().add_child(health)
	await ticks(10)
	health.apply_damage(amount, player)
	await until_state(witness, Wary.STATE_COMBAT, 0.1)
	check_eq([witness.get_target(), crimes_of(witness)[0]], [player, ["assault", "waiter", null]])
	check_eq(knows(victim, "assault"), amount < 100)


func test_one_who_is_knocked_out_from_the_front_remembers_by_whom():
	await on_each(_take_down, MESHES)


func _take_down():
	var player := await _party()
	var agents := [guard(AHEAD + Vector2(-1, 0)), guard(AHEAD + Vector2(1, 0))]
	await ticks(10)
	Wary.report_crime(player, &"assault")
	agents.map(func(it): it.knock_out(5))
	await ticks(5)
	Wary.report_crime(player, &"theft")
	await ticks(10)
	check_eq(
		[agents.map(crimes_of), status_of(player)],
		[[[["assault", "waiter", null]], []], "unnoticed"]
	)
	await until_status(player, "hunted", 6)


func test_a_call_tells_the_others_and_silencing_the_witness_keeps_the_secret():
	for is_silenced in [false, true]:
		await on_each(_call.bind(is_silenced), MESHES)


func _call(is_silenced: bool):
	var player := await _party()
	var witness := guard(Vector2.ZERO, {call_delay = 1.0})
	var other := guard(ASIDE, {hearing_enabled = false})
	await ticks(10)
	Wary.report_crime(player, &"assault")
	await seconds(0.5)
	check_eq(crimes_of(other), [])
	if is_silenced:
		kill(witness)
	await seconds(1.5)
	check_eq(crimes_of(other), [] if is_silenced else [["assault", "waiter", witness.get_parent()]])
	check_eq(explain(other, player).informant, null if is_silenced else witness.get_parent())
	check_eq(status_of(player), "unnoticed" if is_silenced else "hunted")


func test_a_guard_tells_another_that_it_passes_but_not_through_a_wall():
	await on_each(_gossip, MESHES)


func _gossip():
	var player := await _party()
	var quiet := {team_range = 0.0, reinforcement_range = 0.0, search_duration = 1.0}
	var witness := guard(Vector2.ZERO, quiet)
	var other := facing(Vector2.LEFT, guard(Vector2(-4, 5), quiet))
	await ticks(10)
	Wary.report_crime(player, &"tampering")
	await ticks(2)
	player.position = stage.at(FAR_OFF)
	witness.move_to(stage.at(Vector2(-4, 3.3)))
	await witness.move_finished
	await seconds(1)
	check_eq([crimes_of(other), status_of(player)], [[], "compromised"])
	witness.move_to(stage.at(Vector2(-5.5, 5.2)))
	await until(func(): return knows(other, "tampering"), 20)


func test_an_alarm_tells_its_whole_area():
	await on_each(_alarm, MESHES)


func _alarm():
	var player := await _party()
	var alarm := place("WaryAlarm", Vector2(-6, 0), {radius = 15.0})
	var witness := guard(Vector2.ZERO, DEAF)
	var inside := guard(ASIDE, DEAF)
	var outside := guard(FAR_OFF, DEAF)
	await ticks(10)
	Wary.report_crime(player, &"assault")
	await until(func(): return alarm.get_phase() == Wary.ALARM_ALERT, 8)
	await ticks(3)
	check_eq(
		[crimes_of(inside), crimes_of(outside)], [[["assault", "waiter", witness.get_parent()]], []]
	)


func test_changing_disguise_unseen_shakes_off_the_hunt_and_in_view_it_does_not():
	for is_seen in [false, true]:
		await on_each(_change.bind(is_seen), MESHES)


func _change(is_seen: bool):
	var player := await _party()
	var agent := guard(Vector2.ZERO)
	await ticks(10)
	Wary.report_crime(player, &"assault")
	await until_status(player, "hunted", 1)
	if not is_seen:
		player.position = stage.at(FAR_OFF)
		await seconds(1)
	target_of(player).disguise = &"chef"
	await seconds(1)
	check_eq(status_of(player), "hunted" if is_seen else "unnoticed", ground_name())
	await seconds(0.0 if is_seen else 2.0)
	player.position = stage.at(stage.where(agent) + heading(agent) * 3)
	var attacks := record(agent.attack_started)
	await seconds(4)
	check_eq(not attacks.is_empty(), is_seen, ground_name())
	check_eq(attitude(agent, player), "compromised" if is_seen else "allowed")
	if not is_seen:
		await until(func(): return agent.get_state() == Wary.STATE_IDLE, 60)
		target_of(player).disguise = &"waiter"
		await until_status(player, "compromised", 0.2)


func test_a_body_found_without_its_clothes_makes_that_disguise_suspect():
	await on_each(_strip, MESHES)


func _strip():
	var player := await _party()
	var chef := guard(Vector2(3, 7), {outfit = &"chef"})
	var agent := facing(Vector2.LEFT, guard(ASIDE))
	await ticks(5)
	check(not target_of(player).take_disguise(chef.get_parent()), "it is up")
	chef.knock_out(600)
	var changes := record(target_of(player).disguise_changed)
	check(target_of(player).take_disguise(chef.get_parent()) and chef.is_stripped())
	check(not target_of(player).take_disguise(chef.get_parent()), "it has none left")
	await seconds(1)
	check_eq(
		[changes, status_of(player), attitude(agent, player)], [[[&"chef"]], "unnoticed", "allowed"]
	)
	agent.move_to(stage.at(Vector2(0, 7)))
	await until(func(): return knows(agent, "stolen_disguise"), 8)
	await until_status(player, "suspicious", 0.2)
	check_eq(attitude(agent, player), "suspect_disguise")
	target_of(player).disguise = &"waiter"
	await until_status(player, "unnoticed", 0.2)


func test_one_who_comes_round_without_its_clothes_suspects_them():
	await on_each(_come_round, MESHES)


func _come_round():
	var player := await _party()
	var chef := guard(ASIDE, {outfit = &"chef"})
	await ticks(5)
	chef.knock_out(2)
	target_of(player).take_disguise(chef.get_parent())
	await seconds(1.5)
	check_eq(status_of(player), "unnoticed")
	await until_status(player, "suspicious", 3)


func test_crimes_fade_or_are_pardoned():
	await on_each(_forget, MESHES)


func _forget():
	var player := await _party()
	var agents := [
		guard(Vector2.ZERO, DEAF.merged({crime_memory_time = 3.0})), guard(Vector2(0, -4), DEAF)
	]
	await ticks(10)
	Wary.report_crime(player, &"tampering")
	await ticks(2)
	player.position = stage.at(FAR_OFF)
	check_near(await until(func(): return crimes_of(agents[0]).is_empty(), 5), 3.2, 0.3)
	check_eq([knows(agents[1], "tampering"), status_of(player)], [true, "compromised"])
	target_of(player).pardon()
	await until_status(player, "unnoticed", 0.2)
	check_eq(crimes_of(agents[1]), [])


func test_a_kind_that_does_not_compromise_only_draws_attention():
	await on_each(_misdemeanour, MESHES)


func _misdemeanour():
	Wary.set_crime_kind(&"littering", 0.4, false, false)
	var player := await _party()
	var agent := guard(Vector2.ZERO)
	await ticks(10)
	Wary.report_crime(player, &"littering")
	await until_state(agent, Wary.STATE_SUSPICIOUS, 0.5)
	await until_state(agent, Wary.STATE_IDLE, 20)
	check_eq([crimes_of(agent), status_of(player)], [[], "unnoticed"])


func test_a_game_with_no_zones_or_disguises_learns_no_crimes():
	await on_each(_plain_game, MESHES)


func _plain_game():
	await lay_out()
	var agents := [guard(Vector2.ZERO), guard(Vector2(0, 2))]
	var player := stage.player(AHEAD)
	var statuses := record_statuses(player)
	await until_state(agents[0], Wary.STATE_COMBAT, 4)
	agents[1].report_damage(5, player)
	await seconds(2)
	check_eq([agents.map(crimes_of), statuses], [[[], []], ["suspicious", "hunted"]])


func test_bad_reports_are_reported_once():
	await on_each(_misreport, ["3d"])


func _misreport():
	var player := await _party()
	expect_message(["`thief`", "`theft`", "wary/crime/kinds"])
	for i in 3:
		Wary.report_crime(player, &"thief")
		await ticks(1)
	expect_message(["report_crime()", "null or freed"])
	Wary.report_crime(null, &"theft")
	expect_message(["no target", "WaryTarget3D"])
	Wary.report_crime(stage, &"theft")
	expect_message(["take_disguise()", "has no agent"])
	check(not target_of(player).take_disguise(player))
	Wary.report_crime(player, &"theft")
	player.free()
	await ticks(3)


func test_a_handler_may_free_or_redress_anyone():
	await on_each(_meddle, MESHES)


func _meddle():
	var player := await _party()
	var agents := [guard(Vector2.ZERO), guard(Vector2(0, 1)), civilian(Vector2(0, -1))]
	var target := target_of(player)
	target.status_changed.connect(
		func(..._all): target.disguise = &"chef" if target.get_status() else &""
	)
	target.disguise_changed.connect(func(_disguise): target.pardon())
	agents[0].crime_learned.connect(
		func(..._all): agents[1].get_parent().queue_free(), CONNECT_ONE_SHOT
	)
	await ticks(10)
	Wary.report_crime(player, &"assault")
	await seconds(1)
	check_eq([status_of(player), is_instance_valid(agents[1])], ["unnoticed", false])
	target.status_changed.connect(func(..._all): player.queue_free())
	Wary.report_crime(player, &"assault")
	await seconds(1)
	check_eq([is_instance_valid(player), agents[0].get_target()], [false, null])

extends "res://support/objects.gd"
## Alarms, their phases, and the guards who raise them.

const PANEL := Vector2(-8, 0)
const BRIEF := {alert_time = 2.0, evasion_time = 3.0, caution_time = 4.0}
## Out of earshot and of any call.
const DEAF := {team_range = 0.0, reinforcement_range = 0.0, hearing_enabled = false}


func test_a_guard_who_sees_an_intruder_runs_to_the_alarm_and_that_brings_the_others():
	await on_each(_run_for_it, GROUNDS)


func _run_for_it():
	stage.wall(Rect2(-12, 3, 12, 0.3))
	await lay_out()
	var alarm := place("WaryAlarm", PANEL, {radius = 15.0})
	var runner := guard(Vector2.ZERO, DEAF)
	var inside := guard(Vector2(-10, 8), DEAF.merged({sight_enabled = false}))
	var outside := guard(Vector2(12, 12), DEAF)
	var stranger := guard(Vector2(-11, 10), {faction = &"cats", sight_enabled = false})
	var player := stage.player(Vector2(6, 0))
	var raised := record(alarm.raised)
	var barks := record(runner.barked)
	await until(func(): return raised.size(), 8)
	check_eq(raised, [[runner.get_parent()]])
	check_at(runner, PANEL, 0.5)
	check_eq(alarm.get_phase(), Wary.ALARM_ALERT)
	check(stage.plan(alarm.get_location()).distance_to(Vector2(6, 0)) < 0.1)
	check([&"raising_alarm"] in barks, str(barks))
	await ticks(3)
	check_eq(
		[inside.get_target(), outside.get_target(), stranger.get_target()], [player, null, null]
	)
	await until(runner.can_see_target, 8)


func test_only_one_of_a_group_runs_and_another_takes_over_if_it_falls():
	await on_each(_take_over, MESHES)


func _take_over():
	await lay_out()
	var alarm := place("WaryAlarm", PANEL)
	place("WaryAlarm", PANEL + Vector2(-2, 5))
	var agents := [guard(Vector2(0, -1)), guard(Vector2(0, 1))]
	stage.player(Vector2(6, 0))
	var runners := func(): return agents.filter(func(it): return it.get_smart_object())
	await until(runners, 5)
	await seconds(1.2)
	check_eq(runners.call().size(), 1)
	var first: Node = runners.call()[0]
	kill(first)
	agents.erase(first)
	var raised := record(alarm.raised)
	await until(func(): return raised.size(), 8)
	check_eq(raised, [[agents[0].get_parent()]])


func test_the_player_can_stop_the_guard_or_disable_the_alarm():
	await on_each(_prevent.bind(func(agent, _alarm): agent.knock_out(60)), MESHES)
	await on_each(_prevent.bind(func(_agent, alarm): alarm.enabled = false), MESHES)


func _prevent(act: Callable):
	await lay_out()
	var alarm := place("WaryAlarm", PANEL)
	var agent := guard(Vector2.ZERO)
	stage.player(Vector2(6, 0))
	var started := record(alarm.use_started)
	var finished := record(alarm.use_finished)
	await until(func(): return started.size(), 8)
	act.call(agent, alarm)
	await seconds(5)
	check_eq(finished, [[agent.get_parent(), false]])
	check_eq([alarm.get_phase(), agent.get_smart_object()], [Wary.ALARM_CALM, null])


func test_the_phases_follow_each_other_in_every_alarm_of_an_area():
	await on_each(_count_down, MESHES)


func _count_down():
	var alarm := place(
		"WaryAlarm", PANEL, BRIEF.merged({area = &"yard", evasion_reinforcements = 2})
	)
	var linked := place("WaryAlarm", -PANEL, BRIEF.merged({area = &"yard"}))
	var apart := place("WaryAlarm", Vector2.ZERO, BRIEF)
	var changes := [alarm, linked, apart].map(func(it): return record(it.phase_changed))
	var requests := record(alarm.reinforcements_requested)
	await ticks(2)
	alarm.raise(stage.at(Vector2(3, 4)))
	check_eq([alarm.get_phase(), alarm.get_time_left()], [Wary.ALARM_ALERT, 2.0])
	for step in [[Wary.ALARM_EVASION, 2.0], [Wary.ALARM_CAUTION, 3.0], [Wary.ALARM_CALM, 4.0]]:
		check_near(await until(func(): return alarm.get_phase() == step[0], 5), step[1], 0.06)
	check_eq(changes[0], [[0, 2], [2, 3], [3, 1], [1, 0]])
	check_eq(changes.slice(1), [changes[0], []])
	check_eq(requests, [[2, stage.at(Vector2(3, 4))]])


func test_a_camera_raises_it_from_afar_and_keeps_the_alert_up_while_it_sees():
	await on_each(_film, MESHES)


func _film():
	var alarm := place("WaryAlarm", PANEL, BRIEF)
	var cut := place("WaryAlarm", -PANEL, {enabled = false})
	var camera := guard(Vector2.ZERO)
	camera.movement = Wary.MOVEMENT_NONE
	var player := stage.player(Vector2(5, 0))
	var raised := record(alarm.raised)
	await until(func(): return raised.size(), 3)
	await seconds(5)
	check_eq([raised, alarm.get_phase()], [[[camera.get_parent()]], Wary.ALARM_ALERT])
	check_eq(cut.get_phase(), Wary.ALARM_CALM)
	player.position = stage.at(Vector2(-40, 0))
	await until(func(): return alarm.get_phase() == Wary.ALARM_EVASION, 2.5)
	check(stage.plan(alarm.get_location()).distance_to(Vector2(5, 0)) < 0.1)


func test_a_body_starts_evasion():
	await on_each(_find_body, MESHES)


func _find_body():
	await lay_out()
	var alarm := place("WaryAlarm", PANEL)
	guard(Vector2.ZERO)
	place("WaryEvidence", Vector2(4, 0))
	var changes := record(alarm.phase_changed)
	await until(func(): return changes.size(), 10)
	check_eq(changes, [[Wary.ALARM_CALM, Wary.ALARM_EVASION]])


func test_a_phase_changes_routes_and_wariness_until_it_is_over():
	await on_each(_tighten, MESHES)


func _tighten():
	await lay_out()
	var agent := guard(Vector2.ZERO)
	var sentry := guard(Vector2(0, -8))
	agent.patrol_path = stage.route([Vector2.ZERO, Vector2(3, 0)])
	var alarm := place("WaryAlarm", PANEL, {caution_time = 12.0, caution_wariness = 3.0})
	var near := stage.route([Vector2(0, 6), Vector2(3, 6)])
	var far := stage.route([Vector2(0, 20), Vector2(3, 20)])
	alarm.caution_routes = [alarm.get_path_to(far), alarm.get_path_to(near)]
	var player := stage.player(Vector2(29, -8))
	await ticks(5)
	alarm.set_phase(Wary.ALARM_CAUTION)
	await seconds(11)
	check_near(stage.where(agent).y, 6, 0.6)
	check_at(sentry, Vector2(0, -8), 0.1)
	check_eq(sentry.get_perception().explain(player).wariness, 3.0)
	await seconds(8)
	check_near(stage.where(agent).y, 0, 0.6)
	check_eq(sentry.get_perception().explain(player).wariness, 1.0)


func test_a_phase_closes_and_locks_doors_and_unlocks_only_those_that_it_locked():
	await on_each(_lock_down, MESHES)


func _lock_down():
	var doors := await rooms([-4, 0, 4], [-4, 0, 4])
	var alarm := place("WaryAlarm", NORTH, BRIEF)
	var longer := place("WaryAlarm", SOUTH, BRIEF.merged({evasion_time = 6.0}, true))
	alarm.doors = doors.map(func(it): return alarm.get_path_to(it.get_parent()))
	longer.doors = [longer.get_path_to(doors[2])]
	doors[0].open()
	doors[1].locked = true
	await seconds(1)
	alarm.set_phase(Wary.ALARM_ALERT)
	longer.set_phase(Wary.ALARM_ALERT)
	var locks := func(): return doors.map(func(it): return it.locked)
	await seconds(4)
	check_eq([locks.call(), doors[0].get_open_ratio()], [[true, true, true], 0.0])
	await seconds(2)
	check_eq(locks.call(), [false, true, true])
	await seconds(3)
	check_eq(locks.call(), [false, true, false])
	longer.set_phase(Wary.ALARM_ALERT)
	check_eq(locks.call(), [false, true, true])
	longer.free()
	check_eq(locks.call(), [false, true, false])


func test_an_alert_wakes_sleepers_and_ends_activities():
	await on_each(_call_out, MESHES)


func _call_out():
	await lay_out()
	var alarm := place("WaryAlarm", PANEL)
	var bench := seat(Vector2(1, 0), {duration = 100.0})
	var agents := [guard(Vector2.ZERO, SITTER), guard(Vector2(0, 4))]
	give_routine(agents[1], [{sleeps = true}])
	await until_used(bench)
	check(agents[1].is_asleep())
	alarm.raise(stage.at(Vector2(8, 8)))
	await ticks(5)
	check_eq(bench.get_users(), [])
	check_eq(
		agents.map(func(it): return it.get_state()), [Wary.STATE_SEARCHING, Wary.STATE_SEARCHING]
	)


func test_bad_settings_are_reported_and_ignored():
	await on_each(_misconfigure, MESHES)


func _misconfigure():
	var alarm := place("WaryAlarm", PANEL)
	for fragments in [
		["alert_time is NaN"],
		["caution_reinforcements is -1"],
		["set_phase()", "Wary.ALARM_"],
		["raise()", "finite"],
		['"Gate" in its doors'],
		['"Wall" in its alert_routes'],
		["capacity is 0", "1 to 32"],
		["only one slot"],
	]:
		expect_message(fragments + [suffix()])
	alarm.alert_time = NAN
	alarm.caution_reinforcements = -1
	alarm.set_phase(9)
	alarm.raise(stage.at(Vector2.INF))
	alarm.doors = [^"Gate"]
	alarm.alert_routes = [^"Wall"]
	var chat := seat(Vector2.ZERO, {barks = ["hello"]})
	chat.capacity = 0
	marker(Vector2.ZERO, Vector2.UP, chat)
	await ticks(3)
	check_eq([alarm.alert_time, alarm.get_phase()], [10.0, Wary.ALARM_CALM])


func test_the_ready_camera_stays_put_and_one_sighting_raises_one_alert():
	await on_each(_sight_once, MESHES)


func _sight_once():
	await lay_out()
	var alarm := place("WaryAlarm", PANEL, {alert_time = 3.0})
	var camera := guard(Vector2.ZERO)
	camera.profile = load("res://addons/wary/profiles/camera.ron")
	var agent := guard(Vector2(0, 3), {lost_target_timeout = 8.0})
	var player := stage.player(Vector2(5, 0))
	var changes := record(alarm.phase_changed)
	await until(func(): return changes.size() and agent.can_see_target(), 5)
	await seconds(2)
	player.get_child(1).visibility = 0
	player.position = stage.at(Vector2(28, 28))
	await seconds(20)
	check_at(camera, Vector2.ZERO, 0.05)
	check_eq(changes.map(func(it): return it[1]), [Wary.ALARM_ALERT, Wary.ALARM_EVASION])


func test_a_guard_that_is_locked_in_neither_flips_between_states_nor_blames_its_route():
	await on_each(_stay_locked_in, MESHES)


func _stay_locked_in():
	var doors := await rooms([0], [0])
	var alarm := place("WaryAlarm", NORTH, {evasion_time = 40.0})
	alarm.doors = [alarm.get_path_to(doors[0])]
	var agent := guard(NORTH + Vector2(-6, 0), {patrol_speed = 0.5})
	agent.patrol_path = stage.route([NORTH + Vector2(-6, 0), SOUTH])
	var camera := guard(SOUTH, DEAF)
	camera.movement = Wary.MOVEMENT_NONE
	var player := stage.player(SOUTH + Vector2(5, 0))
	var changes := record(agent.state_changed)
	await seconds(30)
	check(changes.size() in range(1, 5), str(changes))
	player.free()
	await seconds(45)
	check_eq([agent.get_state(), alarm.get_phase()], [Wary.STATE_PATROL, Wary.ALARM_EVASION])


func test_a_guard_fights_an_intruder_who_bars_its_way_to_the_alarm():
	await on_each(_bar_way, MESHES)


func _bar_way():
	await lay_out()
	var alarm := place("WaryAlarm", Vector2(12, 0))
	var agent := guard(Vector2.ZERO)
	stage.player(Vector2(5, 0))
	var attacks := record(agent.attack_started)
	await until(func(): return attacks.size(), 4)
	check_eq(alarm.get_phase(), Wary.ALARM_CALM)

extends "res://support/objects.gd"
## Saves of smart objects, hiding places, alarms and clocks.


func test_a_use_goes_on_after_a_load_and_one_begun_since_is_dropped():
	await on_each(_resume, MESHES)


func _resume():
	await lay_out()
	var benches := [seat(Vector2(1, 0), {duration = 4.0}), seat(Vector2(3, 0), {duration = 9.0})]
	var agent := guard(Vector2.ZERO, SITTER)
	await until_used(benches[0])
	await seconds(1)
	var save := Wary.save_state(stage)
	await until_used(benches[1])
	var finished := benches.map(func(it): return record(it.use_finished))
	check_eq(Wary.load_state(stage, save), OK)
	await ticks(5)
	check_eq(benches.map(func(it): return it.get_users()), [[agent.get_parent()], []])
	check_near(await until(func(): return finished[0].size(), 4), 2.95, 0.1)
	check_eq(finished, [[[agent.get_parent(), true]], [[agent.get_parent(), false]]])


func test_loading_one_guard_does_not_crowd_an_object_that_another_has_taken():
	await on_each(_load_one, MESHES)


func _load_one():
	await lay_out()
	var bench := seat(Vector2(1, 0), {duration = 4.0})
	var first := guard(Vector2.ZERO, SITTER)
	await until_used(bench)
	var save := Wary.save_state(first.get_parent())
	var second := guard(Vector2(0, 3), SITTER)
	await until(func(): return bench.get_users() == [second.get_parent()], 10)
	check_eq(Wary.load_state(first.get_parent(), save), OK)
	await ticks(30)
	check_eq([bench.get_users(), first.get_smart_object()], [[second.get_parent()], null])


func test_occupants_phases_locks_and_the_time_come_back():
	await on_each(_come_back, MESHES)


func _come_back():
	var doors := await rooms([0], [0])
	var time := clock(5, 24)
	var bush := place("WaryHidingPlace", NORTH + Vector2(4, 0))
	var alarm := place("WaryAlarm", NORTH, {alert_time = 3.0, evasion_time = 1.0, radius = 0.0})
	alarm.alert_reinforcements = 1
	alarm.doors = [alarm.get_path_to(doors[0])]
	var player := stage.player(NORTH + Vector2(4, 0))
	bush.enter(player)
	var agent := guard(NORTH + Vector2(1, 0))
	await ticks(2)
	var calm := Wary.save_state(stage)
	alarm.raise(stage.at(SOUTH))
	alarm.enabled = false
	await seconds(1)
	var raised := Wary.save_state(stage)
	bush.leave(player)
	await seconds(5)
	var requests := record(alarm.reinforcements_requested)
	check_eq(Wary.load_state(stage, raised), OK)
	check_eq(
		[alarm.get_phase(), doors[0].locked, bush.get_occupants()],
		[Wary.ALARM_ALERT, true, [player]]
	)
	check_near(time.time, 6, 0.1)
	check_near(await until(func(): return not doors[0].locked, 4), 3, 0.1)
	check_eq([requests, agent.get_alert().get_level(), alarm.enabled], [[], 0.0, false])
	check_eq(Wary.load_state(stage, raised), OK)
	check_eq(Wary.load_state(stage, calm), OK)
	await ticks(3)
	check_eq([alarm.get_phase(), doors[0].locked, alarm.enabled], [Wary.ALARM_CALM, false, true])

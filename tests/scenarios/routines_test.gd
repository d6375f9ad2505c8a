extends "res://support/objects.gd"
## Routines, shift changes and sleep, and guards who put things right.

const GATE := Vector2(0, 0)
const BUNK := Vector2(-10, 6)


func test_a_guard_keeps_the_route_post_or_activity_of_each_time():
	await on_each(_follow, GROUNDS)


func _follow():
	await lay_out()
	var time := clock(7)
	var bench := seat(Vector2(-6, 0), {duration = 100.0})
	var agent := guard(Vector2(1, 1))
	var path := stage.route([Vector2(0, 6), Vector2(6, 6)])
	var entries := [
		{start_time = 6, end_time = 12, post = marker(Vector2(6, 0), Vector2.DOWN)},
		{start_time = 12, end_time = 18, route = path},
		{start_time = 22, end_time = 6, activity = &"seat"},
	]
	give_routine(agent, entries)
	await seconds(7)
	check_at(agent, Vector2(6, 0), 0.6)
	check(heading(agent).dot(Vector2.DOWN) > 0.95, ground_name())
	var stops := record(agent.patrol_stop_reached)
	time.time = 13
	await until(func(): return stops.size() == 2, 15)
	time.time = 1
	await until_used(bench)
	time.time = 19
	await seconds(8)
	check_at(agent, Vector2(1, 1), 0.6)


func test_the_clock_runs_wraps_and_stops_with_the_game():
	stage = Stage.new(false)
	add_child(stage)
	var time := clock(22.5, 24.0)
	var hours := record(time.hour_changed)
	await seconds(2)
	check_near(time.time, 0.5, 0.03)
	check_eq(hours, [[23], [0]])
	get_tree().paused = true
	await seconds(2)
	check_near(time.time, 0.5, 0.03)
	time.time = -1
	check_eq(time.time, 23.0)
	expect_message(["time is", "from 0 to 24"])
	time.time = NAN
	check_eq(time.time, 23.0)


## The one at the gate, and its relief, who sleeps behind a wall until noon.
func _shifts() -> Array:
	stage.wall(Rect2(-7, 2, 0.3, 8))
	await lay_out()
	var gate := marker(GATE)
	var bed := seat(BUNK, {tags = ["bed"]})
	var agents := [guard(GATE, {patience = 2.0}), guard(BUNK + Vector2(1, 0))]
	for index in 2:
		var on := {start_time = 12 * index, end_time = 12 + 12 * index, post = gate}
		var off := {start_time = on.end_time, end_time = on.start_time, activity = &"bed"}
		give_routine(agents[index], [on, off.merged({sleeps = true})])
	var time := clock(11)
	await until_used(bed)
	return agents + [time]


func test_a_guard_keeps_its_post_until_its_relief_has_come():
	await on_each(_change_shift, MESHES)


func _change_shift():
	var parts := await _shifts()
	var changes := record(parts[0].state_changed)
	var barks := record(parts[0].barked)
	check(parts[1].is_asleep() and not parts[0].is_asleep())
	parts[2].time = 12.5
	await until(func(): return stage.where(parts[0]).distance_to(GATE) > 0.5, 20)
	check_at(parts[1], GATE, 2.6)
	await until(parts[0].is_asleep, 20)
	check_at(parts[1], GATE, 0.6)
	check_eq([changes, barks], [[], [[&"relieved"]]])


func test_a_guard_whose_relief_does_not_come_goes_to_look():
	await on_each(_miss_relief.bind(kill), MESHES)
	await on_each(_miss_relief.bind(func(agent): agent.get_parent().free()), MESHES)


func _miss_relief(remove: Callable):
	var parts := await _shifts()
	var barks := record(parts[0].barked)
	remove.call(parts[1])
	await seconds(3)
	parts[2].time = 12.5
	check(await until(func(): return parts[0].get_state() > Wary.STATE_PATROL, 25) > 10)
	await until(func(): return stage.where(parts[0]).distance_to(BUNK) < 3, 20)
	check([&"missing_ally"] in barks, str(barks))


func test_guards_who_swap_posts_do_not_wait_for_each_other():
	await on_each(_swap, MESHES)


func _swap():
	await lay_out()
	var time := clock(11)
	var posts := [marker(Vector2(-5, 0)), marker(Vector2(5, 0))]
	var agents := [guard(Vector2(-5, 0)), guard(Vector2(5, 0))]
	for index in 2:
		var first := {end_time = 12, post = posts[index]}
		give_routine(agents[index], [first, {start_time = 12, post = posts[1 - index]}])
	var changes := agents.map(func(agent): return record(agent.state_changed))
	await seconds(1)
	time.time = 12.5
	await seconds(18)
	check_at(agents[0], Vector2(5, 0), 0.6)
	check_at(agents[1], Vector2(-5, 0), 0.6)
	check_eq(changes, [[], []])


func test_a_sleeper_misses_what_a_waking_guard_notices():
	await on_each(_sleep, MESHES)


func _sleep():
	await lay_out()
	var agents := [guard(Vector2(0, -1)), guard(Vector2(0, 1), {team_range = 0.0})]
	give_routine(agents[0], [{sleeps = true}])
	await ticks(10)
	stage.player(Vector2(7, 0))
	agents[1].movement = Wary.MOVEMENT_NONE
	stage.noise(Vector2(-3, 0), &"walk")
	await until(func(): return agents[1].get_target(), 5)
	check(agents[0].is_asleep() and agents[0].get_state() == Wary.STATE_IDLE, ground_name())
	agents[1].get_parent().free()
	stage.noise(Vector2(-3, 0), &"gunshot")
	await ticks(5)
	check(not agents[0].is_asleep() and agents[0].get_state() > Wary.STATE_PATROL)


func test_a_bad_routine_is_reported_once_and_the_first_entry_holds():
	await on_each(_overlap, MESHES)


func _overlap():
	await lay_out()
	var agent := guard(Vector2.ZERO)
	expect_message([suffix(), "entries 0 and 1", "overlap", "start_time"])
	expect_message([suffix(), "entry 2", '"Nowhere"', "Give a path"])
	expect_message([suffix(), "no WaryClock"])
	var entries := [
		{start_time = 22, end_time = 6, post = marker(Vector2(3, 0))},
		{end_time = 8, post = marker(Vector2(-3, 0))},
		{start_time = 9, end_time = 10, post = ^"Nowhere"},
	]
	give_routine(agent, entries)
	await seconds(5)
	check_at(agent, Vector2(3, 0), 0.6)
	agent.routine.entries[0].start_time = 1
	await seconds(6)
	check_at(agent, Vector2(-3, 0), 0.6)


func test_a_guard_relights_a_lamp_and_searches_when_it_keeps_going_out():
	await on_each(_relight, GROUNDS)


func _relight():
	await lay_out()
	var lamp := place("WaryEvidence", Vector2(6, 1), {kind = Wary.EVIDENCE_LIGHT, active = false})
	place("WarySmartObject", Vector2.ZERO, {duration = 1.0}, lamp)
	var agent := guard(Vector2.ZERO)
	var restored := record(lamp.restored)
	var states := []
	var barks := record(agent.barked)
	agent.state_changed.connect(func(_old, state): states.append(state))
	for time in 3:
		check(not Wary.STATE_SEARCHING in states, ground_name())
		lamp.active = true
		await until(func(): return restored.size() > time, 45)
		check(not lamp.active)
		check_at(agent, Vector2(6, 1), 0.5)
		await seconds(7)
	check_eq(restored[0], [agent.get_parent()])
	check(Wary.STATE_SEARCHING in states and [&"not_again"] in barks, str(states, barks))


func test_a_guard_leaves_a_lamp_that_someone_else_has_lit():
	await on_each(_find_lit, MESHES)


func _find_lit():
	await lay_out()
	var lamp := place("WaryEvidence", Vector2(6, 1), {kind = Wary.EVIDENCE_LIGHT})
	var switch := place("WarySmartObject", Vector2.ZERO, {}, lamp)
	guard(Vector2.ZERO)
	var finished := record(switch.use_finished)
	await until_used(switch, 30)
	lamp.active = false
	await ticks(3)
	check_eq(finished.map(func(it): return it[1]), [false])


func test_a_guard_closes_a_door_that_was_left_open():
	await on_each(_close_door)


func _close_door():
	var doors := await rooms([0], [0])
	place("WarySmartObject", Vector2.ZERO, {duration = 0.5}, doors[0])
	var agent := guard(Vector2(-5, -2))
	var closed := record(doors[0].closed)
	doors[0].open()
	await until(func(): return closed.size(), 30)
	check_eq(closed, [[agent.get_parent()]])
	await until(func(): return doors[0].get_open_ratio() == 0, 10)


func test_a_relief_who_has_a_long_way_round_is_waited_for_and_steps_up_to_the_post():
	await on_each(_come_round, MESHES)


func _come_round():
	stage.wall(Rect2(3, -20, 0.3, 40))
	await lay_out()
	var time := clock(11)
	var gate := marker(GATE)
	var first := guard(GATE, {patience = 2.0, reaction_time = 0.0})
	var second := guard(Vector2(5, 0), {patrol_speed = 4.0})
	give_routine(first, [{end_time = 12, post = gate}, {start_time = 12, post = marker(BUNK)}])
	give_routine(second, [{start_time = 12, post = gate}])
	var changes := record(first.state_changed)
	await seconds(1)
	time.time = 12.5
	await seconds(25)
	check_eq(changes, [])
	check_at(second, GATE, 0.6)

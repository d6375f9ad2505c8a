extends "res://support/society.gd"
## Civilians: what they do when calm, what frightens them, and whom they tell.

const AHEAD := Vector2(4, 0)
const FAR_OFF := Vector2(-25, -25)


func test_a_civilian_uses_objects_and_minds_nobody():
	await on_each(_mingle, MESHES)


func _mingle():
	await lay_out()
	var bench := seat(Vector2(6, 2))
	var agent := civilian(Vector2.ZERO, SITTER)
	var player := dressed(AHEAD)
	await until_used(bench)
	check_calm(agent)
	check_eq([attitude(agent, player), status_of(player)], ["indifferent", "unnoticed"])


func test_a_civilian_stares_at_an_odd_thing_from_where_it_stands():
	await on_each(_stare, MESHES)


func _stare():
	await lay_out()
	var agent := civilian(Vector2.ZERO)
	await ticks(5)
	stage.noise(Vector2(0, 4), &"run")
	await until_state(agent, Wary.STATE_SUSPICIOUS, 1)
	await seconds(1.5)
	check_near(heading(agent), Vector2.DOWN, 0.1)
	check_at(agent, Vector2.ZERO, 0.05)
	await until_state(agent, Wary.STATE_IDLE, 5)


func test_a_witness_runs_to_a_guard_who_learns_only_then_and_comes_to_look():
	await on_each(_report, GROUNDS)


func _report():
	stage.wall(Rect2(-10, 3, 20, 0.3))
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var player := dressed(AHEAD, &"waiter")
	var witness := civilian(Vector2.ZERO)
	var agent := facing(Vector2.DOWN, guard(Vector2(-6, 10)))
	var barks := record_barks(witness)
	await ticks(10)
	Wary.report_crime(player, &"theft")
	await until_status(player, "compromised", 0.2)
	check(not witness.is_panicking())
	await until(func(): return knows(agent, "theft"), 12)
	check(gap(agent, witness.get_parent()) < 2.8, ground_name())
	check_eq(crimes_of(agent), [["theft", "waiter", witness.get_parent()]])
	await until_status(player, "hunted", 1)
	await until(func(): return agent.get_target() == player, 25)
	check("saw_crime" in barks and "reporting" in barks, str(barks))


func test_a_witness_passes_over_a_guard_that_it_cannot_reach():
	await on_each(_out_of_reach, MESHES)


func _out_of_reach():
	stage.wall(Rect2(-31, 5, 62, 4))
	await lay_out()
	var player := dressed(AHEAD, &"waiter")
	civilian(Vector2.ZERO)
	guard(Vector2(0, 11))
	var agent := facing(Vector2.LEFT, guard(Vector2(-16, 0)))
	await ticks(10)
	Wary.report_crime(player, &"theft")
	await until(func(): return knows(agent, "theft"), 7)


func test_a_fight_close_by_starts_a_panic():
	await on_each(_crossfire, MESHES)


func _crossfire():
	await lay_out()
	var agent := guard(Vector2.ZERO)
	var bystander := facing(Vector2.LEFT, civilian(Vector2(-3, 2)))
	dressed(AHEAD)
	var attacks := record(agent.attack_started)
	await until(func(): return attacks, 5)
	await until(bystander.is_panicking, 0.5)


func test_nobody_goes_back_to_stand_beside_a_body():
	await on_each(_recoil, MESHES)


func _recoil():
	await lay_out()
	place("WaryEvidence", Vector2(2.5, 0), {kind = Wary.EVIDENCE_BODY})
	var agent := civilian(Vector2.ZERO, {panic_time = 5.0})
	await until(agent.is_panicking, 2)
	var seconds_beside := 0
	for second in 60:
		await seconds(1)
		seconds_beside += int(
			stage.where(agent).length() < 2 and agent.get_state() == Wary.STATE_IDLE
		)
	check(seconds_beside <= 2, "%s: %d s" % [ground_name(), seconds_beside])


func test_stopping_the_witness_on_its_way_keeps_the_secret():
	await on_each(_silence, MESHES)


func _silence():
	stage.wall(Rect2(-10, 3, 20, 0.3))
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var player := dressed(AHEAD, &"waiter")
	var witness := civilian(Vector2.ZERO)
	var agent := facing(Vector2.DOWN, guard(Vector2(-6, 14)))
	await ticks(10)
	Wary.report_crime(player, &"theft")
	await seconds(2.5)
	check(stage.where(witness).length() > 2, "it is on its way")
	witness.knock_out(20)
	await until_status(player, "unnoticed", 0.3)
	await seconds(15)
	check_eq(crimes_of(agent), [])
	await until(func(): return knows(agent, "theft"), 20)


func test_with_no_guard_it_runs_out_of_sight_cowers_and_at_last_goes_back():
	await on_each(_flee, GROUNDS)


func _flee():
	await lay_out()
	var player := dressed(AHEAD)
	var agent := civilian(Vector2.ZERO, {panic_time = 10.0})
	await ticks(10)
	Wary.report_crime(player, &"weapon")
	await until(agent.is_panicking, 0.2)
	await until(agent.is_crouching, 8)
	check(gap(agent, player) > 10, "%s: at %s" % [ground_name(), stage.where(agent)])
	player.position = stage.at(FAR_OFF * 2)
	await until_state(agent, Wary.STATE_IDLE, 15)
	check(not agent.is_crouching() and not agent.is_panicking())
	await until(func(): return stage.where(agent).length() < 0.6, 30)


func test_a_gunshot_a_wound_or_a_body_starts_a_panic():
	await on_each(_take_fright.bind(func(_agent): stage.noise(Vector2(-9, 0), &"gunshot")), MESHES)
	await on_each(_take_fright.bind(func(agent): agent.report_damage(1, null)), MESHES)
	var body := {kind = Wary.EVIDENCE_BODY}
	await on_each(_take_fright.bind(func(_agent): place("WaryEvidence", AHEAD, body)), MESHES)


func _take_fright(cause: Callable):
	await lay_out()
	var agent := civilian(Vector2.ZERO)
	await ticks(10)
	cause.call(agent)
	await until(agent.is_panicking, 1.5)


func test_panic_spreads_to_those_who_see_it_with_nothing_of_the_crime_and_dies_out():
	await on_each(_spread, MESHES)


func _spread():
	stage.wall(Rect2(-25, 2, 30, 0.3))
	await lay_out()
	var player := dressed(AHEAD)
	var short_sighted := {sight_range = 7.0, panic_time = 8.0}
	var line := [0, -6, -12, -18].map(func(x): return civilian(Vector2(x, 0), short_sighted))
	var walled_off := civilian(Vector2(-8, 3.5), short_sighted)
	var changes := record(walled_off.state_changed)
	await ticks(10)
	Wary.report_crime(player, &"weapon")
	await ticks(2)
	check_eq(line.map(func(it): return it.is_panicking()), [true, false, false, false])
	player.position = stage.at(FAR_OFF * 2)
	await until(line[3].is_panicking, 4)
	check_eq([line.slice(1).map(crimes_of), changes], [[[], [], []], []])
	await until(func(): return not line.any(func(it): return it.is_panicking()), 10)


func test_a_crowd_that_panics_gets_out_through_the_doors():
	await on_each(_evacuate.bind([]), MESHES)
	await on_each(_evacuate.bind([-4, 4]), ["3d", "2d", "3d baked in"])


func _evacuate(with_doors: Array):
	stage.wall(Rect2(-7.3, 0, 0.3, 10))
	stage.wall(Rect2(7, 0, 0.3, 10))
	stage.wall(Rect2(-7, 10, 14, 0.3))
	await rooms([-4, 4], with_doors)
	var crowd := []
	for index in 60:
		var agent := civilian(
			Vector2(index % 10 * 1.3 - 5.8, 1.5 + floori(index / 10.0) * 1.2), {panic_time = 40.0}
		)
		agent.get_parent().collision_mask |= Stage.CHARACTERS
		crowd.append(agent)
	await ticks(10)
	stage.noise(Vector2(0, 9.3), &"gunshot")
	var inside := func(): return crowd.filter(func(it): return stage.where(it).y > 0).size()
	while inside.call() > 0:
		var before: int = inside.call()
		if await until(func(): return inside.call() <= maxi(before - 3, 0), 6) == INF:
			return
	await seconds(12)
	var in_the_way := func(it):
		return Vector2(absf(stage.where(it).x), stage.where(it).y).distance_to(Vector2(4, 0)) < 2
	check_eq(crowd.filter(in_the_way).size(), 0, ground_name())
	var is_packed := func(it):
		return crowd.filter(func(other): return gap(it, other.get_parent()) < 1.2).size() > 3
	check(
		crowd.filter(is_packed).size() <= 15,
		"%s: %d are packed" % [ground_name(), crowd.filter(is_packed).size()]
	)


func test_only_a_few_of_a_crowd_run_to_one_guard():
	await on_each(_mob, MESHES)


func _mob():
	stage.wall(Rect2(-10, 5, 20, 0.3))
	await lay_out()
	var player := dressed(AHEAD)
	var crowd := range(12).map(
		func(index): return civilian(Vector2(-(index % 4), index % 3 - 1) * 1.2)
	)
	var agent := facing(Vector2.DOWN, guard(Vector2(0, 20), {hearing_enabled = false}))
	await ticks(10)
	Wary.report_crime(player, &"weapon")
	await seconds(3)
	var probe := func(it): return ClassDB.class_call_static("WaryProbe", "inspect", it).reporting_to
	check_eq(crowd.filter(probe).size(), 2)
	await until(func(): return knows(agent, "weapon"), 15)


func test_a_civilian_who_finds_a_body_brings_a_guard_to_it():
	await on_each(_find_body, MESHES)


func _find_body():
	stage.wall(Rect2(-10, 3, 20, 0.3))
	await lay_out()
	var victim := guard(AHEAD)
	await ticks(5)
	kill(victim)
	await seconds(1)
	var agent := facing(Vector2.DOWN, guard(Vector2(-6, 10)))
	var found := record(agent.evidence_found)
	civilian(Vector2.ZERO)
	await until(func(): return found.size(), 30)


func test_guards_call_no_civilian_to_a_fight_and_none_ever_attacks():
	await on_each(_keep_out, MESHES)


func _keep_out():
	await lay_out()
	var agent := guard(Vector2.ZERO)
	var bystander := facing(Vector2.LEFT, civilian(Vector2(-3, 0), {hearing_enabled = false}))
	var attacks := record(bystander.attack_started)
	var player := dressed(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 4)
	await seconds(2)
	check_calm(bystander)
	bystander.set_target(player)
	await seconds(4)
	check_eq([attacks, bystander.get_state()], [[], Wary.STATE_FLEEING])

extends "res://support/set.gd"
## The whole loop, and each transition in the table of states.

const AHEAD := Vector3(0, 0, -8)
const AWAY := Vector3(500, 0, 500)


func test_the_whole_loop():
	ground()
	wall(0, -20, 12, 1)
	bake()
	var first := guard(Vector3(0, 0, 2), {team_enabled = false})
	first.patrol_path = route([Vector3(0, 0, 2), Vector3(0, 0, -2)], Wary.PATROL_PING_PONG)
	var second := guard(Vector3(12, 0, 5))
	second.get_parent().rotation.y = PI
	var states := record_states(first)
	var backup := record_states(second)
	var stops := record(first.patrol_stop_reached)
	var calls := record(first.reinforcement_requested)
	var attacks := record(first.attack_requested)
	var acquired := record(first.target_acquired)
	var lost := record(first.target_lost)
	await until(func(): return stops.size() == 3, 12)

	var thief := player(Vector3(0, 0, -14))
	await until_state(first, Wary.STATE_SUSPICIOUS, 4)
	thief.position = Vector3(0, 0, -22)
	await until(func(): return where(first).z < -6, 6)
	check_eq(first.get_target(), null, "a glimpse gives no target")
	thief.position = Vector3(0, 0, -17)
	await until(func(): return not attacks.is_empty(), 5)
	await seconds(0.25)
	check_eq(calls.size(), 1)
	check_eq(acquired, [[thief]])
	await until(func(): return where(second).z < 0, 3)

	thief.position = AWAY
	await until_state(first, Wary.STATE_SEARCHING, 4)
	check_eq(lost.size(), 1)
	check_near(first.get_last_known_location(), Vector3(0, 0, -17), 0.01)
	await until_state(first, Wary.STATE_PATROL, 20)
	stops.clear()
	await until(func(): return stops.size() == 2, 25)
	check_eq(states, ["patrol", "suspicious", "alerted", "combat", "searching", "patrol"])
	check_eq([backup.front(), backup.back()], ["alerted", "idle"])
	await until(func(): return where(second).distance_to(Vector3(12, 0, 5)) < 0.5, 20)
	await seconds(1)
	check_near(heading(second), Vector3.BACK, 0.01, "it faces as it was posted")


func test_idle_and_patrol_follow_the_route_property():
	field()
	var agent := guard()
	await seconds(1)
	check_state(agent, Wary.STATE_IDLE)
	check_near(where(agent), Vector3.ZERO, 0.01)
	agent.patrol_path = route([Vector3(5, 0, 0), Vector3(5, 0, 5)])
	await seconds(2)
	check_state(agent, Wary.STATE_PATROL)
	agent.patrol_path = null
	await seconds(4)
	check_state(agent, Wary.STATE_IDLE)
	check_near(where(agent), Vector3.ZERO, 0.35)


func test_a_quiet_noise_is_stared_at_walked_to_and_looked_round():
	field()
	var agent := guard()
	var states := record_states(agent)
	Wary.report_noise_3d(null, Vector3(10, 0, 0), &"run")
	await seconds(0.6)
	check_near(where(agent), Vector3.ZERO, 0.01, "it stops first")
	check_near(heading(agent), Vector3.RIGHT, 0.01, "and turns")
	await seconds(1)
	check_near(agent.get_parent().velocity.length(), 3.0, 0.05)
	await until(func(): return where(agent).x > 8.9, 4)
	await seconds(0.9)
	check(heading(agent).z < -0.9, "it looks to the left")
	await seconds(1.1)
	check(heading(agent).z > 0.8, "and to the right")
	check_near(await until_state(agent, Wary.STATE_IDLE, 2), 1.0, 0.1)
	check_eq(states, ["suspicious", "idle"])


func test_a_faint_noise_at_the_edge_of_hearing_is_reached():
	field()
	var agent := guard(Vector3.ZERO, {investigate_speed = 1.0})
	Wary.report_noise_3d(null, Vector3(0, 0, 11.9), &"run")
	await until(func(): return where(agent).z > 10.8, 15)
	check_eq(agent.get_alert().get_level(), 0.0, "the meter ran out on the way")
	check_state(agent, Wary.STATE_SUSPICIOUS)


func test_beyond_suspicion_range_a_guard_only_looks():
	field()
	var agent := guard(Vector3.ZERO, {suspicion_range = 5.0})
	var states := record_states(agent)
	agent.start_investigation(Vector3(10, 0, 0))
	await seconds(3)
	check_near(where(agent), Vector3.ZERO, 0.01)
	await seconds(2)
	check_eq(states, ["suspicious", "idle"])


func test_alerted_runs_in_and_fights_only_within_aggression_range():
	field()
	var agent := guard(Vector3.ZERO, {detection_time = 0.2, aggression_range = 10.0})
	var thief := player(Vector3(0, 0, -19))
	await until(func(): return agent.get_alert().get_level() == 1.0, 2)
	check_state(agent, Wary.STATE_ALERTED)
	await until_state(agent, Wary.STATE_COMBAT, 4)
	check_near(where(agent).distance_to(thief.position), 9.7, 0.3, "within one look")


func test_alerted_searches_when_nobody_is_there():
	field()
	var agent := guard()
	var thief := player(Vector3(0, 0, -16))
	await until_state(agent, Wary.STATE_ALERTED, 3)
	thief.position = AWAY
	await until_state(agent, Wary.STATE_SEARCHING, 6)
	check_near(where(agent), Vector3(0, 0, -16), 1.3)


func test_combat_holds_its_range_attacks_and_chases():
	field()
	var agent := guard()
	var thief := player(Vector3(0, 0, -13))
	var attacks := record(agent.attack_requested)
	var calls := record(agent.reinforcement_requested)
	await until(func(): return attacks.size() == 1, 5)
	check_near(await until(func(): return attacks.size() == 4, 4), 3.05, 0.15)
	check_near(where(agent).distance_to(thief.position), 8.0, 0.7)
	var attack: WaryAttack3D = attacks.back()[1]
	check_eq(attacks.back()[0], thief)
	check_near(attack.origin + attack.direction * 8, thief.position + Vector3.UP, 0.8)
	thief.position.z = -24
	await seconds(1)
	check_near(agent.get_parent().velocity.length(), 4.5, 0.05)
	await seconds(3)
	check_near(where(agent).distance_to(thief.position), 8.0, 0.3)
	check_eq(calls.size(), 1)


func test_a_melee_guard_reaches_a_target_that_it_collides_with():
	field()
	var agent := guard(Vector3.ZERO, {combat_range = 0.1})
	agent.get_parent().collision_mask = WORLD | CHARACTERS
	var thief := player(AHEAD)
	var attacks := record(agent.attack_requested)
	await until(func(): return not attacks.is_empty(), 5)
	check(where(agent).distance_to(thief.position) < 1.3)


func test_a_defensive_guard_keeps_its_ground():
	field()
	var agent := guard()
	agent.get_blackboard().set_value(&"combat_stance", Wary.STANCE_DEFENSIVE)
	agent.report_damage(1, player(Vector3(0, 0, -14)))
	await seconds(0.5)
	var held := where(agent)
	await seconds(3)
	check_state(agent, Wary.STATE_COMBAT)
	check_near(where(agent), held, 0.01)
	check(held.z > -2)


func test_combat_becomes_a_search_after_the_timeout():
	var agent := fixed_guard()
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 2)
	thief.position = AWAY
	check_near(await until_state(agent, Wary.STATE_SEARCHING, 4), 3.0, 0.12)
	thief.position = AHEAD
	var states := record_states(agent)
	await seconds(1)
	check_eq(states, ["combat"], "seeing the target again")


func test_a_search_goes_there_sweeps_the_area_and_ends():
	field()
	var agent := guard()
	var spot := Vector3(20, 0, 0)
	Wary.report_noise_3d(null, spot, &"gunshot")
	await seconds(2)
	check_state(agent, Wary.STATE_SEARCHING)
	check_near(agent.get_parent().velocity.length(), 3.5, 0.05)
	await until(func(): return where(agent).distance_to(spot) < 1.15, 6)
	var reach := [0.0]
	var sweep := func():
		reach[0] = maxf(reach[0], where(agent).distance_to(spot))
		return agent.get_state() == Wary.STATE_IDLE
	check_near(await until(sweep, 12), 10.0, 0.1)
	check(reach[0] > 2 and reach[0] < 8.1, "swept %s m out" % reach[0])


func test_a_search_first_looks_where_the_target_was_heading():
	field()
	var agent := guard(Vector3.ZERO, {lost_target_timeout = 0.2})
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	for i in 30:
		thief.position.x += 0.05
		await ticks(1)
	thief.get_node("Target").visibility = 0.0
	await until(func(): return where(agent).distance_to(thief.position + Vector3(6, 0, 0)) < 1, 6)


func test_a_new_noise_redirects_a_search():
	field()
	var agent := guard()
	var states := record_states(agent)
	Wary.report_noise_3d(null, Vector3(20, 0, 0), &"gunshot")
	await seconds(2)
	Wary.report_noise_3d(null, Vector3(6, 0, 10), &"run")
	await until(func(): return where(agent).distance_to(Vector3(6, 0, 10)) < 1.2, 5)
	check_eq(states, ["searching"])


func test_a_loud_noise_escalates_suspicion_to_a_search():
	var agent := fixed_guard()
	var states := record_states(agent)
	agent.start_investigation(AHEAD)
	Wary.report_noise_3d(null, AHEAD, &"gunshot")
	await ticks(4)
	check_eq(states, ["suspicious", "searching"])


func test_noise_never_starts_combat_and_never_ends_it():
	var agent := fixed_guard()
	var thief := player(Vector3(0, 0, 3))
	var states := record_states(agent)
	for i in 60:
		Wary.report_noise_3d(thief, thief.position, &"gunshot")
		await ticks(1)
	thief.position = AHEAD
	await until_state(agent, Wary.STATE_COMBAT, 2)
	for i in 60:
		Wary.report_noise_3d(null, Vector3(3, 0, 0), &"gunshot")
		await ticks(1)
	check_eq(states, ["searching", "combat"])


func test_damage_from_behind_starts_combat_at_once():
	field()
	var agent := guard()
	var thief := player(Vector3(0, 0, 18))
	var states := record_states(agent)
	await ticks(2)
	agent.report_damage(10, thief)
	check_eq(states, ["combat"])
	check_eq(agent.get_target(), thief)
	check_eq(agent.get_alert().get_level(), 1.0)
	await until(agent.can_see_target, 1)


func test_damage_from_nobody_starts_a_search():
	var agent := fixed_guard()
	agent.report_damage(10, null)
	check_state(agent, Wary.STATE_SEARCHING)
	check_eq(agent.get_target(), null)


func test_low_health_flees_once_and_then_searches():
	field()
	var agent := guard()
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	var states := record_states(agent)
	agent.health_ratio = 0.2
	await seconds(0.3)
	check_eq(agent.get_alert().get_stage(), Wary.STAGE_FLEE)
	thief.get_node("Target").visibility = 0.0
	await until_state(agent, Wary.STATE_SEARCHING, 8)
	check(where(agent).distance_to(thief.position) > 20)
	thief.get_node("Target").visibility = 1.0
	await seconds(20)
	check_eq(states, ["fleeing", "searching", "combat"], "it may not flee again yet")
	await until_state(agent, Wary.STATE_FLEEING, 41)


func test_a_flight_that_ends_in_sight_of_the_target_returns_to_combat():
	field()
	var agent := guard(Vector3.ZERO, {flee_distance = 4.0})
	agent.health_ratio = 0.2
	var calls := record(agent.reinforcement_requested)
	var states := record_states(agent)
	agent.report_damage(80, player(AHEAD))
	await seconds(0.6)
	check_eq(calls.size(), 1, "it calls for help as it runs")
	await seconds(4)
	check_eq(states, ["combat", "fleeing", "combat"])


func test_disabled_leaves_only_when_told():
	field()
	var agent := guard()
	agent.patrol_path = route([Vector3.ZERO, Vector3(0, 0, -20)], Wary.PATROL_LOOP, 0.0)
	await seconds(1)
	agent.set_state(Wary.STATE_DISABLED)
	var stopped := where(agent)
	var thief := player(AHEAD)
	Wary.report_noise_3d(null, AHEAD, &"gunshot")
	agent.report_damage(5, thief)
	await seconds(3)
	check_state(agent, Wary.STATE_DISABLED)
	check_near(where(agent), stopped, 0.01)
	check_near(agent.get_parent().velocity, Vector3.ZERO, 0.01)
	agent.return_to_patrol()
	check_state(agent, Wary.STATE_PATROL)
	agent.active = false
	check_state(agent, Wary.STATE_DISABLED)
	await seconds(2)
	agent.active = true
	await until_state(agent, Wary.STATE_COMBAT, 3)


func test_a_target_in_view_just_beyond_the_leash_causes_no_flipping():
	field()
	var agent := guard(Vector3.ZERO, {leash_range = 6.0, combat_range = 1.2, field_of_view = 360.0})
	var thief := player(Vector3(0, 0, -9))
	await until_state(agent, Wary.STATE_COMBAT, 3)
	var states := record_states(agent)
	await seconds(70)
	check_eq(states, ["idle"])
	check_near(where(agent), Vector3.ZERO, 0.35)
	check(agent.get_perception().can_see(thief))
	thief.position.z = -4
	await until_state(agent, Wary.STATE_COMBAT, 1)


func test_the_leash_is_measured_from_the_route():
	field()
	var agent := guard(Vector3.ZERO, {leash_range = 3.0, combat_range = 1.2})
	agent.patrol_path = route([Vector3.ZERO, Vector3(0, 0, -30)])
	var attacks := record(agent.attack_requested)
	player(Vector3(2, 0, -18))
	await until(func(): return not attacks.is_empty(), 9)


func test_timers_do_not_depend_on_the_look_interval():
	for interval in [0.05, 0.7]:
		var agent := fixed_guard(Vector3.ZERO, {look_interval = interval, reaction_time = 1.0})
		await ticks(3)
		agent.start_investigation(AHEAD)
		check_near(await until_state(agent, Wary.STATE_IDLE, 5), 4.0, 0.06)
		agent.get_parent().free()


func test_alerted_does_not_run_closer_than_combat_range():
	field()
	var agent := guard(Vector3.ZERO, {detection_time = 3.0, reaction_time = 9.0})
	player(Vector3(0, 0, -10))
	await until_state(agent, Wary.STATE_COMBAT, 6)
	check_near(where(agent).z, -2.0, 0.1)

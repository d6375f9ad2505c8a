extends "res://support/set.gd"
## Hearing, damage, touch, teams and factions.

const AHEAD := Vector3(0, 0, -8)


func hears(agent: WaryAgent3D, source: Node, distance: float, kind: StringName, loudness := 1.0):
	var heard := record(agent.get_perception().perceived)
	Wary.report_noise_3d(source, where(agent) + Vector3(0, 0, distance), kind, loudness)
	await ticks(3)
	return not heard.is_empty()


## A guard that faces away from the others' target.
func ally(at: Vector3, settings := {}) -> WaryAgent3D:
	var agent := fixed_guard(at, settings)
	agent.get_parent().rotation.y = PI
	return agent


func test_each_kind_of_noise_carries_its_radius():
	var agent := fixed_guard()
	var radii := {gunshot = 30, run = 12, suppressed = 8, walk = 5, door = 4}
	for kind in radii:
		agent.return_to_patrol()
		check(not await hears(agent, null, radii[kind] + 0.1, kind), kind)
		check(await hears(agent, null, radii[kind] - 0.1, kind), kind)
		check_state(agent, Wary.STATE_SEARCHING if kind == "gunshot" else Wary.STATE_SUSPICIOUS)


func test_loudness_and_sensitivity_scale_the_radius():
	var agent := fixed_guard(Vector3.ZERO, {hearing_sensitivity = 2.0})
	check(await hears(agent, null, 9.9, &"walk"))
	check(not await hears(agent, null, 5.1, &"walk", 0.5))


func test_a_kind_of_noise_can_be_added_and_the_higher_priority_wins():
	var agent := fixed_guard()
	Wary.set_noise_kind(&"bottle", 9.0, 0.3, 7, false)
	Wary.report_noise_3d(null, Vector3(8, 0, 0), &"bottle")
	Wary.report_noise_3d(null, Vector3(-2, 0, 0), &"run")
	await ticks(3)
	check_eq(agent.get_blackboard().get_value(&"stimulus_location"), Vector3(8, 0, 0))
	check_eq(agent.get_memory().get_investigation_points(), [Vector3(-2, 0, 0), Vector3(8, 0, 0)])


func test_a_friends_quiet_noise_is_ignored_but_not_its_gun():
	var agent := fixed_guard()
	var friend := fixed_guard(Vector3(3, 0, 0))
	var gun := Node3D.new()
	friend.get_parent().add_child(gun)
	check(not await hears(agent, friend.get_parent(), 2, &"run"))
	check(not await hears(agent, gun, 2, &"suppressed"))
	check(await hears(agent, gun, 2, &"gunshot"))
	check_state(friend, Wary.STATE_IDLE, "its own shot")


func test_footsteps_follow_speed():
	var agent := fixed_guard()
	var thief := player(Vector3(0, 0, 3))
	var heard := record(agent.get_perception().perceived)
	for trial in [[false, 6.0, ""], [true, 1.0, ""], [true, 2.0, "walk"], [true, 6.0, "run"]]:
		thief.get_node("Target").footsteps_enabled = trial[0]
		await seconds(1)
		thief.position.x = -trial[1] / 2
		heard.clear()
		for i in 60:
			await ticks(1)
			thief.position.x += trial[1] / 60
		check_eq(heard.back()[0].kind if heard else "", trial[2])


func test_a_bump_is_felt_at_once():
	var agent := fixed_guard(Vector3.ZERO, {sight_enabled = false})
	var thief := player(Vector3(0, 0, 0.9))
	await seconds(1)
	check_state(agent, Wary.STATE_IDLE)
	thief.position.z = 0.82
	await until_state(agent, Wary.STATE_COMBAT, 0.12)
	check_eq(agent.get_target(), thief)


func test_a_long_look_interval_does_not_delay_a_bump():
	for wait in [1.0, 1.2, 1.4]:
		var agent := fixed_guard(Vector3.ZERO, {sight_enabled = false, look_interval = 0.7})
		var thief := player(Vector3(0, 0, 6))
		await seconds(wait)
		while thief.position.z > 0.82:
			thief.position.z -= 0.1
			await ticks(1)
		await until_state(agent, Wary.STATE_COMBAT, 0.12)
		thief.free()
		agent.get_parent().free()


func test_each_sense_has_a_switch_on_the_profile_and_on_the_node():
	var thief := player(Vector3(0, 0, 3))
	var senses := ["sight", "hearing", "damage", "touch", "team"]
	var caller := fixed_guard(Vector3(0, 0, 7), {reinforcement_range = 0.0})
	await until_state(caller, Wary.STATE_ALERTED, 2)
	for off in senses:
		for on_node in [false, true]:
			var agent := fixed_guard(Vector3.ZERO, {faction = &"guards"})
			(agent.get_perception() if on_node else agent.profile).set(off + "_enabled", false)
			var felt := {}
			agent.get_perception().perceived.connect(func(it): felt[senses[it.sense]] = true)
			thief.position.z = 3
			Wary.report_noise_3d(thief, thief.position, &"walk")
			await seconds(1.7)
			agent.report_damage(1, thief)
			thief.position.z = -0.5
			await seconds(0.3)
			check(felt.size() == 4 and not felt.has(off), "%s off: %s" % [off, felt.keys()])
			agent.get_parent().free()


func test_a_detection_is_shared_late_and_inexact():
	var spotter := fixed_guard(Vector3.ZERO, {aggression_range = 1.0})
	var near := ally(Vector3(9, 0, 0))
	var far := ally(Vector3(18, 0, 0))
	var thief := player(AHEAD)
	await until_state(spotter, Wary.STATE_ALERTED, 2)
	check_near(await until_state(near, Wary.STATE_ALERTED, 1), 0.5, 0.05)
	var error := near.get_last_known_location().distance_to(thief.position)
	check(error > 0.01 and error <= 2, "off by %s" % error)
	var states := record_states(near)
	await seconds(6)
	check_eq(states, ["searching"], "later reports only redirect")
	check_state(far, Wary.STATE_IDLE, "hearsay is not passed on")


func test_reinforcement_reaches_free_allies_and_does_not_chain():
	var caller := fixed_guard(Vector3.ZERO, {team_enabled = false})
	var idle := ally(Vector3(19, 0, 0))
	var suspicious := ally(Vector3(15, 0, 0), {look_around_time = 9.0})
	var searching := ally(Vector3(-15, 0, 0))
	var disabled := ally(Vector3(5, 0, 0))
	var stranger := ally(Vector3(-5, 0, 0), {faction = &"bandits"})
	var beyond := ally(Vector3(25, 0, 0))
	suspicious.set_state(Wary.STATE_SUSPICIOUS)
	searching.set_state(Wary.STATE_SEARCHING)
	disabled.active = false
	var thief := player(AHEAD)
	await until_state(caller, Wary.STATE_COMBAT, 2)
	await seconds(WaryProfile.new().call_delay)
	await ticks(3)
	for called in [idle, suspicious, searching]:
		check_state(called, Wary.STATE_ALERTED)
		check_eq(called.get_target(), thief)
		check_eq(called.get_last_known_location(), AHEAD)
	await seconds(3)
	check_state(disabled, Wary.STATE_DISABLED)
	check_state(stranger, Wary.STATE_IDLE)
	check_state(beyond, Wary.STATE_IDLE)
	idle.get_parent().look_at(Vector3(19, 0, -8))
	thief.position = Vector3(19, 0, -8)
	await until_state(beyond, Wary.STATE_ALERTED, 3)


func test_a_script_can_call_for_reinforcements():
	var caller := fixed_guard(Vector3(1, 0, 2))
	var helper := ally(Vector3(15, 0, 0))
	var calls := record(caller.reinforcement_requested)
	await ticks(2)
	caller.request_reinforcements()
	await until_state(helper, Wary.STATE_ALERTED, 0.1)
	check_eq(calls, [[Vector3(1, 0, 2)]])


func test_factions_fight_unless_neutral_or_friendly():
	var agents := []
	for side in [[&"reds", 0, 0], [&"reds", 0, -4], [&"blues", PI, -8]]:
		var agent := fixed_guard(Vector3(0, 0, side[2]), {faction = side[0]})
		agent.get_parent().rotation.y = side[1]
		agent.get_parent().add_child(WaryTarget3D.new())
		agents.append(agent)
	Wary.set_relation(&"blues", &"reds", Wary.RELATION_NEUTRAL)
	check_eq(Wary.get_relation(&"reds", &"blues"), Wary.RELATION_NEUTRAL)
	await seconds(2)
	check_eq(agents.map(func(it): return it.get_alert().get_level()), [0.0, 0.0, 0.0])
	Wary.set_relation(&"reds", &"blues", Wary.RELATION_HOSTILE)
	await seconds(2)
	var bodies := agents.map(func(it): return it.get_parent())
	check_eq(agents.map(func(it): return it.get_target()), [bodies[2], bodies[2], bodies[1]])


func test_a_neutral_attacker_is_fought_and_a_friend_is_not():
	Wary.set_relation(&"guards", &"villagers", Wary.RELATION_NEUTRAL)
	var agent := fixed_guard()
	var friend := ally(Vector3(30, 0, 0))
	var villager := player(AHEAD)
	villager.get_node("Target").faction = &"villagers"
	await ticks(2)
	agent.report_damage(5, friend.get_parent())
	check_state(agent, Wary.STATE_IDLE)
	agent.report_damage(5, villager.get_node("Shape"))
	check_eq(agent.get_target(), villager)
	await until(agent.can_see_target, 0.2)


func test_the_most_threatening_target_is_chosen_without_flicker():
	var agent := fixed_guard()
	var left := player(Vector3(-2, 0, -8))
	var right := player(Vector3(2, 0, -8.5))
	var chosen := record(agent.target_acquired)
	for i in 360:
		right.position.z = -8.2 + sin(i * 0.2)
		await ticks(1)
	check_eq(chosen.size(), 1)
	var other: Node3D = right if agent.get_target() == left else left
	other.position = Vector3(0, 0, -2)
	await until(func(): return agent.get_target() == other, 0.3)
	var first: Node3D = chosen[0][0]
	agent.report_damage(10, first)
	await seconds(3)
	check_eq(chosen, [[first], [other], [first]])


func test_guards_are_warier_after_a_fight():
	var agent := fixed_guard(Vector3.ZERO, {wary_time = 5.0})
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 2)
	for expected in [1.43 / 1.5, 1.43]:
		thief.position.z = 50
		await seconds(0.3)
		agent.return_to_patrol()
		await seconds(1 if expected < 1 else 6)
		thief.position = AHEAD
		check_near(await until_state(agent, Wary.STATE_COMBAT, 2), expected + 0.05, 0.12)


func test_a_script_can_stand_in_for_the_senses():
	var agent := fixed_guard(Vector3.ZERO, {sight_enabled = false})
	var thief := player(Vector3(0, 0, 5))
	var stimulus := WaryStimulus3D.new()
	stimulus.sense = Wary.SENSE_SIGHT
	stimulus.source = thief
	stimulus.position = Vector3(1, 0, 5)
	stimulus.strength = 0.35
	var states := record_states(agent)
	for i in 3:
		agent.update_perception(stimulus)
	check_eq(states, ["suspicious", "alerted", "combat"])
	check_eq(agent.get_last_known_location(), Vector3(1, 0, 5))
	check(agent.can_see_target())
	agent.lost_sight_of_target()
	check(not agent.can_see_target())
	check_near(await until_state(agent, Wary.STATE_SEARCHING, 4), 3.0, 0.1)


func test_load_delays_looks_but_does_not_slow_the_meter():
	var agents := []
	var tuning := profile({team_enabled = false, reinforcement_range = 0.0, detection_time = 4.0})
	for i in 5000:
		agents.append(possess(Node3D.new()))
		agents[i].movement = Wary.MOVEMENT_NONE
		agents[i].profile = tuning
	for x in [-0.2, 0.0, 0.2]:
		player(AHEAD + Vector3(x, 0, 0))
	var looks := record(agents[0].get_perception().perceived)
	var levels := func(): return agents.map(func(it): return it.get_alert().get_level())
	var mean := func(): return levels.call().reduce(func(sum, it): return sum + it) / agents.size()
	await seconds(1.5)
	var before: float = mean.call()
	await seconds(3)
	check(looks.size() < 3 * 20, "the ray budget must be short for this to test anything")
	check_near(mean.call() - before, 3 * 0.175, 0.01)
	check(levels.call().min() > 0.6, "nobody starves")


func test_an_invisible_target_within_reach_is_fought_by_touch():
	var agent := fixed_guard(Vector3.ZERO, {combat_range = 1.2})
	var thief := player(Vector3(0, 0, -0.8))
	thief.get_node("Target").visibility = 0.0
	var attacks := record(agent.attack_requested)
	await until(func(): return attacks.size() == 2, 2)
	thief.position.z = -2
	await until_state(agent, Wary.STATE_SEARCHING, 4)


func test_a_disabled_agent_is_no_longer_fought():
	var agent := fixed_guard()
	var bandit := ally(AHEAD, {faction = &"bandits"})
	bandit.get_parent().add_child(WaryTarget3D.new())
	await until_state(agent, Wary.STATE_COMBAT, 2)
	bandit.active = false
	await until(func(): return agent.get_target() == null, 0.2)
	await until_state(agent, Wary.STATE_IDLE, 11)
	bandit.profile.faction = &"player"
	await until_state(agent, Wary.STATE_COMBAT, 2)


func test_a_target_that_changes_sides_is_let_go():
	var agent := fixed_guard()
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 2)
	thief.get_node("Target").faction = &"guards"
	await until(func(): return agent.get_target() == null, 0.2)
	agent.set_target(thief)
	await until_state(agent, Wary.STATE_COMBAT, 0.3)


func test_agents_do_not_block_each_others_sight():
	var agent := fixed_guard(Vector3.ZERO, {team_enabled = false})
	ally(Vector3(0, 0, -1), {sight_enabled = false}).get_parent().collision_layer = WORLD
	player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 2)

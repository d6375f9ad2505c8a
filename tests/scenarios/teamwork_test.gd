extends "res://support/set.gd"
## Who checks on a noise, tricks that wear out, and barks.

const NOISE := Vector3(0, 0, -8)


func pebble(at := NOISE) -> void:
	await ticks(3)
	Wary.report_noise_3d(null, at, &"run")
	await ticks(3)


## Grows by each bark of any of the agents.
func record_barks(agents: Array) -> Array:
	var barks := []
	for agent in agents:
		agent.barked.connect(func(bark): barks.append(String(bark)))
	return barks


## Throws a pebble, waits until all is calm, and returns whether the guard walked over.
func is_lured(agent: Node) -> bool:
	await pebble()
	check_state(agent, Wary.STATE_SUSPICIOUS)
	var gaps := []
	await until(
		func():
			gaps.append(where(agent).distance_to(NOISE))
			return agent.get_state() == Wary.STATE_IDLE and where(agent).length() < 0.5,
		20
	)
	return gaps.min() < 2


func test_a_small_noise_draws_the_nearest_while_the_others_watch():
	field()
	var posts := [Vector3(-6, 0, 0), Vector3.ZERO, Vector3(6, 0, 0)]
	var agents := posts.map(guard)
	var barks := record_barks(agents)
	await pebble()
	var roles := agents.map(func(it): return it.get_search_role())
	check_eq(roles, [Wary.ROLE_WATCHER, Wary.ROLE_SEARCHER, Wary.ROLE_WATCHER])
	await until(func(): return where(agents[1]).distance_to(NOISE) < 1.5, 4)
	for i in [0, 2]:
		check_near(where(agents[i]), posts[i], 0.1)
		check_near(heading(agents[i]), posts[i].direction_to(NOISE), 0.2)
	await seconds(8)
	check_eq(barks, ["heard_something", "false_alarm"])
	check(agents.all(func(it): return it.get_search_role() == Wary.ROLE_NONE))


func test_another_squad_or_another_noise_gets_its_own_investigator():
	field()
	var agents := [0, 2, 4].map(func(x): return guard(Vector3(x, 0, 0)))
	agents[2].get_blackboard().squad = &"east"
	await pebble()
	var roles := func(): return agents.map(func(it): return it.get_search_role())
	check_eq(roles.call(), [Wary.ROLE_SEARCHER, Wary.ROLE_WATCHER, Wary.ROLE_SEARCHER])
	await seconds(2.5)
	await pebble(Vector3(2, 0, 11))
	await until(func(): return where(agents[1]).z > 9, 6)


func test_a_guard_who_cannot_move_leaves_a_noise_to_one_who_can():
	field()
	var camera := fixed_guard(NOISE + Vector3.RIGHT * 3)
	check(await is_lured(guard()))
	check_state(camera, Wary.STATE_IDLE)


func test_a_trick_stops_working_and_works_again_later():
	field()
	var agent := guard(Vector3.ZERO, {trick_memory_time = 30.0})
	var barks := record_barks([agent])
	check_eq([await is_lured(agent), await is_lured(agent)], [true, true])
	barks.clear()
	check(not await is_lured(agent))
	check_eq(barks, ["not_fooled"])
	await seconds(31)
	check(await is_lured(agent))


func test_with_no_trick_limit_a_trick_always_works():
	field()
	var agent := guard(Vector3.ZERO, {trick_limit = 0})
	for i in 4:
		check(await is_lured(agent))


func test_a_guard_who_is_wise_to_noises_still_checks_a_glimpse_and_a_gunshot():
	field()
	var agent := guard(Vector3.ZERO, {trick_limit = 1})
	check_eq([await is_lured(agent), await is_lured(agent)], [true, false])
	await seconds(8)
	var thief := player(NOISE)
	await until_state(agent, Wary.STATE_SUSPICIOUS, 2)
	thief.get_node("Target").visibility = 0.0
	thief.position.x = 30
	await until(func(): return where(agent).distance_to(NOISE) < 1.5, 5)
	await until_state(agent, Wary.STATE_IDLE, 10)
	Wary.report_noise_3d(null, -NOISE, &"gunshot")
	await until(func(): return where(agent).distance_to(-NOISE) < 1.5, 6)


func test_barks_follow_an_encounter():
	field()
	var agent := guard()
	var moments := []
	agent.barked.connect(func(bark): moments.append([String(bark), STATE_NAMES[agent.get_state()]]))
	var thief := player(NOISE)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	thief.get_node("Target").visibility = 0.0
	thief.position.x = 30
	await until_state(agent, Wary.STATE_IDLE, 25)
	await ticks(2)
	var expected := [
		["saw_something", "suspicious"],
		["spotted_target", "alerted"],
		["lost_target", "searching"],
		["all_clear", "idle"],
	]
	check_eq(moments, expected)


func test_a_flight_is_barked():
	field()
	var agent := guard()
	var barks := record_barks([agent])
	player(NOISE)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	agent.health_ratio = 0.1
	await until_state(agent, Wary.STATE_FLEEING, 1)
	await ticks(2)
	check_eq(barks, ["saw_something", "spotted_target", "fleeing"])


func test_evidence_is_barked_once():
	var barks := record_barks([fixed_guard(), fixed_guard(Vector3.RIGHT)])
	for kind in [Wary.EVIDENCE_DOOR, Wary.EVIDENCE_BODY]:
		var evidence := WaryEvidence3D.new()
		evidence.kind = kind
		evidence.position = NOISE
		add_child(evidence)
		await seconds(2)
	check_eq(barks, ["found_evidence", "found_body"])


func test_a_bark_is_not_repeated_within_a_squad_for_a_while():
	var agents := [0, 1, 2, 100].map(
		func(x): return fixed_guard(Vector3(x, 0, 0), {trick_limit = 0})
	)
	agents[2].get_blackboard().squad = &"east"
	var barks := [agents.slice(0, 2), [agents[2]], [agents[3]]].map(record_barks)
	for step in [[3.0, 1], [3.5, 1], [0.0, 2]]:
		await pebble()
		await pebble(NOISE + Vector3.RIGHT * 100)
		check_eq(
			barks.map(func(it): return it.count("heard_something")), [step[1], step[1], step[1]]
		)
		agents.map(func(it): it.return_to_patrol())
		await seconds(step[0])


func test_the_last_to_give_up_sounds_the_all_clear():
	field()
	var hasty := guard(Vector3.ZERO, {search_duration = 1.0})
	# Still on the way when the other gives up.
	var late := guard(Vector3(0, 0, 18), {search_duration = 3.0})
	var barks := [record_barks([hasty]), record_barks([late])]
	await ticks(3)
	Wary.report_noise_3d(null, NOISE, &"gunshot")
	await until_state(late, Wary.STATE_SEARCHING, 1)
	await until_state(hasty, Wary.STATE_IDLE, 5)
	await until_state(late, Wary.STATE_IDLE, 10)
	await ticks(2)
	check_eq(barks, [["heard_something"], ["all_clear"]])


func test_a_guard_who_is_gone_silences_nobody():
	var first := fixed_guard()
	var second := fixed_guard(Vector3.RIGHT, {hearing_enabled = false})
	var barks := [record(first.barked), record(second.barked)]
	await ticks(3)
	Wary.report_noise_3d(null, Vector3(0, 0, 5), &"gunshot")
	await ticks(3)
	first.get_parent().free()
	second.profile.hearing_enabled = true
	Wary.report_noise_3d(null, Vector3(0, 0, 5), &"gunshot")
	await ticks(3)
	check_eq(barks, [[[&"heard_something"]], [[&"heard_something"]]])

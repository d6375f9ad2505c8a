extends "res://support/objects.gd"
## Hiding places, and the searches that open them.

const LOCKERS := [Vector2(5, 0), Vector2(-4, 4), Vector2(2, -5), Vector2(-5, -3), Vector2(3, 5)]


func locker(point: Vector2) -> Node:
	stage.wall(Rect2(point - Vector2(0.5, 0.5), Vector2.ONE))
	return place("WaryHidingPlace", point)


func hide_in(hiding_place: Node, body: Node) -> void:
	body.global_position = hiding_place.global_position
	check(hiding_place.enter(body))


func test_whoever_is_inside_is_unseen_until_they_leave():
	await on_each(_hide, MESHES)


func _hide():
	await lay_out()
	var bush := place("WaryHidingPlace", Vector2(3, 0))
	var player := stage.player(Vector2(3, 0))
	var signals := [record(bush.entered), record(bush.left)]
	hide_in(bush, player)
	var agent := guard(Vector2.ZERO)
	await seconds(3)
	check_eq(agent.get_alert().get_level(), 0.0)
	check_eq(agent.get_perception().explain(player).reason, "hidden")
	check_eq(bush.get_occupants(), [player])
	bush.leave(player)
	await until(agent.can_see_target, 3)
	check_eq(signals, [[[player]], [[player]]])


func test_a_guard_who_saw_them_get_into_a_bush_still_sees_them_for_as_long_as_it_lives():
	await on_each(_watch_bush, MESHES)


func _watch_bush():
	await lay_out()
	var bush := place("WaryHidingPlace", Vector2(5, 0))
	var player := stage.player(Vector2(5, 0))
	var witness := guard(Vector2.ZERO)
	await until(witness.can_see_target, 3)
	hide_in(bush, player)
	await seconds(3)
	check(witness.can_see_target())
	witness.get_parent().free()
	var other := guard(Vector2.ZERO)
	await seconds(3)
	check_eq(other.get_alert().get_level(), 0.0)


func test_a_guard_who_saw_them_get_into_a_locker_goes_straight_to_open_it():
	await on_each(_watch_locker, GROUNDS)


func _watch_locker():
	var lockers := LOCKERS.map(locker)
	await lay_out()
	var player := stage.player(Vector2(4, 0))
	var witness := guard(Vector2(-2, 0))
	var found := record(lockers[0].found)
	var others := lockers.slice(1).map(func(it): return record(it.searched))
	await until(witness.can_see_target, 3)
	hide_in(lockers[0], player)
	await until(func(): return found.size(), 5)
	check_eq(found, [[player, witness.get_parent()]])
	check_eq(others, [[], [], [], []])
	check_eq(lockers[0].get_occupants(), [])


## Returns each opening in turn, as its tick, its locker and its guard.
func _search(occupied: int) -> Array:
	var lockers := LOCKERS.map(locker)
	var far := locker(Vector2(-11, 10))
	await lay_out()
	var player := stage.player(Vector2(0, 12))
	hide_in(far if occupied < 0 else lockers[occupied], player)
	var agents := [guard(Vector2(-1, 1)), guard(Vector2(1, 1))]
	var openings := []
	var start := Engine.get_physics_frames()
	for index in lockers.size():
		var note := func(by): openings.append([Engine.get_physics_frames() - start, index, by.name])
		lockers[index].searched.connect(note)
	await ticks(5)
	stage.noise(Vector2.ZERO, &"gunshot")
	await until_state(agents[0], Wary.STATE_SEARCHING, 1)
	var has_ended := func():
		if agents.any(func(it): return it.get_target()):
			return true
		return agents.all(func(it): return it.get_state() == Wary.STATE_IDLE)
	await until(has_ended, 45)
	check_eq(agents.any(func(it): return it.get_target() == player), occupied >= 0, ground_name())
	return openings


func test_a_squad_opens_each_place_once_and_shares_them_out():
	await on_each(_open_all, GROUNDS)


func _open_all():
	var openings := await _search(-1)
	var lockers := openings.map(func(it): return it[1])
	lockers.sort()
	check_eq(lockers, range(LOCKERS.size()), ground_name())
	var by_first := openings.filter(func(it): return it[2] == &"Guard").size()
	check(by_first in [2, 3], str(openings))


func test_a_search_is_the_same_whichever_place_is_occupied_until_that_is_opened():
	for ground in MESHES:
		var runs := []
		for occupied in range(-1, LOCKERS.size()):
			await on_each(func(): runs.append(await _search(occupied)), [ground])
		for occupied in LOCKERS.size():
			var run: Array = runs[occupied + 1]
			check_eq(run[-1][1], occupied)
			check_eq(run, runs[0].slice(0, run.size()))


func test_a_hidden_body_is_found_only_by_a_search():
	await on_each(_hide_body.bind(false), MESHES)
	await on_each(_hide_body.bind(true), MESHES)


func _hide_body(is_ragdoll: bool):
	await lay_out()
	var bush := place("WaryHidingPlace", Vector2(4, 0))
	var body: Node
	if is_ragdoll:
		body = place("Node", Vector2(4, 0))
		place("WaryEvidence", Vector2.ZERO, {}, body)
	else:
		var victim := guard(Vector2(4, 0))
		body = victim.get_parent()
		await ticks(2)
		kill(victim)
	hide_in(bush, body)
	await ticks(5)
	var agent := guard(Vector2.ZERO)
	var evidence := record(agent.evidence_found)
	var found := record(bush.found)
	await seconds(3)
	check_eq(evidence, [])
	stage.noise(Vector2(1, 0), &"gunshot")
	await until(func(): return evidence.size(), 30)
	check_eq(found, [[body, agent.get_parent()]])


func test_only_what_can_be_hidden_takes_up_room():
	await on_each(_fill, MESHES)


func _fill():
	await lay_out()
	var crate := place("WaryHidingPlace", Vector2(9, 9))
	var agent := guard(Vector2.ZERO, {sight_enabled = false})
	var players := [stage.player(Vector2(9, 0)), stage.player(Vector2(9, 2))]
	await ticks(2)
	check(not crate.enter(agent.get_parent()) and not crate.enter(stage.crate(Rect2(5, 5, 1, 1))))
	check(crate.enter(players[0]) and crate.enter(players[0]) and not crate.enter(players[1]))
	players[0].free()
	agent.knock_out(2)
	check(crate.enter(agent.get_parent()))
	await until(func(): return crate.get_occupants().is_empty(), 8)
	expect_message([suffix(), "enter()", "null"])
	check(not crate.enter(null))


func test_leaving_one_of_two_bushes_that_overlap_shows_nobody():
	await on_each(_step_back, MESHES)


func _step_back():
	var bushes := [place("WaryHidingPlace", Vector2(3, 0)), place("WaryHidingPlace", Vector2(4, 0))]
	var player := stage.player(Vector2(3, 0))
	for bush in bushes:
		bush.enter(player)
		await ticks(2)
	bushes[1].leave(player)
	var agent := guard(Vector2.ZERO)
	agent.movement = Wary.MOVEMENT_NONE
	await seconds(2)
	check_eq(agent.get_perception().explain(player).reason, "hidden")

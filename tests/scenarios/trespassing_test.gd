extends "res://support/society.gd"
## Guards who warn a trespasser, escort it out, and attack if it refuses.

const ALL_GROUNDS := ["3d", "2d", "3d graph", "2d graph"]
## The kitchen is south of a wall, whose doorway is at x = 6.
const INSIDE := Vector2(-2, 6)
const WAY_OUT := [Vector2(6, 2), Vector2(6, -3)]


func _house(with_doors := []) -> void:
	await rooms([6], with_doors)
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	zone(Rect2(-25, 0, 50, 25), ["chef"], Wary.ZONE_TRESPASSING)


func test_a_trespasser_is_warned_and_led_out_and_then_left_alone():
	await on_each(_comply, ALL_GROUNDS)


func _comply():
	await _house()
	var post := INSIDE + Vector2(-5, 0)
	var agent := guard(post)
	var player := dressed(INSIDE)
	var barks := record_barks(agent)
	var statuses := record_statuses(player)
	var attacks := record(agent.attack_started)
	await until(func(): return "trespass_warning" in barks, 4)
	await seconds(4)
	check(gap(agent, player) < 3.5, "%s: it comes over" % ground_name())
	var lead := INSIDE.distance_to(WAY_OUT[0]) - stage.where(agent).distance_to(WAY_OUT[0])
	check(lead > 1, "%s: it shows the way" % ground_name())
	var gaps := []
	await stroll(player, WAY_OUT.slice(0, 1), 1.3, func(): gaps.append(gap(agent, player)))
	check(
		gaps.max() < 4.5 and gaps.min() > 0.8, "%s: %s" % [ground_name(), [gaps.min(), gaps.max()]]
	)
	await stroll(player, WAY_OUT.slice(1), 1.3)
	await until(func(): return stage.where(agent).distance_to(post) < 0.6, 25)
	check_eq(
		barks.filter(func(it): return it != "saw_something"),
		["trespass_warning", "escorted_out"],
		ground_name()
	)
	check_eq(
		[statuses, attacks, crimes_of(agent)], [["trespassing", "unnoticed"], [], []], ground_name()
	)


func test_one_who_stays_gets_a_final_warning_and_is_attacked():
	await on_each(_refuse, MESHES)


func _refuse():
	await _house()
	var agent := guard(INSIDE + Vector2(-5, 0), {trespass_time = 5.0})
	var player := dressed(INSIDE)
	var barks := record_barks(agent)
	await until(func(): return "trespass_warning" in barks, 4)
	check_near(await until(func(): return "final_warning" in barks, 5), 3, 0.4)
	check_near(await until_state(agent, Wary.STATE_COMBAT, 5), 2, 0.4)
	await until_status(player, "hunted", 0.2)
	check_eq(crimes_of(agent), [["refusal", "", null]])


func test_every_warning_is_spoken_however_soon_after_the_last():
	await on_each(_come_again, MESHES)


func _come_again():
	await _house()
	var agent := facing(Vector2.UP, guard(Vector2(6, 5), {bark_interval = 60.0}))
	var player := dressed(Vector2(6, -1))
	var barks := record_barks(agent)
	for visit in 2:
		player.position = stage.at(stage.where(agent).lerp(Vector2(6, 0), 0.8))
		await until(func(): return barks.count("trespass_warning") > visit, 4)
		await stroll(player, [Vector2(6, -1)], 4)
		await until(func(): return barks.count("escorted_out") > visit, 1)
		await until_state(agent, Wary.STATE_IDLE, 1)
		await seconds(6)


func test_pacing_to_and_fro_is_no_way_to_stay():
	await on_each(_stall, MESHES)


func _stall():
	await _house()
	var agent := guard(INSIDE + Vector2(-5, 0), {trespass_time = 5.0})
	var player := dressed(INSIDE)
	for i in 4:
		await stroll(player, [INSIDE + Vector2(2, -1), INSIDE])
	check_eq(agent.get_state(), Wary.STATE_COMBAT)


func test_one_guard_escorts_while_the_others_watch_and_another_takes_over():
	await on_each(_share, MESHES)


func _share():
	await _house()
	var posts := [INSIDE + Vector2(-6, -1), INSIDE + Vector2(-6, 1), INSIDE + Vector2(-7, 3)]
	var agents := posts.map(func(post): return guard(post, {trespass_time = 30.0}))
	var player := dressed(INSIDE)
	var escorts := func(): return agents.filter(func(it): return gap(it, player) < 4)
	await seconds(8)
	check_eq(escorts.call().size(), 1, ground_name())
	var first: Node = escorts.call()[0]
	agents.erase(first)
	first.get_parent().free()
	await seconds(7)
	check_eq(escorts.call().size(), 1, ground_name())


func test_one_who_slips_away_is_searched_for_and_the_right_disguise_ends_nothing_in_view():
	await on_each(_slip_away, MESHES)
	await on_each(_change_in_view, MESHES)


func _slip_away():
	await _house()
	var agent := guard(INSIDE + Vector2(-5, 0))
	var player := dressed(INSIDE)
	var barks := record_barks(agent)
	await until(func(): return "trespass_warning" in barks, 4)
	player.position = stage.at(Vector2(-13, -13))
	await until_state(agent, Wary.STATE_SEARCHING, 8)
	await seconds(0.3)
	check_eq(status_of(player), "unnoticed")
	await until_state(agent, Wary.STATE_IDLE, 40)


func _change_in_view():
	await _house()
	var agent := guard(INSIDE + Vector2(-5, 0))
	var player := dressed(INSIDE)
	var barks := record_barks(agent)
	await until(func(): return "trespass_warning" in barks, 4)
	target_of(player).disguise = &"chef"
	await until_state(agent, Wary.STATE_COMBAT, 4)


func test_the_escort_opens_a_shut_door():
	await on_each(_through_a_door, MESHES)


func _through_a_door():
	await _house([6])
	var agent := guard(INSIDE + Vector2(-5, 0))
	var player := dressed(INSIDE)
	var barks := record_barks(agent)
	var door: Node = stage.get_node("Leaf/Door")
	await until(func(): return "trespass_warning" in barks, 4)
	await seconds(3)
	await stroll(player, [Vector2(5.5, 1.2)], 1.3)
	await until(door.is_open, 5)
	await stroll(player, [Vector2(6, -3)], 1.3)
	await until(func(): return "escorted_out" in barks, 3)


func test_a_camera_calls_no_fight_on_a_trespasser_who_leaves():
	await on_each(_camera, MESHES)


func _camera():
	await _house()
	var camera := guard(INSIDE + Vector2(-5, 0))
	camera.movement = Wary.MOVEMENT_NONE
	var player := dressed(INSIDE)
	var barks := record_barks(camera)
	await until(func(): return "trespass_warning" in barks, 4)
	player.position = stage.at(Vector2(-13, -13))
	await seconds(15)
	check_eq([camera.get_target(), crimes_of(camera)], [null, []])

extends "res://support/queries.gd"
## The stock queries' answers, checked with the engine's own rays and by walking there.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const THREAT := Vector3(0, 0, -7)


func test_the_hiding_spot_is_hidden_and_reachable_though_open_ground_is_further():
	ground()
	pen(0, 14)
	wall(-6, -5, 0.4, 3)
	# The pen's shadow is out of reach too.
	wall(0, 12, 80, 0.4)
	bake()
	var agent := asker()
	await foe(agent, THREAT)
	var spot := await best(agent, load(STOCK % "hiding_spot"))
	check(spot.x < -6 and spot.length() < 15.1, str(spot))
	check_eq(await walk(agent, spot, 15), Wary.MOVE_ARRIVED)
	check_near(where(agent), spot, 0.5)
	check(not is_clear(THREAT, where(agent)))


func test_the_nearest_cover_outranks_the_furthest_open_ground():
	ground()
	# This cover is past the target, and all its shadow is nearer to that than open ground is.
	wall(0, -10, 4, 0.4)
	bake()
	var agent := asker()
	await foe(agent, THREAT)
	var spot := await best(agent, load(STOCK % "hiding_spot"))
	check(not is_clear(THREAT, spot) and spot.distance_to(THREAT) < 10, str(spot))


func test_with_no_cover_the_hiding_spot_is_far():
	field()
	var agent := asker()
	await foe(agent, THREAT)
	check_near(await best(agent, load(STOCK % "hiding_spot")), Vector3(0, 0, 15), 0.5)


func test_the_firing_position_sees_the_target():
	ground()
	wall(-1, -3, 7, 0.4)
	bake()
	var agent := asker()
	var thief := await foe(agent, THREAT)
	check(not is_clear(THREAT, where(agent)))
	for i in 8:
		agent.set_target(thief)
		var from := where(agent)
		var spot := await best(agent, load(STOCK % "firing_position"))
		check(spot.distance_to(from) > 2.4 and spot.distance_to(THREAT) < 8.1, str(spot))
		check_eq(await walk(agent, spot, 15), Wary.MOVE_ARRIVED)
		check(is_clear(where(agent), THREAT), str(spot))


func test_the_flank_is_to_the_side_that_is_open():
	ground()
	wall(2, -7, 0.4, 8)
	bake()
	var agent := asker()
	await foe(agent, THREAT)
	for i in 10:
		var spot := await best(agent, load(STOCK % "flank"))
		check_near(rad_to_deg((spot - THREAT).angle_to(-THREAT)), 82.5, 28)
		check(spot.x < -3 and is_clear(spot, THREAT), str(spot))


func test_the_search_point_is_near_the_centre_and_round_a_corner():
	ground()
	wall(0, -8, 8, 0.4)
	bake()
	var agent := asker(Vector3.ZERO, {search_radius = 5.0})
	agent.start_investigation(THREAT - Vector3(0, 0, 3))
	for i in 10:
		var spot := await best(agent, load(STOCK % "search_point"))
		check(spot.distance_to(Vector3(0, 0, -10)) < 5.1, str(spot))
		check(not is_clear(where(agent), spot), str(spot))


func test_where_a_hidden_target_really_is_changes_nothing():
	ground()
	wall(5, 3, 4, 0.4)
	wall(0, -20, 80, 0.4)
	bake()
	var agent := asker(Vector3.ZERO, {sight_enabled = true, occlusion_mask = WORLD | CHARACTERS})
	var thief := player(THREAT)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	var asked: WaryQuery = load(STOCK % "hiding_spot").duplicate()
	asked.mode = Wary.QUERY_ALL
	var answers := []
	for real in [Vector3(-30, 0, -25), Vector3(30, 0, -35), Vector3(0, 0, 6)]:
		thief.position = real
		await seconds(0.6)
		var result := await answer(agent, asked)
		answers.append([result.get_locations(), result.get_scores()])
	check(answers[0][0].size() > 100)
	check(answers[0] == answers[1] and answers[0] == answers[2])

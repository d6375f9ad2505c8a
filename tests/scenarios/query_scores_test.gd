extends "res://support/queries.gd"
## How tests filter and score, and what each mode gives.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const LINE := [Vector3(2, 0, 0), Vector3(4, 0, 0), Vector3(8, 0, 0), Vector3(12, 0, 0)]


## `expected` has the score of each place that should pass.
func check_scores(agent: Node, asked: WaryQuery, expected: Dictionary, tolerance := 0.001):
	var result := await answer(agent, asked)
	var scores := Array(result.get_scores())
	check_places(result.get_locations(), expected.keys(), asked.to_ron())
	for i in scores.size():
		check_near(scores[i], expected.get(result.get_locations()[i], INF), tolerance)
		check(i == 0 or scores[i] <= scores[i - 1], "best first")


func clutter() -> void:
	ground()
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for i in 30:
		var at := Vector2.from_angle(random.randf() * TAU) * random.randf_range(4, 16)
		wall(at.x, at.y, [0.4, 3][i % 2], [3, 0.4][i % 2])
	bake()


func test_each_purpose_and_weight():
	var agent := fixed_guard()
	var posts := markers(LINE)
	var cases := {
		"weight: 2": {LINE[1]: 0.4, LINE[2]: 2},
		"weight: -2": {LINE[1]: -0.4, LINE[2]: -2},
		"purpose: Filter": {LINE[1]: 0, LINE[2]: 0},
		"purpose: Score": {LINE[0]: 0, LINE[1]: 0.2, LINE[2]: 1, LINE[3]: 1},
	}
	for fields in cases:
		var distance := "DistanceTest(minimum: 3, maximum: 8, %s)" % fields
		await check_scores(agent, query(posts, distance), cases[fields])
	var both := "DistanceTest(maximum: 4, weight: 3), DistanceTest(maximum: 8, weight: -1)"
	await check_scores(agent, query(posts, both), {LINE[0]: 1.25, LINE[1]: 2.5})


func test_a_curve_scores_as_the_engine_samples_it():
	var agent := fixed_guard()
	var places := range(21).map(func(i): return Vector3(i / 2.0, 0, 0))
	var asked := query(markers(places), "DistanceTest(maximum: 10)")
	var curve := Curve.new()
	curve.add_point(Vector2(0.1, 0.2), 0, 3)
	curve.add_point(Vector2(0.5, 0.9), -0.2, -1)
	curve.add_point(Vector2(0.85, 0.3), 1, 0)
	asked.tests[0].curve = curve
	for height in [0.9, 0.5]:
		curve.set_point_value(1, height)
		await seconds(0.5)
		var expected := {}
		for place in places:
			expected[place] = curve.sample(place.x / 10)
		await check_scores(agent, asked, expected)


func test_a_curve_of_pairs_is_straight_between_them():
	var peak := "DistanceTest(maximum: 16, curve: [[0, 0], [0.25, 1], [0.75, 0]])"
	var expected := {LINE[0]: 0.5, LINE[1]: 1, LINE[2]: 0.5, LINE[3]: 0}
	await check_scores(fixed_guard(), query(markers(LINE), peak), expected)


func test_direction():
	field()
	var agent := asker()
	await foe(agent, Vector3(0, 0, -10))
	var places := [Vector3(0, 0, -5), Vector3(5, 0, -10), Vector3(0, 0, -15)]
	var posts := markers(places)
	var expected := {places[0]: 0, places[1]: 0.5, places[2]: 1}
	await check_scores(agent, query(posts, "DirectionTest()"), expected, 0.01)
	var ahead := query(posts, "DirectionTest(context: Self, maximum: 10, purpose: Filter)")
	await check_scores(agent, ahead, {places[0]: 0, places[2]: 0})


func test_sight_standing_and_crouching():
	ground()
	wall(-6, -2, 4, 0.4)
	box(Vector3(6, 0.6, -2), Vector3(4, 1.2, 0.4))
	bake()
	var agent := asker()
	await foe(agent, Vector3(0, 0, -20))
	var places := [Vector3(-6.5, 0, -1), Vector3(0, 0, -1), Vector3(6.5, 0, -1)]
	var posts := markers(places)
	var cases := {"": [1, 2], "visible: false": [0], "visible: false, height: 0.9": [0, 2]}
	for fields in cases:
		var found := await ask(agent, query(posts, "SightTest(%s)" % fields))
		check_places(found, cases[fields].map(func(i): return places[i]), fields)


func test_reachable_and_path_length():
	ground()
	pen(10, 0)
	wall(-3, 0, 0.4, 14)
	bake()
	var agent := asker()
	var places := [Vector3(10, 0, 0), Vector3(0, 0, 6), Vector3(-6, 0, 0)]
	var posts := markers(places)
	await check_scores(agent, query(posts, "ReachableTest()"), {places[1]: 1, places[2]: 1})
	var length := query(posts, "PathLengthTest(purpose: Score, maximum: 100, weight: 100)")
	await check_scores(agent, length, {places[1]: 6, places[2]: 16.6}, 0.7)


func test_spacing_counts_allies_alone():
	var agent := fixed_guard(Vector3(2, 0, 0), {sight_enabled = false})
	fixed_guard(Vector3(9, 0, 0), {sight_enabled = false})
	fixed_guard(Vector3(4, 0, 0), {sight_enabled = false, faction = &"thieves"})
	await ticks(2)
	var spacing := query(markers(LINE), "SpacingTest(minimum: 2, maximum: 6)")
	await check_scores(agent, spacing, {LINE[0]: 1, LINE[1]: 0.75, LINE[3]: 0.25})


func test_light_prefers_a_lit_or_a_dark_place():
	field()
	var lamp := OmniLight3D.new()
	lamp.position = Vector3(8, 2, 0)
	add_child(lamp)
	var agent := asker()
	var posts := markers([Vector3(8, 0, 0), Vector3(-8, 0, 0)])
	for weight in [1, -1]:
		var light := query(posts, "LightTest(weight: %d)" % weight, "")
		check_eq(await best(agent, light), Vector3(8 * weight, 0, 0))


func test_the_best_is_the_first_of_all():
	clutter()
	var agent := asker()
	await foe(agent, Vector3(0, 0, -19))
	var ripple := scripted("a", func(_context, at): return absf(sin(at.x * at.z)))
	var swell := scripted("b", func(_context, at): return absf(cos(at.x)), "weight: -2")
	for tests in [
		"SightTest(visible: false), PathLengthTest(weight: -1)",
		"SightTest(purpose: Score), PathLengthTest(context: Target, minimum: 9, weight: -2)",
		"SightTest(purpose: Score), DistanceTest(context: Target, weight: -3), PathLengthTest()",
		"%s, DirectionTest(minimum: 10), %s, SightTest(purpose: Score)" % [ripple, swell],
	]:
		var grid := "GridGenerator(radius: 14)"
		var all := await answer(agent, query(grid, tests))
		var one := await answer(agent, query(grid, tests, "mode: Best"))
		check(all.get_locations().size() > 50)
		check_eq(one.get_locations(), all.get_locations().slice(0, 1), tests)
		check_eq(one.get_scores()[0], all.get_scores()[0], tests)


func test_near_cover_is_found_without_trying_far_places():
	clutter()
	var agent := asker()
	await foe(agent, Vector3(0, 0, -19))
	var tests := "SightTest(visible: false), PathLengthTest(weight: -1)"
	var result := agent.run_query(query("GridGenerator(radius: 20)", tests, ""))
	await ticks(2)
	check_eq(result.get_locations().size(), 1)


func test_near_best_picks_among_the_near_best_alone():
	var agent := fixed_guard()
	var posts := markers([10, 9.5, 9, 7, 2].map(func(x): return Vector3(x, 0, 0)))
	var asked := query(posts, "DistanceTest(maximum: 10)", "mode: NearBest, near_best_share: 0.15")
	var picks := {}
	for i in 60:
		picks[await best(agent, asked)] = true
	check_places(picks.keys(), [Vector3(10, 0, 0), Vector3(9.5, 0, 0), Vector3(9, 0, 0)])


func test_rays_keep_to_a_quarter_of_the_budget():
	var setting := "wary/budgets/rays_per_tick"
	var usual = ProjectSettings.get_setting(setting)
	ProjectSettings.set_setting(setting, 120)
	await ticks(2)
	field()
	var agent := asker()
	await foe(agent, Vector3(0, 0, -20))
	var result := agent.run_query(query("GridGenerator(radius: 20)", "SightTest()"))
	var rays := []
	while not result.is_finished() and rays.size() < 1000:
		await ticks(1)
		rays.append(Performance.get_custom_monitor(&"wary/rays"))
	ProjectSettings.set_setting(setting, usual)
	check_eq(result.get_locations().size(), 41 * 41)
	check(rays.size() >= 41 * 41 * 3 / 30, "%d ticks" % rays.size())
	# The first figures are means that reach back before this test.
	check_near(rays.slice(30).max(), 30, 2)

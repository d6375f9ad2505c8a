extends "../guards.gd"
## Queries, with their generators and tests. The guard's target is on an island, behind a low wall.

const Diary := preload("res://support/probes/diary.gd")

const RING := "RingGenerator(radius: 6, count: 12)"
const SCRIPT := 'script: "res://support/probes/query_test.gd", properties: {"label": "east"}'
const KEYED := {context = Wary.CONTEXT_KEY, context_key = &"here"}
const AIMED := {toward = Wary.CONTEXT_KEY, toward_key = &"here"}

var _keys := {here = Vector3(0, 0, 2), there = Vector3(7, 0, -3)}


func list_dimensions() -> Array:
	return ["3D"]


func list_rows() -> Array:
	return _list_queries() + _list_generators() + _list_tests()


func _list_queries() -> Array:
	var grid := func(): return _query("GridGenerator()").generator
	var whole := {generator = grid, tests = [], mode = Wary.QUERY_BEST}
	var far := "DistanceTest(context: Target)"
	return [
		row("WaryQuery", _ask.bind(RING, far), whole),
		row(
			"WaryQuery",
			_ask.bind(RING, far),
			{near_best_share = 1.0},
			{mode = Wary.QUERY_NEAR_BEST, near_best_share = 0.0}
		),
		row("WaryQuery", _ask_after_an_ally.bind(RING, far), {claim_radius = 5.0}),
	]


func _list_generators() -> Array:
	var rings := {inner_radius = 1.0, rings = 2, count = 5}
	var cone := rings.merged({angle = 30.0, toward = Wary.CONTEXT_TARGET})
	return (
		_generator("GridGenerator", "", {spacing = 3.0})
		+ _generator("RingGenerator", "", {count = 5})
		+ _generator("DonutGenerator", "", rings)
		+ _generator("ConeGenerator", "", cone)
		+ _generator("RandomGenerator", "", {count = 5})
		+ _generator("GroupGenerator", 'group: "posts"', {group = &"bins"})
	)


func _list_tests() -> Array:
	var own := {context = Wary.CONTEXT_SELF}
	var foe := {context = Wary.CONTEXT_TARGET}
	var lengths := foe.merged({minimum = 3.0, maximum = 10.0})
	var angles := own.merged({toward = Wary.CONTEXT_TARGET, minimum = 20.0, maximum = 90.0})
	var shares := {minimum = 0.2, maximum = 0.6}
	return (
		_test("DistanceTest", "", lengths)
		+ _test("DirectionTest", "", angles)
		+ _test("SightTest", "", own.merged({visible = false, height = 0.5}))
		+ _test("LineOfFireTest", "", own)
		+ _test("CoverTest", "", own)
		+ _test("PathLengthTest", "", lengths)
		+ _test("ReachableTest", "", foe)
		+ _test("LightTest", "", shares)
		+ _test("SpacingTest", "", {minimum = 2.0, maximum = 10.0})
		+ _test("QueryTest", SCRIPT, shares)
	)


func _generator(kind: String, fields: String, changes: Dictionary) -> Array:
	var situation := func(): return _ask("%s(%s)" % [kind, fields]).generator
	return _complete(kind, situation, changes.merged({context = Wary.CONTEXT_TARGET, radius = 2.0}))


func _test(kind: String, fields: String, changes: Dictionary) -> Array:
	var situation := func(): return _ask(RING, "%s(%s)" % [kind, fields]).tests[0]
	var common := {purpose = Wary.TEST_FILTER, weight = -2.0}
	if "minimum" in changes:
		common.curve = func():
			return _query(RING, "LightTest(curve: [[0, 1], [1, 0]])").tests[0].curve
	return _complete(kind, situation, changes.merged(common))


## Adds the `_key` twins. That of a context counts only while the context is a key.
func _complete(kind: String, situation: Callable, changes: Dictionary) -> Array:
	var rows := [with_keys(row("Wary" + kind, situation, changes), _give)]
	for property in CONTEXTS:
		if property in changes:
			var base := KEYED if property == "context" else AIMED
			rows.append(row("Wary" + kind, situation, {property + "_key": &"there"}, base))
	return rows


func _give(value) -> StringName:
	_keys.given = value
	return &"given"


func _query(generator: String, tests := "") -> WaryQuery:
	return WaryQuery.from_ron("(generator: %s, tests: [%s], mode: All)" % [generator, tests])


func _ask(generator: String, tests := "") -> WaryQuery:
	duration = 0.3
	field([Rect2(-10, -10, 13, 20), Rect2(4, -10, 10, 20)])
	slab(Vector3(3.5, 0.6, 0), Vector3(0.4, 1.2, 20))
	stage.wall(Rect2(3.3, -6, 0.4, 4))
	agent = stage.guard(Vector2.ZERO)
	still()
	admit(Vector2(7, 3))
	ally(Vector2(-5, 1))
	for index in 6:
		var marker := stage.put(Marker3D.new(), Vector2(index * 2 - 5, 0))
		marker.add_to_group(&"posts" if index % 2 else &"bins")
	attach(OmniLight3D.new(), stage).position = Vector3(0, 2, 5)
	Diary.cues["east test"] = func(_context, place): return (place.x + 7) / 14
	tree_exiting.connect(func(): Diary.cues.clear())
	var query := _query(generator, tests)
	after(0.05, agent.set_target.bind(player))
	after(0.15, _send.bind(query))
	return query


func _ask_after_an_ally(generator: String, tests: String) -> WaryQuery:
	var query := _ask(generator, tests)
	var claim := WaryQuery.from_ron("(generator: RingGenerator(radius: 1))")
	after(0.1, ally(Vector2(0, 6)).run_query.bind(claim))
	return query


func _send(query: WaryQuery) -> void:
	for key in _keys:
		agent.get_blackboard().set_value(key, _keys[key])
	var result: WaryQueryResult = agent.run_query(query)
	witness.watch("the answer", func(): return [result.get_scores(), result.get_locations()])

extends "res://support/trees.gd"
## A scenario with builders for queries.

const STOCK := "res://addons/wary/stock/queries/%s.ron"
const EYE := Vector3(0, 1.6, 0)


func query(generator: String, tests := "", fields := "mode: All") -> WaryQuery:
	return WaryQuery.from_ron("(generator: %s, tests: [%s], %s)" % [generator, tests, fields])


## The RON of a script test whose value is `answer`, a function of the context and the place.
func scripted(label: String, answer: Callable, fields := "") -> String:
	cues[label + " test"] = answer
	var parts := [PROBES, label, fields]
	return 'QueryTest(script: "%squery_test.gd", properties: {"label": "%s"}, %s)' % parts


## A guard that stands still in every state, and senses nothing by itself.
func asker(at := Vector3.ZERO, settings := {}) -> WaryAgent3D:
	var still := {sight_enabled = false, avoidance_enabled = false}
	for state in ["idle", "suspicious", "alerted", "combat", "searching"]:
		still[state + "_tree"] = tree("Stay()")
	return guard(at, still.merged(settings, true))


## Gives the agent a target, and returns that.
func foe(agent: Node, at: Vector3) -> CharacterBody3D:
	var body := player(at)
	await ticks(2)
	agent.set_target(body)
	await ticks(2)
	return body


## Puts a marker at each place, and returns the RON of a generator of them.
func markers(places: Array, group := "posts") -> String:
	for place in places:
		var marker := Marker3D.new()
		marker.position = place
		marker.add_to_group(group)
		add_child(marker)
	return 'GroupGenerator(group: "%s", radius: 50)' % group


func answer(agent: Node, asked: WaryQuery) -> WaryQueryResult:
	var result: WaryQueryResult = agent.run_query(asked)
	await until(result.is_finished, 10)
	return result


func ask(agent: Node, asked: WaryQuery) -> Array:
	return (await answer(agent, asked)).get_locations()


## The one place that a query gives.
func best(agent: Node, asked: WaryQuery) -> Vector3:
	var places := await ask(agent, asked)
	check_eq(places.size(), 1, "places found")
	return places[0] if places else Vector3.INF


func check_places(actual: Array, expected: Array, message := "") -> void:
	check_eq(actual.size(), expected.size(), message)
	for place in expected:
		var is_there := actual.any(func(it): return it.distance_to(place) < 0.15)
		check(is_there, "%s: %s is not in %s" % [message, place, actual])


## Whether the engine finds nothing between the eyes of those who stand at two places.
func is_clear(from: Vector3, to: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(from + EYE, to + EYE, WORLD)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


## Four walls that shut in a square of 4 m.
func pen(x: float, z: float) -> void:
	for side in [-2, 2]:
		wall(x + side, z, 0.4, 4.4)
		wall(x, z + side, 4.4, 0.4)

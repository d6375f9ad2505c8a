extends "res://support/sourced.gd"
## Each story is written once, and must play out on every source of navigation.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const HIDING_SPOT := "res://addons/wary/stock/queries/hiding_spot.ron"


## A guard, once there is a copy of the mesh for it to ask about.
func ready_guard(point: Vector2, settings := {}) -> Node:
	var agent := stage.guard(point, settings)
	await settle()
	await ask(agent, WaryQuery.from_ron("(generator: RingGenerator(radius: 1, count: 4))"))
	return agent


func ask(agent: Node, query: WaryQuery) -> Array:
	var result: WaryQueryResult = agent.run_query(query)
	await expect(result.is_finished, 20, "the query ends")
	return Array(result.get_locations()).map(stage.plan)


func test_a_patrol_goes_round_a_wall():
	var story := func():
		var agent := await ready_guard(Vector2(12, 7))
		var stops := record(agent.patrol_stop_reached)
		agent.patrol_path = stage.route([Vector2(12, 7), Vector2(12, 15)])
		var keeps_clear := [true]
		var is_back := func():
			keeps_clear[0] = keeps_clear[0] and stage.is_clear(stage.where(agent), 0.27)
			return stops.size() == 3
		await expect(is_back, 18, "there and back")
		check(keeps_clear[0], source + ": clear of walls")
	await on_sources(story)


func test_a_search_covers_the_floor():
	var story := func():
		var agent := await ready_guard(Vector2(19, 15))
		stage.noise(Vector2(12, 7), &"gunshot")
		await expect(func(): return agent.get_search_map().size() > 10, 10, "a search map")
		var cells: Array = agent.get_search_map().keys().map(stage.plan)
		check(cells.all(stage.is_clear), source + ": no cell is in a wall")
		var is_there := func(): return stage.where(agent).distance_to(Vector2(12, 7)) < 3
		await expect(is_there, 15, "it goes to look")
	await on_sources(story)


func test_places_are_on_the_floor_and_cover_is_behind_the_wall():
	var story := func():
		var agent := await ready_guard(Vector2(17, 13), {sight_enabled = false})
		var all := "(generator: GridGenerator(radius: 8), tests: [ReachableTest()], mode: All)"
		var places := await ask(agent, WaryQuery.from_ron(all))
		check(places.size() > 100, "%s: %d places" % [source, places.size()])
		check_eq(places.filter(func(it): return not stage.is_clear(it, 0.25)), [], source)
		var foe := stage.player(Vector2(8, 16))
		await ticks(2)
		agent.set_target(foe)
		await ticks(2)
		var spots := await ask(agent, load(HIDING_SPOT))
		check(spots and spots[0].y < 10 and stage.is_clear(spots[0]), "%s: %s" % [source, spots])
	await on_sources(story)


func test_noise_goes_round_the_corner_and_not_through_the_wall():
	var story := func():
		var near := await ready_guard(Vector2(14.5, 13.5), {team_enabled = false})
		var far := stage.guard(Vector2(4.5, 13.5), {team_enabled = false})
		await settle()
		var heard := [near, far].map(func(it): return record(it.get_perception().perceived))
		for x in [14.5, 4.5]:
			stage.noise(Vector2(x, 8.5), &"run")
		await seconds(0.5)
		check_eq(heard.map(func(it): return it.size()), [1, 0], source)
	await on_sources(story)


func test_guards_pass_each_other():
	var story := func():
		var west := await ready_guard(Vector2(5, 6))
		var east := stage.guard(Vector2(15, 6))
		var results := [record(west.move_finished), record(east.move_finished)]
		west.move_to(stage.at(Vector2(15, 6)))
		east.move_to(stage.at(Vector2(5, 6)))
		var nearest := [INF]
		var have_arrived := func():
			nearest[0] = minf(nearest[0], stage.where(west).distance_to(stage.where(east)))
			return results == [[[Wary.MOVE_ARRIVED]], [[Wary.MOVE_ARRIVED]]]
		await expect(have_arrived, 8, "both arrive")
		check(nearest[0] > 0.75, "%s: %s m apart" % [source, nearest[0]])
	await on_sources(story)


func test_an_empty_server_region_counts_for_nothing():
	for kind in ["region_3d", "region_2d"]:
		await build(kind)
		stage.server_region()
		var agent := await ready_guard(Vector2(19, 15))
		stage.noise(Vector2(12, 7), &"gunshot")
		await expect(func(): return agent.get_search_map().size() > 10, 10, "a search map")
	await clear("region_3d")
	stage.server_region()
	expect_message(["has no navigation mesh"])
	check_eq(await go(possess(Node3D.new(), {}, stage), Vector2(5, 0)), Wary.MOVE_ARRIVED)


func test_a_second_map_over_the_same_ground_is_not_used():
	for kind in ["region_3d", "region_2d"]:
		await build(kind)
		stage.region(stage.sheet(Rect2(0, 0, 24, 20))).set_navigation_map(stage.own_map())
		stage.region(stage.sheet(Rect2(50, 0, 9, 9))).set_navigation_map(stage.own_map())
		await ready_guard(Vector2(12, 7))
		check(stage.joins(Vector2(51, 1), Vector2(58, 8)), source)
		check(stage.path(Vector2(4, 10.1), Vector2(12, 7))[0].y < 9.9, source)


func test_a_server_region_is_followed_as_it_changes():
	for kind in ["server_3d", "server_2d"]:
		await clear(kind)
		var rid := stage.server_region()
		var setter := "region_set_navigation_" + ("polygon" if stage.is_flat else "mesh")
		stage.server.call(setter, rid, stage.sheet(Rect2(0, 0, 9, 9)))
		stage.player(Vector2.ONE)
		await expect(stage.joins.bind(Vector2.ONE, Vector2(8, 8)), 9, "at first")
		await settle()
		stage.server.call(setter, rid, stage.sheet(Rect2(0, 0, 19, 9)))
		await expect(stage.joins.bind(Vector2.ONE, Vector2(18, 8)), 9, "a new mesh")
		var moved = Transform2D() if stage.is_flat else Transform3D()
		stage.server.region_set_transform(rid, moved.translated(stage.at(Vector2(0, 30))))
		await expect(stage.joins.bind(Vector2(1, 31), Vector2(18, 38)), 9, "moved")
		stage.server.region_set_navigation_layers(rid, 2)
		await expect(stage.joins.bind(Vector2(1, 31), Vector2(18, 38), 2), 9, "other layers")


func test_a_region_that_is_slow_to_survey_gives_paths_and_one_warning():
	await clear("server_3d")
	var mesh := NavigationMesh.new()
	var is_async := NavigationServer3D.map_get_use_async_iterations(stage.world_map())
	var side := 120 if is_async else 20
	var corners := []
	for i in side * side:
		mesh.add_polygon(range(4 * i, 4 * i + 4))
		for corner in stage.outline(Rect2(i % side, i / side, 1, 1)):
			corners.append(stage.at(corner / Grounds.SCALE))
	mesh.vertices = corners
	NavigationServer3D.region_set_navigation_mesh(stage.server_region(), mesh)
	if is_async:
		expect_message(["slow to read back", "NavigationRegion3D"])
	var agent := possess(Node3D.new(), {}, stage)
	check_eq(await go(agent, Vector2(6, 6)), Wary.MOVE_ARRIVED)
	await seconds(4)

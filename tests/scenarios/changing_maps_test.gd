extends "res://support/sourced.gd"
## Links, obstacles and regions that come and go.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const BOTH := ["region_3d", "region_2d"]


func glider(point: Vector2, settings := {}) -> Node:
	var agent := stage.guard(point, settings)
	agent.movement = Wary.MOVEMENT_NAVMESH
	return agent


func link(from: Vector2, to: Vector2, layers := 1) -> Node:
	var made := stage.make("NavigationLink")
	made.start_position = stage.at(from)
	made.end_position = stage.at(to)
	made.navigation_layers = layers
	return stage.put(made, Vector2.ZERO)


func obstacle(point: Vector2, corners: Array) -> Node:
	var made := stage.make("NavigationObstacle")
	made.vertices = corners.map(stage.at)
	return stage.put(made, point)


func two_islands() -> void:
	stage.region(stage.sheet(Rect2(0, 0, 10, 10)))
	stage.region(stage.sheet(Rect2(13, 0, 10, 10)))


func test_a_link_that_is_switched_off_at_the_last_moment_is_not_entered():
	for kind in BOTH:
		await clear(kind)
		two_islands()
		var bridge := link(Vector2(9.9, 5), Vector2(13.1, 5))
		var agent := glider(Vector2(5, 5))
		var states := []
		agent.link_reached.connect(func(it, _from, _to): states.append(it.enabled))
		var results := record(agent.move_finished)
		agent.move_to(stage.at(Vector2(18, 5)))
		await expect(func(): return stage.where(agent).x > 9.5, 9, "it nears the link")
		bridge.enabled = false
		await expect(func(): return results.size() > 0, 9, "the move ends")
		check_eq([results, states], [[[Wary.MOVE_UNREACHABLE]], []], source)
		bridge.enabled = true
		check_eq(await go(agent, Vector2(18, 5)), Wary.MOVE_ARRIVED, source)
		bridge.free()
		await ticks(2)
		check(not stage.joins(Vector2(5, 5), Vector2(18, 5)), source)


func test_links_with_no_node_are_switched_one_by_one():
	for kind in BOTH:
		await clear(kind)
		two_islands()
		stage.player(Vector2.ONE)
		var rids := [1, 9].map(func(_y): return stage.server.link_create())
		for index in 2:
			stage.server.link_set_start_position(rids[index], stage.at(Vector2(9.9, 1 + 8 * index)))
			stage.server.link_set_end_position(rids[index], stage.at(Vector2(13.1, 1 + 8 * index)))
			stage.server.link_set_map(rids[index], stage.world_map())
		await expect(stage.joins.bind(Vector2.ONE, Vector2(22, 1)), 5, "joined")
		stage.server.link_set_enabled(rids[0], false)
		await ticks(3)
		check(stage.joins(Vector2.ONE, Vector2(22, 1)), source)
		check_near(stage.path(Vector2.ONE, Vector2(22, 1))[1].y, 9, 0.01, source)
		rids.map(stage.server.free_rid)


func test_meshes_for_two_sizes_overlap_and_a_link_joins_only_its_own():
	for kind in BOTH:
		await clear(kind)
		for x in [0, 13]:
			stage.region(stage.sheet(Rect2(x, 0, 10, 10)))
			stage.region(stage.sheet(Rect2(x, 0, 10, 10))).navigation_layers = 2
		var bridge := link(Vector2(9.9, 5), Vector2(13.1, 5), 2)
		var small := glider(Vector2(5, 2))
		var large := glider(Vector2(5, 8), {navigation_layers = 2})
		check_eq(await go(small, Vector2(18, 2)), Wary.MOVE_UNREACHABLE, source)
		check_eq(await go(large, Vector2(18, 8)), Wary.MOVE_ARRIVED, source)
		bridge.navigation_layers = 3
		await settle()
		check_eq(await go(small, Vector2(18, 2)), Wary.MOVE_ARRIVED, source)
		check_eq(await go(large, Vector2(5, 8)), Wary.MOVE_ARRIVED, source)


func test_paths_go_round_obstacles():
	var cup := [
		Vector2(-2, -3),
		Vector2(2, -3),
		Vector2(2, 3),
		Vector2(-2, 3),
		Vector2(-2, 2),
		Vector2(1, 2),
		Vector2(1, -2),
		Vector2(-2, -2),
	]
	for kind in BOTH:
		await clear(kind)
		stage.region(stage.sheet(Rect2(0, 0, 20, 20)))
		glider(Vector2(1, 19))
		var swerves := func(by: float):
			var corners := stage.path(Vector2(2, 10), Vector2(18, 10))
			var offsets := corners.map(func(it): return absf(it.y - 10))
			return offsets and absf(offsets.max() - by) < 0.3
		var solid := obstacle(Vector2(10, 10), cup)
		await expect(swerves.bind(3.5), 3, "round an outline")
		check(stage.joins(Vector2(2, 10), Vector2(10, 10)), source + ": into its hollow")
		solid.vertices = []
		solid.radius = Grounds.SCALE if stage.is_flat else 1.0
		await expect(swerves.bind(1.5), 3, "round a disc")
		solid.position = stage.at(Vector2(10, 15))
		await expect(swerves.bind(0), 3, "moved away")
		solid.position = stage.at(Vector2(10, 10))
		await expect(swerves.bind(1.5), 3, "moved back")
		solid.avoidance_enabled = false
		await expect(swerves.bind(0), 3, "switched off")


func test_an_obstacle_that_is_wound_inward_is_a_fence():
	for kind in BOTH:
		await clear(kind)
		stage.region(stage.sheet(Rect2(0, 0, 20, 20)))
		obstacle(Vector2(5, 5), [Vector2(0, 0), Vector2(0, 9), Vector2(9, 9), Vector2(9, 0)])
		var agent := glider(Vector2(7, 7))
		check_eq(await go(agent, Vector2(12, 12)), Wary.MOVE_ARRIVED, source)
		check_eq(await go(agent, Vector2(18, 12)), Wary.MOVE_STUCK, source)
		check(stage.where(agent).x < 14, source)


func test_paths_follow_the_map_after_the_last_agent_has_gone():
	for kind in BOTH:
		await clear(kind)
		var old := stage.region(stage.sheet(Rect2(0, 0, 10, 10)))
		stage.player(Vector2.ONE)
		var agent := glider(Vector2.ONE)
		await expect(stage.joins.bind(Vector2.ONE, Vector2(9, 9)), 5, "at first")
		agent.get_parent().free()
		old.free()
		stage.region(stage.sheet(Rect2(100, 0, 10, 10)))
		await expect(stage.joins.bind(Vector2(101, 1), Vector2(109, 9)), 5, "on the new region")


func test_a_guard_waits_while_its_chunk_is_unloaded():
	for kind in BOTH:
		await clear(kind)
		stage.region(stage.sheet(Rect2(0, 0, 10, 10)))
		var chunk := stage.region(stage.sheet(Rect2(100, 0, 10, 10)))
		var agent := glider(Vector2(101, 1))
		agent.patrol_path = stage.route([Vector2(101, 1), Vector2(109, 1)])
		await expect(func(): return stage.where(agent).x > 103, 5, "it sets off")
		stage.remove_child(chunk)
		await settle()
		await seconds(20)
		check(stage.where(agent).x > 100, "%s: at %s" % [source, stage.where(agent)])
		var stops := record(agent.patrol_stop_reached)
		stage.add_child(chunk)
		await expect(func(): return stops.size() > 1, 20, "it patrols again")


func test_a_large_level_is_copied_on_another_thread():
	await clear("region_3d")
	var mesh := NavigationMesh.new()
	var corners := []
	for i in 3600:
		mesh.add_polygon(range(4 * i, 4 * i + 4))
		for corner in stage.outline(Rect2(i % 60, i / 60, 1, 1)):
			corners.append(stage.at(corner / Grounds.SCALE))
	mesh.vertices = corners
	stage.region(mesh)
	await settle()
	var agent := glider(Vector2.ONE)
	agent.move_to(Vector3(9, 0, 1))
	await ticks(2)
	var is_async := NavigationServer3D.map_get_use_async_iterations(stage.world_map())
	check_eq(
		agent.get_desired_velocity() == Vector3.ZERO, is_async, "the first tick builds nothing"
	)
	check_eq(await go(agent, Vector2(9, 1)), Wary.MOVE_ARRIVED)

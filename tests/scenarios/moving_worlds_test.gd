extends "res://support/sourced.gd"
## Posts, routes and memories move with the level, and with a ship's deck.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const FAR := Vector2(-500, 40)
const MODES := [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]

## The node that is moved.
var level: Node


## Puts all that the stage has under one node.
func gather() -> void:
	var children := stage.get_children()
	level = stage.put(stage.make("Node"), Vector2.ZERO)
	for child in children:
		child.reparent(level)


func aboard(agent: Node) -> Vector2:
	return stage.plan(level.to_local(agent.get_parent().global_position))


func is_at(agent: Node, point: Vector2, slack := 0.6) -> bool:
	return aboard(agent).distance_to(point) < slack


func shift_the_origin(mode: int) -> void:
	var alone := {team_enabled = false, search_duration = 5.0}
	var sentry := stage.guard(Vector2(19, 15), alone)
	var walker := stage.guard(Vector2(4, 4), {hearing_enabled = false, team_enabled = false})
	walker.patrol_path = stage.route([Vector2(4, 4), Vector2(4, 15)])
	for agent in [sentry, walker]:
		agent.movement = mode
	gather()
	await settle(60)
	var ring := WaryQuery.from_ron("(generator: RingGenerator(radius: 1, count: 4))")
	await expect(sentry.run_query(ring).is_finished, 20, "the mesh has been copied")
	var stops := record(walker.patrol_stop_reached)
	stage.noise(Vector2(12, 7), &"gunshot")
	await seconds(1)
	level.position = stage.at(FAR)
	if not stage.ground:
		var rid: RID = stage.server.map_get_regions(stage.world_map())[0]
		stage.server.region_set_transform(rid, level.global_transform)
	var strays := [0]
	var is_inside := func(agent): return stage.is_clear(aboard(agent))
	var count := func(): strays[0] += int(not [sentry, walker].all(is_inside))
	get_tree().physics_frame.connect(count)
	await expect(is_at.bind(sentry, Vector2(12, 7), 3.0), 10, "it looks where the noise was")
	await expect(func(): return sentry.get_state() == Wary.STATE_IDLE, 60, "it calms down")
	await expect(is_at.bind(sentry, Vector2(19, 15)), 20, "it is back at its post")
	await expect(func(): return [1] in stops, 20, "the patrol goes on")
	get_tree().physics_frame.disconnect(count)
	check_eq(strays[0], 0, source)


func test_the_origin_is_shifted():
	for mode in MODES:
		await on_sources(shift_the_origin.bind(mode), ["region_3d", "region_2d"])


func test_the_origin_is_shifted_on_other_sources():
	var kinds := [
		"grid_map", "tile_layer", "tile_collision", "astar_grid", "server_3d", "server_2d"
	]
	await on_sources(shift_the_origin.bind(Wary.MOVEMENT_PHYSICS), kinds)


func test_the_origin_is_shifted_on_a_waypoint_graph():
	for kind in ["region_3d", "region_2d"]:
		await build(kind)
		stage.ground.free()
		var graph := stage.put(stage.make("WaryWaypointGraph"), Vector2.ZERO)
		for point in [Vector2(12, 7), Vector2(19, 7), Vector2(19, 15)]:
			stage.put(stage.make("WaryWaypoint"), point, graph)
		var sentry := stage.guard(Vector2(19, 15))
		sentry.waypoint_graph = graph
		gather()
		await settle()
		check_eq(await go(sentry, Vector2(12, 7)), Wary.MOVE_ARRIVED, source)
		level.position = stage.at(FAR)
		await ticks(2)
		sentry.return_to_patrol()
		await expect(is_at.bind(sentry, Vector2(19, 15)), 20, "it is back at its post")


func sail(mode: int, has_land: bool, is_child := false) -> void:
	level = stage.make("AnimatableBody")
	level.sync_to_physics = false
	if not stage.is_flat:
		var deck := CollisionShape3D.new()
		deck.shape = BoxShape3D.new()
		deck.shape.size = Vector3(12, 0.2, 12)
		deck.position.y = -0.1
		level.add_child(deck)
	stage.put(level, Vector2.ZERO)
	stage.region(stage.sheet(Rect2(-5.5, -5.5, 11, 11)), level)
	var ashore: Node
	if has_land:
		stage.region(stage.sheet(Rect2(0, 30, 9, 9)))
		ashore = stage.guard(Vector2(4, 34))
		ashore.movement = Wary.MOVEMENT_NAVMESH
	var agent := stage.guard(Vector2(-3, 0))
	agent.movement = mode
	# Seen from above, there is no floor to ride.
	if stage.is_flat or is_child:
		agent.get_parent().reparent(level)
	await settle()
	var move := func():
		OS.delay_usec(200)
		level.position += stage.at(Vector2(1.0 / 60, 0))
		level.call("rotate" if stage.is_flat else "rotate_y", 0.001)
	get_tree().physics_frame.connect(move)
	await seconds(15)
	source += " in mode %d%s" % [mode, ", with land" if has_land else ""]
	check(is_at(agent, Vector2(-3, 0)), "%s: it stays at %s" % [source, aboard(agent)])
	stage.noise(stage.plan(level.to_global(stage.at(Vector2(2, 2)))), &"run")
	await expect(is_at.bind(agent, Vector2(2, 2), 2.0), 10, "it looks where the noise was")
	await expect(func(): return agent.get_state() == Wary.STATE_IDLE, 40, "it calms down")
	await expect(is_at.bind(agent, Vector2(-3, 0)), 10, "it is back at its post")
	get_tree().physics_frame.disconnect(move)
	if ashore:
		ashore.return_to_patrol()
		await seconds(1)
		check_near(stage.where(ashore), Vector2(4, 34), 0.1, source)


func test_a_guard_keeps_its_post_on_a_ship():
	for kind in ["region_3d", "region_2d"]:
		for mode in MODES:
			await clear(kind)
			await sail(mode, false)


func test_a_glider_under_a_ship_is_not_carried_twice():
	await clear("region_3d")
	await sail(Wary.MOVEMENT_NAVMESH, false, true)


func test_a_ship_takes_nothing_from_the_land():
	for kind in ["region_3d", "region_2d"]:
		await clear(kind)
		await sail(Wary.MOVEMENT_PHYSICS, true)


func test_a_region_that_is_put_elsewhere_alone_takes_no_post_with_it():
	for kind in ["region_3d", "region_2d"]:
		await clear(kind)
		var region := stage.region(stage.sheet(Rect2(-20, -20, 40, 40)))
		var agent := stage.guard(Vector2.ZERO)
		agent.movement = Wary.MOVEMENT_NAVMESH
		await settle()
		region.position = stage.at(Vector2(10, 0))
		await settle()
		agent.return_to_patrol()
		await seconds(3)
		check_near(stage.where(agent), Vector2.ZERO, 0.1, source)

extends "res://support/set.gd"
## What only 2D has: tile maps, sprites, one-way platforms and canvas lights.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const Stage := preload("res://support/stage.gd")
const Course := preload("res://support/course.gd")
const MAZE := ["#########", "#...#...#", "#.#.#.#.#", "#.#...#.#", "#########"]

var stage := Stage.new(true)


func _ready() -> void:
	add_child(stage)


## Cells of 32 pixels: `#` collides, and `.` is walkable.
func tiles(rows: Array) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i(32, 32)
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(64, 32, false, Image.FORMAT_RGB8))
	atlas.texture_region_size = Vector2i(32, 32)
	layer.tile_set.add_source(atlas, 0)
	var square := stage.outline(Rect2(-0.5, -0.5, 1, 1))
	for column in 2:
		atlas.create_tile(Vector2i(column, 0))
	atlas.get_tile_data(Vector2i(0, 0), 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i(0, 0), 0).set_collision_polygon_points(0, 0, square)
	var polygon := NavigationPolygon.new()
	polygon.vertices = square
	polygon.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i(1, 0), 0).set_navigation_polygon(0, polygon)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, Vector2i("#.".find(rows[y][x]), 0))
	add_child(layer)
	return layer


func go(agent: Node, goal: Vector2, timeout := 20.0) -> int:
	var results := record(agent.move_finished)
	agent.move_to(goal)
	await until(func(): return results, timeout)
	return results[0][0] if results else -1


func sprite_on(agent: Node) -> Sprite2D:
	var sprite := Sprite2D.new()
	agent.get_parent().add_child(sprite)
	return sprite


func test_tile_walls_block_sight_from_the_first_tick():
	var layer := tiles(MAZE)
	var agent := stage.guard(Vector2(3.5, 1.5), {proximity_range = 0.0, look_interval = 0.01})
	var seen := record(agent.get_perception().perceived)
	var intruder := stage.player(Vector2(5.5, 1.5))
	await seconds(1)
	check_eq(seen, [])
	check_eq(agent.get_perception().explain(intruder).collider, layer)
	layer.set_cell(Vector2i(4, 1), 0, Vector2i(1, 0))
	await until(func(): return not seen.is_empty(), 0.5)


func test_nothing_is_sensed_across_viewports():
	var view := SubViewport.new()
	add_child(view)
	var agents := [stage.guard(Vector2.ZERO), stage.guard(Vector2.ZERO)]
	var intruder := stage.player(Vector2(5, 0))
	for agent in agents:
		agent.movement = Wary.MOVEMENT_NONE
	for body in [agents[1].get_parent(), intruder]:
		body.reparent(view)
	Wary.report_noise_2d(intruder, intruder.position, &"gunshot")
	await until_state(agents[1], Wary.STATE_COMBAT, 2)
	await seconds(1)
	check_eq(agents[0].get_alert().get_level(), 0.0)


func test_a_guard_walks_a_tile_maze_and_minds_changes_to_it():
	var layer := tiles(MAZE)
	var agent := stage.guard(Vector2(1.5, 3.5))
	agent.get_parent().get_child(0).shape.radius = 9
	var scrapes := [0]
	var count := func(): scrapes[0] += agent.get_parent().get_slide_collision_count()
	get_tree().physics_frame.connect(count)
	check_eq(await go(agent, Vector2(7.5, 3.5) * 32), Wary.MOVE_ARRIVED)
	check_near(stage.where(agent), Vector2(7.5, 3.5), 0.35)
	get_tree().physics_frame.disconnect(count)
	check(scrapes[0] < 40, "it touched walls %d times" % scrapes[0])
	layer.set_cell(Vector2i(4, 3), 0, Vector2i(0, 0))
	await seconds(1)
	check_eq(await go(agent, Vector2(1.5, 3.5) * 32), Wary.MOVE_UNREACHABLE)


func test_a_square_body_gets_through_a_door_one_tile_wide():
	tiles(["#########", "#...#...#", "#...#...#", "#.......#", "#...#...#", "#########"])
	for width in [22, 28]:
		var agent := stage.guard(Vector2(1.5, 1.5))
		agent.facing = Wary.FACING_FLIP
		agent.get_parent().get_child(0).shape = RectangleShape2D.new()
		agent.get_parent().get_child(0).shape.size = Vector2.ONE * width
		check_eq(await go(agent, Vector2(7.5, 1.5) * 32, 6), Wary.MOVE_ARRIVED, str(width))
		agent.get_parent().free()


func test_a_link_joins_two_tile_islands():
	tiles(["...   ...", "...   ..."])
	var link := NavigationLink2D.new()
	link.start_position = Vector2(2.9, 1) * 32
	link.end_position = Vector2(6.1, 1) * 32
	add_child(link)
	var agent := stage.guard(Vector2(1, 1))
	var crossings := record(agent.link_reached)
	check_eq(await go(agent, Vector2(8, 1) * 32), Wary.MOVE_ARRIVED)
	check_eq(crossings.map(func(it): return it[0]), [link])
	check_near(crossings[0][2], link.end_position, 10.0)


func test_a_path_agrees_with_the_server():
	stage.wall(Rect2(4, -6, 1, 9))
	stage.bake()
	var agent := stage.guard(Vector2.ZERO)
	var map: RID = agent.get_world_2d().navigation_map
	var ask := func():
		return NavigationServer2D.map_get_path(map, Vector2.ZERO, Vector2(320, 0), true)
	# The server may still hold the last test's level.
	var region: NavigationRegion2D = stage.find_children("*", "NavigationRegion2D", true, false)[0]
	var is_ready := func():
		var owner_of := NavigationServer2D.map_get_closest_point_owner.bind(map, Vector2.ZERO)
		return NavigationServer2D.map_get_iteration_id(map) and owner_of.call() == region.get_rid()
	await until(is_ready, 600)
	await ticks(10)
	var path := Wary.find_path_2d(agent, Vector2.ZERO, Vector2(320, 0))
	check_eq(path.size(), ask.call().size())
	for index in path.size():
		check_near(path[index], ask.call()[index], 0.1)


func test_a_sprite_turns_flips_or_stays_while_the_eye_turns():
	stage.bake()
	for facing in [Wary.FACING_TURN, Wary.FACING_FLIP, Wary.FACING_UPRIGHT]:
		var agent := stage.guard(Vector2.ZERO)
		var sprite := sprite_on(agent)
		agent.facing = facing
		await go(agent, Vector2(-96, -96))
		var way := Vector2(-1, -1).normalized()
		check_near(agent.get_perception().get_eye_transform().x, way, 0.01)
		check_near(agent.get_desired_facing(), way, 0.01)
		check_near(
			sprite.global_transform.x, way if facing == Wary.FACING_TURN else Vector2.RIGHT, 0.01
		)
		check_eq(sprite.flip_h, facing == Wary.FACING_FLIP)
		var intruder := stage.player(Vector2(-8, -8))
		await until(func(): return agent.get_perception().can_see(intruder), 1)
		intruder.free()
		agent.get_parent().free()


func test_a_grounded_body_on_a_navmesh_is_seen_from_above():
	stage.bake()
	var agent := stage.guard(Vector2.ZERO)
	agent.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	check_eq(await go(agent, Vector2(0, -128)), Wary.MOVE_ARRIVED)
	await seconds(1)
	check_near(stage.where(agent), Vector2(0, -4), 0.35)


func test_a_grounded_body_with_no_graph_falls_flips_and_keeps_to_its_ledge():
	var course := Course.new(true)
	add_child(course)
	course.block(-5, 5, 0)
	var agent := course.guard(Vector2(0, 2))
	var sprite := sprite_on(agent)
	await seconds(1)
	check_near(course.where(agent), Vector2.ZERO, 0.05)
	check_eq(await go(agent, course.at(Vector2(-9, 0))), Wary.MOVE_UNREACHABLE)
	check_near(course.where(agent), Vector2(-4.6, 0), 0.3)
	check(sprite.flip_h and agent.get_parent().rotation == 0.0)
	var eye: Transform2D = agent.get_perception().get_eye_transform()
	check_near(eye.x, Vector2.LEFT, 0.01)
	check_near(course.plan(eye.origin).y, 1.62, 0.05)


func test_a_body_with_no_graph_crosses_a_still_platform_and_not_a_passing_one():
	for speed in [0.0, 1.0]:
		var course := Course.new(true)
		add_child(course)
		course.block(-5, 5, 0)
		var platform := AnimatableBody2D.new()
		var model := course.block(5, 9, 0, 0.3)
		platform.position = model.position + course.at(Vector2(0, -0.5 * speed))
		platform.add_child(model.get_child(0).duplicate())
		model.free()
		course.add_child(platform)
		var agent := course.guard(Vector2(0, 0))
		var results := record(agent.move_finished)
		for tick in 330:
			if tick == 30:
				agent.move_to(course.at(Vector2(7, 0)))
			platform.position += course.at(Vector2(0, speed / 60))
			await ticks(1)
		check_eq(results, [[Wary.MOVE_UNREACHABLE if speed else Wary.MOVE_ARRIVED]])
		check_near(course.where(agent), Vector2(4.6 if speed else 7.0, 0), 0.4)
		course.free()


func test_a_one_way_platform_is_jumped_through():
	var course := Course.new(true)
	add_child(course)
	course.block(-10, 10, 0)
	course.block(-6, 6, 1.9, 0.2).get_child(0).one_way_collision = true
	var agent := course.guard(Vector2(-8, 0))
	agent.waypoint_graph = course.graph([Vector2(-1, 0), Vector2(1, 1.9), Vector2(8, 0)])
	check_eq(await go(agent, course.at(Vector2(9, 0))), Wary.MOVE_ARRIVED, "under it")
	check_eq(await go(agent, course.at(Vector2(0, 1.9))), Wary.MOVE_ARRIVED, "onto it")
	check_near(course.where(agent), Vector2(0, 1.9), 0.35)
	check_eq(await go(agent, course.at(Vector2(0, 0))), Wary.MOVE_ARRIVED, "and down off its end")
	check_near(course.where(agent), Vector2(0, 0), 0.35)


func test_a_graph_is_baked_on_tiles_and_used_from_above():
	var layer := tiles(MAZE)
	layer.navigation_enabled = false
	var graph := WaryWaypointGraph2D.new()
	for cell in [[1, 3], [1, 1], [3, 1], [3, 3], [5, 3], [5, 1], [7, 1]]:
		stage.put(WaryWaypoint2D.new(), Vector2(cell[0] + 0.5, cell[1] + 0.5), graph)
	add_child(graph)
	graph.bake()
	var agent := stage.guard(Vector2(1.5, 3.5))
	agent.waypoint_graph = graph
	check_eq(await go(agent, Vector2(7.5, 3.5) * 32), Wary.MOVE_ARRIVED)
	check_near(stage.where(agent), Vector2(7.5, 3.5), 0.35)
	expect_message(["no links join"])
	layer.set_cell(Vector2i(4, 3), 0, Vector2i(0, 0))
	graph.bake()
	check(not agent.find_path_toward(Vector2(1.5, 3.5) * 32), "a wall that has just been laid")
	await ticks(10)


func test_canvas_lights_light_a_target():
	var intruder := stage.player(Vector2(2, 0))
	var target: WaryTarget2D = intruder.get_child(1)
	target.light_mode = Wary.LIGHT_SCENE
	var expect := func(level: float, why: String):
		await seconds(0.5)
		check_near(target.get_light_level(), level, 0.03, why)
	await expect.call(1.0, "no tint")
	var tint := CanvasModulate.new()
	tint.color = Color(0.1, 0.1, 0.1)
	add_child(tint)
	await expect.call(0.1, "night")
	var lamp := PointLight2D.new()
	var glow := GradientTexture2D.new()
	glow.gradient = Gradient.new()
	glow.gradient.colors = [Color.WHITE, Color.BLACK]
	glow.fill = GradientTexture2D.FILL_RADIAL
	glow.fill_from = Vector2(0.5, 0.5)
	glow.fill_to = Vector2(1, 0.5)
	lamp.texture = glow
	lamp.texture_scale = 4.0
	add_child(lamp)
	await expect.call(0.6, "half-way out from a lamp")
	lamp.position.x = -96
	await expect.call(0.1, "beyond it")
	lamp.position.x = 0
	var picture := Image.create(64, 64, false, Image.FORMAT_RGBA8)
	picture.fill(Color(1, 1, 1, 0.3))
	lamp.texture = ImageTexture.create_from_image(picture)
	await expect.call(0.4, "a picture")
	var wall := LightOccluder2D.new()
	wall.occluder = OccluderPolygon2D.new()
	wall.occluder.polygon = stage.outline(Rect2(0.8, -1, 0.2, 2))
	add_child(wall)
	await expect.call(0.4, "no shadows")
	lamp.shadow_enabled = true
	await expect.call(0.1, "a shadow")


func test_an_edited_curve_is_followed():
	stage.bake()
	var agent := stage.guard(Vector2.ZERO)
	agent.patrol_path = stage.route([Vector2.ZERO, Vector2(4, 0)], 2.0)
	var stop := WaryPatrolStop2D.new()
	stop.look_direction = Vector2.UP
	agent.patrol_path.stops = [null, stop]
	await seconds(1)
	agent.patrol_path.curve.set_point_position(1, Vector2(0, 160))
	await until(func(): return stage.where(agent).distance_to(Vector2(0, 5)) < 0.4, 10)
	await seconds(1.5)
	check_near(agent.get_parent().global_transform.x, Vector2.UP, 0.01)

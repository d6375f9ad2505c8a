@tool
extends "res://support/levels.gd"

const EYES := {sight_range = 6.0, field_of_view = 90.0, proximity_range = 0.0}


## The coverage map's share at the cell nearest to a point of the plan.
func share_at(point: Vector2) -> float:
	var distances := Array(level.coverage.ground.centres).map(
		func(centre): return plan(centre).distance_to(point)
	)
	check(distances.min() < 0.6, "%s is painted" % point)
	return level.coverage.shares[distances.find(distances.min())]


func test_coverage_of_a_corridor_with_an_alcove():
	await in_both(
		func():
			stage.wall(Rect2(-6, 1, 12, 0.5))
			stage.bake(30.0)
			var path: Node = stage.route([Vector2(-5, 0), Vector2(5, 0)], 5.0)
			path.mode = Wary.PATROL_PING_PONG
			stage.guard(Vector2(-5, 0), EYES).patrol_path = path
			stage.guard(Vector2(0, -10), EYES)
			await open()
			await save()
			var before := FileAccess.get_file_as_string(scene.scene_file_path)
			level.toolbar.coverage.button_pressed = true
			check_near(level.coverage.seconds, 21.0, 1.5)
			check_eq(share_at(Vector2(3, -10)), 1.0, "before a guard at its post")
			check_eq(share_at(Vector2(-3, -10)), 0.0, "behind it")
			check_eq(share_at(Vector2(0, 3)), 0.0, "behind the wall")
			check_near(share_at(Vector2(0, 0)), 0.2, 0.04, "on the route")
			check_near(share_at(Vector2(8, 0)), 0.32, 0.06, "before a stop")
			await save()
			check_eq(FileAccess.get_file_as_string(scene.scene_file_path), before)
			await edit(first("WaryPatrolPath"), "wait_time", 1.0)
			check(level.coverage.is_stale)
	)
	check_eq(level.coverage, null, "it goes with its scene")


func test_coverage_of_a_ledge():
	await in_both(_ledge_story, Course)


func _ledge_story():
	stage.block(-8, 8, 0)
	var graph: Node = stage.graph([Vector2(-7, 0), Vector2(0, 0), Vector2(7, 0)])
	stage.guard(Vector2.ZERO, EYES).waypoint_graph = graph
	await open()
	first("WaryWaypointGraph").bake()
	level.toolbar.coverage.button_pressed = true
	check_eq([share_at(Vector2(4, 0)), share_at(Vector2(-4, 0))], [1.0, 0.0])


func test_coverage_of_a_grid_region():
	await in_both(_grid_region_story)


func _grid_region_story():
	if not stage.is_flat:
		return
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = PlaceholderTexture2D.new()
	atlas.texture.size = Vector2(16, 16)
	atlas.create_tile(Vector2i.ZERO)
	layer.set_cell(Vector2i.ZERO, layer.tile_set.add_source(atlas), Vector2i.ZERO)
	var region := WaryGridRegion2D.new()
	region.area = Rect2(-256, -256, 512, 512)
	layer.add_child(region)
	stage.add_child(layer)
	stage.guard(Vector2.ZERO, EYES)
	await open()
	level.toolbar.coverage.button_pressed = true
	check_eq([share_at(Vector2(4, 0)), share_at(Vector2(-4, 0))], [1.0, 0.0])


func test_coverage_needs_a_floor():
	await in_both(
		func():
			stage.guard(Vector2.ZERO)
			await open()
			level.toolbar.coverage.button_pressed = true
			check(not level.toolbar.coverage.button_pressed and not level.coverage)
	)


func test_a_query_hides_the_guard_from_the_stand_in_or_a_target():
	await in_both(
		func():
			stage.wall(Rect2(-3, 3, 6, 1))
			stage.bake(30.0)
			stage.guard(Vector2.ZERO)
			stage.player(Vector2(0, 9))
			await open()
			var text := """(generator: GridGenerator(radius: 6), tests: [
				SightTest(purpose: Filter, visible: false), DistanceTest(weight: -1)])"""
			level.toolbar.query.button_pressed = true
			var bar = level.query_bar
			bar.picker.edited_resource = load(write("cover%s.ron" % stage.is_flat, text))
			await ticks(3)
			await drag("Target", Vector2(0, -4))
			check_near(plan(level.preview.ranking[0][1]), Vector2(0, 4.5), 0.6)
			check(bar.summary.text.ends_with("places pass"), bar.summary.text)
			bar.targets.select(1)
			bar.targets.item_selected.emit(1)
			await ticks(3)
			check_near(plan(level.preview.ranking[0][1]), Vector2.ZERO, 0.1)
			await edit(bar.picker.edited_resource, "generator", null)
			check("generator" in bar.summary.text, bar.summary.text)
			for index in bar.stock.item_count:
				bar.stock.get_popup().index_pressed.emit(index)
				await ticks(3)
				check(bar.summary.text.ends_with("places pass"), bar.summary.text)
	)


func test_nothing_simulates():
	await in_both(
		func():
			stage.bake(30.0)
			var path: Node = stage.route([Vector2(0, 0), Vector2(5, 0)], 0.0)
			stage.guard(Vector2.ZERO).patrol_path = path
			stage.put(stage.character("WaryEnemy"), Vector2(0, 2)).patrol_path = path
			stage.player(Vector2(3, 0))
			await open()
			var nodes := scene.find_children("*", "", true, false)
			var poses := nodes.map(func(node): return node.transform)
			var changes := record(first("WaryAgent").state_changed)
			await seconds(3.0)
			check_eq(scene.find_children("*", "", true, false), nodes)
			check_eq(nodes.map(func(node): return node.transform), poses)
			check_eq(changes, [])
			check_eq(first("WaryAgent").get_alert().get_level(), 0.0)
	)

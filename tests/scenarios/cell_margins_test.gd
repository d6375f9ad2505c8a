extends "res://support/sourced.gd"
## The margin that each body keeps on tiles, grids and GridMaps.

const CELLS := ["tile_layer", "tile_collision", "astar_grid", "grid_map"]
## A door of one cell, and further off a gap of three.
const DOORS := [
	"###########",
	"#....#....#",
	"#.........#",
	"#....#....#",
	"#....#....#",
	"#.........#",
	"#.........#",
	"#.........#",
	"###########",
]
const DOOR := ["#########", "#...#...#", "#.......#", "#...#...#", "#########"]


func test_a_small_body_takes_the_door_and_a_large_one_goes_round():
	for kind in CELLS:
		await build(kind, DOORS, 1.0)
		var agents := [0.45, 0.7].map(func(it): return sized_guard(Vector2(2.5, 2.5), it))
		agents[1].get_parent().position = stage.at(Vector2(8.5, 2.5))
		for index in 2:
			var furthest := [0.0]
			var follow := func(): furthest[0] = maxf(furthest[0], stage.where(agents[index]).y)
			get_tree().physics_frame.connect(follow)
			var took := Engine.get_physics_frames()
			var goal: Vector2 = [Vector2(6.6, 1.6), Vector2(2.5, 2.5)][index]
			check_eq(await go(agents[index], goal), Wary.MOVE_ARRIVED, source)
			check(Engine.get_physics_frames() - took < 420, source + ": it was not held up")
			check_eq(furthest[0] > 5, index == 1, source)
			get_tree().physics_frame.disconnect(follow)


func test_a_scaled_level_scales_the_margin():
	for kind in ["tile_layer", "tile_collision"]:
		await build(kind, DOOR, 0.5)
		stage.ground.scale = Vector2(3, 3)
		var agent := stage.guard(Vector2(1.5, 1.5) * 1.5)
		agent.facing = Wary.FACING_FLIP
		agent.get_parent().scale = Vector2(3, 3)
		agent.get_parent().get_child(0).shape = RectangleShape2D.new()
		agent.get_parent().get_child(0).shape.size = Vector2(14, 14)
		check_eq(await go(agent, Vector2(5.5, 1.5) * 1.5, 5), Wary.MOVE_ARRIVED, source)


func test_a_doorway_that_is_drawn_narrower_than_its_tile_stays_open():
	for width in [24, 12]:
		for radius in [0.0, 0.2, 0.4]:
			await build("tile_layer", DOOR, 1.0)
			var tile: TileData = stage.ground.tile_set.get_source(0).get_tile_data(
				Vector2i(2, 0), 0
			)
			var area := Rect2(-0.5, -width / 64.0, 1, width / 32.0)
			tile.set_navigation_polygon(0, stage.sheet(area))
			stage.ground.set_cell(Vector2i(4, 2), 0, Vector2i(2, 0))
			if radius:
				var agent := sized_guard(Vector2(1.5, 1.5), radius)
				check_eq(
					await go(agent, Vector2(7.5, 1.5)), Wary.MOVE_ARRIVED, str([width, radius])
				)
			else:
				stage.player(Vector2.ZERO)
				await settle()
				check(stage.joins(Vector2(1.5, 1.5), Vector2(7.5, 1.5)), str(width))


func test_a_polygon_that_a_script_gives_a_tile_is_used():
	await build("runtime_tiles", ["...", "...", "..."], 1.0)
	stage.player(Vector2.ZERO)
	await expect(stage.joins.bind(Vector2(0.5, 0.5), Vector2(2.5, 2.5)), 1, "whole tiles")
	stage.ground.square = stage.sheet(Rect2(-0.5, -0.5, 1, 0.9))
	stage.ground.notify_runtime_tile_data_update()
	await settle()
	check(stage.joins(Vector2(0.5, 0.45), Vector2(2.5, 0.45)))
	check(not stage.joins(Vector2(0.5, 0.45), Vector2(2.5, 2.45)))


func test_a_grid_map_has_no_margin_where_a_ramp_goes_on():
	await build("grid_map", ["..", ".."])
	var library: MeshLibrary = stage.ground.mesh_library
	var slope := stage.sheet(Rect2(-1, -1, 2, 2))
	slope.vertices = Array(slope.vertices).map(func(it): return it + Vector3.UP * (it.z + 1))
	library.create_item(2)
	library.set_item_navigation_mesh(2, slope)
	var turned: int = stage.ground.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2))
	stage.ground.set_cell_item(Vector3i(2, 0, 0), 2, turned)
	stage.ground.set_cell_item(Vector3i(3, 1, 0), 0)
	stage.player(Vector2.ONE)
	await settle()
	var corners := Wary.find_path_3d(self, Vector3(3, 0, 3), Vector3(9, 2, 1))
	check_near(corners[-1], Vector3(7.625, 2, 1), 0.01)
	check(Array(corners).all(func(it): return it.x < 3.7 or it.z < 1.9), str(corners))

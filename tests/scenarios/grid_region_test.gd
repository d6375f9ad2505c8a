extends "res://support/sourced.gd"
## WaryGridRegion2D.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const DOOR := ["#####", "#.#.#", "#...#", "#.#.#", "#####"]
const WEST := Vector2(3, 3)
const EAST := Vector2(7, 3)


class GridOwner:
	extends TileMapLayer

	var _grid := AStarGrid2D.new()

	func _ready() -> void:
		_grid.region = get_used_rect()
		_grid.update()
		for it in get_used_cells_by_id(0, Grounds.WALL):
			_grid.set_point_solid(it)


func expect_way(is_open: bool, what: String) -> void:
	await expect(func(): return stage.joins(WEST, EAST) == is_open, 5, what)


func test_solid_points_are_followed():
	await build("astar_grid", DOOR)
	await expect_way(true, "with no agent")
	stage.grid.set_point_solid(Vector2i(2, 2))
	await expect_way(false, "shut")
	stage.grid.region = Rect2i(0, 0, 9, 9)
	await settle()
	stage.grid.update()
	await expect_way(true, "cleared")
	stage.ground.area = Rect2(0, 0, 128, 320)
	await expect_way(false, "outside the area")


func test_a_grid_is_found_in_a_variable_of_the_parent():
	await build("astar_grid", DOOR)
	stage.ground.grid = null
	await expect_way(true, "through the door")


func test_weights_are_travel_costs():
	await build("astar_grid", [".....", ".....", "....."])
	await expect(func(): return stage.path(Vector2.ONE, Vector2(9, 1)).size() == 2, 5, "straight")
	stage.grid.fill_weight_scale_region(Rect2i(2, 0, 1, 2), 10)
	var goes_round := func():
		return stage.path(Vector2.ONE, Vector2(9, 1)).any(func(it): return it.y > 3.9)
	await expect(goes_round, 5, "round the dear cells")
	check(stage.joins(Vector2.ONE, Vector2(5, 1)))


func test_a_given_grid_is_used_in_the_space_of_the_node():
	await build("astar_grid", DOOR)
	var other := AStarGrid2D.new()
	other.region = Rect2i(-2, -2, 5, 5)
	other.cell_size = Vector2(64, 32)
	other.cell_shape = AStarGrid2D.CELL_SHAPE_ISOMETRIC_DOWN
	other.update()
	other.set_point_solid(Vector2i(1, 0))
	stage.ground.grid = other
	stage.ground.position = Vector2(3200, 0)
	var point := func(x, y): return other.get_point_position(Vector2i(x, y)) / 32 + Vector2(100, 0)
	await expect(stage.joins.bind(point.call(-2, 2), point.call(2, -2)), 5, "corner to corner")
	check(not stage.joins(point.call(-2, 2), point.call(1, 0)))


func test_a_grid_of_tile_coordinates_lies_on_its_tiles():
	await build("tile_collision", DOOR)
	var layer := GridOwner.new()
	layer.tile_set = stage.ground.tile_set
	layer.tile_map_data = stage.ground.tile_map_data
	layer.collision_enabled = false
	for child in stage.get_children():
		child.free()
	layer.add_child(WaryGridRegion2D.new())
	stage.add_child(layer)
	await expect_way(true, "through the door")
	check(stage.path(WEST, EAST).size() > 2)
	layer.get_child(0).reparent(stage)
	await settle()
	check(stage.path(WEST, EAST).size() > 2, "beside the layer")


func test_tiles_are_followed():
	await build("tile_collision", DOOR)
	await expect_way(true, "at first")
	stage.ground.set_cell(Vector2i(2, 2), 0, Grounds.WALL)
	await expect_way(false, "a new wall")
	stage.get_node("WaryGridRegion2D").collision_mask = 2
	await expect_way(true, "on other layers")
	stage.ground.tile_set.set_physics_layer_collision_layer(0, 2)
	await expect_way(false, "an edited tile set")
	stage.ground.erase_cell(Vector2i(2, 1))
	await expect_way(true, "an erased wall")
	var upper := TileMapLayer.new()
	upper.tile_set = stage.ground.tile_set
	upper.set_cell(Vector2i(2, 1), 0, Grounds.WALL)
	stage.add_child(upper)
	await expect_way(false, "another layer")


func test_a_flipped_tile_has_its_collision_flipped():
	await build("tile_collision", ["...", "...", "..."])
	var tile: TileData = stage.ground.tile_set.get_source(0).get_tile_data(Grounds.WALL, 0)
	tile.set_collision_polygon_points(0, 0, stage.outline(Rect2(-1, -1, 0.5, 2)))
	var flips := TileSetAtlasSource.TRANSFORM_TRANSPOSE | TileSetAtlasSource.TRANSFORM_FLIP_V
	stage.ground.set_cell(Vector2i.ONE, 0, Grounds.WALL, flips)
	await expect(stage.joins.bind(Vector2.ONE, Vector2(2.2, 2.2)), 5, "beside the wall")
	check(not stage.joins(Vector2.ONE, Vector2(3.5, 3.75)))


func test_the_layers_of_a_tile_map_count():
	await build("tile_map", DOOR)
	stage.ground.tile_set = stage.tile_set(null)
	stage.add_child(WaryGridRegion2D.new())
	await expect_way(true, "through the door")
	check(stage.path(WEST, EAST).size() > 2)


func test_a_region_with_no_grid_and_no_tiles_warns_and_holds_nobody_up():
	await clear("astar_grid")
	stage.add_child(WaryGridRegion2D.new(), true)
	expect_message(["WaryGridRegion2D", "nothing to make navigation from"])
	expect_message(["has no navigation mesh"])
	check_eq(await go(stage.guard(Vector2.ZERO), Vector2(3, 0)), Wary.MOVE_ARRIVED)

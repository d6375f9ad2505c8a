extends "stage.gd"
## Builds one plan of cells from any source of navigation. In a plan, `#` is a wall and `.` a floor.

## Each source, and whether it is 2D.
const SOURCES := {
	region_3d = false,
	region_2d = true,
	grid_map = false,
	own_map_3d = false,
	own_map_2d = true,
	server_3d = false,
	server_2d = true,
	empty_node_3d = false,
	tile_layer = true,
	tile_map = true,
	runtime_tiles = true,
	tile_collision = true,
	astar_grid = true,
}
const WALL := Vector2i(0, 0)
const FLOOR := Vector2i(1, 0)

## The width of a cell, in metres.
var cell := 2.0
## The node that gives the navigation, if there is one.
var ground: Node
var grid: AStarGrid2D
var server: Object

var _source: String
var _rows: Array
var _rids: Array[RID] = []


## Its script swaps the navigation of walls and floors.
class RuntimeTiles:
	extends TileMapLayer

	var square: NavigationPolygon

	func _use_tile_data_runtime_update(_cell: Vector2i) -> bool:
		return true

	func _tile_data_runtime_update(_cell: Vector2i, data: TileData) -> void:
		data.set_navigation_polygon(0, null if data.get_navigation_polygon(0) else square)


func _init(source: String) -> void:
	super(SOURCES[source])
	_source = source
	server = NavigationServer2D if is_flat else NavigationServer3D


func _exit_tree() -> void:
	for rid in _rids:
		server.free_rid(rid)


## It must be in the tree.
func build(rows: Array) -> void:
	_rows = rows
	call("_build_" + _source.trim_suffix("_3d").trim_suffix("_2d"))


func cells_of(letter: String) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in _rows.size():
		for x in _rows[y].length():
			if _rows[y][x] == letter:
				cells.append(Vector2i(x, y))
	return cells


## Whether a point is on a floor, with this much room round it.
func is_clear(point: Vector2, room := 0.0) -> bool:
	var covers := func(it): return Rect2(it * cell, Vector2.ONE * cell).grow(room).has_point(point)
	return _area().has_point(point) and not cells_of("#").any(covers)


## The corners of a path, on the plan.
func path(from: Vector2, to: Vector2, layers := 1) -> Array:
	var method := "find_path_2d" if is_flat else "find_path_3d"
	return Array(Wary.call(method, self, at(from), at(to), layers)).map(plan)


func joins(from: Vector2, to: Vector2, layers := 1) -> bool:
	var corners := path(from, to, layers)
	return corners and corners[-1].distance_to(to) < 0.1


## A region that has no node.
func server_region() -> RID:
	var rid: RID = server.region_create()
	server.region_set_map(rid, world_map())
	_rids.push_front(rid)
	return rid


func own_map() -> RID:
	var rid: RID = server.map_create()
	server.map_set_active(rid, true)
	server.map_set_use_async_iterations(rid, server.map_get_use_async_iterations(world_map()))
	_rids.append(rid)
	return rid


func world_map() -> RID:
	var view := get_viewport()
	return (view.world_2d if is_flat else view.world_3d).navigation_map


## A mesh that is one rectangle, given in metres.
func sheet(area: Rect2) -> Resource:
	var mesh = NavigationPolygon.new() if is_flat else NavigationMesh.new()
	mesh.vertices = Array(outline(area)).map(func(corner): return at(corner / SCALE))
	mesh.add_polygon([0, 1, 2, 3])
	return mesh


func region(mesh: Resource, parent: Node = self) -> Node:
	var made := make("NavigationRegion")
	made.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
	return put(made, Vector2.ZERO, parent)


## Walls that collide, and floors. `walkable` is the tile that has a navigation polygon.
func tile_set(walkable = FLOOR) -> TileSet:
	var tiles := TileSet.new()
	var side := int(cell * SCALE)
	tiles.tile_size = Vector2i(side, side)
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	var image := Image.create(3 * side, side, false, Image.FORMAT_RGB8)
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	for column in 3:
		atlas.create_tile(Vector2i(column, 0))
	atlas.get_tile_data(WALL, 0).add_collision_polygon(0)
	atlas.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, outline(_square()))
	if walkable != null:
		atlas.get_tile_data(walkable, 0).set_navigation_polygon(0, sheet(_square()))
	return tiles


func _area() -> Rect2:
	return Rect2(0, 0, _rows[0].length() * cell, _rows.size() * cell)


func _square() -> Rect2:
	return Rect2(-cell / 2, -cell / 2, cell, cell)


func _build_walls() -> void:
	for it in cells_of("#"):
		wall(Rect2(it * cell, Vector2.ONE * cell))


func _build_region() -> void:
	_build_walls()
	bake(2 * maxf(_area().size.x, _area().size.y))
	ground = get_child(-1)


func _build_own_map() -> void:
	_build_region()
	ground.set_navigation_map(own_map())


func _build_server() -> void:
	_build_region()
	_hand_mesh_to(server_region())
	ground.free()


func _build_empty_node() -> void:
	_build_region()
	_hand_mesh_to(ground.get_rid())


func _hand_mesh_to(rid: RID) -> void:
	var property := "navigation_polygon" if is_flat else "navigation_mesh"
	var mesh: Resource = ground.get(property)
	ground.set(property, null)
	server.call("region_set_" + property, rid, mesh)


func _build_grid_map() -> void:
	var library := MeshLibrary.new()
	for item in 2:
		var shape := BoxShape3D.new()
		shape.size = Vector3(cell, [0.2, 6.0][item], cell)
		library.create_item(item)
		library.set_item_shapes(item, [shape, Transform3D(Basis(), Vector3.DOWN * 0.1)])
	library.set_item_navigation_mesh(0, sheet(_square()))
	ground = GridMap.new()
	ground.mesh_library = library
	ground.cell_size = Vector3.ONE * cell
	ground.cell_center_y = false
	ground.bake_navigation = true
	for item in 2:
		for it in cells_of(".#"[item]):
			ground.set_cell_item(Vector3i(it.x, 0, it.y), item)
	add_child(ground)


func _lay_tiles(node: Node, tiles: TileSet, set_cell: Callable) -> void:
	ground = node
	ground.tile_set = tiles
	for it in cells_of("#"):
		set_cell.call(it, 0, WALL)
	for it in cells_of("."):
		set_cell.call(it, 0, FLOOR)
	add_child(ground)


func _build_tile_layer() -> void:
	var layer := TileMapLayer.new()
	_lay_tiles(layer, tile_set(), layer.set_cell)


func _build_tile_map() -> void:
	var map := TileMap.new()
	map.add_layer(1)
	_lay_tiles(map, tile_set(), func(it, source, tile): map.set_cell(tile.x, it, source, tile))


func _build_runtime_tiles() -> void:
	var layer := RuntimeTiles.new()
	layer.square = sheet(_square())
	_lay_tiles(layer, tile_set(WALL), layer.set_cell)


func _build_tile_collision() -> void:
	var layer := TileMapLayer.new()
	_lay_tiles(layer, tile_set(null), layer.set_cell)
	add_child(WaryGridRegion2D.new(), true)


func _build_astar_grid() -> void:
	_build_walls()
	grid = AStarGrid2D.new()
	grid.region = Rect2i(0, 0, _rows[0].length(), _rows.size())
	grid.cell_size = Vector2.ONE * cell * SCALE
	grid.offset = grid.cell_size / 2
	grid.update()
	for it in cells_of("#"):
		grid.set_point_solid(it)
	ground = WaryGridRegion2D.new()
	ground.grid = grid
	add_child(ground)

extends "../networked.gd"
## The project settings under `wary/`.

const RELATIONS := {
	"wary/factions/friendly_pairs": ["guards, player"],
	"wary/factions/neutral_pairs": ["guards, player"],
}


func list_dimensions() -> Array:
	return ["3D"]


func list_rows() -> Array:
	return [
		_row(hearing, {"wary/noise/kinds": {"run": {"radius": 2.0}}}),
		_row(_noise_in_a_cell, {"wary/noise/wall_loss": 0.1, "wary/noise/wall_mask": 4}),
		_row(sighting, RELATIONS),
		_row(_theft, {"wary/crime/kinds": {"theft": {"strength": 0.1}}}),
		_row(_crowd, {"wary/budgets/rays_per_tick": 1}),
		_row(_noise_in_a_crowd, {"wary/budgets/listeners_per_tick": 1}),
		_row(_march, {"wary/budgets/paths_per_tick": 1}),
		_row(_survey, {"wary/budgets/query_samples_per_tick": 64}),
		_row(_shade, {"wary/light/shadow_mask": 4}),
		_row(_replicated_errand, {"wary/network/send_rate": 5}),
		_row(sighting, {"wary/2d/pixels_per_meter": 16.0}).only("2D"),
		_row(_tiled_corner, {"wary/2d/tile_margin": 2.0}).only("2D"),
	]


func _row(situation: Callable, changes: Dictionary) -> Row:
	return row("ProjectSettings", situation, changes)


func _noise_in_a_cell() -> void:
	hearing(&"run", 0.3, Vector2(6, 0))
	stage.wall(Rect2(3, -35, 1, 70))


func _theft() -> void:
	sighting()
	after(0.1, Wary.report_crime.bind(player, &"theft"))


func _crowd() -> void:
	sighting()
	for index in 8:
		stage.guard(Vector2(-1, index - 4))


func _noise_in_a_crowd() -> void:
	hearing()
	for index in 8:
		stage.guard(Vector2(-1, index - 4))


func _march() -> void:
	post(0.4)
	for index in 8:
		send(Vector2(10, 3 * index), stage.guard(Vector2(-3, 3 * index)))


func _survey() -> void:
	post(0.3)
	var query := WaryQuery.from_ron("(generator: GridGenerator(), mode: All)")
	after(0.1, func(): witness.note("the answer", await agent.run_query(query).finished))


func _shade() -> void:
	sighting()
	target.light_mode = Wary.LIGHT_SCENE
	var sun := attach(DirectionalLight3D.new(), stage)
	sun.rotation.x = -PI / 2
	sun.shadow_enabled = true
	slab(Vector3(8, 4, 0), Vector3(4, 1, 4))


func _replicated_errand() -> void:
	witness.watch("the client's guard", serve().get_parent().get_position)
	send(Vector2(3, 0))


func _tiled_corner() -> void:
	var layer := attach(TileMapLayer.new(), stage)
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i(32, 32)
	layer.tile_set.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 32, false, Image.FORMAT_RGB8))
	layer.tile_set.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var polygon := NavigationPolygon.new()
	polygon.vertices = stage.outline(Rect2(-0.5, -0.5, 1, 1))
	polygon.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, polygon)
	for cell in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(1, 1)]:
		layer.set_cell(cell, 0, Vector2i.ZERO)
	agent = stage.guard(Vector2(0.5, 0.5))
	send(Vector2(1.5, 1.5))

extends SubViewport
## A white 2D floor at night, with lights of every kind and mode, occluders, tiles and a backdrop.

const Build := preload("res://support/canvas_lights.gd")
const SIZE := Vector2i(800, 600)
const POINTS := 400

var _random := RandomNumberGenerator.new()


func _init():
	size = SIZE
	disable_3d = true
	render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_random.seed = 1
	add_child(Build.configured(ColorRect.new(), {size = SIZE}))
	add_child(Build.configured(CanvasModulate.new(), {color = Color(0.08, 0.1, 0.16)}))
	var backdrop: CanvasLayer = Build.configured(CanvasLayer.new(), {layer = -1})
	backdrop.follow_viewport_enabled = true
	backdrop.add_child(Build.tint(0.8))
	add_child(backdrop)
	_add_lights()
	_add_occluders()
	_add_tiles(Vector2(40, 330), {})
	var slanted := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_size = Vector2i(64, 32)}
	_add_tiles(Vector2(760, 60), slanted).scale.x = -0.8


## Seeded places, each the centre of a pixel.
func points() -> Array:
	var found := []
	for index in POINTS:
		found.append(_place().floor() + Vector2(0.5, 0.5))
	return found


func _place() -> Vector2:
	return Vector2(_random.randf_range(0, SIZE.x - 1), _random.randf_range(0, SIZE.y - 1))


func _add_lights() -> void:
	var moon := {rotation = 0.6, energy = 0.12, shadow_enabled = true}
	add_child(Build.configured(DirectionalLight2D.new(), moon))
	for row in [
		[Vector2(150, 140), {color = Color(1, 0.8, 0.5), shadow_color = Color(0, 0, 0.4, 0.5)}],
		[Vector2(620, 170), {scale = Vector2(-1, 1)}],
		[Vector2(190, 450), {color = Color(0.5, 0.7, 1), rotation = 1.0, offset = Vector2(40, 0)}],
		[Vector2(600, 460), {shadow_item_cull_mask = 3}],
		[Vector2(420, 300), {blend_mode = Light2D.BLEND_MODE_MIX, color = Color(0.6, 0.2, 0.2)}],
		[Vector2(700, 540), {blend_mode = Light2D.BLEND_MODE_SUB, texture_scale = 3.0}],
		[Vector2(400, 80), {range_layer_min = -1, range_layer_max = -1}],
		[Vector2(400, 520), {range_item_cull_mask = 2}],
		[Vector2(60, 300), {range_z_min = 1}],
	]:
		var lamp := Build.lamp(
			row[0], {texture = Build.glow(), texture_scale = 10.0, energy = 0.65}
		)
		add_child(Build.configured(lamp, row[1]))


func _add_occluders() -> void:
	for index in 24:
		var settings := {cull_mode = index % 3, closed = index % 4 != 0}
		var shape := Build.polygon(Build.square(_random.randf_range(8, 26)), settings)
		var occluder := Build.occluder(_place(), shape)
		occluder.rotation = _random.randf() * TAU
		occluder.scale.x = -1.0 if index % 5 == 0 else 1.0
		occluder.occluder_light_mask = 2 if index % 7 == 0 else 1
		occluder.visible = index % 8 != 1
		add_child(occluder)


func _add_tiles(at: Vector2, settings: Dictionary) -> TileMapLayer:
	var wedge := Build.polygon([Vector2(-16, -16), Vector2(16, -16), Vector2(-16, 4)])
	var block := Build.polygon(Build.square(16), {cull_mode = OccluderPolygon2D.CULL_CLOCKWISE})
	var layer: TileMapLayer = Build.configured(TileMapLayer.new(), {position = at})
	layer.tile_set = Build.tile_set([wedge, block], settings)
	for index in 10:
		var cell := Vector2i(_random.randi_range(0, 8), _random.randi_range(0, 7))
		var flips := 0 if index % 2 else _random.randi_range(0, 7)
		layer.set_cell(cell, 0, Vector2i(index % 2, 0), flips * TileSetAtlasSource.TRANSFORM_FLIP_H)
	add_child(layer)
	return layer

extends "res://runner/scenario.gd"
## The light on a 2D target: tints, blend modes, masks, and shadows from occluders and tiles.

const Build := preload("res://support/canvas_lights.gd")
const LAMP := Vector2(-200, 0)
const BETWEEN := Vector2(-100, 0)
const FAR := Vector2(5000, 0)
const DARK := 0.1
const LIT := 0.6
## The cell of `tiles()` that is between the lamp and the target.
const CELL := Vector2i(-3, 0)

var body: Node2D
var target: WaryTarget2D


func add(node: Node, parent: Node = self) -> Node:
	parent.add_child(node)
	return node


## A dark canvas, with a target at its origin that is a single point. Returns the tint.
func night(parent: Node = self) -> CanvasModulate:
	body = Node2D.new()
	target = WaryTarget2D.new()
	target.light_mode = Wary.LIGHT_SCENE
	target.sample_points = [^".."]
	body.add_child(target)
	add(body, parent)
	return add(Build.tint(DARK), parent)


func lamplit() -> PointLight2D:
	night()
	return add(Build.lamp(LAMP))


func tiles(shape := Build.polygon(Build.square(16)), settings := {}) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = Build.tile_set([shape], settings)
	layer.position = -layer.map_to_local(Vector2i.ZERO)
	return add(layer)


func check_light(expected: float, message := "", wait := 3) -> void:
	await ticks(wait)
	check_near(target.get_light_level(), expected, 0.005, message)


## Each change is its name, the level after it, and a callable that makes it.
func check_changes(changes: Array, wait := 3) -> void:
	for change in changes:
		change[2].call()
		await check_light(change[1], change[0], wait)


func test_an_occluder_casts_a_shadow_and_a_collider_does_not():
	var lamp := lamplit()
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	var wall: Node = add(Build.configured(StaticBody2D.new(), {position = BETWEEN}))
	wall.add_child(collider)
	await check_light(LIT, "a collider")
	wall.free()
	add(Build.occluder(BETWEEN))
	await check_light(DARK, "an occluder")
	lamp.shadow_color = Color(0.4, 0.4, 0.4, 0.5)
	await check_light(DARK + 0.2, "a grey shadow")
	lamp.shadow_enabled = false
	await check_light(LIT, "no shadows")


func test_every_change_to_an_occluder_counts_at_once_among_many():
	var lamp := lamplit()
	for index in 500:
		add(Build.occluder(Vector2(index * 30, 2000)))
	var cart: Node2D = add(Build.configured(Node2D.new(), {position = FAR}))
	var wall: LightOccluder2D = add(Build.occluder(BETWEEN), cart)
	var aside: PackedVector2Array = Transform2D(0, Vector2(0, 900)) * Build.square(10)
	await check_light(LIT)
	await check_changes(
		[
			["its parent comes", DARK, func(): cart.position = Vector2.ZERO],
			["it goes", LIT, func(): wall.position = FAR],
			["it comes", DARK, func(): wall.position = BETWEEN],
			["it goes again", LIT, func(): wall.position = FAR],
			["it comes again", DARK, func(): wall.position = BETWEEN],
			["its parent is hidden", LIT, cart.hide],
			["shown", DARK, cart.show],
			["on another mask", LIT, func(): wall.occluder_light_mask = 2],
			["which the lamp takes up", DARK, func(): lamp.shadow_item_cull_mask = 3],
			["its polygon is edited", LIT, func(): wall.occluder.polygon = aside],
			["and edited back", DARK, func(): wall.occluder.polygon = Build.square(10)],
			["it has no polygon", LIT, func(): wall.occluder = null],
			["it has a new one", DARK, func(): wall.occluder = Build.polygon(Build.square(10))],
			["removed", LIT, cart.remove_child.bind(wall)],
			["put back", DARK, add_child.bind(wall)],
			["freed", LIT, func(): wall.free()],
		]
	)


func test_a_lamp_that_moves_again_and_again_is_followed_among_many():
	var lamp := lamplit()
	for index in 300:
		add(Build.lamp(Vector2(index * 30, 4000), {texture_scale = 1.0}))
	for trip in 3:
		lamp.position = FAR
		await check_light(DARK)
		lamp.position = LAMP
		await check_light(LIT)


func test_an_open_polygon_lacks_its_last_edge():
	lamplit()
	var cup := Build.polygon(Build.square(20), {closed = false})
	add(Build.occluder(Vector2.ZERO, cup)).rotation = -PI / 2
	await check_light(LIT)
	cup.closed = true
	await check_light(DARK)


func test_a_cull_mode_picks_the_edges_that_cast():
	var lamp := lamplit()
	var wall: LightOccluder2D = add(Build.occluder(Vector2.ZERO))
	var shape := wall.occluder
	await check_light(DARK, "inside")
	await check_changes(
		[
			["the near edge casts", DARK, func(): shape.cull_mode = shape.CULL_CLOCKWISE],
			["the far edge casts", LIT, func(): shape.cull_mode = shape.CULL_COUNTER_CLOCKWISE],
			["it is mirrored", DARK, func(): wall.scale.x = -1],
			["so is the lamp", LIT, func(): lamp.scale.x = -1],
			["behind it", DARK, func(): wall.position = BETWEEN],
		]
	)


func test_a_directional_light_culls_the_other_way():
	night()
	add(Build.configured(DirectionalLight2D.new(), {energy = 0.5, shadow_enabled = true}))
	var shape := Build.polygon(Build.square(10), {cull_mode = OccluderPolygon2D.CULL_CLOCKWISE})
	add(Build.occluder(Vector2.ZERO, shape))
	await check_light(LIT)
	shape.cull_mode = OccluderPolygon2D.CULL_COUNTER_CLOCKWISE
	await check_light(DARK)


func test_a_lamp_just_inside_an_edge_shines_through_it():
	lamplit()
	var wall: Node2D = add(Build.occluder(LAMP - Vector2(9, 0)))
	await check_light(LIT)
	wall.position.x += 1
	await check_light(DARK)


func test_a_body_is_not_shaded_by_its_own_occluder():
	lamplit()
	var own: Node = add(Build.occluder(Vector2.ZERO), body)
	await check_light(LIT)
	own.reparent(self)
	await check_light(DARK)


func test_a_directional_light_is_shaded_from_afar():
	night()
	var settings := {energy = 0.5, shadow_enabled = true}
	var sun: DirectionalLight2D = add(Build.configured(DirectionalLight2D.new(), settings))
	await check_light(LIT)
	var layer := tiles()
	await check_changes(
		[
			["under a tile", DARK, layer.set_cell.bind(Vector2i(0, -100), 0, Vector2i.ZERO)],
			["under none", LIT, layer.clear],
			["under a roof", DARK, func(): add(Build.occluder(Vector2(0, -3000)))],
			["too far under it", LIT, func(): sun.max_distance = 2000],
		]
	)


func test_every_change_to_a_tile_map_layer_counts_at_once():
	lamplit()
	var layer := tiles()
	var paint := layer.set_cell.bind(CELL, 0, Vector2i.ZERO)
	await check_light(LIT)
	await check_changes(
		[
			["painted", DARK, paint],
			["erased", LIT, layer.erase_cell.bind(CELL)],
			["painted again", DARK, paint],
			["hidden", LIT, layer.hide],
			["shown", DARK, layer.show],
			["no occlusion", LIT, func(): layer.occlusion_enabled = false],
			["occlusion", DARK, func(): layer.occlusion_enabled = true],
			["disabled", LIT, func(): layer.enabled = false],
			["enabled", DARK, func(): layer.enabled = true],
			["moved", LIT, func(): layer.position.y += 32],
			["moved back", DARK, func(): layer.position.y -= 32],
			["on another mask", LIT, layer.tile_set.set_occlusion_layer_light_mask.bind(0, 2)],
			["a new tile set", DARK, func(): layer.tile_set = tiles().tile_set],
			["an unknown tile", LIT, layer.set_cell.bind(CELL, 7, Vector2i.ONE)],
			["a known one", DARK, paint],
			["freed", LIT, func(): layer.free()],
		]
	)


func test_a_flipped_tile_casts_from_its_flipped_polygon():
	lamplit().position.y = -8
	body.position.y = -8
	var layer := tiles(Build.polygon([Vector2(0, -16), Vector2(4, -16), Vector2(0, 0)]))
	layer.set_cell(CELL, 0, Vector2i.ZERO)
	await check_light(DARK)
	layer.set_cell(CELL, 0, Vector2i.ZERO, TileSetAtlasSource.TRANSFORM_FLIP_V)
	await check_light(LIT)


func test_tiles_of_every_shape_and_layout_cast_beyond_their_cells():
	lamplit()
	var pole := Build.polygon([Vector2(0, 90), Vector2(0, 100)], {closed = false})
	for shape in 4:
		for layout in 12:
			var settings := {
				tile_shape = shape, tile_layout = layout % 6, tile_size = Vector2i(48, 24)
			}
			settings.tile_offset_axis = int(layout >= 6)
			var layer := tiles(pole, settings)
			layer.set_cell(Vector2i(-7, 5), 0, Vector2i.ZERO)
			layer.position = BETWEEN - Vector2(0, 95) - layer.map_to_local(Vector2i(-7, 5))
			await check_light(DARK, str(settings))
			layer.position.y += 6
			await check_light(LIT, str(settings))
			layer.free()


func test_the_older_tile_map_casts_too():
	lamplit()
	var map := TileMap.new()
	map.tile_set = Build.tile_set([Build.polygon(Build.square(16))])
	map.position = Vector2(-16, -16)
	map.set_cell(0, CELL, 0, Vector2i.ZERO)
	add(map)
	await check_light(DARK)
	map.add_layer(1)
	map.remove_layer(0)
	await check_light(LIT)
	map.set_cell(0, CELL, 0, Vector2i.ZERO)
	await check_light(DARK)


func test_a_tint_counts_only_on_its_own_canvas():
	var tint := night()
	for backdrop in [CanvasLayer.new(), ParallaxBackground.new()]:
		backdrop.layer = -1
		backdrop.follow_viewport_enabled = true
		add(Build.tint(0.8), add(backdrop))
	await check_light(DARK)
	add(Build.tint(0.4))
	await check_light(DARK, "the first of two")
	tint.hide()
	await check_light(0.4)
	tint.show()
	await check_light(0.4, "the one that has been visible longest")


func test_a_level_on_a_canvas_layer_has_that_layers_light():
	add(Build.tint(0.9))
	var layer: CanvasLayer = add(CanvasLayer.new())
	night(layer)
	var lamp: PointLight2D = add(Build.lamp(LAMP), layer)
	await check_light(DARK, "the lamp is for layer 0")
	lamp.range_layer_max = 1
	await check_light(LIT)
	add(Build.occluder(BETWEEN), layer)
	await check_light(DARK)


func test_a_point_light_on_another_layer_counts_if_that_moves_with_the_world():
	night()
	var layer: CanvasLayer = add(CanvasLayer.new())
	add(Build.lamp(FAR), layer)
	add(Build.lamp(LAMP, {energy = 0.2}), layer)
	await check_light(DARK, "on the screen")
	await check_changes(
		[
			["in the world", DARK + 0.2, func(): layer.follow_viewport_enabled = true],
			["offset", LIT, func(): layer.offset = -FAR],
			["parallax", DARK, func(): layer.follow_viewport_scale = 0.5],
		]
	)


func test_a_light_must_take_in_the_layer_mask_and_z_index_of_the_sprite():
	var lamp := lamplit()
	var sprite: Sprite2D = add(Sprite2D.new(), body)
	await check_light(LIT)
	var changes := [
		["for other layers", DARK, func(): lamp.range_layer_min = 1],
		["for this one", LIT, func(): lamp.range_layer_min = -1],
		["for another mask", DARK, func(): lamp.range_item_cull_mask = 2],
		["which the sprite has", LIT, func(): sprite.light_mask = 2],
		["and which takes no shadows", LIT, func(): add(Build.occluder(BETWEEN))],
		["for higher items", DARK, func(): lamp.range_z_min = 3],
		["raised a little", DARK, func(): sprite.z_index = 2],
		["and with its body", LIT, func(): body.z_index = 1],
	]
	await check_changes(changes, 9)


func test_mix_mode_interpolates_in_the_order_of_the_tree():
	night().color = Color(0.6, 0.6, 0.6)
	var settings := {blend_mode = Light2D.BLEND_MODE_MIX, energy = 0.1}
	var mixer: PointLight2D = add(Build.lamp(LAMP, settings))
	await check_light(0.1)
	mixer.texture = Build.glow()
	mixer.position.x = -256
	await check_light(0.35, "half-way out")
	add(Build.lamp(LAMP, {energy = 0.2}))
	await check_light(0.55, "a light that is added after it")
	remove_child(mixer)
	await ticks(2)
	add_child(mixer)
	await check_light(0.45, "and before it")


func test_broken_occluders_cast_nothing():
	allow_messages("finite")
	lamplit()
	for points in [
		[Vector2.ZERO, Vector2.ZERO], [Vector2(NAN, 0), Vector2(INF, 1), Vector2(1e30, 1e30)]
	]:
		add(Build.occluder(BETWEEN, Build.polygon(points)))
		tiles(Build.polygon(points)).set_cell(CELL, 0, Vector2i.ZERO)
	add(TileMapLayer.new())
	add(Build.occluder(BETWEEN, OccluderPolygon2D.new()))
	await check_light(LIT)

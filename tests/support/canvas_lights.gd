## Builders for 2D lights and occluders. They return nodes that are not in the tree yet.

const TILE := 32


static func configured(object: Object, settings: Dictionary) -> Object:
	for key in settings:
		assert(key in object, "no such setting: " + key)
		object.set(key, settings[key])
	return object


static func tint(grey: float) -> CanvasModulate:
	return configured(CanvasModulate.new(), {color = Color(grey, grey, grey)})


## A light that is even over a square 1,024 pixels wide, and has shadows.
static func lamp(at: Vector2, settings := {}) -> PointLight2D:
	var picture := Image.create(64, 64, false, Image.FORMAT_RGBA8)
	picture.fill(Color.WHITE)
	var light := PointLight2D.new()
	light.texture = settings.get("texture", ImageTexture.create_from_image(picture))
	configured(light, {position = at, texture_scale = 16.0, energy = 0.5, shadow_enabled = true})
	return configured(light, settings)


## A white texture 64 pixels wide that fades out from its centre.
static func glow() -> GradientTexture2D:
	var gradient: Gradient = configured(Gradient.new(), {colors = [Color.WHITE, Color(1, 1, 1, 0)]})
	var shape := {fill_from = Vector2(0.5, 0.5), fill_to = Vector2(1, 0.5), gradient = gradient}
	shape.fill = GradientTexture2D.FILL_RADIAL
	return configured(GradientTexture2D.new(), shape)


## The corners of a square, clockwise on the screen from the top right.
static func square(half: float) -> PackedVector2Array:
	return [Vector2(half, -half), Vector2(half, half), Vector2(-half, half), Vector2(-half, -half)]


static func polygon(points: PackedVector2Array, settings := {}) -> OccluderPolygon2D:
	return configured(configured(OccluderPolygon2D.new(), {polygon = points}), settings)


static func occluder(at: Vector2, shape := polygon(square(10))) -> LightOccluder2D:
	return configured(LightOccluder2D.new(), {position = at, occluder = shape})


## Source 0 has a tile at (x, 0) for each of the shapes. No tile has collision, or can be seen.
static func tile_set(shapes: Array, settings := {}) -> TileSet:
	var tiles: TileSet = configured(TileSet.new(), {tile_size = Vector2i(TILE, TILE)})
	tiles.add_occlusion_layer()
	var source := TileSetAtlasSource.new()
	var picture := Image.create(TILE * shapes.size(), TILE, false, Image.FORMAT_RGBA8)
	source.texture = ImageTexture.create_from_image(picture)
	source.texture_region_size = tiles.tile_size
	tiles.add_source(source, 0)
	for x in shapes.size():
		source.create_tile(Vector2i(x, 0))
		var data := source.get_tile_data(Vector2i(x, 0), 0)
		data.add_occluder_polygon(0)
		data.set_occluder_polygon(0, 0, shapes[x])
	return configured(tiles, settings)

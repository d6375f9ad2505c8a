extends "res://support/stage.gd"
## A guard who sees all round, in a ring of everything that does or does not block sight.

const RANGE := 9.5
const RING := 5.0
const SLOTS := 14
const WIDTH := 1.5

## For each thing's name, its angle from the guard and whether it blocks.
var things := {}


func build(scratch: String) -> void:
	bake(22.0)
	var eyes := {
		sight_range = RANGE,
		lose_sight_range = RANGE,
		field_of_view = 360.0,
		vertical_field_of_view = 180.0,
		darkness_threshold = 0.15,
		look_interval = 0.05,
	}
	guard(Vector2.ZERO, eyes).movement = Wary.MOVEMENT_NONE
	_add("HiddenWall", true, _slab("StaticBody")).hide()
	_add("OtherLayer", false, _slab("StaticBody")).collision_layer = 4
	_add("ClosedDoor", true, _door(_slab("AnimatableBody"), {}))
	_add("SwungDoor", false, _door(_slab("AnimatableBody"), {starts_open = true}))
	var slid := {starts_open = true, motion = Wary.DOOR_SLIDE, slide_offset = at(Vector2(0, 30))}
	_add("SlidDoor", false, _door(_slab("StaticBody"), slid))
	_add_animated_door()
	_add("Smoke", true, _smoke(0.99))
	_add("Haze", false, _smoke(0.3))
	_add_characters()
	if is_flat:
		_add_tiles(scratch)
	else:
		_add_solids(slid)


## Lamps, shadows, and a volume that has its own light.
func light_up() -> void:
	var lamp: Node
	if is_flat:
		var night := CanvasModulate.new()
		night.color = Color.BLACK
		add_child(night)
		lamp = PointLight2D.new()
		lamp.texture = GradientTexture2D.new()
		lamp.texture.fill = GradientTexture2D.FILL_RADIAL
		lamp.texture.fill_from = Vector2(0.5, 0.5)
		lamp.texture.gradient = Gradient.new()
		lamp.texture.gradient.colors = [Color.WHITE, Color.BLACK]
		lamp.texture_scale = 8.0
		for door in ["ClosedDoor", "SwungDoor", "SlidDoor", "AnimatedDoor"]:
			var occluder := LightOccluder2D.new()
			occluder.occluder = OccluderPolygon2D.new()
			occluder.occluder.polygon = outline(Rect2(-0.1, 0, 0.2, WIDTH))
			get_node(door).add_child(occluder)
	else:
		lamp = OmniLight3D.new()
		lamp.omni_range = 11.0
		lamp.light_energy = 2.0
	lamp.shadow_enabled = true
	put(lamp, Vector2(0, 2.5))
	if not is_flat:
		lamp.position.y = 2.0
	var shade := _smoke(0.0)
	shade.overrides_light = true
	put(shade, Vector2(1.5, 1.5))
	get_node("Player/Target").light_mode = Wary.LIGHT_SCENE


## The point at a distance from the guard, toward a thing.
func toward(thing: String, distance: float) -> Vector2:
	return Vector2.from_angle(things[thing].angle) * distance


# A thing's origin is at one end of it, as a door's is, unless it has a size about its middle.
func _add(title: String, blocks: bool, node: Node) -> Node:
	var angle := TAU * things.size() / SLOTS
	things[title] = {angle = angle, blocks = blocks}
	node.name = title
	put(node, Vector2(RING, 0.0 if "size" in node else -WIDTH / 2).rotated(angle))
	node.rotation = angle if is_flat else Vector3(0, -angle, 0)
	return node


func _slab(kind: String) -> Node:
	var size = Vector2(0.2, WIDTH) * SCALE if is_flat else Vector3(0.2, 3, WIDTH)
	var body := _solid(kind, "RectangleShape" if is_flat else "BoxShape", {size = size})
	body.get_child(0).position = _middle()
	return body


func _middle():
	return at(Vector2(0, WIDTH / 2)) if is_flat else Vector3(0, 1.5, WIDTH / 2)


func _door(body: Node, settings: Dictionary) -> Node:
	var door := make("WaryDoor")
	for key in settings:
		door.set(key, settings[key])
	body.add_child(door)
	return body


func _add_animated_door() -> void:
	var body := _door(_slab("StaticBody"), {starts_open = true, motion = Wary.DOOR_ANIMATION})
	_add("AnimatedDoor", false, body)
	var animation := Animation.new()
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ".:position")
	animation.track_insert_key(0, 0.0, body.position)
	animation.track_insert_key(0, 1.0, at(Vector2(40, 40)))
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("open", animation)
	body.add_child(player)


func _smoke(opacity: float) -> Node:
	var volume := make("WaryVolume")
	volume.opacity = opacity
	volume.size = Vector2(2, WIDTH) * SCALE if is_flat else Vector3(2, 6, WIDTH)
	return volume


func _add_characters() -> void:
	var ally := _add("Ally", false, _slab("CharacterBody"))
	var agent := make("WaryAgent")
	agent.active = false
	agent.movement = Wary.MOVEMENT_NONE
	ally.add_child(agent)
	var player := _add("Player", false, _slab("CharacterBody"))
	var target := make("WaryTarget")
	target.name = "Target"
	player.add_child(target)
	put(make("Marker"), Vector2.ZERO, player).name = "Chest"
	target.sample_points = [^"../Chest"] as Array[NodePath]


func _add_tiles(scratch: String) -> void:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(16, 16)
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = PlaceholderTexture2D.new()
	atlas.texture.size = Vector2(16, 16)
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var data := atlas.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, outline(Rect2(-0.25, -0.25, 0.5, 0.5)))
	var block := _solid("StaticBody", "RectangleShape", {size = Vector2(16, 16)})
	block.name = "Block"
	block.get_child(0).name = "Shape"
	block.get_child(0).owner = block
	var packed := PackedScene.new()
	packed.pack(block)
	block.free()
	ResourceSaver.save(packed, scratch.path_join("block.tscn"))
	var scenes := TileSetScenesCollectionSource.new()
	tiles.add_source(scenes, 1)
	var id := scenes.create_scene_tile(load(scratch.path_join("block.tscn")))
	for source in 2:
		var layer := TileMapLayer.new()
		layer.tile_set = tiles
		for row in 3:
			layer.set_cell(Vector2i(0, row), source, Vector2i.ZERO, id if source else 0)
		_add("SceneTiles" if source else "Tiles", true, layer)


func _add_solids(slid: Dictionary) -> void:
	var grid := GridMap.new()
	grid.cell_size = Vector3(0.5, 3, WIDTH)
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	var box := BoxShape3D.new()
	box.size = grid.cell_size
	grid.mesh_library.set_item_shapes(0, [box, Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i.ZERO, 0)
	_add("GridMap", true, grid)
	for is_door in [false, true]:
		var csg := CSGBox3D.new()
		csg.size = Vector3(0.2, 6, WIDTH)
		csg.use_collision = true
		_add("CsgDoor" if is_door else "Csg", not is_door, _door(csg, slid) if is_door else csg)
	var sheet := _slab("StaticBody")
	var quad := PlaneMesh.new()
	quad.orientation = PlaneMesh.FACE_X
	quad.size = Vector2(WIDTH, 3)
	sheet.get_child(0).shape = quad.create_trimesh_shape()
	_add("WallFacingAway", true, sheet)

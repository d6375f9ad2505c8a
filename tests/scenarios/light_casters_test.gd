extends "res://support/night.gd"
## Which colliders cast shadows in 3D, and which lights count, going by their meshes.

const CONFIGURATIONS := ["jolt", "godot_physics", "jolt_threaded"]
const ABOVE := Vector3(0, 6, 0)
const LIT := 0.5
const DOUBLE_SIDED := GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED

var target: WaryTarget3D


func lamplit() -> Light3D:
	night()
	target = gem()
	var light := bulb(ABOVE)
	light.omni_range = 60.0
	light.shadow_enabled = true
	return light


func cube(size: float, is_inward: bool) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = Vector3.ONE * size
	mesh.flip_faces = is_inward
	return mesh


## A trimesh collider with no mesh.
func shell(mesh: Mesh, at := Vector3.ZERO) -> StaticBody3D:
	var body := box(at, Vector3.ONE)
	body.get_child(0).shape = mesh.create_trimesh_shape()
	return body


## A mesh with a trimesh collider under it, as the importer makes them.
func model(mesh: Mesh, at := Vector3.ZERO) -> MeshInstance3D:
	var look := MeshInstance3D.new()
	look.mesh = mesh
	look.position = at
	look.create_trimesh_collision()
	add_child(look)
	return look


## A solid over the target, with its mesh under the body. Returns the mesh.
func slab() -> MeshInstance3D:
	var look := MeshInstance3D.new()
	look.mesh = BoxMesh.new()
	box(ABOVE / 2, Vector3.ONE).add_child(look)
	return look


## Each change is its name, the level after it, and a callable that makes it.
func check_changes(changes: Array) -> void:
	for change in changes:
		change[2].call()
		await ticks(6)
		await check_light(target, change[1], change[0])


func test_a_room_of_inward_faces_is_dark():
	var light := lamplit()
	var settings := {
		rotation_degrees = Vector3(-70, 0, 0), light_energy = 0.3, shadow_enabled = true
	}
	lamp(DirectionalLight3D.new(), Vector3.ZERO, settings)
	await check_light(target, LIT + 0.3)
	shell(cube(6, true))
	await check_light(target, 0.0)
	light.position.y = 2
	await check_light(target, LIT, "but for a lamp in it")


func test_the_back_of_a_mesh_casts_only_when_the_renderer_draws_it():
	var light := lamplit()
	var room := model(cube(6, true))
	var paint := StandardMaterial3D.new()
	var shape: ConcavePolygonShape3D = room.get_child(0).get_child(0).shape
	await check_light(target, LIT, "one-sided")
	await check_changes(
		[
			["it collides on both sides", LIT, func(): shape.backface_collision = true],
			["and on one", LIT, func(): shape.backface_collision = false],
			["double-sided shadows", 0.0, func(): room.cast_shadow = DOUBLE_SIDED],
			["ordinary shadows", LIT, func(): room.cast_shadow = room.SHADOW_CASTING_SETTING_ON],
			["the lamp reverses faces", 0.0, func(): light.shadow_reverse_cull_face = true],
			["a material", 0.0, func(): room.mesh.material = paint],
			["that reverses them again", LIT, func(): paint.cull_mode = paint.CULL_FRONT],
			["that has both", 0.0, func(): paint.cull_mode = paint.CULL_DISABLED],
		]
	)


func test_a_csg_room_casts_as_its_mesh_does():
	lamplit()
	var room := CSGBox3D.new()
	room.size = Vector3.ONE * 6
	room.flip_faces = true
	room.use_collision = true
	add_child(room)
	await check_changes(
		[
			["one-sided", LIT, func(): pass],
			["double-sided", 0.0, func(): room.cast_shadow = DOUBLE_SIDED],
			["no shadows", LIT, func(): room.cast_shadow = room.SHADOW_CASTING_SETTING_OFF],
			["a hidden blockout", 0.0, room.hide],
		]
	)


func test_a_lantern_does_not_shut_its_light_in():
	lamplit()
	box(ABOVE, Vector3.ONE * 2)
	shell(cube(0.4, false), ABOVE)
	model(cube(3, false), ABOVE)
	await check_light(target, LIT)


func test_only_meshes_on_the_caster_mask_cast():
	var light := lamplit()
	var look := slab()
	await check_light(target, 0.0)
	await check_changes(
		[
			["an empty mask", LIT, func(): light.shadow_caster_mask = 0],
			["another layer", LIT, func(): light.shadow_caster_mask = 2],
			["which the mesh is on", 0.0, func(): look.layers = 2],
			["no mesh counts as layer 1", LIT, func(): look.free()],
			["which the mask has", 0.0, func(): light.shadow_caster_mask = 1],
		]
	)


func test_glass_and_meshes_that_are_hidden_or_have_no_shadow_cast_none():
	lamplit()
	var look := slab()
	var paint := StandardMaterial3D.new()
	look.material_override = paint
	await check_changes(
		[
			["hidden", LIT, look.hide],
			["shown", 0.0, look.show],
			["glass", LIT, func(): paint.transparency = paint.TRANSPARENCY_ALPHA],
			["cut out", 0.0, func(): paint.transparency = paint.TRANSPARENCY_ALPHA_SCISSOR],
			["stripped", 0.0, func(): look.material_override = PlaceholderMaterial.new()],
			["off", LIT, func(): look.cast_shadow = look.SHADOW_CASTING_SETTING_OFF],
			["with a roof under it", 0.0, func(): box(Vector3.UP, Vector3(1, 0.1, 1))],
		]
	)


func test_a_light_must_take_in_the_layers_of_the_targets_meshes():
	var light := lamplit()
	var look := MeshInstance3D.new()
	look.layers = 2
	await check_changes(
		[
			["a light for another layer", 0.0, func(): light.light_cull_mask = 2],
			["which a mesh is on", LIT, target.get_parent().add_child.bind(look)],
			["a light for the first", 0.0, func(): light.light_cull_mask = 1],
		]
	)


func test_a_second_ray_is_cast_only_among_two_sided_trimeshes_and_after_a_clear_one():
	lamplit()
	var check_rays := func(expected: float, message: String):
		await seconds(2.1)
		check_near(Performance.get_custom_monitor("wary/rays"), expected, 0.01, message)
	var crate := box(Vector3(50, 0, 0), Vector3.ONE)
	model(cube(1, false), Vector3(60, 0, 0))
	await check_rays.call(1.0, "a solid, and a one-sided mesh")
	crate.get_child(0).shape = cube(1, false).create_trimesh_shape()
	await ticks(2)
	await check_rays.call(2.0, "a trimesh with no mesh")
	var roof := slab().get_parent()
	await check_rays.call(1.0, "in shadow")
	roof.free()
	crate.free()
	await check_rays.call(1.0, "it has gone")


func test_a_clear_colour_that_is_set_at_run_time_counts():
	var before := RenderingServer.get_default_clear_color()
	target = gem()
	await check_light(target, before.srgb_to_linear().get_luminance())
	RenderingServer.set_default_clear_color(Color.BLACK)
	await check_light(target, 0.0, "no environment")
	var environment := night(0.7)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	RenderingServer.set_default_clear_color(Color(0.5, 0.5, 0.5))
	await check_light(target, 0.214, "as the background")
	environment.background_mode = Environment.BG_CANVAS
	await check_light(target, 0.0, "a canvas sheds no light")
	RenderingServer.set_default_clear_color(before)

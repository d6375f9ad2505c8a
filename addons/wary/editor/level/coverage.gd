@tool
extends RefCounted
## The level's floor, painted by the share of a patrol cycle in which each spot is seen. It lives in
## the renderer alone, so the scene has nothing of it to save.

const Classes := preload("../common/classes.gd")
const Ground := preload("ground.gd")
const Pen := preload("pen.gd")
const Space := preload("space.gd")

## Each band's name, the greatest share in it, and its colour.
const BANDS: Array[Array] = [
	["Never", 0.0, Color(0.1, 0.65, 0.8)],
	["Up to 10%", 0.1, Color(1.0, 0.95, 0.55)],
	["25%", 0.25, Color(1.0, 0.72, 0.25)],
	["50%", 0.5, Color(0.95, 0.42, 0.15)],
	["More", 1.0, Color(0.75, 0.08, 0.2)],
]
## Of a spot that guards look at, and that is never light enough for them.
const DARK := Color(0.3, 0.2, 0.65)
const OPACITY := 0.75

var ground: Ground
var shares: PackedFloat32Array
## For each cell, 1 if darkness ever hid it.
var dark: PackedByteArray
var uses_light: bool
## How long the longest round takes.
var seconds: float
var is_flat: bool
## Whether the scene has been edited since.
var is_stale := false

var _mesh := ArrayMesh.new()
var _instance: RID


## `guards` are in one world, and there is at least one.
func _init(guards: Array[Node], nodes: Array[Node], with_light: bool) -> void:
	uses_light = with_light
	is_flat = Space.is_flat(guards[0])
	ground = Ground.new(nodes, guards[0])
	if ground.points.is_empty():
		return
	var points := Array(ground.points).map(Space.lower.bind(guards[0]))
	var result: Dictionary = ClassDB.class_call_static(
		Classes.SUPPORT, &"measure_coverage", guards, points, uses_light
	)
	shares = result.shares
	dark = result.dark
	seconds = result.seconds
	if shares:
		_build_mesh()
		if not is_flat:
			_show_in(guards[0].get_world_3d())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _instance:
		RenderingServer.free_rid(_instance)


func color_of(cell: int) -> Color:
	if dark[cell] and shares[cell] == 0.0:
		return DARK
	for band: Array in BANDS:
		if shares[cell] <= band[1]:
			return band[2]
	return BANDS[-1][2]


## In 3D the map is in the world, where walls hide it. In 2D it is drawn on the overlay.
func draw(overlay: Control) -> void:
	if is_flat:
		var view := EditorInterface.get_editor_viewport_2d().global_canvas_transform
		overlay.draw_mesh(_mesh, null, view)


func draw_legend(pen: Pen) -> void:
	var entries: Dictionary[String, Color] = {}
	for band: Array in BANDS:
		entries[band[0]] = band[2]
		if uses_light and band == BANDS[0]:
			entries["Too dark"] = DARK
	var title := "Seen in a round of %d s" % roundi(seconds)
	pen.legend(title + (" (before the last edit)" if is_stale else ""), entries)


func _build_mesh() -> void:
	var vertices := PackedVector3Array()
	var colors := PackedColorArray()
	var along := ground.sides[0] / 2.0
	var across := ground.sides[1] / 2.0
	var corners: Array[Vector3] = [along + across, along - across, -along - across, across - along]
	for index: int in shares.size():
		var color := Color(color_of(index), OPACITY)
		for corner: int in [0, 1, 2, 0, 2, 3]:
			vertices.append(ground.centres[index] + corners[corner])
			colors.append(color)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_COLOR] = colors
	_mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)


func _show_in(world: World3D) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.disable_fog = true
	# Over the navigation mesh's own gizmo.
	material.render_priority = Material.RENDER_PRIORITY_MAX
	_mesh.surface_set_material(0, material)
	_instance = RenderingServer.instance_create2(_mesh.get_rid(), world.scenario)
	RenderingServer.instance_geometry_set_cast_shadows_setting(
		_instance, RenderingServer.SHADOW_CASTING_SETTING_OFF
	)

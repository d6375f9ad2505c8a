@icon("../icons/vision_cone_3d.svg")
class_name WaryVisionCone3D
extends Node3D
## Paints a guard's field of view on the floor, cut off by walls and tinted by its state.
##
## Add it to a body that has a [WaryAgent3D] or a [WaryPerception3D]. It follows the eye, wherever
## this node is placed. It casts no rays while it is hidden or the guard cannot see.

const ConeEyes := preload("cone_eyes.gd")
const _SHADER: Shader = preload("vision_cone.gdshader")
# Of the box in which the shader paints. It leaves room for ramps.
const _BOX_HEIGHT: float = 6.0

## The colour of each state. With none, the defaults.
@export var palette: WaryPalette
## How solid the cone is. It is half as solid while the guard is calm.
@export_range(0.0, 1.0) var opacity: float = 0.6
## Ground behind anything this high, which the guard can see over, is striped. 0 is no stripes.
@export_range(0.0, 2.0, 0.05, "or_greater", "suffix:m") var cover_height: float = 0.8

var _eyes := ConeEyes.new(self)
var _reaches := PackedVector2Array()
var _material := ShaderMaterial.new()
var _box := MeshInstance3D.new()


func _init() -> void:
	_material.shader = _SHADER
	_material.render_priority = -1
	_box.mesh = BoxMesh.new()
	_box.material_override = _material
	_box.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_box.top_level = true
	_box.visible = false
	add_child(_box, false, INTERNAL_MODE_BACK)


# A script that extends this one may replace _physics_process(), but not _notification().
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_physics_process(true)
	elif what == NOTIFICATION_PHYSICS_PROCESS:
		_refresh()


func _refresh() -> void:
	var was_drawn: bool = _box.visible
	_box.visible = _eyes.are_open()
	_reaches.clear()
	if _box.visible:
		_paint()
		if not was_drawn:
			_box.reset_physics_interpolation()


## Returns how far each ray got, from the guard's right to its left: metres to the first low cover
## in [code]x[/code], and to the first wall in [code]y[/code]. Empty while no cone is drawn.
func get_reaches() -> PackedVector2Array:
	return _reaches.duplicate()


## Returns the colour that the cone has now, with its opacity.
func get_tint() -> Color:
	return _eyes.get_tint(palette, opacity)


func _paint() -> void:
	var eye: Transform3D = _eyes.look(get_world_3d().direct_space_state)
	var sight_range: float = _eyes.get_profile().sight_range
	var field_of_view: float = _eyes.get_field_of_view()
	var heading := Basis(Vector3.UP, atan2(eye.basis.z.x, eye.basis.z.z))

	# A body's origin need not be at its feet, and a camera may hang on a wall.
	var limit: float = maxf(sight_range, _BOX_HEIGHT)
	var drop: float = _eyes.reach(eye.origin, Vector3.DOWN, limit)
	if drop == limit:
		drop = eye.origin.y - global_position.y
	var ground: Vector3 = eye.origin + Vector3.DOWN * drop
	var has_stripes: bool = cover_height > 0.0 and cover_height < drop

	for i: int in ConeEyes.RAYS:
		var angle: float = ConeEyes.get_angle(i, field_of_view)
		var direction: Vector3 = (-heading.z).rotated(Vector3.UP, angle)
		var to_wall: float = _eyes.reach(eye.origin, direction, sight_range)
		var to_cover: float = to_wall
		if has_stripes:
			to_cover = _eyes.reach(ground + Vector3.UP * cover_height, direction, to_wall)
		_reaches.append(Vector2(to_cover, to_wall))

	var size := Vector3(sight_range * 2.0, _BOX_HEIGHT, sight_range * 2.0)
	_box.global_transform = Transform3D(heading * Basis.from_scale(size), ground)
	_material.set_shader_parameter(&"box_size", size)
	_material.set_shader_parameter(&"reaches", _reaches)
	_material.set_shader_parameter(&"field_of_view", field_of_view)
	_material.set_shader_parameter(&"sight_range", sight_range)
	_material.set_shader_parameter(&"tint", get_tint())

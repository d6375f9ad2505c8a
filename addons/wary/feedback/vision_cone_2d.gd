@icon("../icons/vision_cone_2d.svg")
class_name WaryVisionCone2D
extends Node2D
## Draws a guard's field of view, cut off by walls and tinted by its state.
##
## Add it to a body that has a [WaryAgent2D] or a [WaryPerception2D]. It follows the eye, wherever
## this node is placed. It casts no rays while it is hidden or the guard cannot see.
## [br][br]Unlike [WaryVisionCone3D] it has no [code]cover_height[/code] and no stripes, since
## nothing in 2D is seen over, so each of its reaches is one number. Its [member CanvasItem.z_index]
## decides what it covers. Unless it is given a material, lights and [CanvasModulate] spare it.

const ConeEyes := preload("cone_eyes.gd")
const _OUTLINE_WIDTH: float = 1.0

## The colour of each state. With none, the defaults.
@export var palette: WaryPalette
## How solid the cone is. It is half as solid while the guard is calm.
@export_range(0.0, 1.0) var opacity: float = 0.6

var _eyes := ConeEyes.new(self)
var _reaches := PackedFloat32Array()
# The eye and then the end of each ray, in this node's space.
var _points := PackedVector2Array()
var _colors := PackedColorArray()
var _triangles := PackedInt32Array()


func _init() -> void:
	var unshaded := CanvasItemMaterial.new()
	unshaded.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
	material = unshaded
	for i: int in range(1, ConeEyes.RAYS):
		_triangles.append_array([0, i, i + 1])


# A script that extends this one may replace _physics_process(), but not _notification().
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_physics_process(true)
	elif what == NOTIFICATION_PHYSICS_PROCESS:
		_refresh()


func _refresh() -> void:
	_reaches.clear()
	_points.clear()
	_colors.clear()
	if _eyes.are_open():
		_measure()
	queue_redraw()


func _draw() -> void:
	if _points.is_empty():
		return
	# As a polygon, it could not be triangulated when the eye touches a wall.
	RenderingServer.canvas_item_add_triangle_array(get_canvas_item(), _triangles, _points, _colors)
	var outline: PackedVector2Array = _points.duplicate()
	outline.append(_points[0])
	var color := Color(_colors[0], minf(_colors[0].a * 1.5, 1.0))
	draw_polyline(outline, color, _OUTLINE_WIDTH, true)


## Returns how far each ray got, in metres, going anticlockwise on the screen. Empty while no cone
## is drawn.
func get_reaches() -> PackedFloat32Array:
	return _reaches.duplicate()


## Returns the colour that the cone has now, with its opacity.
func get_tint() -> Color:
	return _eyes.get_tint(palette, opacity)


func _measure() -> void:
	var eye: Transform2D = _eyes.look(get_world_2d().direct_space_state)
	var pixels_per_meter: float = ProjectSettings.get_setting("wary/2d/pixels_per_meter")
	var limit: float = _eyes.get_profile().sight_range * pixels_per_meter
	var field_of_view: float = _eyes.get_field_of_view()
	var tint: Color = get_tint()
	_points.append(to_local(eye.origin))
	_colors.append(tint)
	for i: int in ConeEyes.RAYS:
		var direction: Vector2 = eye.x.normalized().rotated(-ConeEyes.get_angle(i, field_of_view))
		var reach: float = _eyes.reach(eye.origin, direction, limit)
		_reaches.append(reach / pixels_per_meter)
		_points.append(to_local(eye.origin + direction * reach))
		_colors.append(Color(tint, tint.a * lerpf(1.0, 0.3, reach / limit)))

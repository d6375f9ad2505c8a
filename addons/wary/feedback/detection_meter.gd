@icon("../icons/detection_meter.svg")
class_name WaryDetectionMeter
extends Control
## Shows a filling ring for each guard that is aware of the player.
##
## A ring hangs over its guard. If the guard is off screen or behind the camera, the ring sits at
## the screen's edge and points toward it. It draws over the whole viewport, whatever its own size.

const _BACKGROUND := Color(0.05, 0.06, 0.11, 0.9)

## The body that has the [WaryTarget3D] or [WaryTarget2D], or that node itself.
@export var player: Node:
	set(value):
		player = value
		_target = null
## The colour of each state. With none, the defaults.
@export var palette: WaryPalette
## The size of a ring.
@export_range(4.0, 64.0, 1.0, "or_greater", "suffix:px") var radius: float = 16.0:
	set(value):
		if value >= 1.0 and value <= 1000.0:
			radius = value
		else:
			var text := 'WaryDetectionMeter "%s": radius is %s, and is ignored. Give 1 to 1000.'
			push_error(text % [name, value])
## How far above a guard's origin its ring hangs. In 2D too it is in metres.
@export_range(0.0, 5.0, 0.1, "or_greater", "suffix:m") var height: float = 2.4
## How near to the screen's edge the centre of a ring may come.
@export_range(0.0, 200.0, 1.0, "or_greater", "suffix:px") var edge_margin: float = 40.0

var _target: Node
var _has_warned: bool = false
var _default_palette := WaryPalette.new()


## One guard's ring.
class Marker:
	## The guard's body: a [Node3D] or a [Node2D].
	var guard: Node
	## Its awareness of the player, above 0 and up to 1.
	var level: float
	## Its [code]Wary.STATE_…[/code]; Idle for a body with no agent.
	var state: int = Wary.STATE_IDLE
	## The ring's centre, in the viewport.
	var position: Vector2
	## The unit vector toward a guard that is off screen, or else zero.
	var direction: Vector2


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


# A script that extends this one may replace _process(), but not _notification().
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process(true)
	elif what == NOTIFICATION_PROCESS:
		queue_redraw()


func _draw() -> void:
	draw_set_transform_matrix(get_global_transform_with_canvas().affine_inverse())
	for marker: Marker in get_markers():
		_draw_marker(marker)


## Returns the rings as they would be drawn now. There are none with no player, or in 3D with no
## camera.
func get_markers() -> Array[Marker]:
	var markers: Array[Marker] = []
	if not _find_target() or not is_inside_tree():
		return markers
	var camera: Camera3D = get_viewport().get_camera_3d()
	if _target is Node3D and camera == null:
		return markers
	var observers: Dictionary = _target.get_observers()
	for body: Node in observers:
		if not body.is_class("Node" + _get_suffix()) or not body.is_inside_tree():
			continue
		var marker := Marker.new()
		marker.guard = body
		marker.level = observers[body]
		for agent: Node in body.find_children("*", "WaryAgent" + _get_suffix(), false, false):
			marker.state = agent.get_state()
		if marker.state == Wary.STATE_DISABLED:
			continue
		if body is Node2D:
			_place_2d(marker, body)
		else:
			_place_3d(marker, body, camera)
		markers.append(marker)
	return markers


## Draws one ring. Override it for a look of your own.
func _draw_marker(marker: Marker) -> void:
	var color: Color = (palette if palette else _default_palette).get_color(marker.state)
	var centre: Vector2 = marker.position
	if marker.direction != Vector2.ZERO:
		var along: Vector2 = marker.direction * radius
		var across: Vector2 = along.orthogonal() * 0.55
		var base: Vector2 = centre + along * 1.15
		draw_colored_polygon([base + across, centre + along * 1.9, base - across], color)
	draw_circle(centre, radius, _BACKGROUND, true, -1.0, true)
	var rim: float = radius * 0.78
	var end: float = TAU * marker.level - PI / 2.0
	draw_circle(centre, rim, Color(color, 0.2), false, radius * 0.2, true)
	draw_arc(centre, rim, -PI / 2.0, end, 32, color, radius * 0.2, true)

	var is_sure: bool = marker.state in [Wary.STATE_ALERTED, Wary.STATE_COMBAT, Wary.STATE_FLEEING]
	_draw_mark(is_sure, centre, color)


# Strokes, since a font keeps a texture for good for each size that it is drawn at.
func _draw_mark(is_sure: bool, centre: Vector2, color: Color) -> void:
	var stroke := PackedVector2Array([Vector2(0.0, -0.44)])
	if not is_sure:
		stroke.clear()
		for degrees: int in range(190, 431, 20):
			stroke.append(Vector2(0.0, -0.21) + Vector2.from_angle(deg_to_rad(degrees)) * 0.19)
		stroke.append(Vector2(0.0, 0.05))
	stroke.append(Vector2(0.0, 0.16))
	var fit := Transform2D(0.0, Vector2.ONE * radius, 0.0, centre)
	draw_polyline(fit * stroke, color, radius * 0.11, true)
	draw_circle(fit * Vector2(0.0, 0.37), radius * 0.08, color, true, -1.0, true)


func _find_target() -> bool:
	# Between lives there may be no player, which is no mistake.
	if not is_instance_valid(player):
		return false
	if is_instance_valid(_target):
		return true
	var type: String = "WaryTarget" + _get_suffix()
	_target = player if player.is_class(type) else null
	if _target == null:
		_target = player.find_children("*", type, true, false).pop_front()
	if _target == null and not _has_warned:
		_has_warned = true
		push_warning('WaryDetectionMeter "%s": "%s" has no %s.' % [name, player.name, type])
	return _target != null


func _get_suffix() -> String:
	return "2D" if player is Node2D else "3D"


func _place_2d(marker: Marker, guard: Node2D) -> void:
	var pixels_per_meter: float = ProjectSettings.get_setting("wary/2d/pixels_per_meter")
	var to_screen: Transform2D = guard.get_canvas_transform()
	var point: Vector2 = guard.global_position + Vector2.UP * height * pixels_per_meter
	var is_in_view: bool = get_viewport_rect().has_point(to_screen * guard.global_position)
	_place(marker, to_screen * point - get_viewport_rect().get_center(), is_in_view)


func _place_3d(marker: Marker, guard: Node3D, camera: Camera3D) -> void:
	var point: Vector3 = guard.get_global_transform_interpolated().origin + Vector3.UP * height
	var local: Vector3 = camera.get_camera_transform().affine_inverse() * point
	if local.z < -camera.near:
		var offset: Vector2 = camera.unproject_position(point) - get_viewport_rect().get_center()
		_place(marker, offset, camera.is_position_in_frustum(point - Vector3.UP * height / 2.0))
	else:
		# Behind the camera a projection is mirrored, so use a compass on which behind is down.
		_place_at_edge(marker, Vector2(local.x, maxf(local.z, 0.001)))


# The offset is from the middle of the screen.
func _place(marker: Marker, offset: Vector2, is_in_view: bool) -> void:
	var held: Vector2 = offset.clamp(-_get_room(), _get_room())
	if is_in_view or offset == held:
		marker.position = get_viewport_rect().get_center() + held
	else:
		_place_at_edge(marker, offset)


func _place_at_edge(marker: Marker, offset: Vector2) -> void:
	var excess: Vector2 = offset.abs() / _get_room()
	marker.direction = offset.normalized()
	marker.position = get_viewport_rect().get_center() + offset / maxf(excess.x, excess.y)


func _get_room() -> Vector2:
	return (get_viewport_rect().size / 2.0 - Vector2.ONE * edge_margin).max(Vector2.ONE)

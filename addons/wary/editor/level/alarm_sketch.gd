@tool
extends "object_sketch.gd"
## An alarm and its area. When selected, also its doors, its phases' routes and a handle.

const BodyBoxes := preload("body_boxes.gd")
const Edit := preload("edit.gd")
const RouteSketch := preload("route_sketch.gd")

const ALARM := Color(1.0, 0.48, 0.35)
const PHASES: PackedStringArray = ["alert", "evasion", "caution"]


func _init(alarm: Node, is_selected: bool) -> void:
	super(alarm, is_selected)
	var radius: float = alarm.radius * Space.meter(alarm)
	var ring := arc(Space.ground_at(_center, alarm), radius, 360.0)
	line(ring, _color if is_selected else Color(_color, 0.4), 2.0 if is_selected else 1.0)
	if not is_selected:
		return
	fill(ring, Color(_color, 0.05))
	_draw_doors()
	_draw_routes()
	if Edit.is_saved(alarm):
		# The positive side is under an arrow that moves the node.
		var reach := Vector3.LEFT * maxf(radius, 0.5 * Space.meter(alarm))
		handle("Radius", _center + reach, _drag_radius).axis = Vector3.LEFT


func _choose_color() -> Color:
	return ALARM


func _describe() -> PackedStringArray:
	return ["Alarm: " + _object.area if _object.area else "Alarm"]


func _draw_doors() -> void:
	var locking := Array(PHASES).filter(
		func(phase: String) -> bool: return _object.get(phase + "_locks_doors")
	)
	for path: NodePath in _object.doors:
		var node := _object.get_node_or_null(path)
		var parts := [node] + node.get_children() if node else []
		for door: Node in parts.filter(Space.is_a.bind("WaryDoor")).slice(0, 1):
			var at := anchor(door)
			for box: AABB in BodyBoxes.list(door).slice(0, 1):
				at = Space.frame_of(door.get_parent()) * box.get_center()
			_join(at, "Locked in " + ", ".join(locking) if locking else "Never locked")


func _draw_routes() -> void:
	var phases: Dictionary[Node, Array] = {}
	for phase: String in PHASES:
		for path: NodePath in _object.get(phase + "_routes"):
			var route := Space.find(_object, path, "WaryPatrolPath")
			if route:
				phases.get_or_add(route, []).append(phase)
	for route: Node in phases:
		anchor(route)
		_join(RouteSketch.find_caption_place(route), "Route in " + ", ".join(phases[route]))


func _join(at: Vector3, text: String) -> void:
	line([_center, at], _color, 1.5, true)
	dot(at, _color, 3.0)
	caption(at, _color, text)


func _drag_radius(point: Vector3, edit: Edit) -> String:
	var meters := maxf(snappedf((_center.x - point.x) / Space.meter(_object), 0.1), 0.0)
	edit.put(_object, &"radius", meters)
	return "Radius: %.1f m" % meters

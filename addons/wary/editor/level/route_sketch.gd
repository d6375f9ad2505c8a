@tool
extends "sketch.gd"
## A patrol path: its direction, and each stop's number, wait, look and smart object.

const Edit := preload("edit.gd")
const ObjectSketch := preload("object_sketch.gd")
const Space := preload("space.gd")

const ROUTE := Color(0.4, 0.8, 1.0)
const LOOK := Color(1.0, 0.85, 0.3)
const LOOK_METERS := 1.6
const SEGMENTS := 11

var _path: Node
var _frame: Transform3D


## `is_in_focus` is whether it or one of its guards is selected.
func _init(path: Node, is_selected: bool, is_in_focus: bool) -> void:
	_path = path
	_frame = Space.frame_of(path)
	var curve: Resource = path.curve
	var count: int = curve.point_count if curve else 0
	if count == 0:
		return
	var stops := PackedVector3Array()
	for index: int in count:
		stops.append(_frame * Space.lift(curve.get_point_position(index)))
	for index: int in count - 1:
		_draw_leg(curve, index, is_in_focus)
	if path.mode == Wary.PATROL_LOOP and count > 1:
		if stops[0].distance_to(stops[-1]) < 0.01 * Space.meter(path):
			# Guards take a repeated first point for that point.
			count -= 1
		elif curve.get(&"closed"):
			_draw_leg(curve, count - 1, is_in_focus)
		else:
			line([stops[-1], stops[0]], ROUTE, 1.5, true)
			arrow_along([stops[-1], stops[0]], ROUTE)
	for index: int in count:
		_draw_stop(index, stops[index], is_in_focus, is_selected and Edit.is_saved(path))


## A point of a path for a caption, clear of the stops and of the arrows between them.
static func find_caption_place(path: Node) -> Vector3:
	var curve: Resource = path.curve
	if not curve or curve.point_count == 0:
		return Space.frame_of(path).origin
	return Space.frame_of(path) * Space.lift(curve.sample(0, 0.3))


func _draw_leg(curve: Resource, index: int, is_bold: bool) -> void:
	var next: int = (index + 1) % curve.point_count
	var from := Space.lift(curve.get_point_position(index))
	var to := Space.lift(curve.get_point_position(next))
	var leaving := from + Space.lift(curve.get_point_out(index))
	var arriving := to + Space.lift(curve.get_point_in(next))
	var points := PackedVector3Array()
	for step: int in SEGMENTS + 1:
		points.append(
			_frame * from.bezier_interpolate(leaving, arriving, to, float(step) / SEGMENTS)
		)
	line(points, ROUTE, 2.5 if is_bold else 1.5, _path.mode == Wary.PATROL_RANDOM)
	if _path.mode == Wary.PATROL_PING_PONG:
		arrow_along(points.slice(2), ROUTE)
		points.reverse()
		arrow_along(points.slice(2), ROUTE)
	elif _path.mode != Wary.PATROL_RANDOM:
		arrow_along(points, ROUTE)


func _draw_stop(index: int, at: Vector3, has_wait: bool, has_handle: bool) -> void:
	var stop := _stop(index)
	var look := (_frame.basis * Space.lift(stop.look_direction)) if stop else Vector3.ZERO
	var reach := LOOK_METERS * Space.meter(_path)
	var tip := at + look.normalized() * reach
	if look:
		line([at, tip], LOOK, 2.0)
		arrow(tip + look.normalized() * reach * 0.2, look.normalized() * reach, LOOK)
	dot(at, ROUTE, 8.0, str(index))
	var wait: float = stop.wait_time if stop and stop.wait_time >= 0.0 else _path.wait_time
	var object := _find_object(stop)
	if object:
		line([at, anchor(object)], ObjectSketch.OBJECT, 1.5, true)
	elif has_wait and wait > 0.0:
		label(at, ROUTE, "%s s" % String.num(wait, 1).trim_suffix(".0"))
	if not has_handle:
		return
	if not look:
		tip = at + Vector3.LEFT * reach * 0.6
		line([at, tip], Color(LOOK, 0.6), 1.0, true)
	var added := handle("Look Direction", tip, _drag_look.bind(index, at))
	added.normal = Space.up(_path)


func _stop(index: int) -> Resource:
	return _path.stops[index] if index < _path.stops.size() else null


func _find_object(stop: Resource) -> Node:
	for type: String in ["WarySmartObject", "WaryHidingPlace", "WaryAlarm"] if stop else []:
		var object := Space.find(_path, stop.smart_object, type)
		if object:
			return object
	return null


func _drag_look(point: Vector3, edit: Edit, index: int, at: Vector3) -> String:
	var stop := _stop(index)
	# One resource may serve several stops, and only this one is to turn.
	if not Edit.is_own(stop) or _path.stops.count(stop) > 1:
		var type := _path.get_class().replace("Path", "Stop")
		stop = stop.duplicate() if stop else ClassDB.instantiate(type)
		var stops: Array = _path.stops.duplicate()
		stops.resize(maxi(stops.size(), index + 1))
		stops[index] = stop
		edit.put(_path, &"stops", stops)
	var look := (_frame.basis.inverse() * (point - at)).normalized().snappedf(0.01)
	if point.distance_to(at) < 0.4 * Space.meter(_path):
		look = Vector3.ZERO
	edit.put(stop, &"look_direction", Space.lower(look, _path))
	return "Looks this way" if look else "Keeps its heading"

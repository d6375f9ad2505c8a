@tool
extends "sketch.gd"
## A door's doorway, the way that it moves, and its lock. When selected, also where it stands open.

const BodyBoxes := preload("body_boxes.gd")
const Space := preload("space.gd")

const DOOR := Color(1.0, 0.78, 0.4)
const LOCKED := Color(1.0, 0.45, 0.4)

var _color: Color
var _is_selected: bool
## The outline of the closed leaf: its face in 3D, and its foot in 2D.
var _leaf: PackedVector3Array


func _init(door: Node, is_selected: bool) -> void:
	var boxes := BodyBoxes.list(door)
	if boxes.is_empty():
		return
	var box: AABB = boxes.reduce(func(all: AABB, one: AABB) -> AABB: return all.merge(one))
	var frame := Space.frame_of(door.get_parent())
	var sides := BodyBoxes.sides(door.get_parent(), box)
	var middle := frame * box.get_center()
	_is_selected = is_selected
	_color = Color(LOCKED if door.locked else DOOR, 1.0 if is_selected else 0.65)
	_leaf = BodyBoxes.outline(middle, sides[1], sides[2] if Space.is_flat(door) else sides[0])
	fill(_leaf, Color(_color, 0.18))
	line(_leaf, _color, 2.0 if is_selected else 1.5)
	if door.motion == Wary.DOOR_SWING:
		_draw_swing(door, middle - sides[0] / 2.0, sides)
	elif door.motion == Wary.DOOR_SLIDE:
		var offset := frame.basis * Space.lift(door.slide_offset)
		_draw_slide(middle, offset if offset else -sides[1])
	if door.locked:
		padlock(middle, LOCKED)
		if is_selected:
			label(middle, LOCKED, "Key: " + door.key if door.key else "No key")


func _draw_swing(door: Node, foot: Vector3, sides: Array[Vector3]) -> void:
	# A positive angle is clockwise on a 2D screen.
	var axis := Vector3.BACK if Space.is_flat(door) else Vector3.UP
	var hinge: Vector3 = Plane(axis, foot).project(Space.frame_of(door.get_parent()).origin)
	var reach := foot - hinge + sides[1] / 2.0 * (-1.0 if sides[1].dot(foot - hinge) < 0.0 else 1.0)
	var segments := maxi(ceili(absf(door.swing_angle) / DEGREES_PER_SEGMENT), 1)
	for way: float in [1.0, -1.0] if door.two_way else [1.0]:
		var angle := deg_to_rad(door.swing_angle) * way
		var points := PackedVector3Array()
		for index: int in segments + 1:
			points.append(hinge + reach.rotated(axis, angle * index / segments))
		fill(PackedVector3Array([hinge]) + points, Color(_color, 0.1))
		line(points + PackedVector3Array([hinge]), _color, 1.0)
		arrow(points[-1], points[-1] - points[-2], _color)
		if way > 0.0:
			var turn := Basis(axis, angle)
			_draw_open(Transform3D(turn, hinge - turn * hinge))
	if sides[0]:
		line([hinge, hinge + sides[0]], _color, 3.5)
	dot(hinge, _color, 4.0)


func _draw_slide(middle: Vector3, offset: Vector3) -> void:
	line([middle, middle + offset], _color)
	arrow(middle + offset, offset, _color)
	_draw_open(Transform3D(Basis.IDENTITY, offset))


func _draw_open(displacement: Transform3D) -> void:
	if _is_selected:
		line(displacement * _leaf, _color, 1.5, true)

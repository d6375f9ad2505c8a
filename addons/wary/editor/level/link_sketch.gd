@tool
extends "sketch.gd"
## The base of a ladder's sketch and a lift's: a vector from one end to the other, with a handle.

const Edit := preload("edit.gd")
const Space := preload("space.gd")

const LINK := Color(0.45, 0.85, 1.0)

var _node: Node
var _color: Color


func _init(node: Node, is_selected: bool) -> void:
	_node = node
	_color = LINK if is_selected else Color(LINK, 0.65)
	if not node.enabled:
		_color = Color(Color.GRAY, _color.a)


## Labels the far end, and lets it be dragged. `frame` is the property's space, at the near end.
func _offer_end(property: StringName, frame: Transform3D) -> void:
	var way := Space.lift(_node.get(property))
	var seconds: float = (frame.basis * way).length() / Space.meter(_node) / _node.speed
	label(frame * way, _color, "%.1f s" % seconds if _node.enabled else "Disabled")
	if Edit.is_saved(_node):
		var direction := way.normalized() if way else Vector3.UP
		var drag := _drag_end.bind(property, frame, direction)
		handle(property.capitalize(), frame * way, drag).axis = frame.basis * direction


# A point in 3D is not fixed by the mouse alone, so there it keeps its direction.
func _drag_end(
	point: Vector3, edit: Edit, property: StringName, frame: Transform3D, direction: Vector3
) -> String:
	var way := frame.affine_inverse() * point
	var is_flat := Space.is_flat(_node)
	way = way.round() if is_flat else direction * snappedf(way.dot(direction), 0.05)
	edit.put(_node, property, Space.lower(way, _node))
	var length := String.num(way.length(), 0 if is_flat else 2)
	return "%s: %s %s" % [property.capitalize(), length, "px" if is_flat else "m"]

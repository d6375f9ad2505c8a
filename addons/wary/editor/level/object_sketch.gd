@tool
extends "sketch.gd"
## A smart object or a hiding place: what it is, and where its users stand and face. When selected,
## also how long a use takes.

const Space := preload("space.gd")

const OBJECT := Color(0.7, 0.9, 0.42)
const HIDING_PLACE := Color(0.78, 0.62, 1.0)
const DISABLED := Color(0.65, 0.65, 0.65)
## In metres.
const SLOT_RADIUS := 0.3
const FACING_LENGTH := 0.8

var _object: Node
var _center: Vector3
var _color: Color


func _init(object: Node, is_selected: bool) -> void:
	_object = object
	_center = Space.frame_of(object).origin
	_color = _choose_color() if object.enabled else DISABLED
	dot(_center, _color, 4.0)
	var slots := object.get_children().filter(Space.is_a.bind("Marker"))
	var clear := PackedVector3Array()
	for slot: Node in slots:
		if Space.is_flat(slot) == Space.is_flat(object):
			clear.append_array(_draw_slot(slot, 2.0 if is_selected else 1.5))
	var words := _describe()
	if not object.enabled:
		words.append("disabled")
	if is_selected:
		words.append("%s s" % String.num(object.duration, 1).trim_suffix(".0"))
	caption(_center, _color, ", ".join(words), clear)


func _choose_color() -> Color:
	return HIDING_PLACE if Space.is_a(_object, "WaryHidingPlace") else OBJECT


func _describe() -> PackedStringArray:
	if Space.is_a(_object, "WaryHidingPlace"):
		return ["Hiding place" + (" for %d" % _object.capacity if _object.capacity > 1 else "")]
	var tags := Array(_object.tags).filter(
		func(tag: String) -> bool: return tag.strip_edges() != ""
	)
	var parent := _object.get_parent()
	if Space.is_a(parent, "WaryEvidence") or Space.is_a(parent, "WaryDoor"):
		return ["Closes the door" if Space.is_a(parent, "WaryDoor") else "Puts it right"] + tags
	var text := ", ".join(tags) if tags else "No tags"
	return ["Conversation: " + text if _object.barks else text]


# Returns the points that it reaches.
func _draw_slot(slot: Node, width: float) -> PackedVector3Array:
	var at := anchor(slot)
	var meter := Space.meter(slot)
	var ring := arc(Space.ground_at(at, slot), SLOT_RADIUS * meter, 360.0)
	fill(ring, Color(_color, 0.2))
	line(ring, _color, width)
	line([_center, at], Color(_color, 0.6), 1.0, true)
	var way := Space.facing(slot) * FACING_LENGTH * meter
	pointer(at, way, _color, width)
	return ring + PackedVector3Array([at + way])

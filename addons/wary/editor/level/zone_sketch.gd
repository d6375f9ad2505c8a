@tool
extends "sized_sketch.gd"
## A zone's outline and its rules. When selected, also a handle on each side if it is a box.

const ZoneOutline := preload("../../debug/zone_outline.gd")
const ZoneText := preload("../../debug/zone_text.gd")


func _init(zone: Node, is_selected: bool) -> void:
	var outline := ZoneOutline.new(zone)
	anchors.append_array(outline.holders)
	var color := ZoneText.color_of(zone)
	var strength := (1.0 if is_selected else 0.85) * (1.0 if zone.enabled else 0.6)
	for piece: PackedVector3Array in outline.lines:
		line(piece, Color(color, strength), 2.5 if is_selected else 1.5, not zone.enabled)
	var text := ZoneText.describe(zone) + ("" if zone.enabled else ", disabled")
	caption(outline.center, color if zone.enabled else Color.GRAY, "Zone: " + text)
	if outline.holders:
		return
	if zone.enabled:
		fill(_find_middle(zone), Color(color, 0.14 if is_selected else 0.07))
	if is_selected:
		_add_size_handles(zone)


## Whether the zone is selected, or a part of it, or the area or a shape that gives it its form.
static func is_chosen(zone: Node, selection: Array[Node]) -> bool:
	var parts: Array = [zone] + zone.get_children() + ZoneOutline.list_holders(zone)
	if Space.is_a(zone.get_parent(), "Area"):
		parts.append(zone.get_parent())
	return parts.any(func(part: Node) -> bool: return part in selection)


# The level slice through a box's origin, which is usually on the floor.
static func _find_middle(zone: Node) -> PackedVector3Array:
	var half := (Space.lift(zone.size) / 2.0).slide(Space.up(zone))
	var mirrored := half * Vector3(-1, 1, 1)
	return Space.frame_of(zone) * PackedVector3Array([half, mirrored, -half, -mirrored])

@tool
extends "link_sketch.gd"
## A ladder, from its foot to its top. When selected, also the time of a climb, and a handle.

## In metres.
const WIDTH := 0.5
const RUNG_SPACING := 0.35
const MAX_RUNGS := 100


func _init(ladder: Node, is_selected: bool) -> void:
	super(ladder, is_selected)
	var frame := Space.frame_of(ladder)
	var way := frame.basis * Space.lift(ladder.top)
	var meter := Space.meter(ladder)
	var side := way.cross(Vector3.BACK if Space.is_flat(ladder) else frame.basis.z)
	side = (side if side else frame.basis.x).normalized() * WIDTH * meter / 2.0
	var width := 2.0 if is_selected else 1.5
	for foot: Vector3 in [frame.origin - side, frame.origin + side]:
		line([foot, foot + way], _color, width)
	var rungs := mini(roundi(way.length() / meter / RUNG_SPACING), MAX_RUNGS)
	for rung: int in rungs:
		var middle := frame.origin + way * (rung + 0.5) / rungs
		line([middle - side, middle + side], _color, width)
	for end: Vector3 in [frame.origin, frame.origin + way]:
		dot(end, _color, 3.0)
	if is_selected:
		_offer_end(&"top", frame)

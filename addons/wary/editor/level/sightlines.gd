@tool
extends RefCounted
## Traces lines of sight by the game's rules, with the doors as the game starts with them. The
## editor's physics has them so for as long as this lasts: keep only one, and not past the frame.

const Classes := preload("../common/classes.gd")
const Guard := preload("guard.gd")
const Space := preload("space.gd")

var _tracer: RefCounted


## Brings the editor's physics up to date, for rays of any kind in a node's world.
static func refresh_physics(node: Node) -> void:
	ClassDB.class_call_static(Classes.SUPPORT, &"open_sightlines", node)


## The furthest point that a guard sees on the way from its eye to `end`.
func reach(guard: Guard, end: Vector3) -> Vector3:
	var body := guard.body
	if not _tracer:
		_tracer = ClassDB.class_call_static(Classes.SUPPORT, &"open_sightlines", body)
	var eye: Variant = Space.lower(guard.eye.origin, body)
	var mask := guard.profile.occlusion_mask
	return Space.lift(_tracer.call(&"reach", body, eye, Space.lower(end, body), mask))

@tool
extends "sketch.gd"
## The posts and routes of a guard's routine, with their times. Its other entries are at the guard.

const Guard := preload("guard.gd")
const RouteSketch := preload("route_sketch.gd")
const RoutineText := preload("../../debug/routine_text.gd")
const Space := preload("space.gd")

const ROUTINE := Color(1.0, 0.62, 0.85)
const FACING_METERS := 1.2

# Where the arrow at each post ends.
var _tips: Dictionary[Vector3, Vector3] = {}


func _init(guard: Guard) -> void:
	var holders := guard.holders().filter(
		func(node: Node) -> bool: return node.get(&"routine") != null
	)
	if holders.is_empty():
		return
	var holder: Node = holders[0]
	var home := Space.frame_of(guard.body).origin
	# Entries that share a place share a caption.
	var texts: Dictionary[Vector3, Array] = {}
	for entry: WaryRoutineEntry in _list_entries(holder):
		var places := _draw_places(holder, entry)
		for at: Vector3 in places if places else [home]:
			texts.get_or_add(at, []).append(RoutineText.describe(entry))
	for at: Vector3 in texts:
		line([home, at], ROUTINE, 1.5, true)
		dot(at, ROUTINE, 4.0)
		caption(at, ROUTINE, "\n".join(texts[at]), [_tips.get(at, at)])


## The patrol paths of a node's routine.
static func list_routes(holder: Node) -> Array:
	return _list_entries(holder).map(
		func(entry: WaryRoutineEntry) -> Node:
			return Space.find(holder, entry.route, "WaryPatrolPath")
	)


static func _list_entries(holder: Node) -> Array:
	var routine := holder.get(&"routine") as WaryRoutine
	var entries: Array = routine.entries if routine else []
	return entries.filter(func(entry: Resource) -> bool: return entry != null)


func _draw_places(holder: Node, entry: WaryRoutineEntry) -> Array:
	var places := []
	var route := Space.find(holder, entry.route, "WaryPatrolPath")
	if route:
		anchor(route)
		places.append(RouteSketch.find_caption_place(route))
	var post := Space.find(holder, entry.post, "Node")
	if post:
		var at := anchor(post)
		var way := Space.facing(post) * FACING_METERS * Space.meter(post)
		pointer(at, way, ROUTINE, 2.0)
		places.append(at)
		_tips[at] = at + way
	return places

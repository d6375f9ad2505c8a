@tool
extends "sketch.gd"
## A graph's waypoints, and its links in the colours of their kinds.

const Space := preload("space.gd")

const WAYPOINT := Color(0.9, 0.92, 0.95)
const STALE := Color(1.0, 0.4, 0.35)

var _kinds: Dictionary[int, Array] = {
	Wary.LINK_FLY: ["Fly", Color(0.55, 0.75, 1.0, 0.3), 1.0],
	Wary.LINK_JUMP: ["Jump", Color(1.0, 0.7, 0.2, 0.8), 1.0],
	Wary.LINK_DROP: ["Drop", Color(1.0, 0.4, 0.45, 0.8), 1.0],
	Wary.LINK_WALK: ["Walk", Color(0.4, 0.95, 0.5), 2.5],
	Wary.LINK_FORCED: ["Forced", Color(0.85, 0.5, 1.0), 2.5],
}


## With some of its waypoints in `selection`, the links that leave those stand out.
func _init(graph: Node, selection: Array[Node]) -> void:
	var waypoints := graph.find_children("*", graph.get_class().replace("Graph", ""), true, false)
	var chosen := waypoints.filter(func(waypoint: Node) -> bool: return waypoint in selection)
	var is_baked: bool = graph.is_baked()
	if is_baked:
		_draw_links(graph.get_links(), chosen, graph in selection)
	else:
		legend["Not baked"] = STALE
	for waypoint: Node in waypoints:
		dot(Space.frame_of(waypoint).origin, WAYPOINT if is_baked else STALE, 3.5)


func _draw_links(links: Array[Dictionary], chosen: Array, is_selected: bool) -> void:
	var ways: Dictionary[Array, bool] = {}
	for link: Dictionary in links:
		ways[[link.from, link.to, link.kind]] = true
	for kind: int in _kinds:
		for link: Dictionary in links:
			if link.kind != kind:
				continue
			var color: Color = _kinds[kind][1]
			legend[_kinds[kind][0]] = Color(color, 1.0)
			var points := Space.lift_all(link.points)
			if link.from in chosen:
				line(points, Color(color, 1.0), 2.5)
				arrow_along(points, Color(color, 1.0))
				continue
			color.a *= 1.0 if is_selected else 0.45
			var is_one_way := [link.to, link.from, kind] not in ways
			if is_one_way or link.from.get_instance_id() < link.to.get_instance_id():
				line(points, color, _kinds[kind][2])
			if is_one_way and is_selected:
				arrow_along(points, color)

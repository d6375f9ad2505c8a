extends Node2D
## Draws the links of a waypoint graph. The "show_links" key turns it on and off.

## In the order of drawing, so that the many flights lie under the rest.
const COLORS: Dictionary[int, Color] = {
	Wary.LINK_FLY: Color(0.6, 0.75, 1.0, 0.16),
	Wary.LINK_DROP: Color(1.0, 0.45, 0.7, 0.7),
	Wary.LINK_JUMP: Color(1.0, 0.82, 0.25, 0.7),
	Wary.LINK_WALK: Color(0.4, 1.0, 0.6),
}

## The graph that is shown.
@export var graph: WaryWaypointGraph2D


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"show_links"):
		visible = not visible


func _draw() -> void:
	draw_set_transform_matrix(global_transform.affine_inverse())
	var links: Array[Dictionary] = graph.get_links()
	for kind: int in COLORS:
		for link: Dictionary in links:
			if link["kind"] == kind:
				draw_polyline(link["points"], COLORS[kind], 0.8, true)
	for waypoint: WaryWaypoint2D in graph.get_children():
		draw_circle(waypoint.global_position, 3.0, Color.WHITE, true, -1.0, true)

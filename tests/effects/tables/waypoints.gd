extends "../guards.gd"
## Waypoint graphs, and the properties of those who travel them. The level is `Course.ledges()`.

const Course := preload("res://support/course.gd")

const BAKE := {
	link_range = 5.0,
	link_kinds = Wary.LINK_WALK | Wary.LINK_DROP,
	collision_mask = 5,
	step_height = 0.1,
	max_slope = 10.0,
}
const LEAPS := {jump_height = 0.0, jump_distance = 1.0}

var graph: Node


func list_rows() -> Array:
	var the_graph := func(): return graph
	var near_side := func(): return [graph.get_node("P1")]
	var links := {forced_links = near_side, one_way_links = near_side, disabled_links = near_side}
	return [
		row("WaryWaypointGraph", _bake, BAKE),
		row("WaryWaypoint", _far_side, links),
		row("WaryProfile", _pit, LEAPS),
		row("WaryProfile", _journey.bind(Vector2(23, 3.5), Vector2(27, 0)), {drop_height = 1.0}),
		row("WaryProfile", _flight, {can_fly = false}),
		row("WaryAgent", _pit, {waypoint_graph = the_graph}, {waypoint_graph = null}),
		row("WaryEnemy", _enemy_at_the_pit, {waypoint_graph = the_graph}),
	]


func _ledges() -> void:
	restage(Course.new(is_flat))
	graph = stage.ledges()


func _bake() -> void:
	_ledges()
	duration = 0.2
	stage.block(0.5, 1.5, 1.0).collision_layer = 4
	after(0.1, func(): witness.note("links", graph.get_links()))


func _journey(from: Vector2, to: Vector2) -> void:
	_ledges()
	duration = 1.5
	agent = stage.guard(from)
	agent.waypoint_graph = graph
	send(to)


func _pit() -> void:
	_journey(Vector2(4, 0), Vector2(10.5, 0))


func _flight() -> void:
	_ledges()
	agent = stage.drone(Vector2(0, 3))


func _far_side() -> Node:
	_pit()
	return graph.get_node("P2")


func _enemy_at_the_pit() -> void:
	_ledges()
	duration = 2.5
	var enemy := stage.put(stage.make("WaryEnemy"), Vector2(4, 1))
	after(0.6, func(): enemy.get_agent().move_to(stage.at(Vector2(10.5, 0))))

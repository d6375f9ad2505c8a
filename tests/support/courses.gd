extends "res://support/set.gd"
## A scenario whose stories are played on a side-on course, in both dimensions.

const Course := preload("res://support/course.gd")

var label := ""


func both(story: Callable) -> void:
	for is_flat in [false, true]:
		var course := Course.new(is_flat)
		label = "2D" if is_flat else "3D"
		course.name = "Course" + label
		add_child(course)
		await story.call(course)
		await ticks(1)
		course.free()
		await ticks(10)


func check(condition, message := "") -> void:
	super(condition, "%s: %s" % [label, message])


## An agent on a graph that has been baked.
func settled(agent: Node, graph: Node) -> Node:
	agent.waypoint_graph = graph
	await ticks(12)
	return agent


## Orders a move, and returns its result, or -1 if it does not end in time.
func travel(course: Node, agent: Node, goal: Vector2, timeout := 40.0) -> int:
	var results := record(agent.move_finished)
	agent.move_to(course.at(goal))
	for tick in timeout * 60:
		if results.is_empty():
			await ticks(1)
	return results[0][0] if results else -1


## The kinds of the links from one waypoint to another, as flags.
func kinds(graph: Node, from: int, to: int) -> int:
	var flags := 0
	for link in graph.get_links():
		if link.from == graph.get_child(from) and link.to == graph.get_child(to):
			flags |= link.kind
	return flags


func names(waypoints: Array) -> Array:
	return waypoints.map(func(waypoint): return waypoint.get_index())

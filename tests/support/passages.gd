extends "res://runner/scenario.gd"
## A scenario with builders for doors, in either dimension, on a mesh or a graph.

const Stage := preload("stage.gd")
const NORTH := Vector2(0, -5)
const SOUTH := Vector2(0, 5)

var stage: Stage
## Set while guards should use a waypoint graph.
var graph: Node


## Runs a test on a new stage for each kind of ground: "3d" or "2d", then " baked in" or " graph".
func on_each(
	test: Callable, grounds := ["3d", "2d", "3d baked in", "2d baked in", "3d graph", "2d graph"]
):
	for ground in grounds:
		stage = Stage.new(ground.begins_with("2d"))
		stage.set_meta(&"ground", ground)
		graph = null
		add_child(stage)
		await test.call()
		stage.free()
		await ticks(3)


func ground_name() -> String:
	return stage.get_meta(&"ground")


## A wall along y = 0 with a doorway at each of `doorways`, in order.
func partition(doorways: Array, width := 1.5) -> void:
	var from := -16.0
	for middle in doorways + [16.0 + width / 2]:
		stage.wall(Rect2(from, -0.15, middle - width / 2 - from, 0.3))
		from = middle + width / 2


## A door in that wall, hinged on its left.
func door(x: float, width := 1.5) -> Node:
	var body := stage.make("AnimatableBody")
	var collider := stage.make("CollisionShape")
	collider.shape = stage.make("RectangleShape" if stage.is_flat else "BoxShape")
	collider.shape.size = (
		Vector2(width, 0.1) * Stage.SCALE if stage.is_flat else Vector3(width, 2.2, 0.1)
	)
	collider.position = stage.at(Vector2(width / 2, 0))
	if not stage.is_flat:
		collider.position.y = 1.1
	body.add_child(collider)
	var node := stage.make("WaryDoor")
	node.name = "Door"
	body.add_child(node)
	body.name = "Leaf"
	stage.put(body, Vector2(x - width / 2, 0))
	return node


## Builds the wall and the navigation, and returns the doors, which are at `with_doors`.
func rooms(doorways: Array, with_doors: Array, width := 1.5) -> Array:
	partition(doorways, width)
	var is_baked_in := ground_name().ends_with("baked in")
	var doors := with_doors.map(door.bind(width)) if is_baked_in else []
	if is_baked_in and stage.is_flat:
		for x in with_doors:
			stage.mark_solid(Rect2(x - width / 2, -0.05, width, 0.1))
	if not ground_name().ends_with("graph"):
		stage.bake(30)
	doors = doors if is_baked_in else with_doors.map(door.bind(width))
	if ground_name().ends_with("graph"):
		var points := [NORTH, SOUTH]
		for x in doorways:
			points.append_array([Vector2(x, -2), Vector2(x, 2)])
		lay_graph(points)
	await ticks(10)
	return doors


func lay_graph(points: Array) -> void:
	if not stage.is_flat:
		stage.lay_ground(30)
	graph = stage.make("WaryWaypointGraph")
	graph.link_range = 12
	for point in points:
		stage.put(stage.make("WaryWaypoint"), point, graph)
	stage.add_child(graph)


func guard(point: Vector2, settings := {}) -> Node:
	var agent := stage.guard(point, settings)
	agent.waypoint_graph = graph
	return agent


## Orders a move. Returns its result, or -1 if it takes too long, and where it crossed the wall.
func walk(agent: Node, goal: Vector2, timeout := 30.0) -> Array:
	var results := record(agent.move_finished)
	var crossed := [null]
	var side := signf(stage.where(agent).y)
	agent.move_to(stage.at(goal))
	var has_ended := func():
		if crossed[0] == null and signf(stage.where(agent).y) == -side:
			crossed[0] = roundi(stage.where(agent).x / 2) * 2
		return not results.is_empty()
	await until(has_ended, timeout)
	return [results[0][0] if results else -1, crossed[0]]


## Whether a body is more than 3 cm inside another.
func is_inside(agent: Node, solid: Node) -> bool:
	var body := agent.get_parent()
	var query := stage.make("PhysicsShapeQueryParameters")
	query.shape = body.get_child(0).shape.duplicate()
	query.shape.radius -= 0.03 * (Stage.SCALE if stage.is_flat else 1.0)
	query.transform = body.get_child(0).global_transform
	var world = body.get_world_2d() if stage.is_flat else body.get_world_3d()
	return world.direct_space_state.intersect_shape(query).any(
		func(hit): return hit.collider == solid
	)

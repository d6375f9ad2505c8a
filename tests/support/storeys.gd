extends "passages.gd"
## A scenario with two floors that only a ladder or a lift joins.
##
## The lower floor is at x < 0 and the upper at x > GAP. From above they are level and apart.

const GROUNDS := ["3d", "3d graph", "2d", "2d graph", "2d side-on graph"]
const HEIGHT := 4.0
const GAP := 2.0


func is_side_on() -> bool:
	return "side-on" in ground_name()


## A place on the floor that x is over, or at a height.
func place(x: float, y := 0.0, height := NAN):
	height = (HEIGHT if x > 0 else 0.0) if is_nan(height) else height
	if is_side_on():
		return Vector2(x, -height) * Stage.SCALE
	return stage.at(Vector2(x, y)) + (Vector2.ZERO if stage.is_flat else Vector3.UP * height)


## With no gap, the upper floor's wall stands on the edge of the lower.
func floors(gap: float) -> void:
	var points := [[-8, 0], [-2, 0], [gap + 2, 0], [gap + 8, 0]]
	if is_side_on():
		stage.wall(Rect2(-14, 0, 16, 1))
		stage.wall(Rect2(gap, -HEIGHT, 14, HEIGHT))
	elif stage.is_flat:
		stage.wall(Rect2(0, -15, maxf(gap, 0.6), 30))
	else:
		stage.wall(Rect2(gap, -10, 14, 20))
		stage.get_child(-1).position.y = HEIGHT - 3
	if not ground_name().ends_with("graph"):
		return stage.bake(30)
	lay_graph([])
	for point in points:
		var waypoint := stage.make("WaryWaypoint")
		waypoint.position = place(point[0], point[1])
		graph.add_child(waypoint)


func ladder() -> Node:
	floors(0)
	var node := stage.make("WaryLadder")
	node.name = "Ladder"
	node.position = place(-0.45 if stage.is_flat else -0.05)
	node.top = (
		place(1.05 if stage.is_flat and not is_side_on() else -0.05, 0, HEIGHT) - node.position
	)
	if is_side_on():
		node.top.x = 0
	stage.add_child(node)
	await ticks(10)
	return node


## A platform 2 m wide, which from above is a ferry.
func lift() -> Node:
	var is_ferry := stage.is_flat and not is_side_on()
	floors(6.0 if is_ferry else GAP)
	var body := stage.make("Area" if is_ferry else "AnimatableBody")
	var collider := stage.make("CollisionShape")
	collider.shape = stage.make("RectangleShape" if stage.is_flat else "BoxShape")
	if stage.is_flat:
		collider.shape.size = Vector2(1.9, 1.9 if is_ferry else 0.2) * Stage.SCALE
		collider.position.y = 0.0 if is_ferry else 0.1 * Stage.SCALE
	else:
		collider.shape.size = Vector3(1.9, 0.2, 1.9)
		collider.position.y = -0.1
	body.add_child(collider)
	body.position = place(1, 0, 0)
	var node := stage.make("WaryLift")
	node.name = "Lift"
	body.name = "Deck"
	node.travel = place(5 if is_ferry else 1) - body.position
	body.add_child(node)
	stage.add_child(body)
	await ticks(10)
	return node


func walker(x: float, y := 0.0, settings := {}) -> Node:
	var agent := guard(Vector2.ZERO, settings.merged({jump_height = 0.0, drop_height = 0.5}))
	var body := agent.get_parent()
	body.position = place(x, y)
	if is_side_on():
		body.motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
		body.position.y -= 0.41 * Stage.SCALE
	return agent


## Orders a move, and returns its result, or -1 if it does not end in time.
func go(agent: Node, goal, timeout := 30.0) -> int:
	var results := record(agent.move_finished)
	agent.move_to(goal)
	await until(func(): return results, timeout)
	return results[0][0] if results else -1


## Sends `count` guards each way, and returns how many arrive. `watch` is called in every tick.
func cross(count: int, timeout: float, watch: Callable) -> int:
	var results := []
	for i in 2 * count:
		var x: float = (8.5 + i / 8 * 1.2) * (1 if i % 2 else -1)
		var y := i / 2 % 4 * 2.0 - 3
		var agent := walker(x + (y / 2 if is_side_on() else 0.0), y)
		agent.move_finished.connect(results.append)
		agent.move_to(place(-x * 1.1, y))
	var have_ended := func():
		watch.call()
		return results.size() == 2 * count
	await until(have_ended, timeout)
	return results.count(Wary.MOVE_ARRIVED)

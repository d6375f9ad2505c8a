extends "res://support/stage.gd"
## Builds one level in either dimension, from a plan in metres, seen from the side with Y up.
## In 3D it is 6 m deep.

const DEPTH := 6.0


func at(point: Vector2):
	return Vector2(point.x, -point.y) * SCALE if is_flat else Vector3(point.x, point.y, 0)


func plan(vector) -> Vector2:
	return Vector2(vector.x, -vector.y) / SCALE if is_flat else Vector2(vector.x, vector.y)


## A block from `left` to `right` whose top is at `top`.
func block(left: float, right: float, top: float, thickness := 1.0) -> Node:
	var size := Vector2(right - left, thickness)
	var body: Node
	if is_flat:
		body = _solid("StaticBody", "RectangleShape", {size = size * SCALE})
	else:
		body = _solid("StaticBody", "BoxShape", {size = Vector3(size.x, size.y, DEPTH)})
	return put(body, Vector2((left + right) / 2, top - thickness / 2))


## A slab whose top runs from `low` to `high`.
func slope(low: Vector2, high: Vector2) -> void:
	var slab := block(0, low.distance_to(high), 0, 0.2)
	var angle := (high - low).angle()
	slab.position = at((low + high) / 2 + Vector2(0, -0.1).rotated(angle))
	if is_flat:
		slab.rotation = -angle
	else:
		slab.rotation.z = angle


## A body 0.7 m wide and 1.8 m high, with its origin at its feet.
func character(kind := "CharacterBody") -> Node:
	var unit := SCALE if is_flat else 1.0
	var body := _solid(kind, "CapsuleShape", {radius = 0.35 * unit, height = 1.8 * unit})
	body.get_child(0).position = at(Vector2(0, 0.9))
	if not is_flat:
		body.rotation.y = -PI / 2
	body.collision_layer = CHARACTERS
	return body


## A flyer: a ball 0.6 m wide.
func drone(point: Vector2, settings := {}) -> Node:
	var agent := guard(point, settings.merged({can_fly = true}))
	var collider := agent.get_parent().get_child(0)
	collider.shape = make("CircleShape" if is_flat else "SphereShape")
	collider.shape.radius = 0.3 * (SCALE if is_flat else 1.0)
	collider.position *= 0
	return agent


## Waypoints named P0, P1 and so on.
func graph(points: Array) -> Node:
	var made := make("WaryWaypointGraph")
	made.name = "Graph"
	for point in points:
		var waypoint := make("WaryWaypoint")
		waypoint.name = "P%d" % made.get_child_count()
		put(waypoint, point, made)
	return put(made, Vector2.ZERO)


## Floor, a pit, a slope up to a terrace, a ledge over that, a drop, a low step and a hurdle.
func ledges() -> Node:
	block(-4, 6, 0)
	block(8.5, 46, 0)
	slope(Vector2(13, 0), Vector2(17, 2))
	block(17, 24, 2, 2)
	block(21, 24, 3.5, 1.5)
	block(30, 33, 0.25, 0.25)
	block(38, 38.6, 1.0)
	var xs := [-2, 4, 10.5, 15, 18.5, 22.5, 27, 31.5, 35.5, 41]
	var ys := [0, 0, 0, 1, 2, 3.5, 0, 0.25, 0, 0]
	return graph(range(xs.size()).map(func(i): return Vector2(xs[i], ys[i] + 0.1)))

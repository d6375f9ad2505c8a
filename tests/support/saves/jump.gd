extends "res://support/saves/level.gd"
## Three guards in mid-jump over a pit, on a waypoint graph. The plan is seen from the side.

const GOALS := {
	"Jumper": Vector2(12.5, 0), "GlidingJumper": Vector2(11, 0), "Enemy": Vector2(9.5, 0)
}


func at(point: Vector2):
	return Vector2(point.x, -point.y) * SCALE if is_flat else Vector3(point.x, point.y, 0)


func plan(vector) -> Vector2:
	return Vector2(vector.x, -vector.y) / SCALE if is_flat else Vector2(vector.x, vector.y)


func character(kind: String) -> Node:
	var unit := SCALE if is_flat else 1.0
	var shape := make("CapsuleShape", {radius = 0.35 * unit, height = 1.8 * unit})
	var body := make(kind, {collision_layer = CHARACTERS})
	body.add_child(
		make("CollisionShape", {name = "Shape", shape = shape, position = at(Vector2(0, 0.9))})
	)
	return body


func _ready():
	for ends in [Vector2(-4, 6), Vector2(8.5, 46)]:
		var shape := make("RectangleShape" if is_flat else "BoxShape")
		var width: float = ends.y - ends.x
		shape.size = Vector2(width, 1) * SCALE if is_flat else Vector3(width, 1, 6)
		var body := make("StaticBody")
		body.add_child(make("CollisionShape", {name = "Shape", shape = shape}))
		put(body, "Ledge%d" % get_child_count(), Vector2((ends.x + ends.y) / 2, -0.5))
	# A stored bake, so that the save does not depend on the baker. Only its first pit is used.
	add_child(load("res://fixtures/graph_%s_v1.tscn" % ("2d" if is_flat else "3d")).instantiate())
	for index in 3:
		var agent := guard(GOALS.keys()[index], Vector2(4 - index * 0.2, 0), index)
		agent.profile.avoidance_enabled = false


func arrange():
	for title in GOALS:
		agents[title].waypoint_graph = $Graph
	await ticks(10)
	for title in GOALS:
		agents[title].move_to(at(GOALS[title]))


func facts():
	var found := {}
	for title in GOALS:
		found[title + " jumps"] = agents[title].get_link_kind() == Wary.LINK_JUMP
		found[title + " is over the pit"] = absf(where(title).x - 7.25) < 1
	return found

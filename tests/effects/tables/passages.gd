extends "../guards.gd"
## Doors, ladders and lifts, and the settings of those who use them. Each lies along +X.

const DOOR := {locked = true, motion = Wary.DOOR_SLIDE, duration = 1.5, swing_angle = 120.0}
const HEIGHT := 3.0


func is_live() -> bool:
	return true


func list_rows() -> Array:
	var keys := {door_keys = PackedStringArray(["brass"])}
	var offset := func(): return stage.at(Vector2(0, 3))
	var aside := func(): return _far_end() + stage.at(Vector2(0, 1))
	var ride := {speed = 4.0, enabled = false, manual = true, travel = aside}
	return [
		row("WaryDoor", _doorway, DOOR),
		row("WaryDoor", _doorway, {two_way = false}, {swing_angle = -90.0 if is_flat else 90.0}),
		row("WaryDoor", _doorway, {starts_open = true}).at_spawn(),
		row("WaryDoor", _locked_doorway.bind(keys.door_keys), {key = "iron"}),
		row("WaryDoor", _doorway, {slide_offset = offset}, {motion = Wary.DOOR_SLIDE}),
		row("WaryDoor", _animated_doorway, {animation = &"bow"}, {animation = &"wave"}),
		row("WaryDoor", _door_left_open, {should_be_closed = false}),
		row("WaryLadder", _ladder, {top = aside, speed = 4.0, enabled = false}),
		row("WaryLift", _lift, ride),
		row("WaryLift", _lift_for_two, {capacity = 1}),
		row("WaryProfile", _doorway, {opens_doors = false}),
		row("WaryProfile", _locked_doorway.bind(PackedStringArray()), keys),
		row("WaryProfile", _ladder, {uses_ladders = false}),
		row("WaryProfile", _lift, {uses_lifts = false}),
	]


## Gives a node a body, whose one shape covers an area of the plan up to a height.
func _embody(node: Node, kind: String, area: Rect2, height: float, point: Vector2) -> Node:
	var body := stage.make(kind)
	var collider := attach(stage.make("CollisionShape"), body)
	collider.shape = stage.make("RectangleShape" if is_flat else "BoxShape")
	collider.position = stage.at(area.get_center())
	if is_flat:
		collider.shape.size = stage.at(area.size)
	else:
		collider.shape.size = Vector3(area.size.x, absf(height), area.size.y)
		collider.position.y = height / 2
	stage.put(body, point)
	witness.watch("the body", func(): return [body.position, body.rotation])
	return attach(node, body)


func _door() -> Node:
	duration = 2.0
	field([Rect2(-3, -1, 12, 2)])
	agent = stage.guard(Vector2.ZERO)
	var leaf := Rect2(-0.05, -2, 0.1, 2)
	return _embody(stage.make("WaryDoor"), "AnimatableBody", leaf, 2.2, Vector2(2.5, 1))


func _doorway() -> void:
	_door()
	send(Vector2(6, 0))


func _locked_doorway(keys: PackedStringArray) -> void:
	var door := _door()
	door.locked = true
	door.key = "brass"
	agent.profile.door_keys = keys
	send(Vector2(6, 0))


func _animated_doorway() -> void:
	var door := _door()
	door.motion = Wary.DOOR_ANIMATION
	animate(door.get_parent())
	after(0.1, door.open)


func _door_left_open() -> void:
	after(0.1, _door().open)


## From the edge of one floor to that of the other: up in 3D, and across a gap in 2D.
func _far_end():
	return stage.at(Vector2(HEIGHT, 0)) if is_flat else Vector3.UP * HEIGHT


## Two floors that are `gap` apart, and a guard who is sent from the first to the second.
func _floors(gap: float) -> void:
	duration = 4.0
	field([Rect2(-5, -3, 5.5, 6)])
	field([Rect2(1 + gap, -3, 6, 6)])
	stage.get_child(-1).position += _far_end()
	if not is_flat:
		slab(Vector3(4 + gap, HEIGHT / 2, 0), Vector3(6, HEIGHT, 6))
	agent = _traveller(0)


func _traveller(y: float) -> Node:
	var traveller := stage.guard(Vector2(0, y))
	after(0.1, traveller.move_to.bind(stage.at(Vector2(5, y)) + _far_end()))
	return traveller


func _ladder() -> void:
	_floors(0)
	stage.put(stage.make("WaryLadder"), Vector2(0.95, 0)).top = _far_end()


func _lift() -> void:
	_floors(2)
	var kind := "Area" if is_flat else "AnimatableBody"
	var deck := Rect2(-0.95, -0.95, 1.9, 1.9)
	_embody(stage.make("WaryLift"), kind, deck, -0.2, Vector2(2, 0)).travel = _far_end()


func _lift_for_two() -> void:
	_lift()
	_traveller(1)

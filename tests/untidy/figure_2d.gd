extends RefCounted
## A kind of 2D body. Seen from above, it keeps within `REACH` of its origin as it turns.

const Dice := preload("dice.gd")

## Pixels in a metre.
const SCALE := 32.0
const REACH := 0.5 * SCALE
## How deep in a solid a body may be.
const SKIN := 0.03 * SCALE

var size: Vector2
## How wide a gap it needs on each side of its centre, in metres.
var radius: float

var _kind: String
var _is_side_on: bool
## From the feet. Seen from above, they are at the centre.
var _centre := Vector2.ZERO
var _origin := Vector2.ZERO
var _probe := PhysicsShapeQueryParameters2D.new()


## With no dice, a guard of the default 3D size.
func _init(dice: Dice, is_side_on: bool) -> void:
	_is_side_on = is_side_on
	_kind = (
		dice.pick(["circle", "rectangle", "capsule"])
		if dice
		else "capsule" if is_side_on else "circle"
	)
	var width := 2 * REACH * (dice.between(0.5, 1.0) if dice else 0.7)
	radius = width / 2 / SCALE
	if _kind == "circle":
		size = Vector2.ONE * width
	elif is_side_on:
		size = Vector2(width, (dice.between(1.1, 1.8) if dice else 1.8) * SCALE)
	elif _kind == "rectangle":
		size = Vector2.from_angle(dice.between(0.55, 1.0)) * width
	else:
		size = Vector2(dice.between(0.55, 0.9), 1) * width
	if is_side_on:
		_centre = Vector2.UP * size.y / 2
		_origin = _centre if dice and dice.chance(0.5) else Vector2.ZERO
	_probe.shape = _shape(size - Vector2.ONE * 2 * SKIN)


func _to_string() -> String:
	return "%s, %.1v pixels%s" % [_kind, size, ", origin at the centre" if _origin else ""]


## Adds a body under a parent of its own, and returns its agent.
func spawn(site: Node, feet: Vector2) -> Node:
	var body := CharacterBody2D.new()
	if not _is_side_on:
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var collider := CollisionShape2D.new()
	collider.shape = _shape(size)
	collider.position = _centre - _origin
	body.add_child(collider)
	var agent := WaryAgent2D.new()
	body.add_child(agent)
	var parent := Node2D.new()
	parent.position = feet + _origin
	parent.add_child(body)
	site.add_child(parent, true)
	return agent


func feet_of(body: Node2D) -> Vector2:
	return body.global_position - _origin


func is_inside_solid(body: CharacterBody2D, offset := Vector2.ZERO) -> bool:
	_probe.transform = body.global_transform.translated_local(_centre - _origin).translated(offset)
	var hits := body.get_world_2d().direct_space_state.intersect_shape(_probe)
	return hits.any(func(hit): return hit.collider is not CharacterBody2D)


func _shape(of_size: Vector2) -> Shape2D:
	var shape: Shape2D = ClassDB.instantiate(_kind.capitalize() + "Shape2D")
	if _kind == "rectangle":
		shape.size = of_size
	else:
		shape.radius = of_size.x / 2
	if _kind == "capsule":
		shape.height = of_size.y
	return shape

extends RefCounted
## A kind of 3D body. Each keeps within the default bake's `agent_radius` of its own axis.

const Dice := preload("dice.gd")

const KINDS := ["capsule", "cylinder", "box", "sphere", "hull", "several", "offset", "rotated"]
## How deep in a solid a body may be.
const SKIN := 0.03

## How far it reaches from its axis.
var radius := 0.35
var height := 1.8
var mask := 1

var _kind := "WaryEnemy3D"
var _origin_height := 0.0
var _scale := 1.0
## Each has a `shape`'s name, a `size`, and a `place` relative to the feet, in metres.
var _parts: Array[Dictionary] = []
var _probes: Array[PhysicsShapeQueryParameters3D] = []


## With no dice, the default `WaryEnemy3D`.
func _init(dice: Dice = null, tallest := 1.8) -> void:
	if dice:
		_kind = dice.pick(KINDS)
		radius = dice.between(0.25, 0.5)
		height = 2 * radius if _kind == "sphere" else dice.between(1.1, tallest)
		_design(dice)
		_origin_height = height / 2 if dice.chance(0.4) else 0.0
		_scale = dice.between(0.5, 2.0) if dice.chance(0.2) else 1.0
	else:
		_add("capsule", Vector3(2 * radius, height, 2 * radius), Vector3.UP * height / 2)
	for part in _parts:
		_probes.append(PhysicsShapeQueryParameters3D.new())
		_probes[-1].shape = _shape(part.shape, part.size - Vector3.ONE * 2 * SKIN)


func _to_string() -> String:
	var text := "%s, radius %.2f, height %.2f" % [_kind, radius, height]
	text += ", origin at the centre" if _origin_height else ""
	return text + (", parent scaled by %.2f" % _scale if _scale != 1.0 else "")


## An upright prism round the origin, which may narrow toward its top.
static func prism(size: Vector3, sides: int, taper := 1.0) -> ConvexPolygonShape3D:
	var points := PackedVector3Array()
	for i in sides:
		var rim := Vector3.RIGHT.rotated(Vector3.UP, TAU * i / sides) * size / 2
		points.append(rim + Vector3.DOWN * size.y / 2)
		points.append(rim * taper + Vector3.UP * size.y / 2)
	var hull := ConvexPolygonShape3D.new()
	hull.points = points
	return hull


## Adds a body under a parent of its own, and returns its agent.
func spawn(site: Node, feet: Vector3) -> Node:
	var body := CharacterBody3D.new() if _kind in KINDS else WaryEnemy3D.new()
	var agent: Node
	if _kind in KINDS:
		for part in _parts:
			var collider := CollisionShape3D.new()
			collider.shape = _shape(part.shape, part.size / _scale)
			collider.basis = part.place.basis
			collider.position = (part.place.origin + Vector3.DOWN * _origin_height) / _scale
			body.add_child(collider)
		agent = WaryAgent3D.new()
		body.add_child(agent)
	body.collision_mask = mask
	var parent := Node3D.new()
	parent.position = feet + Vector3.UP * _origin_height
	parent.scale = Vector3.ONE * _scale
	parent.add_child(body)
	site.add_child(parent, true)
	return agent if agent else body.get_agent()


func feet_of(body: Node3D) -> Vector3:
	return body.global_position + Vector3.DOWN * _origin_height


func is_inside_solid(body: Node3D, offset := Vector3.ZERO) -> bool:
	var pose := Transform3D(body.global_basis.orthonormalized(), feet_of(body) + offset)
	for i in _parts.size():
		_probes[i].transform = pose * _parts[i].place
		_probes[i].collision_mask = mask
		for hit in body.get_world_3d().direct_space_state.intersect_shape(_probes[i], 8):
			if hit.collider is not CharacterBody3D:
				return true
	return false


func _design(dice: Dice) -> void:
	var whole := Vector3(2 * radius, height, 2 * radius)
	var middle := Vector3.UP * height / 2
	var corner := Vector2.from_angle(dice.between(0.55, 1.0)) * 2 * radius
	var block := Vector3(corner.x, height, corner.y)
	match _kind:
		"box":
			_add("box", block, middle)
		"several":
			_add(dice.pick(["cylinder", "hull"]), whole * Vector3(0.7, 0.5, 0.7), middle / 2)
			_add("box", block * Vector3(1, 0.4, 1), middle * 1.2)
			_add("sphere", Vector3.ONE * 0.3, Vector3.UP * (height - 0.15))
		"offset":
			var aside := Vector3.RIGHT.rotated(Vector3.UP, dice.angle()) * radius * 0.3
			_add("capsule", whole * Vector3(0.7, 1, 0.7), middle + aside)
		"rotated" when dice.chance(0.5):
			_add("box", block, middle, Basis(Vector3.UP, dice.between(0.2, 1.3)))
		"rotated":
			# A capsule that lies along its way, as a dog's does.
			height = 1.3 * radius
			var size := Vector3(height, 2 * radius, height)
			_add("capsule", size, Vector3.UP * height / 2, Basis(Vector3.RIGHT, PI / 2))
		_:
			_add(_kind, whole, middle)


func _add(shape: String, size: Vector3, centre: Vector3, basis := Basis()) -> void:
	_parts.append({shape = shape, size = size, place = Transform3D(basis, centre)})


func _shape(kind: String, size: Vector3) -> Shape3D:
	if kind == "hull":
		return prism(size, 7, 0.7)
	var shape: Shape3D = ClassDB.instantiate(kind.capitalize() + "Shape3D")
	if kind == "box":
		shape.size = size
	else:
		shape.radius = size.x / 2
	if kind in ["capsule", "cylinder"]:
		shape.height = size.y
	return shape

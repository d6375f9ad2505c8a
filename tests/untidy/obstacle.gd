extends "prop.gd"
## Something in the way, round its origin, that is never baked in.

const Dice := preload("dice.gd")

const SOLIDS := ["static crate", "rigid crate", "concave solid"]
const INTANGIBLES := ["obstacle with vertices", "obstacle with a radius"]
const WALL := 0.25

var kind: String
## Whether it is in a 2D level that is seen from the side, where things fall.
var is_side_on := false

var _areas: Array[Rect2] = []
var _is_hollow: bool


func _init(dice: Dice, of_kind: String, size: Vector2) -> void:
	kind = of_kind
	height = dice.between(0.8, 2.2)
	_is_hollow = dice.chance(0.5)
	if kind == "obstacle with a radius":
		size = Vector2.ONE * minf(size.x, size.y)
	clearance = Rect2(-size / 2, size)
	_areas = [clearance]
	if kind == "concave solid":
		# A U, which is open toward +Z.
		_areas = [Rect2(-size / 2, Vector2(size.x, WALL))]
		for x in [-size.x / 2, size.x / 2 - WALL]:
			_areas.append(Rect2(x, WALL - size.y / 2, WALL, size.y - WALL))
	outlines.assign(_areas.map(Feature.corners))
	title = "%s of %.2v, %.2f m high" % [kind, size, height]


static func any(dice: Dice) -> RefCounted:
	var of_kind: String = dice.pick(SOLIDS + INTANGIBLES)
	var least := 2.0 if of_kind == "concave solid" else 0.5
	return new(dice, of_kind, Vector2(dice.between(least, 5.5), dice.between(least, 3.0)))


## Nothing but its own care keeps a body out of a navigation obstacle.
func forbids(_errand: Errand, _from: Vector3, to: Vector3) -> bool:
	if kind in SOLIDS:
		return false
	var local := to * place
	var point := Vector2(local.x, local.z)
	if kind == "obstacle with a radius" and point.length() > clearance.end.x:
		return false
	return absf(local.y) < 0.5 and clearance.grow(-0.03).has_point(point)


func _build() -> Node:
	if kind not in SOLIDS:
		return _navigation_obstacle()
	if kind == "concave solid" and _is_hollow:
		return _hollow()
	var body := _make("RigidBody" if kind == "rigid crate" else "StaticBody")
	for area in _areas:
		body.add_child(_box(area, 0.0 if kind == "rigid crate" else -Feature.SINK, height))
	if kind == "rigid crate":
		body.mass = 500
		if _is_flat and not is_side_on:
			body.gravity_scale = 0
			body.linear_damp = 20
			body.angular_damp = 20
	return body


func _navigation_obstacle() -> Node:
	var obstacle := _make("NavigationObstacle")
	if kind == "obstacle with a radius":
		obstacle.radius = clearance.end.x * (SCALE if _is_flat else 1.0)
	else:
		obstacle.vertices = Array(outlines[0]).map(func(it): return _vector(Vector3(it.x, 0, it.y)))
	if not _is_flat:
		obstacle.height = height
	return obstacle


## With one concave shape, in place of a box for each side.
func _hollow() -> Node:
	if not _is_flat:
		var feature := Feature.new(kind, "trimesh")
		for area in _areas:
			feature.block(area, -Feature.SINK, height)
		return feature.instantiate()
	var inner := clearance.grow_individual(-WALL, -WALL, -WALL, 1)
	var rim := Geometry2D.clip_polygons(Feature.corners(clearance), Feature.corners(inner))[0]
	var polygon := CollisionPolygon2D.new()
	polygon.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
	polygon.polygon = Transform2D().scaled(Vector2.ONE * SCALE) * rim
	var body := StaticBody2D.new()
	body.add_child(polygon)
	return body

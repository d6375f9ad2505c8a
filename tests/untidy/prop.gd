extends RefCounted
## Something that a bake may not show as it is: a door, a ladder, a lift or a loose obstacle.
## Places are in metres and in 3D. In a 2D level, X and Z are the screen's X and Y.

const Errand := preload("errand.gd")
const Feature := preload("feature.gd")

## Pixels in a metre.
const SCALE := preload("figure_2d.gd").SCALE

var title: String
var place := Transform3D()
## Whether it is there when the mesh or the graph is baked.
var is_baked := false
var height := 0.0
## The floor that it fills, as polygons on its own X and Z.
var outlines: Array[PackedVector2Array] = []
## The two places that it joins, if any, in its own space.
var ends: Array[Vector3] = []
## The floor that it needs to itself, on its own X and Z. No errand starts or ends there.
var clearance := Rect2()

var _is_flat := false


func _to_string() -> String:
	var turn := roundi(rad_to_deg(place.basis.get_euler().y))
	var baking := "baked in" if is_baked else "left out"
	return "%s (%s, at %.2v, turned %d°)" % [title, baking, place.origin, turn]


## A place in the engine's units, of either dimension, in metres.
static func in_metres(point) -> Vector3:
	return point if point is Vector3 else Vector3(point.x, 0, point.y) / SCALE


static func in_pixels(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z) * SCALE


## The same frame, on the level's X and Z.
static func plan(frame: Transform3D) -> Transform2D:
	return Transform2D(-frame.basis.get_euler().y, Vector2(frame.origin.x, frame.origin.z))


static func upright(frame: Transform2D) -> Transform3D:
	var at := Vector3(frame.origin.x, 0, frame.origin.y)
	return Transform3D(Basis(Vector3.UP, -frame.get_rotation()), at)


func instantiate(is_flat: bool) -> Node:
	_is_flat = is_flat
	var node := _build()
	if is_flat:
		node.rotation = plan(place).get_rotation()
		node.position = in_pixels(place.origin)
	else:
		node.transform = place
	return node


## Whether the errand's body can surely get from one of its ends to the other.
func admits(_errand: Errand) -> bool:
	return true


## Whether the errand's feet may not go from one place to the next.
func forbids(_errand: Errand, _from: Vector3, _to: Vector3) -> bool:
	return false


func distance_to(point: Vector3) -> float:
	var local := point * place
	var low := Vector3(clearance.position.x, 0, clearance.position.y)
	return local.distance_to(local.clamp(low, Vector3(clearance.end.x, height, clearance.end.y)))


func _build() -> Node:
	return null


func _make(type: String) -> Object:
	return ClassDB.instantiate(type + ("2D" if _is_flat else "3D"))


func _vector(metres: Vector3):
	return in_pixels(metres) if _is_flat else metres


func _box(area: Rect2, bottom: float, top: float) -> Node:
	var collider: Node = _make("CollisionShape")
	var centre := area.get_center()
	collider.shape = _make("RectangleShape" if _is_flat else "BoxShape")
	collider.shape.size = _vector(Vector3(area.size.x, top - bottom, area.size.y))
	collider.position = _vector(Vector3(centre.x, (bottom + top) / 2, centre.y))
	return collider

@tool
extends RefCounted
## A zone's form as lines in its world, for the overlay and the editor. In 2D, z is 0.

const _HOLDERS: Array[String] = [
	"CollisionShape3D", "CollisionShape2D", "CollisionPolygon3D", "CollisionPolygon2D"
]
const _SIDES := 32
## A mesh with more edges than this is drawn as the box round it.
const _MOST_EDGES := 200

var lines: Array[PackedVector3Array] = []
## The collision shapes and polygons that it takes its form from. With none, it is a box of `size`.
var holders: Array[Node] = []
## The middle of its first shape.
var center: Vector3

var _frame: Transform3D


func _init(zone: Node) -> void:
	holders = list_holders(zone)
	_frame = _frame_of(zone)
	center = _frame.origin
	if holders.is_empty():
		_add_box(zone.size)
	for holder: Node in holders:
		if holder.disabled:
			continue
		var is_first := lines.is_empty()
		_frame = _frame_of(holder)
		_add_holder(holder)
		if is_first and lines:
			center = _bound(lines).get_center()


## As the zone itself chooses: its children and its child areas', or else its parent area's.
static func list_holders(zone: Node) -> Array[Node]:
	var found: Array[Node] = []
	for parent: Node in zone.get_children().filter(_is_area) + [zone]:
		found.append_array(parent.get_children().filter(_is_holder))
	if found.is_empty() and _is_area(zone.get_parent()):
		found.append_array(zone.get_parent().get_children().filter(_is_holder))
	return found


static func _is_area(node: Node) -> bool:
	return node is Area3D or node is Area2D


static func _is_holder(node: Node) -> bool:
	return _HOLDERS.any(node.is_class)


static func _lift(point: Vector2) -> Vector3:
	return Vector3(point.x, point.y, 0.0)


static func _frame_of(node: Node) -> Transform3D:
	var frame: Variant = node.global_transform
	if frame is Transform2D:
		return Transform3D(_lift(frame.x), _lift(frame.y), Vector3.BACK, _lift(frame.origin))
	return frame


static func _bound(pieces: Array[PackedVector3Array]) -> AABB:
	var box := AABB(pieces[0][0], Vector3.ZERO)
	for piece: PackedVector3Array in pieces:
		for point: Vector3 in piece:
			box = box.expand(point)
	return box


# A circle whose two halves are `gap` further apart in y.
static func _round(radius: float, gap := 0.0) -> PackedVector2Array:
	var points := PackedVector2Array()
	for side: float in [1.0, -1.0]:
		for step: int in (_SIDES >> 1) + 1:
			var point := Vector2.from_angle(TAU * step / _SIDES) * radius
			points.append((point + Vector2(0.0, gap / 2.0)) * side)
	return points


func _add_holder(holder: Node) -> void:
	if holder is CollisionPolygon3D:
		_add_prism(holder.polygon, holder.depth)
	elif holder is CollisionPolygon2D:
		_add_prism(holder.polygon)
	elif holder.shape:
		_add_shape(holder.shape)


func _add_shape(shape: Resource) -> void:
	match shape.get_class():
		"BoxShape3D", "RectangleShape2D":
			_add_box(shape.size)
		"CircleShape2D":
			_add_prism(_round(shape.radius))
		"CapsuleShape2D":
			_add_prism(_round(shape.radius, shape.height - 2.0 * shape.radius))
		"ConvexPolygonShape2D":
			_add_prism(shape.points)
		"SphereShape3D", "CapsuleShape3D":
			var gap: float = shape.height - 2.0 * shape.radius if shape is CapsuleShape3D else 0.0
			for turn: int in 2:
				_add_prism(_round(shape.radius, gap))
				_frame = _frame.rotated_local(Vector3.UP, PI / 2.0)
			_frame = _frame.rotated_local(Vector3.RIGHT, PI / 2.0)
			_add_prism(_round(shape.radius))
		"CylinderShape3D":
			_frame = _frame.rotated_local(Vector3.RIGHT, PI / 2.0)
			_add_prism(_round(shape.radius), shape.height, _SIDES >> 2)
		"ConvexPolygonShape3D", "ConcavePolygonShape3D":
			_add_mesh(shape.get_debug_mesh())


func _add_box(size: Variant) -> void:
	var half := Vector2(size.x, size.y) / 2.0
	var corners: PackedVector2Array = [-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)]
	_add_prism(corners, size.z if size is Vector3 else 0.0)


# The polygon is in x and y, and its two ends are joined at one corner in every `stride`.
func _add_prism(polygon: PackedVector2Array, depth := 0.0, stride := 1) -> void:
	if polygon.size() < 3:
		return
	var ring := PackedVector3Array(Array(polygon + polygon.slice(0, 1)).map(_lift))
	var half := Vector3.BACK * depth / 2.0
	lines.append(_frame.translated_local(half) * ring)
	if depth > 0.0:
		lines.append(_frame.translated_local(-half) * ring)
		for index: int in range(0, polygon.size(), stride):
			lines.append(_frame * PackedVector3Array([ring[index] + half, ring[index] - half]))


# A debug mesh's first surface is its edges.
func _add_mesh(mesh: ArrayMesh) -> void:
	if mesh == null or mesh.get_surface_count() == 0:
		return
	if mesh.surface_get_array_len(0) > 2 * _MOST_EDGES:
		_frame = _frame.translated_local(mesh.get_aabb().get_center())
		_add_box(mesh.get_aabb().size)
		return
	var ends: PackedVector3Array = _frame * mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	for index: int in range(1, ends.size(), 2):
		lines.append(ends.slice(index - 1, index + 1))

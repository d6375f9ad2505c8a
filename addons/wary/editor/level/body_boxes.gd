@tool
extends RefCounted
## Measures the body of a door or a lift, as those nodes do.

const Space := preload("space.gd")


## The box round each shape of a node's parent, in that body's own space. None if it is no body.
static func list(node: Node) -> Array[AABB]:
	var body := node.get_parent()
	var boxes: Array[AABB] = []
	if Space.is_flat(body) != Space.is_flat(node):
		return boxes
	if body is CollisionObject3D or body is CollisionObject2D:
		for holder: int in body.get_shape_owners():
			var frame := Space.lift_frame(body.shape_owner_get_transform(holder))
			for index: int in body.shape_owner_get_shape_count(holder):
				boxes.append(frame * _box_of(body.shape_owner_get_shape(holder, index)))
	elif body is VisualInstance3D or body is Sprite2D:
		boxes.append(_box_of(body))
	return boxes.filter(func(box: AABB) -> bool: return box.has_surface())


## A box's sides in the level: its height, and then its longer and its shorter level side.
static func sides(body: Node, box: AABB) -> Array[Vector3]:
	var axes := Space.frame_of(body).basis
	var up := Space.up(body)
	var upright := (axes.orthonormalized().transposed() * up).abs().max_axis_index()
	var found: Array[Vector3] = [up * absf(up.dot(axes[upright])) * box.size[upright]]
	for axis: int in 3:
		if axis != upright:
			found.append(axes[axis] * box.size[axis])
	if found[1].length() < found[2].length():
		return [found[0], found[2], found[1]]
	return found


## The closed outline of a rectangle with these sides.
static func outline(middle: Vector3, a: Vector3, b: Vector3) -> PackedVector3Array:
	var corner := middle - (a + b) / 2.0
	return [corner, corner + a, corner + a + b, corner + b, corner]


static func _box_of(object: Object) -> AABB:
	if object is Shape3D:
		return object.get_debug_mesh().get_aabb()
	if object is VisualInstance3D:
		return object.get_aabb()
	var area: Rect2 = object.get_rect()
	return AABB(Space.lift(area.position), Space.lift(area.size))

@tool
extends RefCounted
## Hides the dimension from the level's tools. To them the pixel (x, y) is the point (x, y, 0).

## Where a Transform2D looks along +X, its twin in space looks along -Z.
const FLAT_EYE := Basis(Vector3.UP, Vector3.FORWARD, Vector3.LEFT)


static func is_flat(node: Node) -> bool:
	return node is Node2D


## Whether a node is either twin of a class, such as "WaryAgent".
static func is_a(node: Object, type: String) -> bool:
	return node.is_class(type + "3D") or node.is_class(type + "2D")


## How many of a node's units make a metre.
static func meter(node: Node) -> float:
	return ProjectSettings.get_setting("wary/2d/pixels_per_meter") if is_flat(node) else 1.0


static func up(node: Node) -> Vector3:
	return Vector3.FORWARD if is_flat(node) else Vector3.UP


static func lift(vector: Variant) -> Vector3:
	return Vector3(vector.x, vector.y, 0.0) if vector is Vector2 else vector


static func lift_all(vectors: Variant) -> PackedVector3Array:
	return PackedVector3Array(Array(vectors).map(lift))


## A point as a node's own properties hold it.
static func lower(point: Vector3, node: Node) -> Variant:
	if is_flat(node):
		return Vector2(point.x, point.y)
	return point


static func lift_frame(frame: Variant) -> Transform3D:
	if frame is Transform2D:
		return Transform3D(lift(frame.x), lift(frame.y), Vector3.BACK, lift(frame.origin))
	return frame


static func lift_eye(eye: Variant) -> Transform3D:
	return lift_frame(eye) * Transform3D(FLAT_EYE) if eye is Transform2D else eye


static func frame_of(node: Node) -> Transform3D:
	return lift_frame(node.get(&"global_transform"))


## A frame at a point, whose arcs lie level in a node's world.
static func ground_at(point: Vector3, node: Node) -> Transform3D:
	return Transform3D(FLAT_EYE if is_flat(node) else Basis.IDENTITY, point)


## The level direction in which a guard faces when it stands as a node does.
static func facing(node: Node) -> Vector3:
	return (-lift_eye(node.get(&"global_transform")).basis.z).slide(up(node)).normalized()


## The node at a path, if it is of a class and in the same dimension.
static func find(from: Node, path: NodePath, type: String) -> Node:
	var node := from.get_node_or_null(path)
	return node if node and node.is_class(type + ("2D" if is_flat(from) else "3D")) else null

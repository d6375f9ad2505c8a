@tool
extends "sketch.gd"
## The base of the sketches of nodes that have a `size` about their origin.

const Edit := preload("edit.gd")
const Space := preload("space.gd")


func _add_size_handles(node: Node) -> void:
	if not Edit.is_saved(node):
		return
	var frame := Space.frame_of(node)
	var half := Space.lift(node.size) / 2.0
	for axis: int in 2 if Space.is_flat(node) else 3:
		# The positive sides are under the arrows that move the node.
		var at := frame.origin - frame.basis[axis] * half[axis]
		handle("Size", at, _drag_size.bind(node, axis)).axis = frame.basis[axis]


func _drag_size(point: Vector3, edit: Edit, node: Node, axis: int) -> String:
	var size := Space.lift(node.size)
	var local := Space.frame_of(node).affine_inverse() * point
	var is_flat := Space.is_flat(node)
	size[axis] = snappedf(2.0 * absf(local[axis]), 1.0 if is_flat else 0.1)
	edit.put(node, &"size", Space.lower(size, node))
	return "Size: %s %s" % [String.num(size[axis], 1), "px" if is_flat else "m"]

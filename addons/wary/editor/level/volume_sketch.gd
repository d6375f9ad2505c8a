@tool
extends "sized_sketch.gd"
## A volume's outline. When selected, also what it does, and a handle on each side.

const VOLUME := Color(0.45, 0.9, 0.75)

var _volume: Node


func _init(volume: Node, is_selected: bool) -> void:
	_volume = volume
	var frame := Space.frame_of(volume)
	var half := Space.lift(volume.size) / 2.0
	var color := VOLUME if is_selected else Color(VOLUME, 0.5)
	var is_flat := Space.is_flat(volume)
	for axis: int in [Vector3.AXIS_Z] if is_flat else range(3):
		for ring: PackedVector3Array in _rings(axis, half):
			line(frame * ring, color, 2.0 if is_selected else 1.0)
			fill(frame * ring, Color(VOLUME, 0.12 if is_flat else 0.04))
	if not is_selected:
		return
	var text := "Hides %d%% a metre" % roundi(volume.opacity * 100.0)
	if volume.overrides_light:
		text += ", light %d%%" % roundi(volume.light_level * 100.0)
	label(frame.origin, VOLUME, text)
	_add_size_handles(volume)


# The closed outlines that lie across an axis.
func _rings(axis: int, half: Vector3) -> Array[PackedVector3Array]:
	var axes := Basis.from_scale(half)
	var frame := Transform3D(axes[(axis + 1) % 3], axes[axis], axes[(axis + 2) % 3], Vector3.ZERO)
	if _volume.round:
		return [arc(frame, 1.0, 360.0)]
	var rings: Array[PackedVector3Array] = []
	for side: float in [1.0, -1.0] if half[axis] > 0.0 else [0.0]:
		var ring := PackedVector3Array()
		for corner: int in 5:
			ring.append(on_arc(frame, sqrt(2.0), 45.0 + 90.0 * corner) + axes[axis] * side)
		rings.append(ring)
	return rings

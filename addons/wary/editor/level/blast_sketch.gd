@tool
extends "sketch.gd"
## How far a projectile's blast reaches. When selected, also a handle for that.

const Edit := preload("edit.gd")
const Space := preload("space.gd")

const BLAST := Color(1.0, 0.6, 0.25)

var _projectile: Node
var _center: Vector3


func _init(projectile: Node, is_selected: bool) -> void:
	_projectile = projectile
	# The node's own scale and rotation do not change a blast.
	_center = Space.frame_of(projectile).origin
	var radius: float = projectile.blast_radius * Space.meter(projectile)
	if radius <= 0.0:
		return
	var is_flat := Space.is_flat(projectile)
	var axes := Basis.IDENTITY
	for axis: int in [Vector3.AXIS_Z] if is_flat else range(3):
		var frame := Transform3D(axes[(axis + 1) % 3], axes[axis], axes[(axis + 2) % 3], _center)
		var ring := arc(frame, radius, 360.0)
		line(ring, BLAST if is_selected else Color(BLAST, 0.5), 2.0 if is_selected else 1.0)
		fill(ring, Color(BLAST, 0.12 if is_flat else 0.04))
	if is_selected and Edit.is_saved(projectile):
		# The positive side is under an arrow that moves the node.
		handle("Blast Radius", _center + Vector3.LEFT * radius, _drag_radius).axis = Vector3.LEFT


func _drag_radius(point: Vector3, edit: Edit) -> String:
	var meters := maxf(snappedf((_center.x - point.x) / Space.meter(_projectile), 0.1), 0.1)
	edit.put(_projectile, &"blast_radius", meters)
	return "Blast Radius: %.1f m" % meters

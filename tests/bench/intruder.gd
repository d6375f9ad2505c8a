extends Node3D
## Walks in a circle, straight through walls, so that every side meets the same movement.

const RADIUS := 20.0
const SPEED := 3.0

var _centre: Vector3
var _angle := 0.0


## Adds `count` intruders to `parent`, in a grid over a level `level_size` across.
static func spawn(parent: Node3D, count: int, level_size: float) -> Array[Node3D]:
	var intruders: Array[Node3D] = []
	var columns := ceili(sqrt(count))
	for i in count:
		var cell := Vector3(i % columns + 0.5, 0, i / columns + 0.5)
		intruders.append(new((cell / columns - Vector3(0.5, 0, 0.5)) * level_size))
		parent.add_child(intruders[i])
	return intruders


func _init(centre: Vector3):
	_centre = centre
	_physics_process(0.0)


func _physics_process(delta: float):
	_angle += SPEED / RADIUS * delta
	position = _centre + Vector3(cos(_angle), 0, sin(_angle)) * RADIUS

extends "res://bench/limboai/walk.gd"
## Walks to the next stop of the route.

var _stop := 0


func _enter() -> void:
	_stop = (_stop + 1) % guard.points.size()
	guard._go(Guard.State.PATROL, guard.points[_stop], Guard.WALK)

extends "res://bench/limboai/walk.gd"
## Walks to where the intruder was last seen.


func _enter() -> void:
	guard._go(Guard.State.INVESTIGATE, guard._last_known, Guard.WALK)

extends "res://bench/limboai/walk.gd"
## Runs after the intruder until suspicion fades, planning again at most twice a second.

var _timer := 0.0


func _enter() -> void:
	_timer = 0.5
	guard._go(Guard.State.CHASE, guard._last_known, Guard.RUN)


func _tick(delta: float) -> Status:
	if guard._suspicion <= 0.6:
		return FAILURE
	_timer -= delta
	if _timer <= 0.0 and guard._goal.distance_to(guard._last_known) > 1.0:
		_enter()
	return RUNNING

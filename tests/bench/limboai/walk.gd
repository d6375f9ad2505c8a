extends BTAction
## Runs until the guard has ended the walk that a subclass starts in `_enter`.

const Guard := preload("res://bench/baseline_guard.gd")

var guard: Guard


func _setup() -> void:
	guard = agent


func _tick(_delta: float) -> Status:
	return RUNNING if guard._speed > 0.0 else SUCCESS

extends Usable
## Lets the player cut a bell's rope, after which nobody can ring it.

@onready var _alarm: WaryAlarm3D = $"../WaryAlarm3D"


func _process(_delta: float) -> void:
	# A load or the host changes this with no signal.
	visible = _alarm.enabled


func get_prompt(_user: Node3D) -> String:
	return "Cut the bell rope" if _alarm.enabled else ""


func use(_user: Node3D) -> void:
	_alarm.enabled = false

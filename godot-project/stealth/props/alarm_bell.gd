class_name AlarmBell
extends Node3D
## Swings a bell while its WaryAlarm3D is raised. Guards run for it and answer it by themselves.

## The alarm itself.
@onready var alarm: WaryAlarm3D = $WaryAlarm3D
@onready var _animations: AnimationPlayer = $AnimationPlayer


## Returns whether the hunt is on.
func is_raised() -> bool:
	return alarm.get_phase() in [Wary.ALARM_ALERT, Wary.ALARM_EVASION]


func _on_phase_changed(old_phase: int, _new_phase: int) -> void:
	if is_raised() and old_phase != Wary.ALARM_ALERT:
		_swing()


func _swing() -> void:
	_animations.stop()
	_animations.play(&"swing")

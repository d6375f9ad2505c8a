class_name AlarmBell
extends Node3D
## A bell whose noise brings the guards.

## Emitted at each stroke.
signal rung

@onready var _animations: AnimationPlayer = $AnimationPlayer


## Strikes the bell once.
func ring() -> void:
	_strike.rpc()


@rpc("call_local", "reliable")
func _strike() -> void:
	# "bell" is a loud kind in the project settings, so those who hear it come and search.
	Wary.report_noise_3d(null, global_position, &"bell")
	NoiseRing.spawn(self, &"bell")
	_animations.stop()
	_animations.play(&"swing")
	rung.emit()

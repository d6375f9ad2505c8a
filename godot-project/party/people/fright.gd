extends Node
## Shows that a civilian is running or cowering. Smart objects play the other poses themselves.

@export var agent: WaryAgent3D
@export var poses: AnimationPlayer


func _physics_process(_delta: float) -> void:
	if agent.get_state() == Wary.STATE_FLEEING:
		_hold(&"cower" if agent.is_crouching() else &"panic" if agent.is_panicking() else &"wave")
	elif poses.assigned_animation in [&"cower", &"panic", &"wave"]:
		_hold(&"stand")


func _hold(pose: StringName) -> void:
	if poses.assigned_animation != pose:
		poses.play(pose)

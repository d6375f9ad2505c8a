extends WaryDecorator
## Keeps a guard blind and slumped for as long as its child runs, however that ends.


func _enter(context: WaryContext) -> void:
	_set_asleep(context, true)


func _resume(context: WaryContext) -> void:
	_set_asleep(context, true)


func _exit(context: WaryContext, _status: int) -> void:
	_set_asleep(context, false)


func _set_asleep(context: WaryContext, asleep: bool) -> void:
	(context.agent as WaryAgent3D).get_perception().sight_enabled = not asleep
	var animations: AnimationPlayer = context.body.get_node_or_null(^"AnimationPlayer")
	# A guard that is freed in his sleep may have lost it already.
	if animations != null:
		animations.play(&"doze" if asleep else &"wake")

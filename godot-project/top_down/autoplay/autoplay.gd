extends ScriptedPlay
## Plays the top-down level and checks it. If all is well, the side-on level plays itself next.

const NEXT_SCENE: String = "res://side_on/autoplay/autoplay.tscn"


func _ready() -> void:
	print("The player tries the guards of the top-down level.")
	_start()
	await _try_the_light()
	await _try_a_stone()
	var guard: WaryAgent2D = _get_agent("CourtGuard")
	await _until_stop(guard, 0)
	await _try_a_chase(guard, _spot("Bait"), _spot("Hideout"))

	print("The player starts again, and goes for the jewel.")
	_start()
	await _follow($ToTheCourt)
	await _until_stop(_get_agent("CourtGuard"), 3)
	await _follow($ToTheHall)
	var warden: WaryAgent2D = _get_agent("HallGuard")
	await _until_stop(warden, 0)
	await _until("the hall is empty", _is_near.bind(warden, _spot("Porch"), 20.0))
	await _follow($ToTheExit)
	await _expect("the player gets away", _has_ended.bind(true))
	print("Top-down autoplay passed.")
	get_tree().change_scene_to_file(NEXT_SCENE)


func _try_the_light() -> void:
	var target: WaryTarget2D = _heist.player.get_node(^"WaryTarget2D")
	await _expect("the night is dark", func() -> bool: return target.get_light_level() < 0.3)
	_drop_in(_spot("Lamplight"))
	await _expect("a lamp lights the player", func() -> bool: return target.get_light_level() > 0.6)
	_drop_in(_spot("Shadow"))
	await _expect(
		"a hedge shades the player", func() -> bool: return target.get_light_level() < 0.3
	)


func _try_a_stone() -> void:
	var guard: WaryAgent2D = _get_agent("CourtGuard")
	var sprite: Sprite2D = guard.get_node(^"../Sprite2D")
	await _until_stop(guard, 3)
	await _expect(
		"the guard is upright, and has flipped to go left",
		func() -> bool: return sprite.flip_h and sprite.global_rotation == 0.0
	)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = _heist.get_canvas_transform() * _spot("StoneTarget")
	get_viewport().push_input(click, true)
	await _expect("the guard hears a stone", _is_in.bind(guard, Wary.STATE_SUSPICIOUS))
	_drop_in(_spot("Hideout"))
	await _expect("the guard goes to look", _is_near.bind(guard, _spot("StoneTarget"), 50.0))


func _steer_toward(goal: Vector2) -> bool:
	var offset: Vector2 = goal - _heist.player.position
	var has_arrived: bool = offset.length() < 4.0 or _has_ended(true)
	_push_stick(Vector2.ZERO if has_arrived else offset.normalized())
	return has_arrived

class_name Intruder
extends Node
## Plays through the input map, as a person would. Await each method.

enum Pace { CROUCH, WALK, RUN }

const ARRIVAL_DISTANCE: float = 0.2

## Ends every wait at once, so that a script which is running can unwind.
var has_given_up: bool = false

@onready var _player: Player = _find_player()


## Waits until [param condition] returns [code]true[/code].
func until(condition: Callable) -> void:
	while not has_given_up and not condition.call():
		await get_tree().physics_frame


## Goes straight to [param goal], and keeps that stance.
func go(goal: Vector3, pace: Pace) -> void:
	_hold(&"crouch", float(pace == Pace.CROUCH))
	_hold(&"run", float(pace == Pace.RUN))
	await until(_steer_toward.bind(goal))


## Appears at [param spot], which spares a trial the long sneak to get there.
func drop_in(spot: Vector3) -> void:
	_player.global_position = spot
	_player.velocity = Vector3.ZERO
	_player.reset_physics_interpolation()


## Appears at [param spot], and stays until Wary has measured the light there.
func visit(spot: Vector3) -> void:
	drop_in(spot)
	await _pause()


## Presses the key that works lamps and doors, and knocks out, picks up and puts down guards.
func use() -> void:
	for strength: float in [1.0, 0.0]:
		_hold(&"use", strength)
		await _pause()


## Presses and releases a key.
func press(key: Key) -> void:
	for pressed: bool in [true, false]:
		var stroke := InputEventKey.new()
		stroke.keycode = key
		stroke.pressed = pressed
		get_viewport().push_input(stroke)


## Clicks on the place where [param spot] is drawn.
func throw_at(spot: Vector3) -> void:
	for pressed: bool in [true, false]:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = pressed
		click.position = get_viewport().get_camera_3d().unproject_position(spot)
		get_viewport().push_input(click, true)
		await get_tree().physics_frame


func _find_player() -> Player:
	return (get_tree().current_scene.get_node(^"Hud") as Hud).player


func _pause() -> void:
	await get_tree().create_timer(0.2, false, true).timeout


func _steer_toward(goal: Vector3) -> bool:
	var offset := Vector2(goal.x - _player.global_position.x, goal.z - _player.global_position.z)
	var has_arrived: bool = offset.length() < ARRIVAL_DISTANCE
	var stick: Vector2 = Vector2.ZERO if has_arrived else offset.normalized()
	_hold(&"move_left", -stick.x)
	_hold(&"move_right", stick.x)
	_hold(&"move_up", -stick.y)
	_hold(&"move_down", stick.y)
	return has_arrived


func _hold(action: StringName, strength: float) -> void:
	if strength > 0.0:
		Input.action_press(action, strength)
	else:
		Input.action_release(action)

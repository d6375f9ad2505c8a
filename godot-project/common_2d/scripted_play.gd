@abstract class_name ScriptedPlay
extends Node
## What the 2D samples' scripted plays share. A step that takes too long exits the game with 1.

## How long a step may take, in simulated seconds.
const PATIENCE: float = 90.0

## The level that is played.
@export var level: PackedScene

var _heist: Heist
var _results: Array[bool] = []
var _first_tick: int = Engine.get_physics_frames()


## Starts the level afresh.
func _start() -> void:
	for action: StringName in InputMap.get_actions():
		Input.action_release(action)
	if _heist != null:
		_heist.free()
	_results.clear()
	_heist = level.instantiate()
	_heist.finished.connect(func(won: bool) -> void: _results.append(won))
	add_child(_heist)
	# Nobody looks at them, and their rays would take most of the run's time.
	if DisplayServer.get_name() == "headless":
		for cone: Node2D in _heist.find_children("*", "WaryVisionCone2D"):
			cone.hide()


func _get_agent(enemy: String) -> WaryAgent2D:
	return _heist.get_node("%%%s/WaryAgent2D" % enemy)


## Waits for [param condition], and prints that [param what] has happened.
func _expect(what: String, condition: Callable) -> void:
	await _until(what, condition)
	print("%6.1f s  %s" % [_get_time(), what])


func _until(what: String, condition: Callable) -> void:
	var deadline: float = _get_time() + PATIENCE
	while not condition.call():
		if _get_time() > deadline:
			print("Autoplay failed at %s. It never saw that %s." % [_heist.player.position, what])
			get_tree().quit(1)
		await get_tree().physics_frame


## Has [param agent] see the player at [param bait], give chase, lose it to [param hideout],
## search, go back to its route, and at last catch it.
func _try_a_chase(agent: WaryAgent2D, bait: Vector2, hideout: Vector2) -> void:
	_drop_in(bait)
	await _expect("the guard sees the player", agent.get_perception().can_see.bind(_heist.player))
	await _expect("the guard gives chase", func() -> bool: return agent.get_target() != null)
	await _expect("the guard closes in", _is_near.bind(agent, bait, 70.0))
	_drop_in(hideout)
	await _expect("the guard searches", _is_in.bind(agent, Wary.STATE_SEARCHING))
	await _expect("the guard goes back to its route", _is_in.bind(agent, Wary.STATE_PATROL))
	_drop_in(bait)
	await _expect("the player is caught", _has_ended.bind(false))


## Appears at [param spot], which spares a trial the long sneak to get there.
func _drop_in(spot: Vector2) -> void:
	_heist.player.position = spot
	_heist.player.reset_physics_interpolation()


func _until_stop(agent: WaryAgent2D, index: int) -> void:
	var stops: Array[int] = []
	var note: Callable = func(stop: int) -> void: stops.append(stop)
	agent.patrol_stop_reached.connect(note)
	await _until(
		"%s reaches stop %d" % [agent.get_parent().name, index],
		func() -> bool: return index in stops
	)
	agent.patrol_stop_reached.disconnect(note)


func _follow(way: Line2D) -> void:
	for point: Vector2 in way.points:
		await _until("the player gets to %s" % point, _steer_toward.bind(point))


## Works the keys for one tick, and returns whether the player has arrived.
@abstract func _steer_toward(goal: Vector2) -> bool


func _push_stick(way: Vector2) -> void:
	var strengths: Dictionary[StringName, float] = {
		&"move_left": -way.x, &"move_right": way.x, &"move_up": -way.y, &"move_down": way.y
	}
	for action: StringName in strengths:
		Input.action_press(action, maxf(strengths[action], 0.0))


func _spot(marker: String) -> Vector2:
	return (get_node(marker) as Marker2D).position


func _is_in(agent: WaryAgent2D, state: int) -> bool:
	return agent.get_state() == state


func _is_near(agent: WaryAgent2D, spot: Vector2, pixels: float) -> bool:
	return agent.global_position.distance_to(spot) < pixels


func _has_ended(won: bool) -> bool:
	return won in _results


func _get_time() -> float:
	return (Engine.get_physics_frames() - _first_tick) / float(Engine.physics_ticks_per_second)

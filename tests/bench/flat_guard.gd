extends Node2D
## The baseline guard, as it is written for a game seen from above.

enum State { PATROL, PAUSE, INVESTIGATE, LOOK, CHASE }

const SIGHT_RANGE := 640.0
const COS_HALF_ANGLE := 0.5
const TICKS_PER_LOOK := 6
const WALK := 64.0
const RUN := 144.0

var intruders: Array[Node2D]
var points: PackedVector2Array
var nav: NavigationAgent2D
var phase := 0

var _state := State.PAUSE
var _timer := 0.0
var _point := 0
var _suspicion := 0.0
var _last_known := Vector2.ZERO
var _goal := Vector2.INF
var _speed := 0.0
var _query := PhysicsRayQueryParameters2D.new()
@onready var _space := get_world_2d().direct_space_state


func _physics_process(delta: float) -> void:
	phase += 1
	if phase >= TICKS_PER_LOOK:
		phase = 0
		_look(delta * TICKS_PER_LOOK)
		_think(delta * TICKS_PER_LOOK)
	if _speed > 0.0:
		_step(delta)


func _look(elapsed: float) -> void:
	var pose := global_transform
	var gain := 0.0
	for intruder in intruders:
		var at := intruder.global_position
		var offset := at - pose.origin
		var distance := offset.length()
		if distance > SIGHT_RANGE or pose.x.dot(offset) < COS_HALF_ANGLE * distance:
			continue
		_query.from = pose.origin
		_query.to = at
		if _space.intersect_ray(_query).is_empty():
			gain = maxf(gain, 1.0 - 0.75 * distance / SIGHT_RANGE)
			_last_known = at
	_suspicion = clampf(_suspicion + (gain if gain > 0.0 else -0.15) * elapsed, 0.0, 1.0)


func _think(elapsed: float) -> void:
	_timer -= elapsed
	if _suspicion >= 1.0 or (_state == State.CHASE and _suspicion > 0.6):
		if _state != State.CHASE or (_timer <= 0.0 and _goal.distance_to(_last_known) > 32.0):
			_go(State.CHASE, _last_known, RUN)
	elif _suspicion > 0.25 and _state != State.INVESTIGATE and _state != State.LOOK:
		_go(State.INVESTIGATE, _last_known, WALK)
	elif _speed > 0.0:
		return
	elif _state == State.PATROL or _state == State.INVESTIGATE:
		_state = State.PAUSE if _state == State.PATROL else State.LOOK
		_timer = 2.0
	elif _timer <= 0.0:
		_point = (_point + 1) % points.size()
		_go(State.PATROL, points[_point], WALK)


func _go(state: State, goal: Vector2, speed: float) -> void:
	_state = state
	_goal = goal
	_timer = 0.5
	_speed = speed
	nav.target_position = goal


func _step(delta: float) -> void:
	if nav.is_navigation_finished():
		_speed = 0.0
		return
	var at := global_position
	var heading := at.direction_to(nav.get_next_path_position())
	rotation = heading.angle()
	global_position = at + heading * _speed * delta

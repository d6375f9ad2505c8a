extends Node
## Plays the level when it is run with [code]-- --autoplay[/code], and checks the guards.
##
## The intruder reacts to the guards' states, never to the clock. If the guards did everything in
## [constant GuardLog.EXPECTED] and walked their whole routes, the arena plays itself next.
## Otherwise the game exits with 1.

const NEXT_SCENE: String = "res://arena/arena.tscn"

@onready var _log: GuardLog = $GuardLog
@onready var _intruder: Intruder = $Intruder
@onready var _guard: WaryAgent3D = $"../Enemies/YardGuard/WaryAgent3D"
@onready var _sentry: WaryAgent3D = $"../Enemies/Sentry/WaryAgent3D"
@onready var _dozer: WaryAgent3D = $"../Enemies/DozyGuard/WaryAgent3D"
@onready var _camera: WaryAgent3D = $"../Enemies/SecurityCamera/WaryAgent3D"
@onready var _gardener: WaryAgent3D = $"../Gardener/WaryAgent3D"
@onready var _bell: AlarmBell = $"../AlarmBell"


func _ready() -> void:
	(get_parent() as Level).finished.connect(_give_up.bind("was caught").unbind(1))
	await _play()
	_rest_unseen_cones()
	await _try_the_dozy_guard()
	await _try_the_gardener()
	await _intruder.until(func() -> bool: return _all_are_calm() and _log.get_missing().is_empty())
	var missing: PackedStringArray = _log.get_missing()
	var passed: bool = missing.is_empty() and not _intruder.has_given_up
	if passed:
		print("Autoplay passed: the guards %s." % ", ".join(GuardLog.EXPECTED))
		get_tree().change_scene_to_file(NEXT_SCENE)
	else:
		print("Autoplay failed. ", "; ".join(missing))
		get_tree().quit(1)


func _play() -> void:
	_say("watches from outside the wall")
	await _go(^"Hideout", Intruder.Pace.CROUCH)
	await _intruder.until(_log.has_seen.bind("patrolled"))
	await _guard_at_far_stop()

	_say("throws a stone")
	await _intruder.throw_at(_spot(^"StoneTarget"))
	await _intruder.until(_guard_is.bind(Wary.STATE_SUSPICIOUS))
	await _intruder.until(_guard_is_near.bind(_spot(^"StoneTarget")))
	await _intruder.until(_all_are_calm)
	await _guard_at_far_stop()

	_say("crawls in and stands in the open")
	await _go(^"OutsideHole", Intruder.Pace.CROUCH)
	await _go(^"InsideHole", Intruder.Pace.CROUCH)
	await _go(^"InsideHole", Intruder.Pace.WALK)
	await _intruder.until(_log.has_seen.bind("fought"))

	_say("dives back through the hole")
	await _go(^"OutsideHole", Intruder.Pace.CROUCH)
	await _go(^"Hideout", Intruder.Pace.CROUCH)

	_say("got away, and lies low")
	await _intruder.until(func() -> bool: return _all_are_calm() and _log.has_seen("returned"))


## The cones' rays take most of a run's time, and the first part has exercised them.
func _rest_unseen_cones() -> void:
	if DisplayServer.get_name() == "headless":
		for cone: Node in get_parent().find_children("VisionCone"):
			cone.set_physics_process(false)


func _try_the_dozy_guard() -> void:
	var is_dozing: Callable = func() -> bool: return _dozer.get_state_name() == &"dozing"
	await _intruder.until(is_dozing)
	_say("creeps past the dozing guard's nose")
	_intruder.drop_in(_spot(^"AlleyMouth"))
	await _go(^"BeforeDozer", Intruder.Pace.CROUCH)
	await _go(^"AlleyMouth", Intruder.Pace.CROUCH)
	_expect(
		is_dozing.call() and _dozer.get_alert().get_level() == 0.0,
		_dozer,
		"dozed through an intruder"
	)

	_say("throws a stone down the alley")
	await _intruder.throw_at(_spot(^"AlleyEnd"))
	_intruder.drop_in(_spot(^"Hideout"))
	await _intruder.until(func() -> bool: return not is_dozing.call())
	_expect(_dozer.get_state() == Wary.STATE_SUSPICIOUS, _dozer, "woke at a noise")

	await _intruder.until(func() -> bool: return is_dozing.call() and _all_are_calm())
	_say("steps before the camera")
	_intruder.drop_in(_spot(^"BeforeCamera"))
	await _intruder.until(_camera.can_see_target)
	_expect(
		_dozer.get_state_name() == &"idle" and _dozer.get_perception().sight_enabled,
		_dozer,
		"woke at an event"
	)
	_intruder.drop_in(_spot(^"Hideout"))
	await _intruder.until(_all_are_calm)


func _try_the_gardener() -> void:
	_say("startles the gardener")
	_intruder.drop_in(_spot(^"BeforeGardener"))
	await _intruder.until(func() -> bool: return _gardener.get_state_name() == &"raising_alarm")
	_intruder.drop_in(_spot(^"Hideout"))
	var strokes: Array[bool] = []
	_bell.rung.connect(strokes.append.bind(true))
	await _intruder.until(func() -> bool: return not strokes.is_empty())
	_expect(_is_at_bell(_gardener), _gardener, "rang the bell")
	await _intruder.until(_is_at_bell.bind(_sentry))
	_expect(_sentry.get_state() == Wary.STATE_SEARCHING, _sentry, "came to the bell")


func _is_at_bell(agent: WaryAgent3D) -> bool:
	return agent.global_position.distance_to(_bell.global_position) < 2.5


func _expect(has_happened: bool, agent: WaryAgent3D, event: String) -> void:
	if not has_happened:
		_give_up("expected that %s %s" % [agent.get_parent().name, event])
	elif not _intruder.has_given_up:
		_log.note(agent.get_parent(), event)


func _go(marker: NodePath, pace: Intruder.Pace) -> void:
	await _intruder.go(_spot(marker), pace)


func _spot(marker: NodePath) -> Vector3:
	return (get_node(marker) as Marker3D).position


func _guard_at_far_stop() -> void:
	var route: WaryPatrolPath3D = _guard.patrol_path
	var stop: Vector3 = route.to_global(route.curve.get_point_position(0))
	await _intruder.until(_guard_is_near.bind(stop))


func _guard_is_near(spot: Vector3) -> bool:
	return _guard.global_position.distance_to(spot) < 1.5


func _guard_is(state: int) -> bool:
	return _guard.get_state() == state


func _all_are_calm() -> bool:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		if agent.get_state() not in [Wary.STATE_IDLE, Wary.STATE_PATROL]:
			return false
	return true


func _say(what: String) -> void:
	if not _intruder.has_given_up:
		_log.say(_intruder, what)


func _give_up(reason: String) -> void:
	_say(reason)
	_intruder.has_given_up = true

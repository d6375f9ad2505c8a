extends Node
## Plays the level when it is run with [code]-- --autoplay[/code], and checks the guards.
##
## The intruder reacts to the guards' states, never to the clock. If the guards did everything in
## [constant GuardLog.EXPECTED] and walked their whole routes, the arena plays itself next.
## Otherwise the game exits with 1.

const NEXT_SCENE: String = "res://arena/arena.tscn"

@onready var _log: GuardLog = $GuardLog
@onready var _intruder: Intruder = $Intruder
@onready var _trial := SessionTrial.new(_intruder)
@onready var _heights := HeightLog.new(_log)
@onready var _guardroom := GuardroomTrial.new(_log, _intruder, _trial)
@onready var _guard: WaryAgent3D = $"../Enemies/YardGuard/WaryAgent3D"
@onready var _warden: WaryAgent3D = $"../Enemies/Warden/WaryAgent3D"
@onready var _dozer: WaryAgent3D = $"../Enemies/DozyGuard/WaryAgent3D"
@onready var _porter: WaryAgent3D = $"../Enemies/Porter/WaryAgent3D"
@onready var _camera: WaryAgent3D = $"../Enemies/SecurityCamera/WaryAgent3D"
@onready var _gardener: WaryAgent3D = $"../Gardener/WaryAgent3D"
@onready var _bell: AlarmBell = $"../AlarmBell"
@onready var _lamp: Lamp = $"../Lamps/Hole/Lamp"
@onready var _door: Door = $"../Doors/Store"
@onready var _barracks: Door = $"../Doors/Barracks"
@onready var _strongroom: Door = $"../Doors/Strongroom"
@onready var _lift: Lift = $"../Lift"
@onready var _target: WaryTarget3D = $"../Player/WaryTarget3D"


func _ready() -> void:
	(get_parent() as Level).finished.connect(_on_finished)
	_trial.failed.connect(_give_up)
	_guardroom.failed.connect(_give_up)
	add_child(_trial)
	add_child(_guardroom)
	add_child(_heights)
	await _play()
	_rest_unseen_cones()
	await _try_the_dozy_guard()
	await _try_the_gardener()
	await _try_a_lamp()
	await _try_a_door()
	await _try_the_key()
	await _try_the_ladder()
	await _try_the_stolen_key()
	await _try_the_stairs()
	await _try_the_lift()
	await _try_a_knock_out()
	await _guardroom.play()
	await _intruder.until(func() -> bool: return _all_are_calm() and _log.get_missing().is_empty())
	var missing: PackedStringArray = _log.get_missing()
	if missing.is_empty():
		await _guard_stands_alone()
		await _trial.load_and_host()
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
		for cone: Node3D in get_parent().find_children("VisionCone"):
			cone.hide()


func _try_the_dozy_guard() -> void:
	var is_dozing: Callable = func() -> bool: return _dozer.get_state_name() == &"dozing"
	await _intruder.until(
		func() -> bool: return is_dozing.call() and _warden.global_position.x < -8.0
	)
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
	await _intruder.until(_bell.is_raised)
	_expect(
		_dozer.get_state_name() == &"idle" and _dozer.get_perception().sight_enabled,
		_dozer,
		"woke at an event"
	)
	_intruder.drop_in(_spot(^"Hideout"))
	await _intruder.until(func() -> bool: return _all_are_calm() and not _bell.is_raised())


func _try_the_gardener() -> void:
	_say("startles the gardener")
	_intruder.drop_in(_spot(^"BeforeGardener"))
	await _intruder.until(func() -> bool: return _gardener.get_state_name() == &"raising_alarm")
	_intruder.drop_in(_spot(^"Hideout"))
	await _intruder.until(_bell.is_raised)
	_expect(_is_at_bell(_gardener), _gardener, "rang the bell")
	await _intruder.until(func() -> bool: return _get_searcher_at_bell() != null)
	if not _intruder.has_given_up:
		_log.note(_get_searcher_at_bell().get_parent(), "came to the bell")
	await _intruder.until(_all_are_calm)


func _try_a_lamp() -> void:
	await _guard_at_far_stop()
	_say("puts out a lamp")
	await _intruder.visit(_spot(^"UnderLamp"))
	var lit: float = _target.get_light_level()
	await _intruder.use()
	var doused: float = _target.get_light_level()
	_say("has a light level of %.2f, down from %.2f" % [doused, lit])
	_expect(lit > 0.6 and doused < 0.3, _target, "made darkness")
	_intruder.drop_in(_spot(^"Hideout"))
	await _intruder.until(_log.has_seen.bind("found a doused lamp"))
	await _intruder.until(_lamp.is_lit)
	_expect(_lamp.is_lit(), _lamp, "burned again")
	await _intruder.until(_all_are_calm)


func _try_a_door() -> void:
	await _intruder.until(_door.is_open)
	await _intruder.until(func() -> bool: return not _door.is_open())
	_expect(not _log.has_seen("found an open door"), _warden, "used a door without alarm")
	await _intruder.until(_is_at_first_stop.bind(_warden))
	_say("leaves a door open")
	await _use_at(^"BehindDoor")
	_expect(_door.is_open(), _target, "opened a door")
	await _intruder.until(_log.has_seen.bind("found an open door"))
	await _intruder.until(_all_are_calm)
	await _intruder.until(_is_warden_aloft)
	_expect(_door.is_open(), _warden, "left a door as it was found")


func _try_the_key() -> void:
	await _use_at(^"BehindLockedDoor")
	_expect(not _barracks.is_open(), _target, "was locked out")
	await _intruder.until(_barracks.is_open)
	await _intruder.until(_is_at_first_stop.bind(_warden))
	await _intruder.until(func() -> bool: return _warden.get_desired_velocity().is_zero_approx())
	_expect(_barracks.is_locked() and not _barracks.is_open(), _warden, "opened a locked door")

	_say("picks the warden's pocket")
	await _intruder.visit(_warden.to_global(Vector3.BACK * 1.3))
	_expect((get_parent() as Level).has_key(), _target, "lifted the key")
	await _use_at(^"BehindDoor")
	_expect(not _door.is_open(), _target, "shut a door")


func _try_the_ladder() -> void:
	_say("climbs to the lookout and back")
	_intruder.drop_in(_spot(^"LadderFoot"))
	await _go(^"LadderHead", Intruder.Pace.CROUCH)
	var height: float = _target.global_position.y
	await _go(^"LadderFoot", Intruder.Pace.CROUCH)
	_expect(height > HeightLog.LOOKOUT_HEIGHT - HeightLog.TOLERANCE, _target, "took the ladder")
	_intruder.drop_in(_spot(^"Hideout"))

	var gait: Gait = _warden.get_node(^"../Model")
	await _intruder.until(func() -> bool: return absf(_warden.global_position.y - 1.0) < 0.1)
	_say("saves while the warden is on the ladder, and loads once he is off")
	_trial.save()
	await _intruder.until(func() -> bool: return not gait.is_climbing)
	_trial.load_and_compare()
	await _intruder.visit(_spot(^"Hideout"))
	_expect(gait.is_climbing and not _is_warden_aloft(), _warden, "climbed on after a load")


func _try_the_stolen_key() -> void:
	await _intruder.until(func() -> bool: return _porter.global_position.y < HeightLog.TOLERANCE)
	await _use_at(^"BeforeStrongroom")
	_expect(_strongroom.is_open(), _target, "unlocked the strongroom")
	await _use_at(^"BeforeStrongroom")
	await _intruder.until(func() -> bool: return _barracks.is_open() or _is_at_first_stop(_warden))
	_expect(not _barracks.is_open(), _warden, "went round a locked door")
	await _intruder.until(_all_are_calm)


func _try_the_stairs() -> void:
	var heavy: Node3D = $"../Enemies/StairHeavy"
	await _intruder.until(func() -> bool: return heavy.position.x > _spot(^"StairHead").x + 3.0)
	_say("creeps up the stairs behind the heavy")
	_intruder.drop_in(_spot(^"StairFoot"))
	await _go(^"StairHead", Intruder.Pace.CROUCH)
	_expect(_target.global_position.y > _spot(^"StairHead").y - 0.1, _target, "took the stairs")
	_intruder.drop_in(_spot(^"Hideout"))
	await _intruder.until(_all_are_calm)


func _try_the_lift() -> void:
	var body: Node3D = _porter.get_parent()
	var is_aloft: Callable = func() -> bool:
		return _heights.is_aboard(body) and absf(_lift.get_height() - 0.6) < 0.1
	await _intruder.until(is_aloft)
	_say("saves while the porter rides the lift, and loads once it is down")
	_trial.save()
	await _intruder.until(func() -> bool: return _lift.get_height() == 0.0)
	_trial.load_and_compare()
	await _intruder.visit(_spot(^"Hideout"))
	await _intruder.until(func() -> bool: return not is_aloft.call())
	_expect(_heights.is_aboard(body), _porter, "rode on after a load")

	_say("alarms the porter between floors")
	Wary.report_noise_3d(null, _spot(^"BeforeLift"), &"gunshot")
	await _intruder.until(func() -> bool: return not _heights.is_aboard(body))
	var is_up: bool = body.position.y > HeightLog.TERRACE_HEIGHT - HeightLog.TOLERANCE
	_expect(is_up and _porter.get_state() == Wary.STATE_SEARCHING, _porter, "rode on when alarmed")
	await _intruder.until(_all_are_calm)


func _try_a_knock_out() -> void:
	await _guard_stands_alone()
	var body: Node3D = _guard.get_parent()
	var place: Vector3 = body.position
	_say("creeps up behind a guard")
	await _intruder.visit(_guard.to_global(Vector3.BACK * 1.2))
	await _intruder.use()
	_expect(_guard.is_unconscious(), _guard, "was knocked out")
	await _intruder.use()

	_say("saves with the guard on his shoulders, and loads once he has put him down")
	await _intruder.visit(_spot(^"Hideout"))
	_trial.save()
	await _intruder.use()
	_trial.load_and_compare()
	_say("waits for the court guard to pass, and carries the body onto his route")
	var friend: Node3D = $"../Enemies/CourtGuard"
	await _intruder.until(
		func() -> bool:
			var is_warden_indoors: bool = _warden.global_position.z < -5.0
			return friend.position.z > 7.0 and is_warden_indoors and _all_are_calm()
	)
	await _intruder.visit(place)
	await _go(^"BodyDrop", Intruder.Pace.WALK)
	var is_held: bool = body.get_parent() is Player and _guard_is_near(_spot(^"BodyDrop"))
	_expect(is_held, _guard, "was carried")
	await _intruder.use()
	await _intruder.visit(_spot(^"Hideout"))
	_expect(_guard.is_unconscious() and _guard_is_near(_spot(^"BodyDrop")), _guard, "was put down")

	var since: float = _log.time
	await _intruder.until(_log.has_seen.bind("found a body"))
	await _intruder.until(_log.has_seen.bind("shouted about a body"))
	await _intruder.until(func() -> bool: return not _guard.is_unconscious())
	var is_early: bool = _log.time - since < body.get_node(^"Takedown").knock_out_time / 2.0
	_expect(is_early and _guard_has_company(), _guard, "was woken by a friend")


func _guard_stands_alone() -> void:
	await _intruder.until(func() -> bool: return _log.is_everyone_back() and _all_are_calm())
	await _intruder.until(
		func() -> bool:
			var is_standing: bool = _guard.get_desired_velocity().is_zero_approx()
			var is_alone: bool = not _guard_has_company() and not _guard_is_watched()
			return is_standing and is_alone and _is_at_first_stop(_guard)
	)


## Whether anyone is near enough to hear a knock-out, or nearly so.
func _guard_has_company() -> bool:
	return get_tree().get_nodes_in_group(&"agents").any(
		func(other: WaryAgent3D) -> bool:
			return (
				other != _guard and other.global_position.distance_to(_guard.global_position) < 4.0
			)
	)


## Whether anyone near enough to see him faces his way, or a hound is within earshot.
func _guard_is_watched() -> bool:
	return get_tree().get_nodes_in_group(&"agents").any(
		func(other: WaryAgent3D) -> bool:
			var way: Vector3 = other.to_local(_guard.global_position)
			var sees: bool = way.length() < other.profile.sight_range and way.z < -absf(way.x)
			var hears: bool = way.length() < 4.0 * other.profile.hearing_sensitivity
			return other != _guard and (sees or hears)
	)


func _get_searcher_at_bell() -> WaryAgent3D:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		if agent.get_state() == Wary.STATE_SEARCHING and _is_at_bell(agent):
			return agent
	return null


func _is_at_bell(agent: WaryAgent3D) -> bool:
	var way: Vector3 = agent.global_position - _bell.global_position
	return way.length() < 3.5 and absf(way.y) < 0.5


func _expect(has_happened: bool, part: Node, event: String) -> void:
	if not has_happened:
		_give_up("expected that %s %s" % [part.get_parent().name, event])
	elif not _intruder.has_given_up:
		_log.note(part.get_parent(), event)


func _go(marker: NodePath, pace: Intruder.Pace) -> void:
	await _intruder.go(_spot(marker), pace)


## Presses the key at a marker, and goes back into hiding.
func _use_at(marker: NodePath) -> void:
	await _intruder.visit(_spot(marker))
	await _intruder.use()
	_intruder.drop_in(_spot(^"Hideout"))


func _spot(marker: NodePath) -> Vector3:
	return (get_node(marker) as Marker3D).position


func _guard_at_far_stop() -> void:
	await _intruder.until(_is_at_first_stop.bind(_guard))


func _is_at_first_stop(agent: WaryAgent3D) -> bool:
	var route: WaryPatrolPath3D = agent.patrol_path
	var stop: Vector3 = route.to_global(route.curve.get_point_position(0))
	return agent.global_position.distance_to(stop) < 1.5


func _is_warden_aloft() -> bool:
	return _warden.global_position.y > HeightLog.LOOKOUT_HEIGHT - HeightLog.TOLERANCE


func _guard_is_near(spot: Vector3) -> bool:
	return _guard.global_position.distance_to(spot) < 1.5


func _guard_is(state: int) -> bool:
	return _guard.get_state() == state


func _all_are_calm() -> bool:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		if agent.get_state() not in [Wary.STATE_IDLE, Wary.STATE_PATROL, Wary.STATE_DISABLED]:
			return false
	return true


func _say(what: String) -> void:
	if not _intruder.has_given_up:
		_log.say(_intruder, what)


func _give_up(reason: String) -> void:
	_say(reason)
	_intruder.has_given_up = true


func _on_finished(won: bool) -> void:
	if not won:
		_give_up("was caught")

extends RefCounted
## Watches one body on its errand, and writes down how it went.

const Errand := preload("errand.gd")
const Prop := preload("prop.gd")
const Site := preload("site.gd")

## A body goes 10 cm in this many ticks, so it cannot pass through anything unnoticed.
const TICKS_BETWEEN_CHECKS := 3
## It stands for a moment before its order, as a guard in a game would have.
const TICKS_TO_SETTLE := 15

var is_traced := false

var _errand: Errand
var _site: Site
var _origin
var _agent: Node
var _ticks := 0
var _last_feet
var _result := -1
## Where its feet were at the last check, in metres.
var _checked_at: Vector3


func _init(errand: Errand, site: Site, copy: int) -> void:
	_errand = errand
	_site = site
	_origin = site.origin(copy)
	_last_feet = errand.start
	_checked_at = Prop.in_metres(errand.start)
	_agent = site.spawn(errand, copy)
	_agent.move_finished.connect(_on_move_finished)


## Returns whether the errand goes on. If not, the body is gone.
func tick() -> bool:
	var body := _agent.get_parent()
	var feet = _errand.figure.feet_of(body) - _origin
	_ticks += 1
	_errand.seconds = float(_ticks) / Engine.physics_ticks_per_second
	if _ticks == TICKS_TO_SETTLE:
		_agent.move_to(_errand.goal + _origin)
	var has_fallen := _site.is_out_of_level(feet)
	var is_over := _result >= 0 or has_fallen or _errand.seconds > _errand.time_limit()
	if is_over or _ticks % TICKS_BETWEEN_CHECKS == 0:
		_check(body, feet, has_fallen)
	if is_traced:
		_trace(body, feet)
	_last_feet = feet
	if is_over:
		_conclude(feet, has_fallen)
		body.get_parent().free()
	return not is_over


func _on_move_finished(result: int) -> void:
	_result = result


func _check(body: Node, feet, has_fallen: bool) -> void:
	if _errand.inside_at == null and (has_fallen or _is_inside(body, feet)):
		_errand.inside_at = feet
	var now := Prop.in_metres(feet)
	if _errand.trespassed_at == null and _site.forbids(_errand, _checked_at, now):
		_errand.trespassed_at = feet
	_checked_at = now


func _conclude(feet, has_fallen: bool) -> void:
	_errand.has_ended = _result >= 0
	_errand.stopped_at = feet
	if has_fallen:
		_errand.outcome = "fell out of the level"
	elif _result >= 0:
		_errand.outcome = Errand.RESULTS[_result]
	if _errand.is_locked_out:
		_errand.has_succeeded = _result == Wary.MOVE_UNREACHABLE
	elif _result == Wary.MOVE_ARRIVED:
		_errand.has_succeeded = _site.is_at_goal(_errand, feet)
		_errand.outcome += "" if _errand.has_succeeded else " away from the goal"


## The physics server has a lift a tick late, so on the way down its rider is taken as it was then.
func _is_inside(body: Node, feet) -> bool:
	var is_falling: bool = (feet - _last_feet).dot(body.up_direction) < 0
	if is_falling and _agent.get_link_kind() == Wary.LINK_LIFT:
		return _errand.figure.is_inside_solid(body, _last_feet - feet)
	return _errand.figure.is_inside_solid(body)


func _trace(body: Node, feet) -> void:
	var line := "errand %d tick %d: %.3v" % [_errand.number, _ticks, feet]
	line += " velocity %.2v" % body.velocity
	line += " floor" if body.is_on_floor() else ""
	line += " wall" if body.is_on_wall() else ""
	line += " link %d" % _agent.get_link_kind() if _agent.get_link_kind() else ""
	print(line, " INSIDE" if _is_inside(body, feet) else "")

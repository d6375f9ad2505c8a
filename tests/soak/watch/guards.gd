extends RefCounted
## Looks at each guard once a second, for NaN and for being stuck, and counts what guards do.

const Course := preload("res://support/course.gd")
const Guard := preload("../world/guard.gd")
const STATES := preload("res://support/set.gd").STATE_NAMES

## The looks for which a guard may want to move, and stay within a metre with nothing reported.
const PATIENCE := 30
const MOVING_TASKS := ["MoveTo", "MoveDirectly", "GoToPost"]

var _looks := {}
var _attacks := 0
var _fingerprint := 0
var _probe = ClassDB.instantiate("WaryProbe")


func follow(guard: Guard):
	var weak: WeakRef = weakref(guard)
	guard.agent.move_finished.connect(_on_report.bind(weak, true))
	guard.agent.patrol_stop_reached.connect(_on_report.bind(weak, false))
	guard.agent.state_entered.connect(_on_report.bind(weak, false))
	guard.agent.attack_finished.connect(func(_is_complete): _attacks += 1)


## Takes a warning that a guard cannot reach a stop, which is given only once.
func excuse(warning: String, guards: Array):
	for guard in guards:
		if guard.is_present() and str(guard.agent.get_path()) in warning:
			guard.is_cut_off = true


## Returns the guard's faults.
func look(guard: Guard) -> Array:
	if not guard.is_present():
		return []
	var seen: Dictionary = _probe.inspect(guard.agent)
	var state: String = STATES[seen.state]
	_looks[state] = _looks.get(state, 0) + 1
	_fingerprint = hash([_fingerprint, guard.body.global_transform, seen.level, state])
	var faults := _unsound(guard, seen)
	if _is_stuck(guard, seen):
		var tasks := _running(seen).slice(-1)
		var details := [state, guard.body.global_position, tasks, seen.path]
		faults.append("stuck: in %s at %s, running %s, with the path %s" % details)
	return faults.map(func(fault): return "%s (%s)" % [fault, guard.body.get_path()])


func summary() -> String:
	var states := STATES.map(func(state): return "%s %d" % [state, _looks.get(state, 0)])
	return (
		"Guard-seconds: %s. Attacks: %d. Fingerprint: %x."
		% [", ".join(states), _attacks, _fingerprint]
	)


func omissions() -> Array:
	var missed := STATES.filter(func(state): return state not in _looks)
	missed += [] if _attacks else ["an attack"]
	return ["no guard was seen in: %s" % [missed]] if missed else []


func _on_report(_what, weak: WeakRef, ends_order: bool):
	var guard: Guard = weak.get_ref()
	if guard:
		guard.still_looks = 0
		guard.is_ordered = guard.is_ordered and not ends_order


func _unsound(guard: Guard, seen: Dictionary) -> Array:
	var values := {
		"transform": guard.body.global_transform,
		"velocity": guard.body.velocity,
		"eye": seen.eye,
		"desired velocity": guard.agent.get_desired_velocity(),
		"desired facing": guard.agent.get_desired_facing(),
	}
	var wrong := values.keys().filter(func(title): return not values[title].is_finite())
	var shares := {"meter": seen.level, "health": seen.health}
	for memory in seen.memories:
		shares["awareness %d" % shares.size()] = memory.awareness
	wrong += shares.keys().filter(
		func(title): return not (shares[title] >= 0 and shares[title] <= 1)
	)
	values.merge(shares)
	return wrong.map(func(title): return "not a sound number: %s is %s" % [title, values[title]])


func _is_stuck(guard: Guard, seen: Dictionary) -> bool:
	var place = guard.body.global_position
	var plan: Vector2 = guard.stage.plan(place)
	# The plan of ledges is a side view, but in 3D a guard may travel in depth.
	var at := Vector3(plan.x, plan.y, 0.0)
	if place is Vector3 and guard.stage is Course:
		at.z = place.z
	if (
		guard.still_at == null
		or at.distance_to(guard.still_at) > 1
		or not _wants_to_move(guard, seen)
	):
		guard.still_at = at
		guard.still_looks = 0
	elif guard.body.can_process() and Engine.time_scale >= 1:
		guard.still_looks += 1
		return guard.still_looks == PATIENCE
	return false


func _wants_to_move(guard: Guard, seen: Dictionary) -> bool:
	if seen.state == Wary.STATE_DISABLED or guard.agent.is_stunned():
		return false
	# A victim may have been told to wait at a stop for a year.
	var may_wait := guard.is_victim or guard.is_cut_off
	if guard.is_ordered or (seen.state == Wary.STATE_PATROL and not may_wait):
		return true
	if seen.path or guard.agent.get_desired_velocity().length() > 0:
		return true
	return _running(seen).any(
		func(path): return path.get_slice(":", path.count(":")) in MOVING_TASKS
	)


func _running(seen: Dictionary) -> Array:
	return seen.tree.filter(func(row): return row.running).map(func(row): return row.path)

extends "res://bench/workload.gd"

const GUARDS := 1000
const INTRUDERS := 4

var _poses: Array[Transform3D]


func _init():
	description = "%d guards that sense and think but do not move" % GUARDS
	target_ratio = 5.0
	level = Level.new()
	_poses = level.random_poses(GUARDS)


func build_empty(side):
	_add_intruders(side)


func build_baseline(side):
	var intruders := _add_intruders(side)
	var guards := []
	for pose in _poses:
		var guard := BaselineGuard.new()
		guard.transform = pose
		guard.intruders = intruders
		guard.phase = guards.size() % BaselineGuard.TICKS_PER_LOOK
		side.add_child(guard)
		guards.append(guard)
	return _detections(guards, func(guard): return guard._state != BaselineGuard.State.PAUSE)


func build_wary(side):
	for intruder in _add_intruders(side):
		intruder.add_child(WaryTarget3D.new())
	var agents := []
	for pose in _poses:
		var agent := WaryAgent3D.new()
		agent.movement = Wary.MOVEMENT_NONE
		var body := Node3D.new()
		body.transform = pose
		body.add_child(agent)
		side.add_child(body)
		agents.append(agent)
	return _detections(agents, func(agent): return agent.get_state() != Wary.STATE_IDLE)


func _add_intruders(side: Node3D) -> Array[Node3D]:
	return Intruder.spawn(side, INTRUDERS, level.size)


func _detections(guards: Array, is_roused: Callable) -> Callable:
	var roused := {}
	return func():
		for guard in guards.filter(is_roused):
			roused[guard] = true
		return {"guards roused": roused.size()}

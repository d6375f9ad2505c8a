extends "res://bench/race.gd"
## The bare side replays the velocities that Wary's guards wanted in an untimed round, on the same
## bodies, from one loop. It does not sense, plan or turn, and makes no call for a body at rest.

var _squad := Squad.new(Level.new(), GUARDS)
## For each tick, each body's velocity.
var _recording: Array[PackedVector3Array] = []


class Replay:
	extends Node

	var bodies: Array[CharacterBody3D]
	var recording: Array[PackedVector3Array]
	var _tick := 0

	func _physics_process(_delta: float):
		var velocities := recording[mini(_tick, recording.size() - 1)]
		_tick += 1
		for i in bodies.size():
			if velocities[i]:
				bodies[i].velocity = velocities[i]
				bodies[i].move_and_slide()


func _init():
	description = "%d CharacterBody3Ds in MOVEMENT_PHYSICS, against bare move_and_slide" % GUARDS
	rounds = 2
	timed_ticks = 240


func run():
	_squad.has_bodies = true
	_squad.profile.avoidance_enabled = false
	_squad.movement = Wary.MOVEMENT_PHYSICS
	await enter(_squad.level)
	await _record()
	var means := await race({bare = _build_bare, wary = _squad.build_wary})
	if did_equal_work():
		report_at_most("time against the bare calls", means.wary / means.bare, 1.15, "x")


func _record():
	var holder := add_holder()
	_squad.build_wary(holder)
	var agents := holder.find_children("*", "WaryAgent3D", true, false)
	for tick in WARM_UP_TICKS + timed_ticks:
		_recording.append(agents.map(func(agent): return agent.get_desired_velocity()))
		await ticks(1)
	holder.free()


func _build_bare(holder: Node3D) -> Tally:
	var replay := Replay.new()
	replay.recording = _recording
	for i in GUARDS:
		var body: CharacterBody3D = _squad.new_body(i)
		holder.add_child(body)
		# Once on the floor, a body keeps to it without gravity.
		body.apply_floor_snap()
		replay.bodies.append(body)
	holder.add_child(replay)
	var tally := Tally.new()
	tally.bodies.assign(replay.bodies)
	return tally

extends "res://bench/workload.gd"
## A workload that times whole ticks of several sides. The sides take turns, alone in the tree,
## so that a change in the machine's load falls on all of them.

const TICKS_PER_POLL := 30

## The least share of the first side's work that every other side must do.
var least_work := 0.75
var rounds := 4
var timed_ticks := 600

var _times := {}
var _work := {}


## Races the baseline against Wary, and against LimboAI if that is wanted and loaded.
## `targets` maps "baseline" and "limboai" to how many times faster Wary should be, or to 0.
func race_guards(squad: Squad, targets: Dictionary):
	await enter(squad.level)
	var sides := {empty = squad.build_empty, baseline = squad.build_baseline}
	if "limboai" in targets and ClassDB.class_exists("BTPlayer"):
		sides.limboai = squad.build_limboai
	sides.wary = squad.build_wary
	var means := await race(sides)
	if not did_equal_work():
		return
	for rival in targets.keys().filter(func(side): return side in sides):
		var what := "speed against %s" % rival
		if targets[rival]:
			report_at_least(what, means[rival] / means.wary, targets[rival], "x")
		else:
			print("  %s: %.2fx" % [what, means[rival] / means.wary])


## Prints the sides' times and work, and returns each side's mean milliseconds a tick.
## A side is a Callable that fills the node it is given, and returns a Tally or null. It may await.
func race(sides: Dictionary) -> Dictionary:
	var names := sides.keys()
	_times.clear()
	_work.clear()
	for side: String in names:
		await _count_work(side, sides[side])
	for turn in rounds:
		for i in names.size():
			var side: String = names[(turn + i) % names.size()]
			await _time(side, sides[side])
	print("  %d rounds of %d ticks" % [rounds, timed_ticks])
	print("  %-10s %9s %9s   work in a round" % ["ms a tick", "mean", "p99"])
	var means := {}
	for side: String in names:
		means[side] = mean(_times[side])
		var p99 := percentile(_times[side], 99)
		print("  %-10s %9.4f %9.4f   %s" % [side, means[side], p99, _work.get(side, "")])
	return means


## Fails the run unless every side did about the work of the first. `scales` gives the multiple
## that is expected of a larger side.
func did_equal_work(scales := {}) -> bool:
	var expected: Dictionary = _work.values()[0].work()
	for side in _work:
		for what in expected:
			var share: float = _work[side].work()[what] / expected[what] / scales.get(side, 1.0)
			var problem := "%s: too few %s for the times to be compared" % [side, what]
			if not require(share >= least_work, problem):
				return false
	return true


## A round of its own, since asking guards what they see slows the ticks that follow.
func _count_work(side: String, build: Callable):
	var holder := add_holder()
	var tally := await _warm_up(holder, build)
	if tally:
		_work[side] = tally
		tally.start()
		for poll in timed_ticks / TICKS_PER_POLL:
			await ticks(TICKS_PER_POLL)
			tally.poll()
	holder.free()


func _time(side: String, build: Callable):
	var holder := add_holder()
	await _warm_up(holder, build)
	_times.get_or_add(side, []).append_array(await time_ticks(timed_ticks))
	holder.free()


func _warm_up(holder: Node3D, build: Callable) -> Tally:
	var tally: Tally = await build.call(holder)
	await ticks(WARM_UP_TICKS)
	return tally

extends SceneTree
## Times whole ticks of the workload named after `--`. The sides take turns, alone in the tree,
## so that a change in the machine's load falls on all of them.

const Workload := preload("res://bench/workload.gd")

const SIDES := ["empty", "baseline", "wary"]
const ROUNDS := 6
const WARM_UP_TICKS := 120
const TIMED_TICKS := 900
const TICKS_PER_PROBE := 60

var _times := {}
var _work := {}


func _initialize():
	var title := OS.get_cmdline_user_args()[0]
	var workload: Workload = load("res://bench/workloads/%s.gd" % title).new()
	print("%s: %s" % [title, workload.description])
	root.add_child(workload.level)
	for turn in ROUNDS:
		for i in SIDES.size():
			await _play(workload, SIDES[(turn + i) % SIDES.size()])
	_report(workload)
	quit()


func _play(workload: Workload, side: String):
	await physics_frame
	var holder := Node3D.new()
	root.add_child(holder)
	var probe = workload.call("build_" + side, holder)
	for tick in WARM_UP_TICKS:
		await physics_frame
	var times: Array = _times.get_or_add(side, [])
	for tick in TIMED_TICKS:
		var start := Time.get_ticks_usec()
		await physics_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		if probe and (tick + 1) % TICKS_PER_PROBE == 0:
			_work[side] = probe.call()
	holder.free()


func _report(workload: Workload):
	var system := [OS.get_processor_name(), Engine.get_version_info().string]
	print("  %d rounds of %d ticks; %s; Godot %s" % ([ROUNDS, TIMED_TICKS] + system))
	print("  %-10s %9s %9s" % ["ms a tick", "mean", "p99"])
	var means := {}
	for side in SIDES:
		var times: Array = _times[side]
		times.sort()
		means[side] = times.reduce(func(sum, time): return sum + time) / times.size()
		print("  %-10s %9.4f %9.4f" % [side, means[side], times[ceili(times.size() * 0.99) - 1]])
	if not _both_worked(workload.minimum_work):
		push_error("the sides did not both do the work, so their times cannot be compared")
		return
	var ratio: float = means.baseline / means.wary
	var verdict := "met" if ratio >= workload.target_ratio else "MISSED"
	print("  %.2fx the baseline's speed; target %sx %s" % [ratio, workload.target_ratio, verdict])


func _both_worked(minimum_share: float) -> bool:
	if not _work.get("baseline") or not _work.get("wary"):
		return false
	var enough := true
	for what in _work.baseline:
		var baseline = _work.baseline[what]
		var wary = _work.wary.get(what, 0)
		print("  %s: baseline %s, wary %s" % [what, baseline, wary])
		enough = enough and baseline > 0 and wary >= baseline * minimum_share
	return enough

extends Node
## The base of every file in `workloads/`: a clock, a level and the report's verdicts.

const Level := preload("res://bench/level.gd")
const Squad := preload("res://bench/squad.gd")
const Tally := preload("res://bench/tally.gd")

const GUARDS := 1000
const WARM_UP_TICKS := 120
## Enough, because this project updates navigation maps synchronously.
const MAP_SYNC_TICKS := 3

## One line for the report.
var description: String
## The level that is in the tree.
var level: Level


## Measures and reports. It may await.
func run():
	push_error("the workload must define run")


## Puts `next` alone in a new world, and waits for its navigation map.
## The level before it is taken out of the tree, but not freed.
func enter(next: Level):
	if level:
		remove_child(level)
	# The engine logs an error if a world dies while it is being replaced.
	var old_world := get_viewport().world_3d
	get_viewport().world_3d = World3D.new()
	old_world = null
	level = next
	add_child(level)
	await ticks(MAP_SYNC_TICKS)


## A new node in the tree, to build under and then free.
func add_holder() -> Node3D:
	var holder := Node3D.new()
	add_child(holder)
	return holder


func ticks(count: int):
	for tick in count:
		await get_tree().physics_frame


## The milliseconds that each of the next `count` whole ticks takes.
func time_ticks(count: int) -> Array[float]:
	var times: Array[float] = []
	var tick := get_tree().physics_frame
	for i in count:
		var start := Time.get_ticks_usec()
		await tick
		times.append(milliseconds_since(start))
	return times


## The simulated seconds until `is_done` has held for each of `waiting`, or INF after `timeout`.
func seconds_until(waiting: Array, is_done: Callable, timeout: float) -> Array[float]:
	var seconds: Array[float] = []
	for tick in ceili(timeout * Engine.physics_ticks_per_second):
		await ticks(1)
		var left := waiting.filter(func(item): return not is_done.call(item))
		for i in waiting.size() - left.size():
			seconds.append((tick + 1.0) / Engine.physics_ticks_per_second)
		waiting = left
	for item in waiting:
		seconds.append(INF)
	return seconds


## Fails the run unless `condition` holds: a figure means nothing if the work was not done.
func require(condition: bool, problem: String) -> bool:
	if not condition:
		push_error(problem)
	return condition


func report_at_least(what: String, figure: float, target: float, unit: String):
	_report(what, figure, "at least %s" % target, unit, figure >= target)


func report_at_most(what: String, figure: float, target: float, unit: String):
	_report(what, figure, "at most %s" % target, unit, figure <= target)


static func milliseconds_since(microseconds: int) -> float:
	return (Time.get_ticks_usec() - microseconds) / 1000.0


static func mean(values: Array) -> float:
	return values.reduce(func(sum, value): return sum + value, 0.0) / values.size()


static func percentile(values: Array, percent: float) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[ceili(sorted.size() * percent / 100.0) - 1]


func _report(what: String, figure: float, target: String, unit: String, is_met: bool):
	var verdict := "met" if is_met else "MISSED"
	print("  %s: %.2f%s; target %s%s %s" % [what, figure, unit, target, unit, verdict])

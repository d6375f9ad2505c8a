extends "res://bench/race.gd"
## Each side's cost is its whole tick less that of the bare bodies, so the runner's node counts too.

const Plan := preload("res://bench/trees/plan.gd")
const WarySide := preload("res://bench/trees/wary_side.gd")
## Loaded only if LimboAI is, since it names LimboAI's classes.
const LIMBOAI_SIDE := "res://bench/limboai/tree_side.gd"

const TARGET := 10.0
const REACTION_TICKS := 2
const CHECKED_ROUNDS := 3


func _init():
	description = "%d instances of a tree of 20 nodes" % GUARDS


func run():
	await _compare("waiting", Plan.Kind.WAITING, TARGET)
	await _compare("guarding four conditions", Plan.Kind.GUARDING, TARGET)
	await _compare("never sleeping", Plan.Kind.POLLING)
	await _compare("running one script task", Plan.Kind.SCRIPTED)


func _compare(title: String, kind: Plan.Kind, target := 0.0):
	print(" %s" % title)
	var sides := {wary = WarySide.new(kind)}
	if ClassDB.class_exists("BTPlayer"):
		sides.limboai = load(LIMBOAI_SIDE).new(kind)
	var builders := {empty = _build.bind(null)}
	for side: String in sides:
		if not await _does_the_work(side, sides[side], kind):
			return
		builders[side] = _build.bind(sides[side])
	var means := await race(builders)
	var costs := {}
	for side: String in sides:
		costs[side] = (means[side] - means.empty) * 1000.0 / GUARDS
		print("  %s: %.3f microseconds an agent tick" % [side, costs[side]])
	if "limboai" not in sides:
		return
	if costs.wary <= 0.0:
		print("  speed against limboai: not measurable, as Wary's cost is lost in the noise")
	elif target:
		report_at_least("speed against limboai", costs.limboai / costs.wary, target, "x")
	else:
		print("  speed against limboai: %.2fx" % (costs.limboai / costs.wary))


func _build(holder: Node, side: RefCounted) -> Tally:
	_add_runners(holder, side)
	return null


func _add_runners(holder: Node, side: RefCounted) -> Array[Node]:
	var runners: Array[Node] = []
	for i in GUARDS:
		var body := Node.new()
		holder.add_child(body)
		if side:
			runners.append(side.add_runner(body))
			for key in Plan.CONDITIONS:
				side.write(runners[i], key, false)
			for key in [Plan.ROUNDS, Plan.REACTIONS]:
				side.write(runners[i], key, 0)
	return runners


## Every tree must go round at the same pace, and react to its key: at once if it guards it, and
## otherwise when its pause is over.
func _does_the_work(title: String, side: RefCounted, kind: Plan.Kind) -> bool:
	var holder := add_holder()
	var runners := _add_runners(holder, side)
	var all_count := func(key: StringName, count: int):
		return runners.all(func(runner): return side.read(runner, key) == count)
	await ticks(CHECKED_ROUNDS * Plan.PAUSE_TICKS - Plan.PAUSE_TICKS / 2)
	var keeps_pace: bool = all_count.call(Plan.ROUNDS, CHECKED_ROUNDS)
	var reacts: bool = all_count.call(Plan.REACTIONS, 0)
	for i in GUARDS:
		side.write(runners[i], Plan.CONDITIONS[i % Plan.CONDITIONS.size()], true)
	await ticks(REACTION_TICKS)
	if kind in [Plan.Kind.WAITING, Plan.Kind.SCRIPTED]:
		reacts = reacts and all_count.call(Plan.REACTIONS, 0)
		await ticks(Plan.PAUSE_TICKS)
	reacts = reacts and all_count.call(Plan.REACTIONS, 1)
	holder.free()
	return (
		require(keeps_pace, "%s: the trees did not keep pace" % title)
		and require(reacts, "%s: the trees did not react to their keys as they should" % title)
	)

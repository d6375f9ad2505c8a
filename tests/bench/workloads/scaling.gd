extends "res://bench/race.gd"
## Ten times the guards, intruders, walls and floor. Guards have no bodies, and avoid each other.

const SCALE := 10
const FEW := 100
const SPAWN_BATCHES := 60
const SPAWNS_PER_BATCH := 20
## What "the same cost" allows for noise and colder caches.
const SAME := 1.25


func _init():
	description = "%d patrolling guards against %d, at one density" % [GUARDS * SCALE, GUARDS]
	rounds = 2
	timed_ticks = 600


func run():
	var small := Squad.new(Level.new(), GUARDS)
	var large := Squad.new(Level.new(SCALE), GUARDS * SCALE)
	var means := await race({small = _build.bind(small), large = _build.bind(large)})
	if did_equal_work({large = SCALE}):
		report_at_most("time of the large against the small", means.large / means.small, 12, "x")
	var among_many := await _spawn_cost(large)
	var among_few := await _spawn_cost(Squad.new(small.level, FEW))
	var figures := [among_few * 1000, FEW, among_many * 1000, large.count]
	print("  a spawn takes %.1f microseconds among %d, and %.1f among %d" % figures)
	report_at_most("a spawn among many against among few", among_many / among_few, SAME, "x")
	large.level.free()


func _build(holder: Node3D, squad: Squad) -> Tally:
	await enter(squad.level)
	return squad.build_wary(holder)


## The milliseconds to make and add a guard, with what that adds to the next tick.
func _spawn_cost(squad: Squad) -> float:
	var holder := add_holder()
	await _build(holder, squad)
	var newcomers := Squad.new(squad.level, SPAWNS_PER_BATCH)
	await ticks(WARM_UP_TICKS)
	var costs := []
	for batch in SPAWN_BATCHES:
		var usual := mean(await time_ticks(2))
		var group := add_holder()
		var start := Time.get_ticks_usec()
		newcomers.add_agents(group)
		await ticks(1)
		costs.append((milliseconds_since(start) - usual) / SPAWNS_PER_BATCH)
		group.free()
		await ticks(2)
	holder.free()
	return percentile(costs, 50)

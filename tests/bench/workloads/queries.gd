extends "res://bench/workload.gd"
## Wary's time is that of every whole tick from the call to the answer, with nothing taken off.

const CoverFinder := preload("res://bench/cover_finder.gd")

const COVER := """(
	generator: DonutGenerator(inner_radius: 2, radius: 15, rings: 8, count: 25),
	tests: [
		SightTest(purpose: Filter, context: Key, context_key: "threat", visible: false),
		PathLengthTest(maximum: 40, weight: -1),
	],
	claim_radius: %s,
)"""
const TRIALS := 200
const THREAT_DISTANCE := 12.0
const ASKERS := 100
const ROUNDS := 5
const CALM_TICKS := 300
const MOST_TICKS := 600
## How much longer one side's mean walk to cover may be.
const WALK_TOLERANCE := 1.05

var _squad := Squad.new(Level.new(), GUARDS)


func _init():
	description = "a cover query of 200 samples, alone and by %d of %d guards" % [ASKERS, GUARDS]


func run():
	await enter(_squad.level)
	await _race()
	await _ask_at_once()


func _race():
	var holder := add_holder()
	var agent := _squad.new_agent(null)
	# The query takes the width to hide from the body's shape.
	_squad.has_bodies = true
	var body := _squad.new_body(0)
	_squad.has_bodies = false
	agent.movement = Wary.MOVEMENT_NONE
	body.add_child(agent)
	holder.add_child(body)
	await ticks(WARM_UP_TICKS)
	var finder := CoverFinder.new(level.get_world_3d())
	var query := WaryQuery.from_ron(COVER % 0)
	var times := {baseline = [], wary = []}
	var walks := {baseline = [], wary = []}
	var idle := []
	var waits := []
	for trial in TRIALS:
		var from := level.random_place()
		var threat := level.random_place_around(from, THREAT_DISTANCE, THREAT_DISTANCE)
		body.transform = Transform3D(Basis.IDENTITY, from)
		agent.get_blackboard().set_value(&"threat", threat)
		idle.append_array(await time_ticks(2))
		var start := Time.get_ticks_usec()
		var places := {baseline = finder.find(from, threat)}
		times.baseline.append(milliseconds_since(start))
		start = Time.get_ticks_usec()
		var result := agent.run_query(query)
		var asked_at := Engine.get_physics_frames()
		while not result.is_finished():
			await get_tree().physics_frame
		times.wary.append(milliseconds_since(start))
		waits.append(Engine.get_physics_frames() - asked_at)
		places.wary = result.get_locations()[0] if result.get_locations() else Vector3.INF
		for side in places:
			if places[side].is_finite() and finder.is_hidden(places[side], threat):
				walks[side].append(finder.path_length(from, places[side]))
	holder.free()
	for side in times:
		var figures := [side, mean(times[side]), walks[side].size(), TRIALS, mean(walks[side])]
		print("  %-10s %7.3f ms a query; hidden in %d of %d, after %.2f m" % figures)
	print("  wary's time is %.1f ticks, and an idle one takes %.3f ms" % [mean(waits), mean(idle)])
	var ratio: float = mean(walks.wary) / mean(walks.baseline)
	var are_alike := maxf(ratio, 1 / ratio) < WALK_TOLERANCE
	are_alike = are_alike and absi(walks.wary.size() - walks.baseline.size()) <= TRIALS / 100
	if require(are_alike and walks.wary.size() > TRIALS / 2, "the sides' cover is not as good"):
		report_at_least("speed against baseline", mean(times.baseline) / mean(times.wary), 10, "x")


func _ask_at_once():
	var query := WaryQuery.from_ron(COVER % 1)
	var calm := []
	var worst := []
	var waits := []
	for i in ROUNDS:
		var holder := add_holder()
		var askers := _squad.add_agents(holder).slice(0, ASKERS)
		await ticks(WARM_UP_TICKS)
		calm.append_array(await time_ticks(CALM_TICKS))
		for agent: WaryAgent3D in askers:
			var at := agent.global_position
			var threat := level.random_place_around(at, THREAT_DISTANCE, THREAT_DISTANCE)
			agent.get_blackboard().set_value(&"threat", threat)
		await ticks(2)
		var times := await _time_answers(askers, query)
		worst.append(times.max())
		waits.append(float(times.size()) / Engine.physics_ticks_per_second)
		holder.free()
	print("  calm mean %.3f ms; worst tick of each round %s" % [mean(calm), worst])
	print("  all answered in %.2f s" % waits.max())
	# The median, because any one round's worst tick may be the operating system's doing.
	report_at_most("worst tick against the calm mean", percentile(worst, 50) / mean(calm), 5, "x")


## The milliseconds of each tick until all have their answers. The first includes the asking.
func _time_answers(askers: Array, query: WaryQuery) -> Array[float]:
	var answers := []
	var note := func(places): answers.append(places)
	var times: Array[float] = []
	var start := Time.get_ticks_usec()
	for agent: WaryAgent3D in askers:
		agent.run_query(query).finished.connect(note)
	while answers.size() < ASKERS and times.size() < MOST_TICKS:
		await get_tree().physics_frame
		times.append(milliseconds_since(start))
		start = Time.get_ticks_usec()
	var found := answers.filter(func(places): return not places.is_empty()).size()
	require(answers.size() == ASKERS and found > ASKERS / 2, "too few guards found cover")
	return times

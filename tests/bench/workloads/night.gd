extends "res://bench/race.gd"
## The same patrols by day, and in a night of lamps, noises and searches. A noise stops a guard or
## sends it running, so the sides' work differs, and the night's is checked by itself.

const LIGHTS := 200
const NOISES_A_SECOND := 50
const SQUADS := 20
const SQUAD_SIZE := 4

var _squad := Squad.new(Level.new(), GUARDS)
var _lamps: Array[Vector3] = []
var _noises: Array[Vector3] = []
## The work of each round of the night.
var _nights: Array[Dictionary] = []


func _init():
	var amounts := [GUARDS, LIGHTS, NOISES_A_SECOND, SQUADS]
	description = "%d guards, %d shadowed lights, %d noises a second, %d searching squads" % amounts
	rounds = 3


func run():
	_squad.profile.avoidance_enabled = false
	for i in LIGHTS:
		_lamps.append(_squad.level.random_place() + Vector3.UP * 2.5)
	for i in 1000:
		_noises.append(_squad.level.random_place())
	await enter(_squad.level)
	var means := await race({day = _squad.build_wary, night = _build_night})
	print("  the night costs %.2fx the day" % (means.night / means.day))
	var least := func(what): return _nights.map(func(night): return night[what]).min()
	var figures: Array = ["noises", "searches", "lit", "dark"].map(least)
	figures.insert(1, _nights[0].heard)
	print("  at least: %d noises made, %d heard, %d squads searching;" % figures.slice(0, 3))
	print("  intruders lit at %d samples and in the dark at %d" % figures.slice(3))
	require(least.call("noises") >= NOISES_A_SECOND * timed_ticks / 60, "too few noises were made")
	require(_nights[0].heard >= least.call("noises") / 2, "too few noises were heard")
	require(least.call("searches") == SQUADS, "not every squad was searching")
	require(least.call("lit") > 0 and least.call("dark") > 0, "the lights made no difference")
	var walked: float = _work.night.work()["metres walked"] / _work.day.work()["metres walked"]
	require(walked > 0.5, "the guards hardly walked at night")


func _build_night(holder: Node3D) -> Tally:
	var tally := _squad.build_wary(holder)
	var work := {ticks = 0, noises = 0, heard = 0, searches = 0, lit = 0, dark = 0}
	_nights.append(work)
	_add_lamps(holder)
	var targets := holder.find_children("*", "WaryTarget3D", true, false)
	for target in targets:
		target.light_mode = Wary.LIGHT_SCENE
	var agents := holder.find_children("*", "WaryAgent3D", true, false)
	var squads := _form_squads(agents)
	await ticks(2)
	for agent in squads.reduce(func(all, members): return all + members, []):
		agent.report_damage(1, null)
	# Only the untimed round listens, since a connected signal costs a call into a script.
	if _nights.size() == 1:
		for agent in agents:
			agent.get_perception().perceived.connect(
				func(stimulus): work.heard += int(stimulus.sense == Wary.SENSE_HEARING)
			)
	var clock := Timer.new()
	clock.process_callback = Timer.TIMER_PROCESS_PHYSICS
	clock.wait_time = 0.001
	clock.timeout.connect(_tick.bind(work, targets, squads))
	holder.add_child(clock)
	clock.start()
	return tally


func _add_lamps(holder: Node3D):
	var surroundings := WorldEnvironment.new()
	surroundings.environment = Environment.new()
	surroundings.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	surroundings.environment.ambient_light_color = Color(0.1, 0.1, 0.1)
	holder.add_child(surroundings)
	for place in _lamps:
		var lamp := OmniLight3D.new()
		lamp.position = place
		lamp.omni_range = 12.0
		lamp.light_energy = 2.0
		lamp.shadow_enabled = true
		holder.add_child(lamp)


## Stands each squad together. They are deaf and leave intruders alone, or they would be drawn off.
func _form_squads(agents: Array) -> Array:
	var profile: WaryProfile = _squad.profile.duplicate()
	profile.search_duration = 60.0
	profile.search_radius = 15.0
	profile.hearing_enabled = false
	profile.faction = &"searchers"
	Wary.set_relation(&"searchers", &"player", Wary.RELATION_NEUTRAL)
	var squads := []
	for i in SQUADS:
		squads.append(agents.slice(i * SQUAD_SIZE, (i + 1) * SQUAD_SIZE))
		for agent in squads[i]:
			agent.profile = profile
			agent.get_blackboard().squad = "squad %d" % i
			agent.get_parent().position = squads[i][0].get_parent().position
	return squads


func _tick(work: Dictionary, targets: Array, squads: Array):
	work.ticks += 1
	while work.noises < work.ticks * NOISES_A_SECOND / 60:
		Wary.report_noise_3d(null, _noises[work.noises % _noises.size()], &"walk")
		work.noises += 1
	if work.ticks % TICKS_PER_POLL == 0:
		for target in targets:
			work["lit" if target.get_light_level() > 0.1 else "dark"] += 1
	if work.ticks == timed_ticks:
		var is_searching := func(agent): return agent.get_search_role() != Wary.ROLE_NONE
		work.searches = squads.filter(func(members): return members.any(is_searching)).size()

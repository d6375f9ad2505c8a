extends "res://bench/workload.gd"
## One loud noise in the middle of the level sends every guard there. A guard counts as moving once
## it is searching and its body takes a step, and as running once that outpaces a patrol.

const ROUNDS := 5
const CALM_TICKS := 300
const ALARMED_TICKS := 180

var _squad := Squad.new(Level.new(), GUARDS)
var _holder: Node3D


func _init():
	description = "%d patrolling guards, all alerted in one tick" % GUARDS


func run():
	await enter(_squad.level)
	Wary.set_noise_kind(&"siren", level.size * 2, 1.0, 10, true)
	var calm := []
	var worst := []
	for i in ROUNDS:
		await _start_round()
		calm.append_array(await time_ticks(CALM_TICKS))
		_sound_siren()
		worst.append((await time_ticks(ALARMED_TICKS)).max())
	print("  calm mean %.3f ms; worst tick of each round %s" % [mean(calm), worst])
	# The median, because any one round's worst tick may be the operating system's doing.
	report_at_most("worst tick against the calm mean", percentile(worst, 50) / mean(calm), 5, "x")
	await _watch_response()


## A round of its own, since polling every tick would disturb the times.
func _watch_response():
	var agents := await _start_round()
	await ticks(CALM_TICKS)
	var places := {}
	for agent in agents:
		places[agent] = agent.global_position
	var before := _mean_distance(agents)
	var patrol_step := _squad.profile.patrol_speed / Engine.physics_ticks_per_second
	var has_stepped := {}
	var sounded_at := Engine.get_physics_frames()
	var is_running := func(agent):
		var step: float = agent.global_position.distance_to(places[agent])
		places[agent] = agent.global_position
		if agent.get_state() != Wary.STATE_SEARCHING:
			return false
		if step > 0:
			has_stepped.get_or_add(agent, Engine.get_physics_frames() - sounded_at)
		return step > 1.1 * patrol_step
	_sound_siren()
	var seconds := await seconds_until(agents, is_running, 5.0)
	var last_step: float = has_stepped.values().max() if has_stepped.size() == GUARDS else INF
	var gained := before - _mean_distance(agents)
	var figures := [percentile(seconds, 50), percentile(seconds, 99), seconds.max(), gained]
	print(
		(
			"  half running in %.2f s, 99 %% in %.2f s, all in %.2f s; %.1f m nearer the noise"
			% figures
		)
	)
	if require(gained > _squad.profile.patrol_speed, "the guards did not make for the noise"):
		report_at_most("all moving", last_step / Engine.physics_ticks_per_second, 0.5, " s")


func _start_round() -> Array[WaryAgent3D]:
	if _holder:
		_holder.free()
	_holder = add_holder()
	var agents := _squad.add_agents(_holder)
	await ticks(WARM_UP_TICKS)
	return agents


func _sound_siren():
	Wary.report_noise_3d(null, level.middle, &"siren")


func _mean_distance(agents: Array[WaryAgent3D]) -> float:
	return mean(agents.map(func(agent): return agent.global_position.distance_to(level.middle)))

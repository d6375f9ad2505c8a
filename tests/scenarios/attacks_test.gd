extends "res://support/fights.gd"
## Blows and shots: their timing, their aim, and cutting them short.

const NEAR := Vector3(0, 0, -1.2)
const STYLES := [Wary.ATTACK_RANGED, Wary.ATTACK_MELEE]


func check_timing(agent: WaryAgent3D, foe: Node3D, windup: float, length: float) -> void:
	var starts := record_times(agent.attack_started)
	var blows := record_times(agent.attack_requested)
	var ends := record_times(agent.attack_finished)
	var results := record(agent.attack_finished)
	await engage(agent, foe)
	if await until(func(): return ends.size() == 2, 8) < INF:
		check_eq([blows.size(), results], [2, [[true], [true]]])
		for index in 2:
			check_near(blows[index] - starts[index], windup, 0.02, "windup")
			check_near(ends[index] - starts[index], length, 0.02, "length")
	agent.get_parent().free()


func test_a_timer_times_blows_and_shots():
	var foe := player(NEAR)
	for style in STYLES:
		var settings := {
			attack_style = style, attack_windup = 0.4, attack_duration = 0.9, attack_damage = 7.0
		}
		var agent := fixed_guard(Vector3.ZERO, settings)
		var attacks := record(agent.attack_requested)
		await check_timing(agent, foe, 0.4, 0.9)
		var attack: WaryAttack3D = attacks[0][1]
		check_eq([attacks[0][0], attack.damage], [foe, 7.0])
		check_eq(attack.is_melee, style == Wary.ATTACK_MELEE)


func test_an_animation_times_them_by_its_marker_and_speed():
	var foe := player(NEAR)
	for style in STYLES:
		# The marker, the speed, the profile's windup, and when the blow is due.
		for row in [[0.8, 1, 0.3, 0.8], [0.8, 2, 0.3, 0.4], [0, 1, 0.3, 0.3], [0.8, 1, 0, 0.8]]:
			var settings := {
				attack_style = style, attack_animation = &"swing", attack_windup = row[2]
			}
			var agent := fixed_guard(Vector3.ZERO, settings)
			var animations := give_animations(agent.get_parent(), {swing = 1.4}, row[0])
			animations.speed_scale = row[1]
			agent.attack_requested.connect(
				func(..._arguments): check_eq(animations.current_animation, "swing")
			)
			await check_timing(agent, foe, row[3], 1.4 / row[1])


func test_a_missing_animation_is_reported_once_and_the_timer_stands_in():
	expect_message(["AnimationPlayer", "swing", "an attack"])
	await check_timing(
		fixed_guard(Vector3.ZERO, {attack_animation = &"swing"}), player(NEAR), 0.3, 0.6
	)


func test_an_attack_cut_short_finishes_once_and_has_no_blow():
	var interruptions := {
		cancel = func(agent, _foe): agent.cancel_attack(),
		state = func(agent, _foe): agent.set_state(Wary.STATE_SEARCHING),
		switch = func(agent, _foe): agent.active = false,
		pool = func(agent, _foe): agent.initialize(agent.profile),
		forget = func(agent, _foe): agent.clear_target(),
		death = func(agent, foe): give_health(agent.get_parent()).apply_damage(500, foe),
		escape = func(_agent, foe): foe.position.z = 90,
		target_freed = func(_agent, foe): foe.free(),
	}
	for style in STYLES:
		for way in interruptions:
			var foe := player(NEAR)
			var settings := {attack_style = style, attack_animation = &"swing", attack_interval = 5}
			var agent := fixed_guard(Vector3.ZERO, settings)
			var animations := give_animations(agent.get_parent(), {swing = 1.2, move = 1}, 0.8)
			animations.play(&"move")
			var starts := record(agent.attack_started)
			var blows := record(agent.attack_requested)
			var ends := record(agent.attack_finished)
			await engage(agent, foe)
			await until(agent.is_attacking, 1)
			await seconds(0.2)
			interruptions[way].call(agent, foe)
			await until(func(): return not ends.is_empty(), 0.5)
			check_eq(animations.current_animation, "move", way)
			await seconds(0.7)
			check_eq([blows.size(), ends], [0, [[false]]], way)
			check_eq(starts.size(), 2 if agent.is_attacking() else 1, way)
			agent.get_parent().free()
			if is_instance_valid(foe):
				foe.free()


func test_a_blow_falls_short_of_a_target_that_steps_well_back():
	field(30)
	var foe := player(AHEAD)
	var agent := guard(Vector3.ZERO, {attack_style = Wary.ATTACK_MELEE})
	var blows := record(agent.attack_requested)
	var ends := record(agent.attack_finished)
	await engage(agent, foe)
	await until(agent.is_attacking, 3)
	check(where(agent).distance_to(foe.position) < 0.8 + 1.6, "between surfaces")
	foe.position.z -= 3
	await until(func(): return ends.size() == 1, 1)
	check_eq([blows, ends], [[], [[true]]])
	await until(func(): return blows.size() == 1, 2)


func test_walking_away_dodges_no_blow():
	field(80)
	var foe := player(AHEAD)
	var agent := guard(Vector3.ZERO, {attack_style = Wary.ATTACK_MELEE})
	var blows := record(agent.attack_requested)
	var ends := record(agent.attack_finished)
	await engage(agent, foe)
	for tick in 900:
		foe.position.z -= 2.0 / 60
		await ticks(1)
	check(ends.size() > 8 and blows.size() >= ends.size(), "%d of %d" % [blows.size(), ends.size()])


func test_a_defensive_minion_fires_its_bursts_from_where_it_stands():
	field(40)
	var agent := guard(Vector3.ZERO, {attack_style = Wary.ATTACK_BURST})
	agent.get_blackboard().set_value(&"combat_stance", Wary.STANCE_DEFENSIVE)
	var shots := record(agent.attack_requested)
	await engage(agent, player(Vector3(0, 0, -13)))
	await until(func(): return shots.size() == 7, 9)
	check_near(where(agent), Vector3.ZERO, 0.5)


func test_shots_fill_their_cone_and_stay_inside_it():
	var foe := player(AHEAD)
	for width in [0.0, 20.0]:
		var settings := {
			aim_deviation = width, attack_interval = 0.02, attack_windup = 0, attack_duration = 0
		}
		var agent := fixed_guard(Vector3.ZERO, settings)
		var shots := record(agent.attack_requested)
		await engage(agent, foe)
		await until(func(): return shots.size() >= 200, 25)
		var widest := 0.0
		var drift := Vector3.ZERO
		for shot in shots:
			var straight: Vector3 = shot[1].origin.direction_to(shot[1].aim_point)
			widest = maxf(widest, rad_to_deg(straight.angle_to(shot[1].direction)))
			drift += (shot[1].direction - straight) / shots.size()
		check_near(widest, width * 0.475, width * 0.025 + 0.01)
		check(drift.length() < 0.03, "no bias")
		check_near(shots[-1][1].aim_point, AHEAD + Vector3.UP, 0.7)
		agent.get_parent().free()


func test_a_minion_fires_three_and_cools_down_on_the_way_to_a_spot_that_sees():
	ground(40)
	for x in [-3, 3]:
		wall(x, -3, 3, 0.5)
	bake()
	var foe := player(AHEAD)
	var agent := guard(Vector3.ZERO, {attack_style = Wary.ATTACK_BURST})
	var starts := record_times(agent.attack_started)
	var ends := record_times(agent.attack_finished)
	var spots := []
	agent.attack_requested.connect(func(..._arguments): spots.append(where(agent)))
	await engage(agent, foe)
	if await until(func(): return ends.size() == 24, 45) == INF:
		return
	for index in range(1, 24):
		var pause: float = starts[index] - ends[index - 1]
		var step: float = spots[index].distance_to(spots[index - 1])
		if index % 3:
			check(pause < 0.05 and step < 0.1, "in a burst: %s s, %s m" % [pause, step])
		else:
			check(pause >= 1.99 and pause < 3 and step > 2, "between: %s s, %s m" % [pause, step])
			check(is_in_view(spots[index], AHEAD), "%s sees the target" % spots[index])


func test_a_hunter_goes_for_a_player_that_it_has_never_seen():
	ground(80)
	wall(0, -10, 12, 1)
	bake()
	var foe := player(Vector3(0, 0, -32))
	var hunter := guard(Vector3.ZERO, {hunt_enabled = true, reinforcement_range = 0.0})
	var idler := guard(Vector3(3, 0, 20))
	await until(hunter.is_attacking, 12)
	check_eq(hunter.get_target(), foe)
	check_state(idler, Wary.STATE_IDLE)
	give_health(foe).apply_damage(100, null)
	await until_state(hunter, Wary.STATE_IDLE, 20)


func test_readiness_is_health_halved_by_no_ammunition_and_by_calm():
	var agent := fixed_guard()
	await ticks(2)
	check_near(agent.get_combat_readiness(), 0.5, 0.001)
	agent.health_ratio = 0.8
	agent.ammo_ratio = 0.0
	check_near(agent.get_combat_readiness(), 0.2, 0.001)
	agent.get_alert().raise_alert(1.0)
	check_near(agent.get_combat_readiness(), 0.4, 0.001)


func test_the_run_in_does_not_shorten_the_time_between_blows():
	field(30)
	var foe := player(Vector3(0, 0, -6))
	var agent := guard(Vector3.ZERO, {attack_style = Wary.ATTACK_MELEE})
	var starts := record_times(agent.attack_started)
	await engage(agent, foe)
	if await until(func(): return starts.size() == 3, 8) < INF:
		check_near(starts[1] - starts[0], 1.05, 0.07)
		check_near(starts[2] - starts[1], 1.05, 0.07)

extends "res://support/fights.gd"
## WaryHealth, on a guard and on the player.


func test_health_counts_and_signals_with_no_agent():
	var body := character(Vector3.ZERO)
	add_child(body)
	var health := give_health(body, 50)
	var hurts := record(health.damaged)
	var heals := record(health.healed)
	var deaths := record(health.died)
	health.apply_damage(20, self)
	health.heal(100)
	health.heal(1)
	check_eq([health.health, hurts, heals], [50.0, [[20.0, self]], [[20.0]]])
	health.health = 25
	health.max_health = 200
	check_eq(health.health, 100)
	health.apply_damage(INF, null)
	health.apply_damage(5, null)
	health.heal(5)
	check_eq([health.health, health.is_dead(), hurts.size(), deaths.size()], [0.0, true, 2, 1])


func test_bad_amounts_are_reported_and_change_nothing():
	var agent := fixed_guard()
	var health := give_health(agent.get_parent())
	var hurts := record(health.damaged)
	await ticks(2)
	for amount in [-5.0, NAN]:
		var text := "NaN" if is_nan(amount) else "-5"
		for what in ["apply_damage()'s amount", "heal()'s amount", "max_health"]:
			expect_message([what + " is " + text])
		health.apply_damage(amount, null)
		health.heal(amount)
		health.max_health = amount
	expect_message([": health is NaN"])
	health.health = NAN
	await ticks(2)
	check_eq([health.health, health.max_health, hurts], [100.0, 100.0, []])
	check_state(agent, Wary.STATE_IDLE)


func test_a_guard_fights_who_hurt_it_and_senses_nothing_once_dead():
	var foe := player(-AHEAD)
	var agent := fixed_guard()
	var health := give_health(agent.get_parent(), 200)
	await ticks(2)
	health.apply_damage(50, foe)
	check_eq([agent.health_ratio, agent.get_target()], [0.75, foe])
	check_state(agent, Wary.STATE_COMBAT)
	health.apply_damage(150, foe)
	check_state(agent, Wary.STATE_DISABLED)
	var stimuli := record(agent.get_perception().perceived)
	foe.position = AHEAD
	Wary.report_noise_3d(foe, AHEAD, &"gunshot")
	agent.active = true
	await seconds(2)
	check_eq(stimuli, [])
	check_eq(agent.get_target(), null)
	check_state(agent, Wary.STATE_DISABLED)


func test_a_dead_guard_comes_back_by_health_or_by_initialize():
	player(AHEAD)
	var agent := fixed_guard()
	var health := give_health(agent.get_parent())
	var deaths := record(health.died)
	for revive in [func(): health.health = 100, func(): agent.initialize(null)]:
		await until(agent.is_attacking, 3)
		health.health = 0
		await seconds(0.2)
		check_state(agent, Wary.STATE_DISABLED)
		revive.call()
		check_eq([health.health, agent.health_ratio], [100.0, 1.0])
	await until(agent.is_attacking, 3)
	check_eq(deaths.size(), 2)


func test_a_dead_player_is_left_alone_until_revived():
	var foe := player(AHEAD)
	var health := give_health(foe)
	var agent := fixed_guard()
	var starts := record(agent.attack_started)
	agent.attack_requested.connect(func(..._arguments): health.apply_damage(50, agent))
	await until(health.is_dead, 5)
	await until(func(): return agent.get_target() == null, 0.2)
	await until_state(agent, Wary.STATE_IDLE, 15)
	await seconds(3)
	check_eq(starts.size(), 2)
	health.health = 100
	await until(agent.is_attacking, 3)


func test_handlers_may_free_the_body_the_attacker_or_deal_more_damage():
	for source in ["damaged", "died"]:
		for index in 3:
			var foe := player(AHEAD)
			var body := fixed_guard().get_parent()
			var health := give_health(body)
			var deaths := record(health.died)
			var action: Callable = [
				body.queue_free, func(): foe.free(), health.apply_damage.bind(500, foe)
			][index]
			health.connect(source, func(..._arguments): action.call(), CONNECT_ONE_SHOT)
			await ticks(2)
			health.apply_damage(60, foe)
			health.health = 0
			await ticks(2)
			check_eq(deaths.size(), 1)
			check_eq([is_instance_valid(body), is_instance_valid(foe)], [index != 0, index != 1])

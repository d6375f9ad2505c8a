extends "res://support/fights.gd"
## Running, hiding and healing at low health.


func build_cover() -> void:
	ground(50)
	wall(6, 4, 5, 1)
	# Nearer cover, which is walled in.
	for side in [-1, 1]:
		wall(-4 + 2 * side, 1, 0.4, 4.4)
		wall(-4, 1 + 2 * side, 4.4, 0.4)
	bake()


func test_a_hurt_guard_drops_its_attack_hides_heals_and_then_fights_on_for_a_minute():
	build_cover()
	var foe := player(AHEAD)
	var agent := guard(Vector3.ZERO, {attack_style = Wary.ATTACK_BURST})
	var health := give_health(agent.get_parent())
	var blows := record(agent.attack_requested)
	var ends := record(agent.attack_finished)
	await engage(agent, foe)
	await until(agent.is_attacking, 1)
	health.apply_damage(80, foe)
	await until_state(agent, Wary.STATE_FLEEING, 0.1)
	await until(agent.is_healing, 8)
	check_eq([blows, ends], [[], [[false]]])
	check(not is_in_view(AHEAD, where(agent)), "hidden at %s" % where(agent))
	check_near(where(agent), agent.get_blackboard().get_value(&"destination"), 0.7)
	check_near(await until(func(): return not agent.is_healing(), 4), 3.0, 0.05)
	check_near(health.health, 70.0, 0.01)
	var healed_at := now()
	await until_state(agent, Wary.STATE_COMBAT, 8)
	health.apply_damage(60, foe)
	ends.clear()
	await until_state(agent, Wary.STATE_FLEEING, 61)
	check_near(now() - healed_at, 60.0, 0.2)
	check(ends.size() > 30, "it fought meanwhile")
	check(ends.slice(0, -1).count([false]) == 0, "and dropped no attack")


func test_a_game_with_its_own_health_heals_from_the_signal():
	build_cover()
	var agent := guard(Vector3.ZERO, {heal_amount = 0.4, heal_time = 1.0})
	var steps := record(agent.heal_requested)
	agent.heal_requested.connect(func(ratio): agent.health_ratio += ratio)
	await engage(agent, player(AHEAD))
	agent.health_ratio = 0.2
	# Whatever else wakes the tree brings no extra steps.
	agent.heal_requested.connect(func(_ratio): agent.stop())
	await until(agent.is_healing, 8)
	await until(func(): return not agent.is_healing(), 1.1)
	check_near(agent.health_ratio, 0.6, 0.001)
	check_eq(steps.size(), 4, "one every 0.25 s")


func test_a_guard_that_is_found_stops_healing_and_fights():
	build_cover()
	var foe := player(AHEAD)
	var agent := guard()
	var health := give_health(agent.get_parent())
	await engage(agent, foe)
	health.apply_damage(80, foe)
	await until(agent.is_healing, 8)
	await seconds(0.6)
	foe.position = where(agent) + heading(agent) * 0.9
	await until(agent.is_attacking, 1)
	check(not agent.is_healing() and health.health > 20 and health.health < 45)


func test_with_nowhere_to_hide_a_guard_backs_off_and_turns_to_fight():
	field(16)
	var foe := player(AHEAD)
	var agent := guard()
	var states := record_states(agent)
	await engage(agent, foe)
	agent.health_ratio = 0.1
	await until_state(agent, Wary.STATE_FLEEING, 0.2)
	await until_state(agent, Wary.STATE_COMBAT, 6)
	check(where(agent).distance_to(AHEAD) > 10)
	await until(agent.is_attacking, 3)
	check_eq(states, ["combat", "fleeing", "combat"])


func test_a_cooldown_blocks_both_a_branch_and_its_abort():
	var agent := fixed_guard()
	var branches := """Repeat(child: Selector(children: [
		KeyCondition(key: "hurt", abort: LowerPriority, child: Cooldown(
			duration: 2.0, child: Heal(duration: 0.2),
		)),
		RangedAttack(windup: 0.4, duration: 0.5),
	]))"""
	agent.profile = profile({combat_tree = tree(branches)})
	var board := agent.get_blackboard()
	board.set_value(&"hurt", false)
	var ends := record(agent.attack_finished)
	var heals := record(agent.heal_requested)
	await engage(agent, player(AHEAD))
	await until(agent.is_attacking, 1)
	board.set_value(&"hurt", true)
	await until(agent.is_healing, 0.05)
	await until(agent.is_attacking, 0.3)
	heals.clear()
	for hurt in [false, true, false, true, false, true]:
		board.set_value(&"hurt", hurt)
		await seconds(0.27)
	check_eq([heals, ends], [[], [[false], [true], [true], [true]]])
	await until(agent.is_healing, 1)

extends "res://support/fights.gd"
## Taking turns to attack.


func surround(foe: Node3D, count: int, settings: Dictionary) -> Array:
	var agents := []
	for index in count:
		var agent := guard(Vector3(0, 0, 6).rotated(Vector3.UP, TAU * index / count), settings)
		agent.get_parent().look_at(foe.position)
		agents.append(agent)
		engage(agent, foe)
	return agents


func attackers(agents: Array) -> Array:
	return agents.filter(func(it): return is_instance_valid(it) and it.is_attacking())


func test_no_more_attack_than_there_are_tokens_and_all_get_their_turns():
	field(40)
	var greedy := tree("Repeat(child: ForceResult(child: RangedAttack()))")
	for settings in [
		{attack_style = Wary.ATTACK_RANGED},
		{attack_style = Wary.ATTACK_MELEE},
		{attack_style = Wary.ATTACK_BURST},
		{combat_tree = greedy},
	]:
		for tokens in [1, 2]:
			var foe := player(Vector3.ZERO)
			foe.get_node("Target").attack_tokens = tokens
			var agents := surround(foe, 8, settings)
			var blows := agents.map(func(it): return record(it.attack_requested))
			var most := 0
			var busy := 0
			for tick in 2400:
				await ticks(1)
				most = maxi(most, attackers(agents).size())
				busy += attackers(agents).size()
			var counts := blows.map(func(it): return it.size())
			var label := "%s with %d: %s, busy %d" % [settings, tokens, counts, busy]
			check_eq(most, tokens, label)
			check(counts.min() >= 0.5 * counts.max(), "fair turns in " + label)
			# A melee turn includes the run in.
			var share := 0.4 if settings.get("attack_style") == Wary.ATTACK_MELEE else 0.9
			check(busy > share * 2400 * tokens, "tokens are in use in " + label)
			for node in agents.map(func(it): return it.get_parent()) + [foe]:
				node.free()


func test_a_melee_guard_makes_room_only_when_it_is_the_turn_of_another():
	field(40)
	var foe := player(Vector3.ZERO)
	foe.get_node("Target").attack_tokens = 1
	for count in [1, 3]:
		var agents := surround(foe, count, {attack_style = Wary.ATTACK_MELEE})
		var ends := record(agents[0].attack_finished)
		await until(func(): return ends.size() == 1, 6)
		var furthest := 0.0
		for tick in 180:
			await ticks(1)
			furthest = maxf(furthest, where(agents[0]).length())
		check_eq(furthest > 2.2, count > 1, "%d went to %s m" % [count, furthest])
		for agent in agents:
			agent.get_parent().free()


func test_no_tokens_is_no_limit():
	field(40)
	var foe := player(Vector3.ZERO)
	foe.get_node("Target").attack_tokens = 0
	var agents := surround(foe, 6, {})
	await until(func(): return attackers(agents).size() == 6, 3)


func test_a_token_passes_on_when_its_holder_dies_or_is_freed_mid_swing():
	field(40)
	var foe := player(Vector3.ZERO)
	foe.get_node("Target").attack_tokens = 1
	var agents := surround(foe, 5, {attack_windup = 30.0})
	for end in [
		func(body): give_health(body).apply_damage(100, foe),
		func(body): body.free(),
		func(body): body.queue_free(),
		func(body): body.get_node("Agent").free(),
	]:
		await until(func(): return attackers(agents).size() == 1, 0.5)
		var holder: Node = attackers(agents)[0]
		agents.erase(holder)
		await seconds(0.5)
		check_eq(attackers(agents), [])
		end.call(holder.get_parent())
	await until(agents[0].is_attacking, 0.5)


func test_a_holder_that_comes_back_from_a_pause_does_not_add_to_the_attackers():
	field(40)
	var foe := player(Vector3.ZERO)
	foe.get_node("Target").attack_tokens = 1
	var agents := surround(foe, 2, {attack_windup = 30.0})
	await until(func(): return attackers(agents).size() == 1, 1)
	var body: Node = attackers(agents)[0].get_parent()
	remove_child(body)
	await until(agents.filter(func(it): return it.is_inside_tree())[0].is_attacking, 0.5)
	add_child(body)
	await seconds(0.3)
	check_eq(attackers(agents).size(), 1)

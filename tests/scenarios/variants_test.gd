extends "res://support/fights.gd"
## Drawing variants, and what each of their choices does.


func variant(choices := {}) -> WaryVariant:
	var made := WaryVariant.new()
	for key in choices:
		made.set(key, choices[key])
	return made


func selector(body: Node, variants: Array) -> WaryVariantSelector:
	var made := WaryVariantSelector.new()
	made.variants.assign(variants)
	body.add_child(made)
	return made


func varied(choices: Dictionary, settings := {}) -> WaryAgent3D:
	var body := character(Vector3.ZERO)
	selector(body, [variant(choices)])
	return possess(body, settings)


func test_shares_match_weights_and_a_seed_always_draws_the_same():
	var variants := [1.0, 0.0, 3.0, 6.0].map(func(it): return variant({weight = it}))
	var picker := selector(fixed_guard().get_parent(), variants)
	var draws := []
	for number in range(1, 10001):
		picker.seed = number
		draws.append(picker.draw())
	for it in variants:
		check_near(draws.count(it) / 10000.0, it.weight / 10, 0.015 if it.weight else 0.0)
	for number in range(1, 50):
		picker.seed = number
		check_eq(picker.draw(), draws[number - 1])


func test_guards_with_no_seed_differ():
	var variants := [variant(), variant()]
	var draws := []
	for index in 200:
		draws.append(selector(fixed_guard().get_parent(), variants).get_variant())
	check_near(draws.count(variants[0]), 100, 25)


func test_a_list_with_nothing_to_draw_is_reported_and_the_guard_still_fights():
	player(AHEAD)
	for weights in [[], [0.0, 0.0], [-1.0], [NAN]]:
		var agent := fixed_guard()
		var problem := "weight of variants[0]" if weights.size() == 1 else "weight above 0"
		expect_message([str(agent.get_parent().get_path()) + "/", problem])
		var variants: Array = weights.map(func(it): return variant({weight = it}))
		check_eq(selector(agent.get_parent(), variants).get_variant(), null)
		await until(agent.is_attacking, 4)


func test_overrides_apply_to_a_copy_that_follows_edits():
	field(30)
	var agent := varied({overrides = {attack_damage = 33}}, {attack_damage = 5.0})
	var drawn: WaryVariant = agent.get_parent().get_child(1).get_variant()
	var shots := record(agent.attack_requested)
	var times := record_times(agent.attack_requested)
	await engage(agent, player(AHEAD))
	await until(func(): return shots.size() == 1, 1)
	check_eq([shots[0][1].damage, agent.profile.attack_damage], [33.0, 5.0])
	agent.profile.attack_interval = 2.0
	await until(func(): return shots.size() == 3, 4)
	check_near(times[2] - times[1], 2.0, 0.12)
	check_eq(shots[2][1].damage, 33)
	drawn.overrides = {}
	await until(func(): return shots.size() == 4, 3)
	check_eq(shots[3][1].damage, 5)


func test_an_override_may_be_a_tree_and_bad_ones_are_reported():
	expect_message(["overrides", "sight_rang", "sight_range"])
	expect_message(["overrides", "attack_damage", "type"])
	expect_message(["overrides", "idle_tree", "type"])
	var overrides := {
		sight_rang = 3,
		attack_damage = "lots",
		idle_tree = 4,
		combat_tree = tree('RangedAttack(damage_key: "profile/melee_range")'),
		melee_range = 4.0,
	}
	field(30)
	var agent := varied({overrides = overrides})
	var shots := record(agent.attack_requested)
	await engage(agent, player(AHEAD))
	await until(func(): return shots.size() == 1, 1)
	check_eq(shots[0][1].damage, 4)


func test_each_attack_pattern_takes_its_own_position():
	field(50)
	var foe := player(Vector3(0, 0, -13))
	var places := []
	for stance in [Wary.STANCE_AGGRESSIVE, Wary.STANCE_DEFENSIVE, Wary.STANCE_FLANKING]:
		var agent := varied({attack_pattern = stance})
		var shots := record(agent.attack_requested)
		await engage(agent, foe)
		await seconds(6)
		places.append(where(agent) - foe.position)
		check(shots.size() >= 2, "it shoots from there")
		agent.get_parent().free()
	check_near(places[0], Vector3(0, 0, 8), 0.5)
	check_near(places[1], Vector3(0, 0, 13), 0.5)
	check(rad_to_deg(places[2].angle_to(Vector3.BACK)) > 50, "beside it: %s" % places[2])


func test_each_patrol_style_walks_its_own_way():
	field(30)
	var path := route([Vector3.ZERO, Vector3(3, 0, 0), Vector3(3, 0, 3), Vector3(0, 0, 3)])
	var steps := []
	for style in [
		Wary.PATROL_STYLE_PREDICTABLE, Wary.PATROL_STYLE_RANDOM, Wary.PATROL_STYLE_STATIONARY
	]:
		var agent := varied({patrol_style = style})
		agent.patrol_path = path
		var stops := record(agent.patrol_stop_reached)
		await seconds(40)
		var taken := {}
		for index in range(1, stops.size()):
			taken[posmod(stops[index][0] - stops[index - 1][0], 4)] = true
		steps.append(taken.keys())
		if style == Wary.PATROL_STYLE_STATIONARY:
			check_near(where(agent), Vector3.ZERO, 0.1)
		agent.get_parent().free()
	check_eq([steps[0], steps[2]], [[1], []])
	check(steps[1].size() > 1, "in any order")


func test_each_aggression_has_its_own_range_rate_and_nerve():
	field(60)
	var foe := player(Vector3(0, 0, -14))
	# The range, the interval, and the health of 0.7, 0.5 and 0.1 at which it flees.
	var expected := {
		Wary.AGGRESSION_BALANCED: [8.0, 2.0, 0.1],
		Wary.AGGRESSION_CAUTIOUS: [11.2, 3.0, 0.5],
		Wary.AGGRESSION_RECKLESS: [4.0, 1.2, 0.0],
	}
	for aggression in expected:
		var agent := varied({aggression = aggression}, {attack_interval = 2.0})
		var times := record_times(agent.attack_requested)
		await engage(agent, foe)
		await until(func(): return times.size() == 3, 12)
		check_near(where(agent).distance_to(foe.position), expected[aggression][0], 0.4)
		check_near(times[2] - times[1], expected[aggression][1], 0.12)
		var fled_at := 0.0
		for ratio in [0.7, 0.5, 0.1]:
			agent.health_ratio = ratio
			await seconds(0.3)
			if agent.get_state() == Wary.STATE_FLEEING:
				fled_at = maxf(fled_at, ratio)
		check_eq(fled_at, expected[aggression][2])
		agent.get_parent().free()


## Users' levels depend on these numbers: a change of hash would give their guards other variants.
func test_a_path_always_gives_the_same_seed():
	var seeds := {
		"Guard": 4247498367895446753,
		"Guard2": -8574839856895294220,
		"Wächter": -9091981072424629503,
	}
	var variants := range(4096).map(func(_index): return variant())
	var level := Node3D.new()
	level.name = "Level"
	(Engine.get_main_loop() as SceneTree).root.add_child(level)
	for guard_name in seeds:
		var body := Node3D.new()
		body.name = guard_name
		level.add_child(body)
		var picker := selector(body, variants)
		picker.name = "Selector"
		check_eq(str(picker.get_path()), "/root/Level/%s/Selector" % guard_name)
		var from_path := variants.find(picker.draw())
		picker.seed = seeds[guard_name]
		check_eq(from_path, variants.find(picker.draw()))
	level.free()

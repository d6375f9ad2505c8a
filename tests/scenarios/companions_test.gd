extends "res://support/society.gd"
## `follow()`, formations, and the ready Companion profile.

const LAP := [Vector2(10, 0), Vector2(10, 9), Vector2(-6, 9)]


func test_a_follower_matches_its_leaders_pace_and_stops_with_it():
	await on_each(_keep_up, GROUNDS)


func _keep_up():
	await lay_out()
	var player := dressed(Vector2(-10, 0))
	var agent := companion(Vector2(-12.5, 0))
	var results := record(agent.move_finished)
	agent.follow(player, 2.5)
	for speed in [1.2, 5.0]:
		var goal := spot(player) + Vector2(10, 0)
		await stroll(player, [goal - Vector2(4, 0)], speed)
		var gaps := []
		var speeds := []
		var watch := func():
			gaps.append(gap(agent, player))
			speeds.append(stage.plan(agent.get_parent().velocity).length())
		await stroll(player, [goal], speed, watch)
		var seen := (
			"%s: %s" % [ground_name(), [speed, gaps.min(), gaps.max(), speeds.min(), speeds.max()]]
		)
		check(gaps.min() > 2 and gaps.max() < 3.8, seen)
		check(speeds.min() > 0.7 * speed and speeds.max() < 1.35 * speed, seen)
	await seconds(3)
	check_near(gap(agent, player), 2.5, 0.6, ground_name())
	var rest := stage.where(agent)
	await seconds(3)
	check_at(agent, rest, 0.02)
	check_eq([results, agent.leader], [[], player])
	agent.stop()
	check_eq([results, agent.leader], [[[Wary.MOVE_CANCELLED]], null])
	await stroll(player, [Vector2(10, 9)], 5)
	check(gap(agent, player) > 6)


func test_a_freed_leader_ends_the_order_once():
	await on_each(_lose_leader, MESHES)


func _lose_leader():
	await lay_out()
	var leader := marker(Vector2(8, 0))
	var agent := companion(Vector2.ZERO)
	var results := record(agent.move_finished)
	agent.follow(leader)
	await until(func(): return gap(agent, leader) < 2.6, 6)
	stage.remove_child(leader)
	await seconds(1)
	check_eq(results, [], "it is only out of the tree")
	leader.free()
	await seconds(1)
	check_eq([results, agent.leader], [[[Wary.MOVE_CANCELLED]], null])


func test_bad_orders_are_refused():
	await on_each(_misorder, ["3d"])


func _misorder():
	await lay_out()
	var agent := companion(Vector2.ZERO)
	for order in [
		[null, 2, "null or freed"],
		[agent.get_parent(), 2, "cannot follow itself"],
		[marker(Vector2.ONE), NAN, "follow()'s distance"],
	]:
		expect_message(["WaryAgent3D", order[2]])
		agent.follow(order[0], order[1])
		check_eq([await agent.move_finished, agent.leader], [Wary.MOVE_CANCELLED, null])
	var other := companion(Vector2(6, 0))
	agent.follow(other.get_parent())
	other.follow(agent.get_parent())
	await seconds(8)
	check(
		stage.where(agent).length() < 7 and gap(agent, other.get_parent()) < 3,
		"two who follow each other stay put"
	)


func test_several_keep_a_formation_and_file_through_a_door():
	await on_each(_form_up, ["3d", "2d", "3d baked in", "2d graph"])


func _form_up():
	await rooms([0], [0])
	var player := dressed(Vector2(-10, -5))
	var agents := range(4).map(func(index): return companion(Vector2(-13, -8 + 2 * index)))
	for agent in agents:
		agent.get_parent().collision_mask |= Stage.CHARACTERS
		agent.leader = player
	await stroll(player, [Vector2(8, -5)])
	var offsets := agents.map(func(it): return stage.where(it) - spot(player))
	check(
		offsets.all(func(it): return it.x < -1 and it.length() < 5),
		"%s: %s" % [ground_name(), offsets]
	)
	check_eq(offsets.filter(func(it): return it.y > 0.5).size(), 2, str(offsets))
	check_eq(offsets.filter(func(it): return it.y < -0.5).size(), 2, str(offsets))
	await stroll(player, [Vector2(8, -8), Vector2(0, -8), Vector2(0, 12)])
	await seconds(4)
	check(
		agents.all(func(it): return gap(it, player) < 5.5),
		"%s: %s" % [ground_name(), agents.map(stage.where)]
	)


func test_a_follower_steps_out_of_its_leaders_way():
	await on_each(_make_way.bind(false), GROUNDS)
	await on_each(_make_way.bind(true), MESHES)


func _make_way(is_narrow: bool):
	if is_narrow:
		stage.wall(Rect2(-6, 0.8, 14, 0.3))
		stage.wall(Rect2(-6, -1.1, 14, 0.3))
	await lay_out()
	var player := dressed(Vector2(2, 0))
	var agent := companion(Vector2.ZERO)
	agent.follow(player)
	await seconds(1)
	var gaps := []
	await stroll(player, [Vector2(-11, 0)], 2.5, func(): gaps.append(gap(agent, player)))
	check(gaps.min() > 0.78, "%s: %s" % [ground_name(), gaps.min()])
	await seconds(2)
	check(gap(agent, player) < 3, ground_name())


func test_two_guards_patrol_as_a_pair_and_come_back_together_after_a_noise():
	await on_each(_pair, MESHES)


func _pair():
	await lay_out()
	var first := guard(Vector2.ZERO)
	var second := guard(Vector2(-2, 1))
	first.patrol_path = stage.route([Vector2.ZERO] + LAP)
	second.leader = first.get_parent()
	var gaps := []
	for i in 1800:
		await ticks(1)
		gaps.append(gap(second, first.get_parent()))
	check(gaps.max() < 3.5 and gaps.min() > 0.8, str([gaps.min(), gaps.max()]))
	second.start_investigation(stage.at(Vector2(20, -8)))
	await until(func(): return gap(second, first.get_parent()) > 8, 15)
	await until(func(): return gap(second, first.get_parent()) < 3, 60)


func test_a_companion_holds_fire_until_its_leader_is_found_out_and_then_comes_back():
	await on_each(_defend, MESHES)


func _defend():
	await lay_out()
	var player := dressed(Vector2(-8, 0))
	var agent := companion(Vector2(-9, 1.5))
	var enemy := guard(Vector2.ZERO)
	var attacks := record(agent.attack_requested)
	agent.follow(player)
	await seconds(4)
	check_eq([attacks, agent.get_target()], [[], null])
	enemy.set_target(player)
	await until(func(): return attacks.size(), 5)
	check_eq(attacks[0][0], enemy.get_parent())
	kill(enemy)
	await stroll(player, [Vector2(-8, 10)], 3)
	await until(func(): return agent.get_state() == Wary.STATE_IDLE and gap(agent, player) < 2.8, 5)


func test_one_that_does_not_hold_fire_attacks_on_sight_but_not_at_a_party():
	for is_party in [false, true]:
		await on_each(_open_fire.bind(is_party), MESHES)


func _open_fire(is_party: bool):
	await lay_out()
	if is_party:
		zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var player := dressed(Vector2(-8, 0))
	var agent := companion(Vector2(-9, 1.5), {holds_fire = false})
	var enemy := guard(Vector2.ZERO)
	var bystander := civilian(Vector2(-5, 1))
	var attacks := record(agent.attack_requested)
	agent.follow(player)
	await seconds(4)
	var victims := attacks.map(func(it): return it[0])
	check_eq(
		[enemy.get_parent() in victims, bystander.get_parent() in victims], [not is_party, false]
	)


func test_a_companion_fights_whoever_hurts_its_leader_and_never_the_leader():
	await on_each(_avenge, MESHES)


func _avenge():
	await lay_out()
	var player := dressed(Vector2(-8, 0))
	var health := WaryHealth.new()
	player.add_child(health)
	var agent := companion(Vector2(-9, 1.5))
	var bandit := dressed(Vector2(-2, 0))
	target_of(bandit).faction = &"bandits"
	agent.follow(player)
	await seconds(2)
	agent.report_damage(1, player)
	await seconds(1)
	check_eq(agent.get_target(), null)
	health.apply_damage(1, bandit)
	await until(func(): return agent.get_target() == bandit, 0.5)


func test_a_guard_fights_back_at_a_companion_and_the_leader_stays_hunted():
	await on_each(_duel, MESHES)


func _duel():
	await lay_out()
	var player := dressed(Vector2(-8, 0))
	var agent := companion(Vector2(-7, 2))
	var enemy := guard(Vector2.ZERO)
	agent.follow(player)
	agent.attack_requested.connect(func(..._all): enemy.report_damage(10, agent.get_parent()))
	var attacks := record(enemy.attack_requested)
	await ticks(5)
	enemy.set_target(player)
	await until_status(player, "hunted", 1)
	var statuses := record_statuses(player)
	await seconds(8)
	var at_companion := attacks.filter(func(it): return it[0] == agent.get_parent())
	check(at_companion.size() >= 3, "%s: %d attacks" % [ground_name(), at_companion.size()])
	check_eq(statuses, [])
	kill(agent)
	await until(func(): return enemy.get_target() == player, 0.5)


func test_a_companion_never_shuts_its_leader_in_and_is_solid_again_after_stop():
	await on_each(_dead_end, MESHES)


func _dead_end():
	await lay_out()
	var player := dressed(Vector2(2, 0))
	player.collision_mask |= Stage.CHARACTERS
	var agent := companion(Vector2.ZERO)
	var is_blocked := func(): return player.test_move(player.transform, stage.at(Vector2(-4, 0)))
	agent.follow(player)
	await seconds(0.5)
	check(not is_blocked.call(), ground_name())
	agent.stop()
	await seconds(1.5)
	check(is_blocked.call(), ground_name())


func test_a_companion_stays_put_while_its_leader_jumps():
	await on_each(_hop, ["3d", "3d graph"])


func _hop():
	await lay_out()
	var player := dressed(Vector2(2, 0))
	var agent := companion(Vector2.ZERO)
	agent.follow(player)
	await seconds(1)
	for tick in 180:
		player.position.y = 3.5 * absf(sin(tick * PI / 60))
		await ticks(1)
	check_at(agent, Vector2.ZERO, 0.05)


func test_followers_wait_quietly_for_a_leader_that_they_cannot_reach():
	await on_each(_cut_off, MESHES)


func _cut_off():
	stage.wall(Rect2(4, -31, 4, 62))
	await lay_out()
	var player := dressed(Vector2(11, 0))
	var agents := range(3).map(func(index): return companion(Vector2(-6, 2 * index - 2)))
	for agent in agents:
		agent.get_parent().collision_mask |= Stage.CHARACTERS
		agent.follow(player)
	await seconds(6)
	var walked := 0.0
	for tick in 600:
		var before := agents.map(stage.where)
		await ticks(1)
		for index in 3:
			walked += stage.where(agents[index]).distance_to(before[index])
	check(
		walked < 1 and agents.all(func(it): return stage.where(it).x > -1),
		"%s: %s m" % [ground_name(), walked]
	)
	player.position = stage.at(Vector2(-10, 0))
	await until(func(): return agents.all(func(it): return gap(it, player) < 4.5), 5)


func test_a_ready_enemy_follows_its_leader():
	await on_each(_ready_enemy, MESHES)


func _ready_enemy():
	await lay_out()
	var player := dressed(Vector2(8, 0))
	var friend := place("WaryEnemy", Vector2.ZERO, {profile = load(COMPANION), leader = player})
	if stage.is_flat:
		friend.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	await until(func(): return spot(friend).distance_to(spot(player)) < 2.8, 6)
	friend.leader = null
	check_eq(friend.get_agent().leader, null)

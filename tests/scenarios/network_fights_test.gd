extends "res://support/peers.gd"
## Knock-outs, crouches and projectiles on a client.


func height_of(agent: Node) -> float:
	return agent.get_parent().shape_owner_get_shape(0, 0).height


func test_a_knock_out_reaches_clients_and_late_joiners():
	await play(_knock_out)


func _knock_out():
	var agents := await post()
	var signals := [record(agents[1].knocked_out), record(agents[1].woke_up)]
	agents[1].knock_out(5.0)
	await ticks(SETTLE)
	check(not agents.any(func(it): return it.is_unconscious()), "a client gives no orders")
	agents[0].knock_out(3.0)
	await until(agents[1].is_unconscious, 0.5)
	var late: Node = (await join()).post(Vector2.ZERO, {})
	await until(late.is_unconscious, 1)
	await ticks(2)
	if not server.is_flat:
		check_near(height_of(late), 0.8, 0.01)
	await until(func(): return not agents[1].is_unconscious(), 3)
	await ticks(2)
	check_eq([signals, agents[1].get_state()], [[[[]], [[]]], Wary.STATE_SEARCHING])
	if not server.is_flat:
		check_near(height_of(late), 1.8, 0.01)


func test_a_guard_that_is_taken_over_stays_unconscious():
	await play(_takeover)


func _takeover():
	var agents := await post()
	agents[0].knock_out(INF)
	await ticks(SETTLE)
	for agent in agents:
		agent.get_parent().set_multiplayer_authority(id_of(client))
	await seconds(2)
	check(
		agents.all(func(it): return it.is_unconscious() and it.get_state() == Wary.STATE_DISABLED)
	)
	agents[1].wake_up()
	await until(func(): return not agents[0].is_unconscious(), 0.5)


func test_a_crouch_and_a_reload_reach_the_client():
	await play(_crouch)


func _crouch():
	var steps := 'RangedAttack(), TakeCover(key: "self_actor"), Reload(), Stay()'
	var tree := WaryTree.from_ron("(root: Sequence(children: [%s]))" % steps)
	var agents := await post({combat_tree = tree, magazine_size = 1})
	var reloads := record(agents[1].reloaded)
	admit(client, IN_VIEW)
	await until(agents[1].is_reloading, 5)
	await until(func(): return reloads, 2.5)
	check_eq(agents[1].is_crouching(), not server.is_flat)
	if not server.is_flat:
		check_near(height_of(agents[1]), 1.0, 0.01)


func test_each_peer_flies_a_projectile_and_only_the_authority_s_hurts():
	await play(_projectile)


func _projectile():
	var bullet := load(
		"res://addons/wary/projectiles/bullet_%s.tscn" % ["3d", "2d"][int(server.is_flat)]
	)
	var profile := WaryProfile.from_ron("(aim_deviation: 0, attack_interval: 60)")
	var settings := {projectile = bullet, profile = profile}
	var enemies := sides.map(
		func(side): return side.put(enlist(side, "Enemy", settings), Vector2.ZERO)
	)
	var players := admit(client, IN_VIEW)
	var hits := []
	for index in 2:
		players[index].add_child(WaryHealth.new())
		var note := func(collider, _position): hits.append(collider)
		enemies[index].projectile_fired.connect(func(it): it.hit.connect(note))
	await ticks(SETTLE)
	enemies[0].apply_damage(1, players[0])
	await until(func(): return hits.size() == 2, 4)
	check_eq(hits, players)
	check_eq(players.map(func(it): return it.get_child(-1).health), [90.0, 100.0])

extends "res://support/meshed_peers.gd"
## Guards that a client owns, and guards that change hands.

const POST := Vector2(3, -2)


func _give(agents: Array, side: Node) -> void:
	for agent in agents:
		agent.get_parent().set_multiplayer_authority(id_of(side))
	await seconds(0.6)


func _owners(agents: Array) -> Array:
	return agents.map(func(agent): return agent.get_parent().get_multiplayer_authority())


func _lure(side: Node, agent: Node) -> void:
	var start: Vector2 = side.where(agent)
	agent.start_investigation(side.at(Vector2(15, -15)))
	await until(func(): return side.where(agent).distance_to(start) > 6, 15)


func test_an_enemys_own_parts_follow_its_authority():
	for is_early in [true, false]:
		await play(_parts.bind(is_early))


func _parts(is_early: bool):
	var enemies := sides.map(enlist)
	for index in 2:
		if not is_early:
			sides[index].put(enemies[index], Vector2.ZERO)
		enemies[index].set_multiplayer_authority(id_of(client), false)
		if is_early:
			sides[index].put(enemies[index], Vector2.ZERO)
	await seconds(0.6)
	var agent: Node = enemies[1].get_agent()
	for part in [agent, enemies[1].get_health(), agent.get_alert(), agent.get_perception()]:
		check(part.is_multiplayer_authority(), part.name)
	check(enemies[1].get_node("WaryReplicator").is_relevant())
	agent.move_to(client.at(POST))
	enemies[1].get_health().health = 60
	await agent.move_finished
	await ticks(SETTLE)
	check_near(server.plan(enemies[0].position), POST, 0.5)
	check_eq(enemies[0].get_health().health, 60)


func test_the_server_takes_over_when_an_owner_quits():
	await play(_owner_quits)


func _owner_quits():
	await join()
	var agents := await post()
	var gone := id_of(client)
	await _give(agents, client)
	agents[1].get_node("../Health").health = 80
	await ticks(SETTLE)
	peer_of(client).close()
	# A spawner would give a late joiner the owner that the guard was spawned with.
	agents[1] = (await join()).post(Vector2.ZERO)
	agents[1].get_parent().set_multiplayer_authority(gone)
	await seconds(1)
	check_eq(_owners(agents), [1, 1, 1])
	agents[0].get_node("../Health").apply_damage(30, null)
	await until(func(): return server.where(agents[0]).length() > 1, 15)
	agents[0].active = false
	await ticks(SETTLE)
	check_agree(agents)
	check_eq(agents[2].get_node("../Health").health, 50)


func test_the_server_takes_over_from_an_owner_that_it_never_saw():
	await play(_never_seen)


func _never_seen():
	var agents := await post()
	for agent in agents:
		agent.get_parent().set_multiplayer_authority(77)
	await seconds(5)
	check_eq(_owners(agents), [77, 77], "the owner may still be connecting")
	await seconds(6)
	check_eq(_owners(agents), [1, 1])
	check(replicator_of(agents[1]).is_relevant())


func test_an_owner_that_was_cut_off_yields_when_it_is_back():
	await play(_cut_off)


func _cut_off():
	await join()
	var agents := await post()
	await _give(agents, client)
	peer_of(client).unlink(peer_of(sides[2]))
	await seconds(1)
	check_eq(_owners(agents), [2, 2, 2], "only the server's link counts")
	peer_of(client).unlink(peer_of(server))
	await ticks(SETTLE)
	agents[0].get_node("../Health").health = 30
	peer_of(client).link(peer_of(server))
	await seconds(1)
	check_eq(_owners(agents), [1, 1, 1])
	check_agree(agents)
	await _give(agents, client)
	check_eq(_owners(agents), [2, 2, 2], "the game may give it back")


func test_a_peer_that_takes_over_keeps_the_post():
	for has_home in [false, true]:
		await play(_keeps_post.bind(has_home))


func _keeps_post(has_home: bool):
	var agents := [server.post(POST), client.post(Vector2(-9, 0))]
	agents[0].get_parent().call(&"rotate" if server.is_flat else &"rotate_y", PI)
	var home := Vector2(-4, -6) if has_home else POST
	if has_home:
		agents[0].home_location = server.at(home)
	await ticks(SETTLE)
	await _lure(server, agents[0])
	peer_of(server).close()
	client.multiplayer.multiplayer_peer = null
	await until_state(agents[1], Wary.STATE_IDLE, 90)
	await seconds(15)
	check_near(client.plan(agents[1].home_location), home, 0.02)
	check_near(client.where(agents[1]), home, 0.6)
	check_near(client.facing(agents[1]), Vector2.LEFT, 0.1)


func test_a_peer_that_takes_over_keeps_the_route_and_its_way_along_it():
	await play(_keeps_route)


func _keeps_route():
	var agents := await post()
	var paths := sides.map(func(side): return side.route([POST, Vector2(7, -2), Vector2(11, -2)]))
	for path in paths:
		path.mode = Wary.PATROL_PING_PONG
	agents[0].patrol_path = paths[0]
	var stops := record(agents[0].patrol_stop_reached)
	await until(func(): return stops.size() == 4, 30)
	await seconds(1)
	stops = record(agents[1].patrol_stop_reached)
	await _give(agents, client)
	await until(func(): return stops.size() == 2, 15)
	check_eq(stops, [[0], [1]], "it was on its way back")
	check_eq(agents[1].patrol_path, paths[1])


func test_a_guard_that_is_taken_over_in_a_fight_with_a_rival_fights_on():
	await play(_in_a_fight)


func _in_a_fight():
	var agents := await post({attack_style = Wary.ATTACK_RANGED})
	var players := admit(server, IN_VIEW)
	await until_state(agents[1], Wary.STATE_COMBAT)
	await _give(agents, client)
	var shots := record(agents[1].attack_requested)
	await until(func(): return shots, 10)
	check_eq(agents[1].get_target(), players[1])


func test_a_peer_that_was_never_told_of_a_variant_draws_one_when_it_takes_over():
	await play(_draws)


func _draws():
	var body: Node = client.new_guard()
	var selector := WaryVariantSelector.new()
	selector.variants = [WaryVariant.new()]
	body.add_child(selector)
	client.put(body, Vector2.ZERO)
	await ticks(SETTLE)
	check_eq(selector.get_variant(), null)
	await _give([body.get_node("Agent")], client)
	check_eq(selector.get_variant(), selector.variants[0])

extends "res://support/peers.gd"
## A client's copy of a guard that the server does not have.


## Whether a query on any layer finds a body where it stands.
func _is_solid(side: Node, body: Node) -> bool:
	var query: Object = side.make("PhysicsPointQueryParameters")
	query.position = body.global_position if side.is_flat else body.global_position + Vector3.UP
	var world: Object = body.get_world_2d() if side.is_flat else body.get_world_3d()
	return not world.direct_space_state.intersect_point(query).is_empty()


func _check_in_play(side: Node, body: Node, expected: bool) -> void:
	var facts := [body.visible, body.can_process(), _is_solid(side, body), body.collision_layer > 0]
	check_eq(facts, [expected, expected, expected, expected])


func test_a_guard_that_was_killed_and_freed_is_dead_and_gone_for_all():
	await play(_killed)


func _killed():
	var agents := await post()
	var early_deaths := record(agents[1].get_node("../Health").died)
	_check_in_play(client, agents[1].get_parent(), true)
	agents[0].get_node("../Health").died.connect(agents[0].get_parent().queue_free)
	agents[0].get_node("../Health").apply_damage(500, null)
	await ticks(SETTLE)
	var late := await join()
	var agent := late.post(Vector2.ZERO)
	var late_deaths := record(agent.get_node("../Health").died)
	await ticks(SETTLE)
	check_eq([early_deaths, late_deaths], [[[]], [[]]])
	for row in [[client, agents[1]], [late, agent]]:
		_check_in_play(row[0], row[1].get_parent(), false)
		check_eq(row[0].summary(row[1]), ["disabled", 0, "", 0.0])
		check(not replicator_of(row[1]).is_relevant())


func test_an_enemy_whose_corpse_time_has_passed_is_freed_for_all():
	await play(_corpse)


func _corpse():
	var place := func(side): side.put(enlist(side, "Enemy", {corpse_time = 0.5}), Vector2.ZERO)
	sides.map(place)
	await ticks(SETTLE)
	server.get_node("Enemy").apply_damage(500, null)
	await seconds(1)
	place.call(await join())
	await ticks(SETTLE)
	check_eq(sides.map(func(side): return side.has_node("Enemy")), [false, false, false])


func test_a_guard_that_was_killed_before_the_game_was_hosted_is_gone_too():
	await play(_offline)


func _offline():
	var peer := server.multiplayer.multiplayer_peer
	client.multiplayer.multiplayer_peer.close()
	await ticks(SETTLE)
	server.multiplayer.multiplayer_peer = null
	var agent := server.post(Vector2.ZERO)
	await ticks(2)
	agent.get_node("../Health").apply_damage(500, null)
	agent.get_parent().free()
	await ticks(2)
	server.multiplayer.multiplayer_peer = peer
	var late := await join()
	agent = late.post(Vector2.ZERO)
	await ticks(SETTLE)
	_check_in_play(late, agent.get_parent(), false)
	check(agent.get_node("../Health").is_dead())


func test_a_squad_that_was_freed_whole_is_gone():
	await play(_squad)


func _squad():
	var bodies := []
	for side in sides:
		var squad := Node.new()
		side.add_child(squad, true)
		bodies.append(side.put(side.new_guard(), Vector2.ZERO, squad))
	await ticks(SETTLE)
	bodies[0].get_parent().free()
	await ticks(SETTLE)
	_check_in_play(client, bodies[1], false)


func test_a_guard_comes_back_when_the_server_has_one_again():
	await play(_returns)


func _returns():
	var enemies := sides.map(func(side): return side.put(enlist(side), Vector2.ZERO))
	await ticks(SETTLE)
	enemies[0].apply_damage(500, null)
	enemies[0].free()
	await ticks(SETTLE)
	_check_in_play(client, enemies[1], false)
	server.put(enlist(server), Vector2(3, 0))
	await ticks(SETTLE)
	_check_in_play(client, enemies[1], true)
	check_eq(enemies[1].get_health().health, 100)
	check_near(client.plan(enemies[1].position), Vector2(3, 0), 0.02)


func test_when_the_host_quits_a_freed_guard_stays_gone_and_one_it_never_had_plays():
	await play(_host_quits)


func _host_quits():
	var agents := await post()
	var unloaded: Node = client.post(Vector2(5, 5)).get_parent()
	agents[0].get_parent().free()
	await ticks(SETTLE)
	_check_in_play(client, unloaded, false)
	server.multiplayer.multiplayer_peer.close()
	await ticks(SETTLE)
	client.multiplayer.multiplayer_peer = null
	await ticks(SETTLE)
	check(not client.has_node("Guard"))
	_check_in_play(client, unloaded, true)

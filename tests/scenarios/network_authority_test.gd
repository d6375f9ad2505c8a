extends "res://support/peers.gd"
## Who may change a guard, and what happens when peers come and go.


## A packet that says that the first guard has 1 of 100 health.
func _wound(version := 2, health := 1.0) -> PackedByteArray:
	return (
		PackedByteArray([version, 1, 0, 1, 5]) + PackedFloat32Array([health, 100]).to_byte_array()
	)


func _send(from: Node, to: int, packet) -> void:
	from.get_node("../WaryHub").rpc_id(to, &"reliable", packet)


func test_orders_on_a_client_change_nothing():
	await play(_orders)


func _orders():
	var agents := await post()
	var player: Node = admit(client)[1]
	var states := record(agents[1].state_changed)
	agents[1].move_to(client.at(Vector2(5, 5)))
	agents[1].report_damage(10, player)
	agents[1].get_node("../Health").apply_damage(500, player)
	agents[1].get_node("../Health").health = 5
	agents[1].active = false
	# Only the client's copy is in view.
	player.position = client.at(IN_VIEW)
	await seconds(2)
	check_eq(states, [])
	for agent in agents:
		check_eq(client.summary(agent), ["idle", 0, "", 100.0])
		check_eq(agent.get_alert().get_level(), 0)
		check_near(client.where(agent), Vector2.ZERO, 0.02)


func test_an_agent_with_no_replicator_stands_still_on_a_client():
	await play(_bare)


func _bare():
	# Wary learns of a branch's own MultiplayerAPI from a replicator in it.
	await post({}, Vector2(0, 25))
	var agents := sides.map(func(side): return side.guard(Vector2.ZERO))
	admit(client, IN_VIEW)
	await until_state(agents[0], Wary.STATE_COMBAT)
	await seconds(1)
	check_eq(agents[1].get_state(), Wary.STATE_IDLE)
	check_eq(client.where(agents[1]), Vector2.ZERO)


func test_bad_packets_are_dropped_in_silence():
	await play(_bad_packets)


func _bad_packets():
	var other := await join()
	var agents := await post()
	var bad := [_wound(1), _wound(2, NAN), _wound(2, 101), _wound() + PackedByteArray([0])]
	for size in _wound().size():
		bad.append(_wound().slice(0, size))
	for packet in bad:
		_send(server, id_of(client), packet)
		_send(client, 1, packet)
	_send(other, id_of(client), _wound())
	_send(other, 1, _wound())
	await ticks(SETTLE)
	for agent in agents:
		check_eq(agent.get_node("../Health").health, 100)
	_send(server, id_of(client), _wound())
	await ticks(SETTLE)
	check_eq(agents[1].get_node("../Health").health, 1, "the same packet, from the authority")


func test_a_client_that_leaves_is_a_lost_target():
	await play(_leave.bind(false))


func test_a_client_that_leaves_and_is_freed_is_a_lost_target():
	await play(_leave.bind(true))


func _leave(frees: bool):
	var agents := await post()
	var player: Node = admit(client, Vector2(12, 0))[0]
	if frees:
		server.multiplayer.peer_disconnected.connect(player.queue_free.unbind(1))
	await until_state(agents[0], Wary.STATE_COMBAT)
	var losses := record(agents[0].target_lost)
	client.multiplayer.multiplayer_peer.close()
	await until_state(agents[0], Wary.STATE_SEARCHING, 15)
	await until_state(agents[0], Wary.STATE_IDLE, 90)
	check_eq(losses.size(), 1)
	check_eq(agents[0].get_target(), null)


func test_guards_stop_when_the_server_goes_and_think_once_the_peer_is_cleared():
	await play(_server_goes)


func _server_goes():
	var agents := await post()
	agents[0].move_to(server.at(Vector2(20, 0)))
	await seconds(1)
	var changes := record(agents[1].get_node("../Replicator").relevance_changed)
	server.multiplayer.multiplayer_peer.close()
	await ticks(SETTLE)
	check_eq(changes, [[false]])
	var place := client.where(agents[1])
	client.admit(1, place + IN_VIEW)
	await seconds(2)
	check_eq(client.where(agents[1]), place)
	check_eq(client.plan(agents[1].get_parent().velocity), Vector2.ZERO)
	check_eq(agents[1].get_state(), Wary.STATE_IDLE)
	client.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	await until_state(agents[1], Wary.STATE_COMBAT)
	check_eq(changes, [[false], [true]], "a hidden guard must be shown again")


func test_a_new_authority_goes_on_from_what_it_was_shown():
	await play(_handover)


func _handover():
	await join()
	var agents := await post({attack_style = Wary.ATTACK_MELEE})
	var players := admit(client, Vector2(12, 0))
	await until_state(agents[1], Wary.STATE_COMBAT)
	var states := record(agents[1].state_changed)
	for agent in agents:
		var replicator: Node = agent.get_node("../Replicator")
		replicator.relevance_changed.connect(agent.get_parent().set_visible)
		agent.get_parent().set_multiplayer_authority(id_of(client))
	await seconds(5)
	check_eq(states, [])
	check_eq(agents[1].get_target(), players[1])
	check(client.where(agents[1]).x > 5, "it gave up the chase")
	agents[1].get_node("../Health").apply_damage(500, null)
	await ticks(SETTLE)
	check_agree(agents)
	check_eq(agents[0].get_state(), Wary.STATE_DISABLED)
	check_eq(agents.map(func(agent): return agent.get_parent().visible), [true, true, true])

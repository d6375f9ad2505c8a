extends "res://support/meshed_peers.gd"
## What a client may learn of another peer's player.

## Whole 64ths of a metre, so that each has one encoding.
const RIVAL := Vector2(6.296875, 2.578125)
const HIDEOUT := Vector2(-9.171875, -7.703125)
const SIGNALS := ["target_acquired", "target_lost", "attack_started", "evidence_found"]


func _varint(metres: float) -> String:
	var steps := roundi(metres * 64)
	var rest := 2 * steps if steps >= 0 else -2 * steps - 1
	var bytes := PackedByteArray()
	while rest > 127:
		bytes.append(rest & 127 | 128)
		rest >>= 7
	bytes.append(rest)
	return bytes.hex_encode()


## Whether a packet has a place in it, as floats or as steps, at any height.
func _has_place(side: Node, place: Vector2) -> bool:
	var floats := [place.x, place.y].map(
		func(metres): return PackedFloat32Array([metres]).to_byte_array().hex_encode()
	)
	return _has(side, "%s|%s|%s(..){1,2}%s" % (floats + [_varint(place.x), _varint(place.y)]))


func _has_text(side: Node, text: String) -> bool:
	return _has(side, text.to_utf8_buffer().hex_encode())


func _has(side: Node, pattern: String) -> bool:
	var expression := RegEx.create_from_string("^(..)*(%s)" % pattern)
	return peer_of(side).received.any(func(bytes): return expression.search(bytes.hex_encode()))


## Guards that stay put, so that their own places are never the rival's.
func _post_turrets(shares: bool) -> Array:
	var agents := await post({attack_style = Wary.ATTACK_RANGED})
	var allies := await post({}, Vector2(-3, 0))
	for agent in agents + allies:
		agent.movement = Wary.MOVEMENT_NONE
	replicator_of(agents[0]).share_targets = shares
	replicator_of(allies[0]).share_targets = shares
	return agents


## Has the guard learn of a player by every sense, and use what it learns in every way.
func _haunt(agent: Node, players: Array) -> void:
	var report := "report_noise_2d" if server.is_flat else "report_noise_3d"
	var shots := record(agent.attack_requested)
	move(players, HIDEOUT)
	await ticks(SETTLE)
	Wary.call(report, players[0], server.at(HIDEOUT), &"gunshot")
	server.noise(HIDEOUT, &"gunshot")
	await ticks(SETTLE)
	agent.request_reinforcements()
	agent.get_node("../Health").apply_damage(1, players[0])
	await ticks(SETTLE)
	move(players, RIVAL)
	await until(func(): return shots, 15)
	agent.request_reinforcements()
	agent.home_location = server.at(RIVAL)
	await ticks(SETTLE)
	move(players, Outpost.AWAY)
	await until(func(): return agent.get_target() == null, 30)
	await ticks(SETTLE)


func test_no_byte_gives_a_rivals_position_or_name_away():
	await play(_bytes.bind(false))


func test_share_targets_sends_what_is_otherwise_kept_back():
	await play(_bytes.bind(true))


func _bytes(shares: bool):
	var rival := await join()
	var agents := await _post_turrets(shares)
	admit(client, Vector2(-25, 25))
	var players := admit(rival)
	await _haunt(agents[0], players)
	# A late joiner is sent all that the guard still remembers.
	var late := await join()
	late.post(Vector2.ZERO)
	await ticks(SETTLE)
	for row in [[client, shares], [rival, true]]:
		check_eq(_has_place(row[0], RIVAL), row[1], "the sighting")
		check_eq(_has_place(row[0], HIDEOUT), row[1], "the noise")
		check_eq(_has_text(row[0], players[0].name), row[1], "the name")
		check_eq(_has_text(row[0], "gunshot"), row[1], "the kind of noise")
	check_eq(_has_place(late, RIVAL), shares, "the last known location")


func test_the_hosts_player_is_a_rival_too():
	await play(_host)


func _host():
	var agents := await _post_turrets(false)
	var players := admit(server)
	await _haunt(agents[0], players)
	check(not _has_place(client, RIVAL) and not _has_place(client, HIDEOUT))
	check(not _has_text(client, players[0].name))


func test_a_fight_with_a_rival_is_shown_with_no_target():
	await play(_fight)


func _fight():
	var agents := await _post_turrets(false)
	var news := {}
	for entry in SIGNALS + ["attack_requested", "reinforcement_requested"]:
		news[entry] = record(Signal(agents[1], entry))
	var perceived := record(agents[1].get_perception().perceived)
	var lost := record(agents[1].get_perception().sight_lost)
	var players := admit(server, RIVAL)
	await until(func(): return news.attack_requested, 10)
	check_eq(agents[1].get_state(), Wary.STATE_COMBAT)
	check_eq([agents[1].get_target(), agents[1].can_see_target()], [null, false])
	check(not agents[1].get_last_known_location().is_finite())
	for key in [&"target_actor", &"target_location", &"last_known_location", &"stimulus_location"]:
		check_eq(agents[1].get_blackboard().get_value(key), null, key)
	check_eq([news.attack_started[0], news.attack_requested[0][0]], [[null], null])
	var attack: Object = news.attack_requested[0][1]
	check_near(client.plan(attack.direction).normalized(), Vector2.RIGHT, 0.01)
	check_near(client.plan(attack.aim_point - attack.origin), Vector2(8, 0), 0.05)
	agents[0].request_reinforcements()
	move(players, Outpost.AWAY)
	await until(func(): return agents[0].get_target() == null, 30)
	await ticks(SETTLE)
	check_near(client.plan(news.reinforcement_requested[-1][0]), Vector2.ZERO, 0.02)
	check_eq([news.target_acquired, news.target_lost, perceived, lost], [[], [], [], []])


func test_a_guard_that_turns_to_a_rival_has_lost_its_target():
	await play(_turns)


func _turns():
	var agents := await _post_turrets(false)
	var own := admit(client, IN_VIEW)
	var rivals := admit(server, HIDEOUT)
	var news := [record(agents[1].target_acquired), record(agents[1].target_lost)]
	await until(func(): return agents[1].get_target() == own[1], 5)
	await ticks(SETTLE)
	check_near(client.plan(agents[1].get_last_known_location()), IN_VIEW, 0.02)
	move(own, Outpost.AWAY)
	move(rivals, RIVAL)
	agents[0].set_target(rivals[0])
	await ticks(SETTLE)
	check_eq(news, [[[own[1]]], [[]]])
	check(not agents[1].get_last_known_location().is_finite())
	check(not _has_place(client, RIVAL))
	replicator_of(agents[0]).share_targets = true
	await ticks(SETTLE)
	check_eq(news[0], [[own[1]], [rivals[1]]])
	check_near(client.plan(agents[1].get_last_known_location()), RIVAL, 0.02)


func test_evidence_is_named_unless_it_is_part_of_a_rival():
	await play(_evidence)


func _evidence():
	var agents := await _post_turrets(false)
	var found := agents.map(func(agent): return record(agent.evidence_found))
	var rivals := admit(server, RIVAL)
	var doors := []
	for index in 2:
		rivals[index].get_child(1).faction = agents[0].profile.faction
		rivals[index].add_child(server.make("WaryEvidence"), true)
		doors.append(server.make("WaryEvidence"))
		doors[-1].kind = Wary.EVIDENCE_DOOR
		sides[index].put(doors[-1], Vector2(4, -1))
	await until(func(): return found[0].size() == 2, 10)
	await ticks(SETTLE)
	check_eq(found[1], [[doors[1], Wary.EVIDENCE_DOOR]])
	check(not _has_text(client, rivals[0].name))

extends "res://support/peers.gd"
## What a client is told of a guard.

const SIGNALS := [
	"state_changed",
	"state_entered",
	"target_acquired",
	"target_lost",
	"barked",
	"patrol_stop_reached",
	"reinforcement_requested",
	"attack_requested",
	"attack_finished",
]


func _diary(agent: Node) -> Array:
	var lines := []
	var plain := func(it): return (it.name if it is Node else "") if it is Object else it
	for entry in SIGNALS:
		agent.connect(entry, func(...all): lines.append([entry, all.map(plain)]))
	agent.get_alert().stage_changed.connect(func(...all): lines.append(["stage_changed", all]))
	return lines


func test_states_and_events_arrive_in_order():
	await play(_events)


func _events():
	var agents := await post({attack_style = Wary.ATTACK_RANGED})
	var players := admit(client)
	var diaries := agents.map(_diary)
	var perceived := record(agents[1].get_perception().perceived)
	agents[0].patrol_path = server.route([Vector2(1, 0), Vector2(3, 0)])
	await until(func(): return diaries[0].any(func(it): return it[0] == "patrol_stop_reached"), 5)
	move(players, Vector2(8, 0))
	await until_state(agents[0], Wary.STATE_COMBAT)
	await seconds(4)
	check_eq(agents[1].get_target(), players[1])
	check_eq(agents[1].get_blackboard().get_value(&"target_actor"), players[1])
	check(agents[1].can_see_target())
	check_near(server.plan(agents[1].get_last_known_location()), Vector2(8, 0), 0.02)
	move(players, Outpost.AWAY)
	await until_state(agents[0], Wary.STATE_SEARCHING, 30)
	await until_state(agents[0], Wary.STATE_PATROL, 90)
	var told: Array = diaries[0].duplicate()
	await ticks(SETTLE)
	check_eq(diaries[1].slice(0, told.size()), told)
	for entry in SIGNALS:
		check(told.any(func(it): return it[0] == entry), "no " + entry)
	check(perceived, "nothing was perceived")


func test_a_stun_and_a_throw_reach_the_client():
	await play(_stun)


func _stun():
	var agents := await post()
	agents[1].stun(5.0)
	agents[1].apply_impulse(client.at(Vector2(0, 6)))
	await ticks(SETTLE)
	check(not agents[0].is_stunned() and not agents[1].is_stunned(), "a client gives no orders")
	var start: Vector2 = client.where(agents[1])
	agents[0].stun(2.0)
	agents[0].apply_impulse(server.at(Vector2(6, 0)))
	await until(agents[1].is_stunned, 0.5)
	check_near(await until(func(): return not agents[1].is_stunned(), 3), 2.0, 0.4)
	check_near(client.where(agents[1]) - start, Vector2(1.5, 0), 0.15)


func test_motion_is_smooth_and_ends_in_the_same_pose():
	await play(_motion)


func _motion():
	var agents := await post()
	var results := record(agents[0].move_finished)
	agents[0].move_to(server.at(Vector2(7.3, -5.1)))
	await seconds(1)
	var speed := server.plan(agents[0].get_parent().velocity).length()
	check(speed > 1)
	for tick in 60:
		var before := client.where(agents[1])
		await ticks(1)
		check_near(client.where(agents[1]).distance_to(before) * 60, speed, 0.3 * speed)
	check_near(client.plan(agents[1].get_parent().velocity).length(), speed, 0.3 * speed)
	var lag := client.where(agents[1]).distance_to(server.where(agents[0])) / speed
	check_near(lag, 2.5 / 20, 0.04)
	await until(func(): return results, 10)
	agents[0].active = false
	await ticks(SETTLE)
	check_agree(agents)
	check_eq(client.plan(agents[1].get_parent().velocity), Vector2.ZERO)
	lan.take_traffic()
	await seconds(2)
	check(lan.take_traffic() < 800, "a guard at rest costs more than ENet's pings")


func test_each_meter_shows_awareness_of_its_own_player():
	await play(_meters)


func _meters():
	var other := await join()
	var agents := await post()
	var seen := admit(client, Vector2(12, 0))
	var unseen := admit(other, Vector2(-12, 0))
	var awareness := func(side): return agents[side].get_alert().get_awareness_of(seen[side])
	await until(func(): return awareness.call(0) > 0.3, 10)
	check_near(awareness.call(1), awareness.call(0), 0.1)
	check_near(agents[2].get_alert().get_level(), agents[0].get_alert().get_level(), 0.1)
	check_eq(seen[1].get_child(1).get_observers().keys(), [agents[1].get_parent()])
	check_eq(unseen[2].get_child(1).get_observers(), {})
	for side in [1, 2]:
		var meter := WaryDetectionMeter.new()
		meter.player = seen[1] if side == 1 else unseen[2]
		sides[side].add_child(Camera3D.new())
		sides[side].add_child(meter)
		check_eq(meter.get_markers().size(), 1 if side == 1 else 0)


func test_a_targets_peer_id_outranks_its_authority():
	await play(_peer_id)


func _peer_id():
	var agents := await post()
	var players := admit(server, IN_VIEW)
	for body in players:
		body.get_child(1).peer_id = id_of(client)
	await until(func(): return agents[1].get_alert().get_awareness_of(players[1]) == 1.0, 5)


func test_health_and_death():
	await play(_health)


func _health():
	var agents := await post()
	var healths := agents.map(func(it): return it.get_node("../Health"))
	var hurts := record(healths[1].damaged)
	var deaths := record(healths[1].died)
	healths[0].apply_damage(30, admit(client)[0])
	await ticks(SETTLE)
	check_eq(hurts, [[30.0, null]])
	check_near(agents[1].health_ratio, 0.7, 0.001)
	healths[0].apply_damage(500, null)
	await ticks(SETTLE)
	check_eq(deaths.size(), 1)
	check_eq(agents[1].get_state(), Wary.STATE_DISABLED)
	check_agree(agents)


func test_only_the_server_draws_variants():
	await play(_variants)


func _variants():
	var variants := range(20).map(func(_index): return WaryVariant.new())
	var selectors := []
	for index in 4:
		for side in sides:
			var body: Node = side.new_guard()
			selectors.append(WaryVariantSelector.new())
			selectors[-1].variants.assign(variants)
			body.add_child(selectors[-1])
			side.put(body, Vector2(0, 2 * index))
	check_eq(selectors[1].get_variant(), null)
	var changes := record(selectors[1].variant_changed)
	await ticks(SETTLE)
	for index in 4:
		check(selectors[2 * index].get_variant())
		check_eq(selectors[2 * index + 1].get_variant(), selectors[2 * index].get_variant())
	check_eq(changes.size(), 1)


func test_a_late_joiner_is_brought_up_to_date():
	await play(_late)


func _late():
	var agents := await post({attack_style = Wary.ATTACK_RANGED})
	replicator_of(agents[0]).share_targets = true
	agents[0].get_node("../Health").apply_damage(20, admit(client, IN_VIEW)[0])
	await until_state(agents[0], Wary.STATE_COMBAT)
	var late := await join()
	var agent := late.post(Vector2(9, 9))
	var states := record(agent.state_changed)
	var targets := record(agent.target_acquired)
	var hurts := record(agent.get_node("../Health").damaged)
	await ticks(SETTLE)
	check_eq(states, [[Wary.STATE_IDLE, Wary.STATE_COMBAT]])
	check_eq(hurts, [], "an old wound is no news")
	# Players are often spawned later than the level.
	var player := late.admit(id_of(client))
	await ticks(SETTLE)
	check_eq(targets, [[player]])
	check_eq(late.summary(agent), server.summary(agents[0]))
	check_near(late.where(agent), server.where(agents[0]), 1.0)


func test_guards_come_and_go_by_a_spawner():
	await play(_spawner)


func _spawner():
	var spawners := []
	for side in sides:
		spawners.append(MultiplayerSpawner.new())
		spawners[-1].spawn_path = ^".."
		spawners[-1].spawn_function = side.new_guard
		side.add_child(spawners[-1], true)
	for health in [60, 90]:
		var body: Node = spawners[0].spawn({})
		body.position = server.at(Vector2(3, health / 10))
		body.get_node("Health").health = health
		await seconds(1)
		check_agree(sides.map(func(side): return side.get_node("Guard/Agent")))
		body.free()
		await ticks(SETTLE)
		check(not client.has_node("Guard"))


func test_a_load_on_the_server_reaches_clients():
	await play(_load)


func _load():
	var agents := await post()
	var saved := Wary.save_state(server)
	var players := admit(client, Vector2(12, 0))
	await until_state(agents[0], Wary.STATE_COMBAT)
	agents[0].get_node("../Health").apply_damage(500, null)
	await ticks(SETTLE)
	move(players, Outpost.AWAY)
	var states := record(agents[1].state_changed)
	check_eq(Wary.load_state(server, saved), OK)
	await ticks(SETTLE)
	check_eq(states, [[Wary.STATE_DISABLED, Wary.STATE_IDLE]])
	check_eq(client.summary(agents[1]), ["idle", 0, "", 100.0])
	check_near(client.where(agents[1]), Vector2.ZERO, 0.02)

extends "res://support/peers.gd"
## What docs/multiplayer.md shows, and says of health, relevance and levels.

const Examples := preload("res://support/examples.gd")

var examples := Examples.new()


func _ready():
	add_child(examples)


func _enemies() -> Array:
	var enemies := sides.map(func(side): return side.put(side.make("WaryEnemy"), Vector2.ZERO))
	for enemy in enemies:
		enemy.add_child(WaryReplicator.new(), true)
	return enemies


## Adds a level with one guard, and returns its agent.
func _load(side: Node, title: String, health := 100.0) -> Node:
	var level := examples.part(side, Node.new(), title)
	var body: Node = side.put(side.new_guard(), Vector2.ZERO, level)
	body.get_node("Health").health = health
	return body.get_node("Agent")


func test_a_clients_shot_is_checked_on_the_server():
	await play(_rpc)


func _rpc():
	if server.is_flat:
		return
	var players := admit(client, Vector2(-10, 0))
	for player in players:
		examples.attach("multiplayer.md: _fire_on_server", player)
	var enemies := _enemies()
	var listeners := await post({}, Vector2(0, 5))
	# In one process the sides' paths differ, so the client names the server's enemy.
	players[1].fire(enemies[0])
	await ticks(SETTLE)
	check_eq(enemies[1].get_health().health, 75)
	check(listeners[1].get_state() != Wary.STATE_IDLE, "the shot was not heard")
	players[0].fire(enemies[0])
	await ticks(SETTLE)
	move(players, Outpost.AWAY)
	players[1].fire(enemies[0])
	await ticks(SETTLE)
	check_eq(enemies[1].get_health().health, 75, "by another peer, and from too far")


func test_a_guard_is_hidden_while_a_peer_is_not_told_of_it():
	await play(_hidden)


func _hidden():
	var bodies := []
	for side in sides:
		var body: Node = side.new_guard()
		var replicator := body.get_node("Replicator")
		replicator.name = "WaryReplicator"
		replicator.visibility_range = 10
		bodies.append(side.put(examples.attach("multiplayer.md: is_relevant", body), Vector2.ZERO))
	await ticks(SETTLE)
	check_eq([bodies[0].visible, bodies[1].visible], [true, false], "with no player")
	var players := admit(client)
	for row in [[-20, false], [-5, true]]:
		move(players, Vector2(row[0], 0))
		await ticks(SETTLE)
		check_eq(bodies[1].visible, row[1])
	server.multiplayer.multiplayer_peer.close()
	await seconds(1)
	check(not bodies[1].visible, "with no server")
	client.multiplayer.multiplayer_peer = null
	await ticks(SETTLE)
	check(bodies[1].visible, "with no peer")


func test_a_players_health_is_not_replicated():
	await play(_players_health)


func _players_health():
	var players := admit(client, IN_VIEW)
	var healths := players.map(func(body): return examples.give_health(body))
	var news := [record(healths[1].damaged), record(healths[1].died)]
	_enemies()[0].get_agent().set_target(players[0])
	await until(healths[0].is_dead, 30)
	await ticks(SETTLE)
	check_eq(healths[1].health, 100)
	healths[1].health = healths[0].health
	await ticks(2)
	check_eq(news, [[], [[]]])


func test_a_late_joiner_hears_of_a_death_but_of_no_wound():
	await play(_late)


func _late():
	(await post())[0].get_node("../Health").apply_damage(500, null)
	var health := (await join()).post(Vector2.ZERO).get_node("../Health")
	var news := [record(health.damaged), record(health.died)]
	await ticks(SETTLE)
	check_eq(news, [[], [[]]])


func test_peers_change_level_in_either_order():
	await play(_levels)


func _levels():
	var agents := sides.map(_load.bind("Level0"))
	for first in 2:
		await ticks(SETTLE)
		for index in [first, 1 - first]:
			var is_first: bool = index == first
			sides[index].get_node("Level%d" % first).free()
			agents[index] = _load(sides[index], "Level%d" % (first + 1), 50 + first)
			await ticks(SETTLE)
			check_eq(agents[1].get_node("../Replicator").is_relevant(), not is_first)
		check_eq(agents[1].get_node("../Health").health, 50 + first)
		check_agree(agents)
	server.get_node("Level2").free()
	_load(server, "Level2", 20)
	await ticks(SETTLE)
	check_eq(agents[1].get_node("../Health").health, 20, "a namesake is taken for the same guard")

extends "res://support/meshed_peers.gd"
## Guards sync in whatever order peers load, link and free their branches, and nothing is logged.

const WrappedApi := preload("res://support/wrapped_api.gd")


func _check_syncs(agents: Array, health := 40.0) -> void:
	agents[0].get_node("../Health").health = health
	await until(func(): return agents[1].get_node("../Health").health == health, 15)
	check(replicator_of(agents[1]).is_relevant())
	check(agents[1].get_parent().visible and agents[1].can_process())


func _load_in_turn(first: int, pause := 2.0):
	var agents := [null, null]
	agents[first] = sides[first].post(Vector2.ZERO)
	await seconds(pause)
	agents[1 - first] = sides[1 - first].post(Vector2.ZERO)
	await _check_syncs(agents)


func test_either_side_may_load_first_under_a_branch():
	for first in 2:
		await play(_load_in_turn.bind(first))


func test_either_side_may_load_first_under_an_extension():
	new_api = WrappedApi.new
	await play(_load_in_turn.bind(0))
	# An extension has only RPCs, and the engine logs those that come before the hub does.
	for fragment in ["WaryHub", '"node" is null', "Requested node was not found"]:
		allow_messages(fragment)
	await play(_load_in_turn.bind(1))


func test_a_plain_client_reaches_a_server_with_an_extension():
	var count := [0]
	new_api = func():
		count[0] += 1
		return WrappedApi.new() if count[0] % 2 else SceneMultiplayer.new()
	await play(_load_in_turn.bind(0))


func test_a_game_that_reads_raw_packets_gets_none_of_warys():
	new_api = new_listening_api
	await play(_load_in_turn.bind(0))


func test_a_game_may_begin_to_read_raw_packets_later():
	await play(_listens_later)


func _listens_later():
	var agents := await post()
	var packets := record(client.multiplayer.peer_packet)
	await ticks(SETTLE)
	packets.clear()
	await _check_syncs(agents)
	check_eq(packets, [])


func test_a_link_may_drop_and_return():
	for gap in [0, 30]:
		await play(_relink.bind(gap))


func _relink(gap: int):
	var agents := await post()
	var changes := record(replicator_of(agents[1]).relevance_changed)
	peer_of(server).unlink(peer_of(client))
	await ticks(gap)
	peer_of(server).link(peer_of(client))
	agents[0].get_parent().position = server.at(Vector2(4, 4))
	agents[0].active = false
	await _check_syncs(agents)
	await ticks(SETTLE)
	check_agree(agents)
	check_eq(changes, [[false], [true]])


func test_branches_may_be_freed_in_any_order():
	for steps in [
		["free", "close", "unset"],
		["free", "unset", "close"],
		["close", "free", "unset"],
		["close", "unset", "free"],
		["unset", "free", "close"],
		["unset", "close", "free"],
	]:
		for first in 2:
			await play(_take_down.bind(steps, first))


func _take_down(steps: Array, first: int):
	var agents := await post()
	agents[0].patrol_path = server.route([Vector2.ZERO, Vector2(20, 0)])
	var branches := sides.map(func(side): return side.get_parent())
	var paths := branches.map(func(branch): return branch.get_path())
	var apis := sides.map(func(side): return side.multiplayer)
	for api in apis:
		api.multiplayer_peer.delay = 5
	await until(func(): return client.where(agents[1]).x > 0.1, 3)
	for index in [first, 1 - first]:
		for step in steps:
			match step:
				"free":
					branches[index].free()
				"close":
					apis[index].multiplayer_peer.close()
				"unset":
					get_tree().set_multiplayer(null, paths[index])
			await ticks(SETTLE)


func test_a_branch_may_be_freed_whose_server_is_the_main_api():
	await play(_main_server)


func _main_server():
	var ends := [MeshLan.MeshPeer.new(1), MeshLan.MeshPeer.new(2)]
	ends[0].link(ends[1])
	ends[0].delay = 5
	multiplayer.multiplayer_peer = ends[0]
	client.multiplayer.multiplayer_peer = ends[1]
	var level := Outpost.new(client.is_flat)
	get_tree().root.add_child(level)
	var agents := [level.post(Vector2.ZERO), client.post(Vector2.ZERO)]
	agents[0].patrol_path = level.route([Vector2.ZERO, Vector2(20, 0)])
	await until(func(): return client.where(agents[1]).x > 0.1, 3)
	client.get_parent().free()
	await seconds(1)
	level.free()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func test_a_freed_branch_may_come_back_on_the_same_connection():
	for make_api in [SceneMultiplayer.new, WrappedApi.new]:
		new_api = make_api
		for index in 2:
			await play(_come_back.bind(index))


func _come_back(index: int):
	var agents := await post()
	var is_flat := server.is_flat
	var title: String = sides[index].get_parent().name
	sides[index].get_parent().free()
	await ticks(SETTLE)
	if index == 0:
		check(not replicator_of(agents[1]).is_relevant())
	else:
		agents[0].get_node("../Health").health = 70
		await ticks(SETTLE)
	var branch := SubViewport.new()
	branch.name = title
	branch.own_world_3d = true
	lan.add_child(branch)
	var level := Outpost.new(is_flat)
	branch.add_child(level)
	agents[index] = level.post(Vector2.ZERO)
	await _check_syncs(agents)


func test_an_api_may_be_installed_over_guards_that_are_already_there():
	await play(_install_later)


func _install_later():
	var api := server.multiplayer
	var path := server.get_parent().get_path()
	get_tree().set_multiplayer(null, path)
	var agent := server.post(Vector2.ZERO)
	await ticks(SETTLE)
	get_tree().set_multiplayer(api, path)
	await _check_syncs([agent, client.post(Vector2.ZERO)])


func test_a_replicator_and_an_agent_need_no_names():
	await play(_unnamed)


func _unnamed():
	for is_under_agent in [false, true]:
		var healths := []
		for side in sides:
			var body: Node = side.character()
			body.name = "Guard"
			var agent: Node = side.make("WaryAgent")
			healths.append(WaryHealth.new())
			body.add_child(agent)
			body.add_child(healths[-1])
			(agent if is_under_agent else body).add_child(WaryReplicator.new())
			side.put(body, Vector2.ZERO)
		healths[0].health = 40
		await ticks(SETTLE)
		check_eq(healths[1].health, 40)


func test_a_body_with_no_name_is_reported():
	await play(_unnamed_body)


func _unnamed_body():
	expect_message(["@CharacterBody%s@" % ("2D" if server.is_flat else "3D"), "engine made up"])
	for side in sides:
		side.post(Vector2(5, 5))
		side.add_child(side.new_guard())
	await ticks(SETTLE)


func test_a_guard_may_be_renamed():
	await play(_rename)


func _rename():
	var agent := server.post(Vector2.ZERO)
	await ticks(SETTLE)
	agent.get_parent().name = "Captain"
	var body: Node = client.new_guard()
	body.name = "Captain"
	await _check_syncs([agent, client.put(body, Vector2.ZERO).get_node("Agent")])

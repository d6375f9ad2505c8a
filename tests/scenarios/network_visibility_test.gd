extends "res://support/peers.gd"
## Which peers are told of a guard.


func test_range():
	await play(_range)


func _range():
	var players := admit(client, Vector2(-20, 0))
	server.post(Vector2.ZERO).get_node("../Replicator").visibility_range = 10
	var agents := [server.agents[0], client.post(Vector2.ZERO)]
	var replicator: Node = agents[1].get_node("../Replicator")
	var changes := record(replicator.relevance_changed)
	agents[0].get_node("../Health").health = 80
	for step in [[10.5, false], [9.5, true], [10.5, true], [11.5, false]]:
		move(players, Vector2(-step[0], 0))
		await ticks(SETTLE)
		check_eq(replicator.is_relevant(), step[1], "at %s m" % step[0])
	check_eq(changes, [[true], [false]])
	check_eq(agents[1].get_node("../Health").health, 80)
	check(agents[0].get_node("../Replicator").is_relevant())
	agents[0].move_to(server.at(Vector2(5, 0)))
	await seconds(2)
	check_near(client.where(agents[1]), Vector2.ZERO, 0.02)


func test_filter():
	await play(_filter)


func _filter():
	await join()
	var agents := await post()
	var allowed := [id_of(client)]
	agents[0].get_node("../Replicator").visibility_filter = func(peer): return peer in allowed
	await ticks(SETTLE)
	agents[0].get_node("../Health").health = 0
	await ticks(SETTLE)
	check_agree(agents.slice(0, 2))
	check_eq(agents[2].get_state(), Wary.STATE_IDLE)
	check(not agents[2].get_node("../Replicator").is_relevant())
	allowed.append(id_of(sides[2]))
	await ticks(SETTLE)
	check_agree(agents)


func test_a_broken_filter_is_reported_once_and_cleared():
	await play(_broken)


func _broken():
	var gone := Node.new()
	var filters := [func(_peer): return "yes", func(): return true, gone.has_meta]
	for index in filters.size():
		var agents := await post({}, Vector2(0, 3 * index))
		var title := "Broken%d_%s" % [index, server.is_flat]
		for agent in agents:
			agent.get_parent().name = title
		expect_message([title, "visibility_filter"])
		var replicator: Node = agents[0].get_node("../Replicator")
		replicator.visibility_filter = filters[index]
		if index == 2:
			gone.free()
		await seconds(1)
		check(replicator.visibility_filter.is_null())
		check(agents[1].get_node("../Replicator").is_relevant())


func test_a_handler_of_relevance_may_call_back_free_its_guard_and_spawn_another():
	await play(_handler)


func _handler():
	var agents := await post()
	var body: Node = agents[1].get_parent()
	var id := body.get_instance_id()
	var handle := func(_is_relevant):
		agents[1].initialize(null)
		client.post(Vector2(5, 5))
		client.remove_child(body)
		body.queue_free()
	body.get_node("Replicator").relevance_changed.connect(handle, CONNECT_ONE_SHOT)
	agents[0].get_node("../Replicator").visibility_filter = func(_peer): return false
	await ticks(SETTLE)
	check(not is_instance_id_valid(id))
	check_eq(client.agents.size(), 2)

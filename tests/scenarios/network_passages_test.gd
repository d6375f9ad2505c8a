extends "res://support/meshed_peers.gd"
## Doors, ladders and lifts on several peers.

const Storeys := preload("res://support/storeys.gd")
const NORTH := Vector2(0, -5)
const SOUTH := Vector2(0, 5)
const SIGNALS := [
	"opened",
	"closed",
	"climb_started",
	"climb_finished",
	"called",
	"arrived",
	"rider_entered",
	"rider_exited",
]

var builder: Storeys


## Replaces a side's level by one with a "door", a "ladder" or a "lift", and returns that.
func _build(side: Outpost, kind: String) -> Node:
	for child in side.get_children():
		child.free()
	side._walls.clear()
	builder = Storeys.new()
	side.add_child(builder, true)
	builder.stage = side
	side.set_meta(&"ground", "2d" if side.is_flat else "3d")
	return (await builder.rooms([0], [0]))[0] if kind == "door" else await builder.call(kind)


func _build_all(kind: String) -> Array:
	var nodes := []
	for side in sides:
		nodes.append(await _build(side, kind))
	await ticks(SETTLE)
	return nodes


## A list that grows by each of a passage's signals, with nodes as their names.
func _news(node: Node) -> Array:
	var news := []
	for title in SIGNALS.filter(node.has_signal):
		var note := func(first, second = ""):
			news.append(
				("%s %s %s" % [title, first.name if first is Node else first, second]).strip_edges()
			)
		node.connect(title, note)
	return news


func _guards(point, owning := server, settings := {}) -> Array:
	var agents := []
	for side in sides:
		var body: Node = side.new_guard(settings.merged({jump_height = 0.0, drop_height = 0.5}))
		body.position = point
		body.set_multiplayer_authority(id_of(owning))
		side.add_child(body, true)
		agents.append(body.get_node("Agent"))
	await ticks(SETTLE)
	return agents


func _go(agent: Node, goal, watch := func(): pass) -> int:
	var results := record(agent.move_finished)
	agent.move_to(goal)
	var has_ended := func():
		watch.call()
		return results
	await until(has_ended, 40)
	await seconds(1.5)
	return results[0][0] if results else -1


func _check_same_place(nodes: Array) -> void:
	for node in nodes.slice(1):
		check(node.get_parent().transform.is_equal_approx(nodes[0].get_parent().transform))


func _was_sent(side: Node, text: String) -> bool:
	var code := text.to_utf8_buffer().hex_encode()
	return peer_of(side).received.any(func(bytes): return code in bytes.hex_encode())


func test_a_client_shows_a_door_that_a_guard_goes_through():
	await play(_through_a_door.bind(0))


func test_a_clients_guard_opens_the_servers_door():
	await play(_through_a_door.bind(1))


func _through_a_door(owner_index: int):
	var doors := await _build_all("door")
	var agents := await _guards(server.at(SOUTH), sides[owner_index])
	var news := doors.map(_news)
	var ratios := {}
	var watch := func():
		ratios[doors[1].get_open_ratio()] = true
		check_near(doors[1].get_open_ratio(), doors[0].get_open_ratio(), 0.15)
	check_eq(await _go(agents[owner_index], server.at(NORTH), watch), Wary.MOVE_ARRIVED)
	check_eq(news, [["opened Guard", "closed Guard"], ["opened Guard", "closed Guard"]])
	check(ratios.size() > 20, "it swings smoothly")
	_check_same_place(doors)


func test_only_changes_are_sent_and_only_the_authority_gives_orders():
	await play(_orders)


func _orders():
	var doors := await _build_all("door")
	var news := _news(doors[1])
	peer_of(client).received.clear()
	doors[1].open()
	doors[1].locked = true
	await seconds(1)
	check_eq([doors[0].is_open(), doors[1].is_open(), doors[1].locked], [false, false, false])
	check_eq(peer_of(client).received.size(), 0)
	doors[0].open()
	await seconds(1)
	check_eq(peer_of(client).received.size(), 2, "it starts, and it ends")
	doors[0].locked = true
	doors[1].close()
	await seconds(1)
	check_eq([doors[1].get_open_ratio(), doors[1].locked, news], [1.0, true, ["opened <null>"]])
	_check_same_place(doors)
	client.multiplayer.multiplayer_peer = null
	await ticks(2)
	doors[1].close()
	await seconds(1)
	check_eq(doors[1].get_open_ratio(), 0.0, "offline, it is its own")


func test_a_door_that_waits_for_someone_waits_everywhere():
	await play(_held)


func _held():
	var doors := await _build_all("door")
	doors[0].open()
	await seconds(1)
	var player := server.admit(1, Vector2(0.1, 0))
	await ticks(5)
	doors[0].close()
	await seconds(1)
	check_eq([doors[1].is_open(), doors[1].get_open_ratio()], [false, 1.0])
	player.position = server.at(SOUTH)
	await seconds(1)
	check_eq(doors[1].get_open_ratio(), 0.0)


func test_late_joiners_and_peers_that_return_catch_up():
	await play(_catches_up)


func _catches_up():
	var lifts := await _build_all("lift")
	peer_of(server).unlink(peer_of(client))
	lifts[0].call_to(1)
	lifts[0].enabled = false
	await seconds(3)
	check_eq(lifts[1].get_stop(), 0)
	var news := _news(lifts[1])
	peer_of(server).link(peer_of(client))
	lifts.append(await _build(await join(), "lift"))
	await ticks(SETTLE)
	for lift in lifts:
		check_eq([lift.get_stop(), lift.enabled], [1, false])
	check_eq(news, ["arrived 1"])
	_check_same_place(lifts)
	lifts[1].call_to(0)
	await seconds(0.5)
	check_eq(lifts[1].get_stop(), 1)


func test_a_door_names_nobody_whom_a_peer_may_not_know_of():
	await play(_secrets)


func _secrets():
	var doors := await _build_all("door")
	var news := _news(doors[1])
	var own := admit(client)
	var rival := admit(server)
	own[0].add_child(WaryHealth.new())
	peer_of(client).received.clear()
	doors[0].open(rival[0])
	await seconds(1)
	doors[0].close(own[0])
	await seconds(1)
	check_eq(news, ["opened <null>", "closed Player2"])
	check(_was_sent(client, "Player2") and not _was_sent(client, "Player1"))
	var agents := await _guards(server.at(SOUTH))
	replicator_of(agents[0]).visibility_range = 10
	await ticks(SETTLE)
	news.clear()
	peer_of(client).received.clear()
	check_eq(await _go(agents[0], server.at(NORTH)), Wary.MOVE_ARRIVED)
	check_eq(news, ["opened <null>", "closed <null>"])
	check(not _was_sent(client, "Guard"))


func test_every_peer_has_the_signals_of_a_ladder_and_a_lift():
	for kind in ["ladder", "lift"]:
		await play(_rides.bind(kind, 0))


func test_a_clients_guard_takes_the_servers_ladder_and_lift():
	for kind in ["ladder", "lift"]:
		await play(_rides.bind(kind, 1))


func _rides(kind: String, owner_index: int):
	var nodes := await _build_all(kind)
	var agents := await _guards(builder.place(9, 3), sides[owner_index])
	var news := nodes.map(_news)
	var watch := func():
		if kind == "lift" and not server.is_flat and nodes[1].get_stop() < 0 and news[1].size() > 2:
			check_near(agents[1].get_parent().position.y, nodes[1].get_parent().position.y, 0.12)
	check_eq(await _go(agents[owner_index], builder.place(-7), watch), Wary.MOVE_ARRIVED)
	var ride := ["rider_entered Guard", "called 0", "arrived 0", "rider_exited Guard"]
	var climb := ["climb_started Guard false", "climb_finished Guard"]
	var expected := climb if kind == "ladder" else ["called 1", "arrived 1"] + ride
	check_eq(news, [expected, expected])


func test_a_clients_guard_gives_up_on_a_door_that_is_not_opened_for_it():
	await play(_refused)


func _refused():
	var doors := await _build_all("door")
	for door in doors:
		door.key = "brass"
	doors[0].locked = true
	var agents := await _guards(server.at(SOUTH), client)
	agents[1].profile.door_keys = ["brass"]
	await ticks(2)
	check_eq(await _go(agents[1], server.at(NORTH)), Wary.MOVE_UNREACHABLE)
	check(not doors[0].is_open(), "the server's copy of the guard has no key")
	agents[0].profile.door_keys = ["brass"]
	await seconds(10)
	check_eq(await _go(agents[1], server.at(NORTH)), Wary.MOVE_ARRIVED)


func test_a_passage_that_one_side_lacks_is_silent_and_holds_nobody_for_ever():
	await play(_lacking)


func _lacking():
	var lift := await _build(client, "lift")
	var goal = builder.place(-7)
	var start = builder.place(9, 3)
	(await _build(server, "door")).open()
	var agents := await _guards(start, client)
	check_eq(await _go(agents[1], goal), Wary.MOVE_UNREACHABLE)
	check_eq(lift.get_stop(), 0)
	var late := await _build(server, "lift")
	late.call_to(1)
	await seconds(3.5)
	check_eq(lift.get_stop(), 1)


func test_a_client_may_own_a_door_until_it_leaves():
	await play(_owned)


func _owned():
	await join()
	var doors := await _build_all("door")
	for door in doors:
		door.set_multiplayer_authority(id_of(client))
	await ticks(2 * SETTLE)
	doors[1].open()
	await seconds(1)
	check_eq(doors.map(func(door): return door.get_open_ratio()), [1.0, 1.0, 1.0])
	peer_of(client).close()
	await ticks(2 * SETTLE)
	doors[0].close()
	await seconds(1)
	check_eq([doors[2].get_multiplayer_authority(), doors[2].get_open_ratio()], [1, 0.0])


func test_a_door_needs_no_name():
	await play(_unnamed)


func _unnamed():
	var doors := []
	for old in await _build_all("door"):
		doors.append(server.make("WaryDoor"))
		old.add_sibling(doors[-1])
		old.free()
	await ticks(SETTLE)
	doors[0].open()
	await seconds(1)
	check_eq(doors[1].get_open_ratio(), 1.0)

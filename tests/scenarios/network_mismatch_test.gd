extends "res://support/meshed_peers.gd"
## Peers whose builds differ. A side with no guards stands in for another version of Wary.


## What receives RPCs where another version's hub would.
class OtherHub:
	extends Node

	var packets := []

	func _init():
		for method in [&"reliable", &"unreliable"]:
			rpc_config(method, {rpc_mode = MultiplayerAPI.RPC_MODE_ANY_PEER})

	func reliable(packet):
		packets.append(packet)

	func unreliable(_packet):
		pass


func _select(side: Node, titles: Array, drawn: String) -> WaryVariantSelector:
	var selector := WaryVariantSelector.new()
	for title in titles:
		var variant := WaryVariant.new()
		variant.resource_name = title
		variant.weight = float(title == drawn)
		selector.variants.append(variant)
	var body: Node = side.new_guard()
	body.add_child(selector, true)
	side.put(body, Vector2(0, 2 * side.get_child_count()))
	return selector


func _other_hub(side: Node) -> OtherHub:
	var hub := OtherHub.new()
	hub.name = "WaryHub"
	side.add_sibling(hub)
	return hub


func _hello(protocol: int, version: String, wants_answer: bool) -> PackedByteArray:
	var head := PackedByteArray([protocol, 255, version.length()])
	return head + version.to_ascii_buffer() + PackedByteArray([int(wants_answer), 0, 1])


## Each dimension has its own sides, and so its own error.
func _expect_error(side: Node, fragments: Array) -> void:
	expect_message([str(side.get_parent().get_path()) + "/"] + fragments)


func test_variants_are_matched_by_identity():
	await play(_reordered)


func _reordered():
	_select(server, ["rifle", "sniper"], "sniper")
	var selector := _select(client, ["rifle", "medic", "sniper"], "rifle")
	await ticks(SETTLE)
	check_eq(selector.get_variant(), selector.variants[2])


func test_a_missing_variant_is_one_error_on_each_side():
	await play(_missing)


func _missing():
	_expect_error(server, ['peer 2\'s variants lacks "sniper"', "same variants"])
	_expect_error(client, ['variants lacks "sniper", which peer 1 has drawn', "same variants"])
	var selectors := []
	for index in 3:
		_select(server, ["rifle", "sniper"], "sniper")
		selectors.append(_select(client, ["rifle", "medic"], "medic"))
	await seconds(1)
	for selector in selectors:
		check_eq(selector.get_variant(), null)
		check(selector.get_node("../Replicator").is_relevant())


func test_a_client_of_another_version_is_told_so_and_sent_nothing():
	new_api = new_listening_api
	await play(_other_client.bind(2, "7.0.1"))
	await play(_other_client.bind(9, "7.0.1"))


func _other_client(protocol: int, version: String):
	_expect_error(server, ["peer 2 has Wary 7.0.1 (protocol %d)" % protocol, "same version"])
	server.post(Vector2.ZERO)
	var hub := _other_hub(client)
	await ticks(2)
	var follow := PackedByteArray([2, 0, 1, 0, 0, 13]) + "Outpost/Guard".to_ascii_buffer()
	for packet in [_hello(protocol, version, true), _hello(protocol, version, true), follow]:
		hub.rpc_id(1, &"reliable", packet)
	await ticks(SETTLE)
	check_eq(hub.packets.map(func(it): return it.slice(0, 2)), [PackedByteArray([2, 255])])


func test_a_server_of_another_version_is_one_error():
	new_api = new_listening_api
	await play(_other_server)


func _other_server():
	_expect_error(client, ["peer 1 has Wary 7.0.1 (protocol 9)", "same version"])
	var hub := _other_hub(server)
	var agent := client.post(Vector2.ZERO)
	await until(func(): return hub.packets, 1)
	hub.rpc_id(2, &"reliable", _hello(9, "7.0.1", false))
	await seconds(2)
	check_eq(hub.packets.size(), 1, "it goes on greeting")
	check(not replicator_of(agent).is_relevant())


func test_a_client_of_the_first_release_is_one_error_and_is_sent_its_own():
	await play(_first_client)


func _first_client():
	_expect_error(server, ["peer 2 has Wary 0.1.0 (protocol 1)"])
	server.post(Vector2.ZERO)
	var hub := _other_hub(client)
	await ticks(2)
	for number in 2:
		hub.rpc_id(1, &"reliable", PackedByteArray([1, 0, 1, 0, number, 1, 71]))
	await ticks(SETTLE)
	check_eq(hub.packets.filter(func(it): return it is String and "same version" in it).size(), 1)


func test_a_server_of_the_first_release_is_found_out():
	await play(_first_server)


func _first_server():
	_expect_error(client, ["peer 1 has Wary 0.1.0 (protocol 1)"])
	var hub := _other_hub(server)
	client.post(Vector2.ZERO)
	var path := "Outpost/Guard/Replicator"
	var request := PackedByteArray([1, 0, 1, 0, 0, path.length()]) + path.to_ascii_buffer()
	await until(func(): return request in hub.packets, 12)
	hub.rpc_id(2, &"reliable", PackedByteArray([1, 1, 0, 1, 8, 1]))
	await ticks(SETTLE)
	check(hub.packets[-1] is String and "same version" in hub.packets[-1])

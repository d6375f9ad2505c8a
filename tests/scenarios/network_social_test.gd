extends "res://support/meshed_peers.gd"
## Zones, disguises, statuses and civilians on several peers.

const CIVILIAN := {is_civilian = true}


func _zones(allowed: Array) -> Array:
	return sides.map(_zone.bind(allowed))


func _zone(side: Node, allowed: Array) -> Node:
	var zone: Node = side.make("WaryZone")
	zone.name = "Zone"
	zone.size *= 4
	zone.allowed_disguises = allowed
	return side.put(zone, Vector2.ZERO)


func _targets(bodies: Array) -> Array:
	return bodies.map(func(body): return body.get_child(1))


func _read(targets: Array, property: String) -> Array:
	var read := func(it): return it.get_status() if property == "status" else it.get(property)
	return targets.map(read)


func test_each_player_is_told_of_its_own_disguise_and_status_only():
	await play(_two_players)


func _two_players():
	var rival := await join()
	_zones(["waiter", "chef"])
	var agents := await post()
	var learned := agents.map(func(it): return record(it.crime_learned))
	var bodies := [await admit(client), await admit(rival)]
	var first := _targets(bodies[0])
	var second := _targets(bodies[1])
	var changes := (first + second).map(func(it): return record(it.status_changed))
	first[0].disguise = &"waiter"
	second[0].disguise = &"chef"
	await ticks(SETTLE)
	move(bodies[0], IN_VIEW)
	move(bodies[1], IN_VIEW + Vector2.DOWN)
	await seconds(2)
	check_eq(_read(first + second, "disguise"), [&"waiter", &"waiter", &"", &"chef", &"", &"chef"])
	check_eq(changes, [[], [], [], [], [], []])
	Wary.report_crime(bodies[0][0], &"assault")
	await ticks(SETTLE)
	var hunted := Wary.STATUS_HUNTED
	check_eq(_read(first + second, "status"), [hunted, hunted, 0, 0, 0, 0])
	check_eq(changes.slice(2), [[], [], [], []])
	check_eq(learned.map(func(it): return it.size()), [1, 1, 0])
	first[0].pardon()
	await ticks(SETTLE)
	check_eq(_read(first, "status"), [0, 0, 0])


func test_a_client_cannot_dress_itself_or_report_a_crime():
	await play(_cheat)


func _cheat():
	_zones(["waiter"])
	var agents := await post()
	var bodies := await admit(client)
	var targets := _targets(bodies)
	targets[1].disguise = &"waiter"
	Wary.report_crime(bodies[1], &"assault")
	await ticks(SETTLE)
	move(bodies, IN_VIEW)
	await until_state(agents[0], Wary.STATE_COMBAT)
	await ticks(SETTLE)
	check_eq([targets[0].disguise, targets[1].get_status()], [&"", Wary.STATUS_HUNTED])
	check_eq(agents[0].get_known_crimes().map(func(it): return it.kind), [&"intrusion"])


func test_a_late_joiner_gets_a_zones_rules_and_a_leaver_loses_its_status():
	await play(_change_rules)


func _change_rules():
	var zones := _zones(["waiter"])
	zones[0].allowed_disguises = ["chef"]
	zones[0].kind = Wary.ZONE_TRESPASSING
	zones.append(_zone(await join(), ["waiter"]))
	await ticks(SETTLE)
	for zone in zones:
		check_eq([zone.kind, Array(zone.allowed_disguises)], [Wary.ZONE_TRESPASSING, ["chef"]])
	zones[0].enabled = false
	var agents := await post()
	var targets := _targets(await admit(client, IN_VIEW))
	await until_state(agents[0], Wary.STATE_COMBAT)
	await ticks(SETTLE)
	check_eq([zones[1].enabled, targets[1].get_status()], [false, Wary.STATUS_HUNTED])
	agents[1].get_parent().free()
	client.multiplayer.multiplayer_peer.close()
	await ticks(SETTLE)
	check_eq(targets[1].get_status(), Wary.STATUS_UNNOTICED)


func test_every_peer_sees_a_civilian_panic_and_lose_its_clothes():
	await play(_panic)


func _panic():
	var agents := await post(CIVILIAN.merged({outfit = &"guest", flee_distance = 3.0}))
	var bodies := await admit(client, IN_VIEW)
	await ticks(SETTLE)
	Wary.report_crime(bodies[0], &"weapon")
	await until(func(): return agents[1].is_panicking() and agents[1].is_crouching(), 8)
	agents[0].knock_out(60)
	await ticks(SETTLE)
	var targets := _targets(bodies)
	check(not targets[1].take_disguise(agents[1].get_parent()))
	check(targets[0].take_disguise(agents[0].get_parent()))
	await ticks(SETTLE)
	check_eq([agents[1].is_stripped(), targets[1].disguise], [true, &"guest"])

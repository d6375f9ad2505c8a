extends "res://support/meshed_peers.gd"
## Smart objects, hiding places and alarms on several peers.

const SIGNALS := [
	"use_started",
	"use_finished",
	"entered",
	"left",
	"searched",
	"found",
	"phase_changed",
	"raised",
	"reinforcements_requested",
]


func _place(side: Node, kind: String, point: Vector2, settings := {}) -> Node:
	var node: Node = side.make(kind)
	node.name = kind
	for key in settings:
		node.set(key, settings[key])
	return side.put(node, point)


func _place_on_all(kind: String, point: Vector2, settings := {}) -> Array:
	return sides.map(_place.bind(kind, point, settings))


## A list that grows by each of an object's signals, with nodes as their names.
func _news(node: Node) -> Array:
	var news := []
	for title in SIGNALS.filter(node.has_signal):
		var name_of := func(it): return String(it.name) if it is Node else it
		node.connect(title, func(...arguments): news.append([title] + arguments.map(name_of)))
	return news


func test_every_peer_gets_a_use_and_its_barks():
	await play(_converse)


func _converse():
	var chat := {tags = ["chat"], duration = 2.0, cooldown = 60.0, barks = ["hello", "goodbye"]}
	var objects := _place_on_all("WarySmartObject", Vector2(2, 1), chat)
	var news := objects.map(_news)
	var said := []
	for side in sides:
		said.append([])
		for index in 2:
			var body: Node = side.new_guard({activities = ["chat"]})
			body.name = "Guard%d" % index
			side.put(body, Vector2(0, 2 * index))
			body.get_node("Agent").barked.connect(said[-1].append)
	await until(func(): return news[1].size() == 4, 10)
	check_eq(news[0].map(func(it): return it[0]).count("use_finished"), 2)
	news.map(func(it): it.sort())
	check_eq(news[1], news[0])
	check_eq(said[1], [&"hello", &"goodbye"])


func test_a_peer_learns_of_its_own_hiding_and_of_nobody_elses():
	await play(_hide)


func _hide():
	var rival := await join()
	var lockers := _place_on_all("WaryHidingPlace", Vector2(5, 5))
	var news := lockers.map(_news)
	var players := await admit(sides[1])
	await ticks(SETTLE)
	check(not lockers[1].enter(players[1]) and lockers[0].enter(players[0]))
	await ticks(SETTLE)
	check_eq([lockers[1].get_occupants(), lockers[2].get_occupants()], [[players[1]], []])
	lockers[0].leave(players[0])
	await ticks(SETTLE)
	check_eq(news[1], news[0])
	check_eq([news[0].size(), news[sides.find(rival)]], [2, []])


func test_every_peer_and_a_late_joiner_get_an_alarms_phase_but_not_its_orders():
	await play(_sound)


func _sound():
	var settings := {alert_time = 3.0, alert_reinforcements = 1}
	var alarms := _place_on_all("WaryAlarm", Vector2(5, 5), settings)
	var news := alarms.map(_news)
	await ticks(SETTLE)
	alarms[1].raise(server.at(Vector2.ONE))
	check_eq(news[1], [])
	alarms[0].raise(server.at(Vector2.ONE))
	alarms[0].enabled = false
	await seconds(1)
	check_eq(news[1], [["phase_changed", Wary.ALARM_CALM, Wary.ALARM_ALERT], ["raised", null]])
	check_eq(news[0][-1][0], "reinforcements_requested")
	check_near(alarms[1].get_time_left(), alarms[0].get_time_left(), 0.2)
	check(not alarms[1].enabled and not alarms[1].get_location().is_finite())
	var late := _place(await join(), "WaryAlarm", Vector2(5, 5), settings)
	await seconds(3)
	check_eq([alarms[1].get_phase(), late.get_phase()], [Wary.ALARM_EVASION, Wary.ALARM_EVASION])
	check_near(late.get_time_left(), alarms[0].get_time_left(), 0.2)

extends "res://support/objects.gd"
## What the handler of a smart object's, a hiding place's, an alarm's or a clock's signal may do.

const HASTY := {activities = ["seat"], reaction_time = 0.0, look_around_time = 0.1}
const SIGNALS := 16


func test_a_handler_may_free_or_remove_its_node_free_the_guard_call_back_or_load():
	stage = Stage.new(false)
	add_child(stage)
	stage.bake(30)
	for action in [_free_node, _remove_node, _free_guard, _call_back, _load]:
		for index in SIGNALS:
			await _play(index, action)


func _free_node(node: Node, _level: Dictionary):
	node.queue_free()


func _remove_node(node: Node, _level: Dictionary):
	node.get_parent().remove_child(node)
	node.queue_free()


func _free_guard(_node: Node, level: Dictionary):
	level.agent.get_parent().queue_free()


func _call_back(_node: Node, level: Dictionary):
	level.bench.enabled = false
	level.bush.leave(level.thief)
	level.bush.enter(level.thief)
	level.alarm.set_phase(Wary.ALARM_CAUTION)
	level.clock.time = 3
	level.lamp.active = false


func _load(_node: Node, level: Dictionary):
	check_eq(Wary.load_state(stage, level.save), OK)


## A guard sits, lights a lamp, finds a thief in a bush and raises the alarm.
func _play(index: int, action: Callable):
	var old := stage.get_children()
	var level := {
		bench = seat(Vector2(1, 0), {duration = 0.1, cooldown = 99.0}),
		bush = place("WaryHidingPlace", Vector2(2, 2), {duration = 0.1}),
		alarm = place("WaryAlarm", Vector2(-1, 2), {duration = 0.1, alert_reinforcements = 1}),
		lamp = place("WaryEvidence", Vector2(5, 0), {kind = Wary.EVIDENCE_LIGHT, active = false}),
		clock = clock(0, 24),
		agent = guard(Vector2.ZERO, HASTY),
		thief = stage.player(Vector2(-9, -9)),
	}
	place("WarySmartObject", Vector2.ZERO, {duration = 0.1}, level.lamp)
	var signals := [level.lamp.restored, level.lamp.noticed]
	for node in [level.bench, level.bush, level.alarm, level.clock]:
		for entry in ClassDB.class_get_signal_list(node.get_class(), true):
			signals.append(Signal(node, entry.name))
	check_eq(signals.size(), SIGNALS)
	var source: Signal = signals[index]
	var handled := []
	var handle := func(..._arguments):
		action.call(source.get_object(), level)
		handled.append(true)
	await ticks(2)
	level.save = Wary.save_state(stage)
	source.connect(handle, CONNECT_ONE_SHOT)
	level.thief.position = level.bush.position
	var steps := {
		0: func(): level.bush.enter(level.thief),
		120: func(): level.lamp.active = true,
		600: func(): stage.noise(Vector2(4, 1), &"gunshot"),
		840: func(): level.thief.position = stage.at(Vector2(8, 3)),
	}
	for tick in 1500:
		if handled:
			break
		steps.get(tick, func(): pass).call()
		await ticks(1)
	check(handled, str(source.get_name()))
	await ticks(20)
	for node in stage.get_children().filter(func(it): return it not in old):
		node.free()
	await ticks(2)

extends "res://support/set.gd"
## What the handler of a signal may do.

const AHEAD := Vector3(0, 0, -8)
const NOISY := {
	lost_target_timeout = 0.3, detection_time = 0.3, magazine_size = 1, reload_time = 0.0
}


## Each is given the guard's agent, and the node to remove.
func actions(thief: Node3D) -> Array:
	var meddle := func(agent: WaryAgent3D, _node):
		agent.get_blackboard().set_value(&"count", randi())
		agent.get_perception().explain(thief)
		agent.get_memory().remember(thief, AHEAD)
		agent.report_damage(1, thief)
		agent.move_to(Vector3(3, 0, 3))
		if agent.health_ratio > 0:
			agent.set_state(Wary.STATE_SEARCHING)
		agent.initialize(null)
		Wary.report_noise_3d(agent, AHEAD, &"walk")
	var free := func(agent, _node): agent.get_parent().queue_free()
	var remove := func(_agent, node):
		node.get_parent().remove_child(node)
		node.queue_free()
	var spawn := func(_agent, _node): fixed_guard(Vector3(900, 0, 0)).get_alert().raise_alert(1.0)
	return [meddle, free, remove, spawn]


func signals_of(emitter: Object) -> Array:
	var entries := ClassDB.class_get_signal_list(emitter.get_class(), true)
	return entries.map(func(entry): return Signal(emitter, entry.name))


## A guard whose every signal fires in the next few seconds, and those signals.
func noisy_guard() -> Array:
	var agent := guard(Vector3.ZERO, NOISY)
	agent.patrol_path = get_node("Route")
	var signals := []
	for node in [
		agent,
		agent.get_perception(),
		agent.get_alert(),
		agent.get_state_machine(),
		agent.get_blackboard()
	]:
		signals += signals_of(node).filter(func(it): return it.get_name() != &"link_reached")
	return [agent, signals]


func provoke(agent: WaryAgent3D, thief: Node3D) -> void:
	thief.position.z = 100
	await seconds(0.2)
	if is_instance_valid(agent):
		agent.move_to(Vector3(0, 0, -0.5))
	await seconds(0.4)
	var gate := WaryEvidence3D.new()
	gate.kind = Wary.EVIDENCE_DOOR
	gate.position.z = -5
	add_child(gate)
	await ticks(3)
	gate.free()
	thief.position.z = -5
	await seconds(1)
	Wary.report_crime(thief, &"theft")
	await ticks(2)
	thief.position.z = 100
	await seconds(0.6)
	if is_instance_valid(agent):
		var healer := WaryTreeRunner.new()
		healer.tree = WaryTree.from_ron(
			"(root: Sequence(children: [Heal(duration: 0.0), Reload()]))"
		)
		healer.repeat = false
		agent.add_child(healer)
	await ticks(3)
	if is_instance_valid(agent):
		agent.knock_out(0.05)
	await ticks(6)


func test_every_handler_may_call_back_free_the_guard_or_spawn_another():
	field(20)
	route([Vector3.ZERO, AHEAD], Wary.PATROL_LOOP, 9.0)
	var thief := player(AHEAD)
	for action in actions(thief):
		for index in 25:
			var made := noisy_guard()
			var source: Signal = made[1][index]
			var handled := [0]
			var handle := func(..._arguments):
				handled[0] += 1
				action.call(made[0], made[0])
			check_eq(made[1].size(), 25)
			source.connect(handle, CONNECT_ONE_SHOT)
			await provoke(made[0], thief)
			check_eq(handled[0], 1, source.get_name())
			if is_instance_valid(made[0]):
				made[0].get_parent().free()


## An enemy with every other node that has a signal, on the near side of a link, and those signals.
func busy_enemy() -> Array:
	var enemy := WaryEnemy3D.new()
	enemy.profile = profile({detection_time = 0.1, attack_windup = 0.05})
	enemy.deals_damage = false
	enemy.projectile = load("res://addons/wary/projectiles/bullet_3d.tscn")
	var runner := WaryTreeRunner.new()
	runner.tree = WaryTree.from_ron("(root: Wait(duration: 0.1))")
	var selector := WaryVariantSelector.new()
	selector.name = "Selector"
	selector.variants = [WaryVariant.new()]
	enemy.add_child(runner)
	enemy.add_child(selector)
	var gate := WaryEvidence3D.new()
	gate.kind = Wary.EVIDENCE_DOOR
	gate.position = Vector3(0, 1, -3)
	var graph := WaryWaypointGraph3D.new()
	for z in [0, -2]:
		graph.add_child(WaryWaypoint3D.new())
		graph.get_child(-1).position = Vector3(0, 0, z)
	graph.get_child(0).forced_links = [graph.get_child(1)]
	enemy.waypoint_graph = graph
	var level := Node3D.new()
	add_child(level)
	[enemy, gate, graph].map(level.add_child)
	var agent := enemy.get_agent()
	var query := agent.run_query(WaryQuery.from_ron("(generator: RingGenerator())"))
	var signals := [agent.link_reached]
	# `restored` needs a smart object, so object_handlers_test.gd has it.
	for emitter in [enemy, enemy.get_health(), runner, selector, gate, graph, query]:
		signals += signals_of(emitter).filter(func(it): return it.get_name() != &"restored")
	return [agent, signals, level, query]


func exercise(agent: WaryAgent3D, thief: Node3D) -> void:
	var enemy := agent.get_parent()
	var selector := enemy.get_node("Selector")
	var health: WaryHealth = enemy.get_health()
	var steps := [
		func(): selector.variants = [WaryVariant.new()],
		func(): selector.draw(),
		func(): agent.move_to(Vector3(0, 0, -2)),
		func(): enemy.apply_damage(10, thief),
		func(): health.heal(5),
		func(): enemy.apply_damage(999, thief),
	]
	for i in steps.size():
		thief.position.z = -6 if i > 2 else 100
		if [agent, selector, health].all(is_instance_valid):
			steps[i].call()
		await seconds(0.6 if i in [2, 3] else 0.2)


func test_so_may_the_handlers_of_every_other_node():
	ground()
	# Too high to jump and too low to hide behind, so the way over is the forced link.
	box(Vector3(0, 0.4, -1), Vector3(40, 0.8, 0.2))
	var thief := player(AHEAD)
	for action in actions(thief):
		for index in 13:
			var made := busy_enemy()
			var source: Signal = made[1][index]
			var handled := [0]
			var handle := func(..._arguments):
				handled[0] += 1
				action.call(
					made[0], source.get_object() if source.get_object() is Node else made[0]
				)
			check_eq(made[1].size(), 13)
			source.connect(handle, CONNECT_ONE_SHOT)
			await exercise(made[0], thief)
			check_eq(handled[0], 1, str(source))
			made[2].free()


func test_a_handler_may_free_other_guards_and_the_target_at_once():
	field()
	var agents := []
	for i in 20:
		agents.append(guard(Vector3(i * 0.1, 0, 0)))
	var thief := player(AHEAD)
	var massacre := func(target, _attack, survivor):
		target.free()
		for agent in agents:
			if agent != survivor:
				agent.get_parent().free()
		agents.assign([survivor])
	for agent in agents:
		agent.attack_requested.connect(massacre.bind(agent))
	await until(func(): return agents.size() == 1, 4)
	await until_state(agents[0], Wary.STATE_SEARCHING, 1)
	check(not is_instance_valid(thief))


func test_handlers_that_answer_each_other_for_ever_do_not_hang():
	var agent := fixed_guard()
	var count := [0]
	var flip := func(old_state, _new_state):
		count[0] += 1
		agent.set_state(old_state)
	agent.state_changed.connect(flip)
	agent.set_state(Wary.STATE_SEARCHING)
	var at_once: int = count[0]
	await ticks(3)
	check(at_once > 1 and count[0] > at_once)


func test_an_order_that_a_handler_replaces_does_not_end_the_await_of_the_next():
	field()
	var agent := guard()
	var results := record(agent.move_finished)
	agent.move_to(Vector3(1, 0, 0))
	await agent.move_finished
	for x in [2, 3]:
		agent.move_to(Vector3(9, 0, 0))
		agent.move_to(Vector3(x, 0, 0))
		check_eq(await agent.move_finished, Wary.MOVE_ARRIVED)
		check_near(where(agent).x, x, 0.35)
	check_eq(results.count([Wary.MOVE_CANCELLED]), 2)


func test_a_handler_that_answers_each_end_with_two_orders_does_not_hang():
	field()
	var agent := guard()
	var count := [0]
	var reorder := func(_result):
		for order in 2:
			count[0] += 1
			agent.move_to(Vector3(count[0] % 5, 0, 9))
	agent.move_finished.connect(reorder)
	agent.move_to(Vector3(1, 0, 0))
	agent.stop()
	var at_once: int = count[0]
	await ticks(2)
	check(at_once > 2 and count[0] > at_once)
	agent.move_finished.disconnect(reorder)

extends "res://support/set.gd"
## Freeing, copying, pooling, pausing and threads.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const AHEAD := Vector3(0, 0, -8)


func guard_scene() -> PackedScene:
	var body := character(Vector3.ZERO)
	var agent := WaryAgent3D.new()
	agent.name = "Agent"
	agent.movement = Wary.MOVEMENT_NONE
	agent.profile = profile({team_enabled = false, reinforcement_range = 0.0})
	var board := WaryBlackboard.new()
	board.initial_values = {pockets = [["key"]]}
	for child in [agent, board, WaryTarget3D.new()]:
		body.add_child(child)
	for child in body.get_children():
		child.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func test_a_target_freed_mid_chase_reads_null():
	field()
	var agent := guard(Vector3.ZERO, {combat_range = 1.2})
	var thief := player(Vector3(0, 0, -14))
	var lost := record(agent.target_lost)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	thief.free()
	check_eq(agent.get_target(), null)
	check_eq(agent.get_blackboard().get_value(&"target_actor"), null)
	await until_state(agent, Wary.STATE_SEARCHING, 0.1)
	check_eq(lost.size(), 1)
	await until_state(agent, Wary.STATE_IDLE, 20)


func test_a_level_unloaded_mid_action_leaves_nothing_behind():
	var counts := []
	for round in 3:
		field()
		var agent := guard()
		agent.patrol_path = route([Vector3.ZERO, AHEAD])
		agent.get_blackboard().set_value(&"loot", Resource.new())
		agent.get_perception().perceived.connect(func(_stimulus): pass)
		player(Vector3(0, 0, -12))
		await until_state(agent, Wary.STATE_COMBAT, 3)
		agent.move_to(Vector3(9, 0, 9))
		Wary.report_noise_3d(agent, AHEAD, &"gunshot")
		for child in get_children():
			child.free()
		await ticks(3)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check_eq(counts[2], counts[1])


func test_instances_and_duplicates_have_their_own_state():
	var scene := guard_scene()
	var bodies := [scene.instantiate(), scene.instantiate()]
	# Out of earshot of the first.
	bodies[1].position.x = -9
	for body in bodies:
		add_child(body)
	var first: WaryAgent3D = bodies[0].get_node("Agent")
	await ticks(3)
	first.get_alert()
	first.get_blackboard().get_value(&"pockets")[0].append("coin")
	first.report_damage(1, null)
	bodies.append(bodies[0].duplicate())
	bodies[2].position.x = 9
	add_child(bodies[2])
	await ticks(3)
	check_eq(first.get_blackboard().get_value(&"pockets"), [["key", "coin"]])
	check_state(first, Wary.STATE_SEARCHING)
	for body in bodies.slice(1):
		var agent: WaryAgent3D = body.get_node("Agent")
		check_eq(agent.get_blackboard().get_value(&"pockets"), [["key"]])
		check_eq([agent.get_state(), agent.get_alert().get_level()], [Wary.STATE_IDLE, 0.0])
		check_eq(agent.home_location, body.position)


func test_a_reparented_or_pooled_guard_keeps_its_state_and_is_stepped_once():
	field()
	var agent := guard()
	var body := agent.get_parent()
	var cart := Node3D.new()
	add_child(cart)
	agent.get_blackboard().set_value(&"rank", "sergeant")
	agent.start_investigation(Vector3(0, 0, -25))
	await seconds(1)
	var states := record_states(agent)
	body.reparent(cart)
	await seconds(0.5)
	cart.remove_child(body)
	var in_state := agent.get_state_machine().get_time_in_state()
	await seconds(5)
	add_child(body)
	check_near(agent.get_state_machine().get_time_in_state(), in_state, 0.02)
	await ticks(5)
	var before := where(agent)
	await seconds(1)
	check_near(where(agent).distance_to(before), 3.0, 0.05)
	check_eq(Performance.get_custom_monitor(&"wary/agents"), 1)
	check_eq([states, agent.get_blackboard().get_value(&"rank")], [[], "sergeant"])


func test_initialize_resets_a_pooled_guard():
	var body := guard_scene().instantiate()
	add_child(body)
	var agent: WaryAgent3D = body.get_node("Agent")
	var thief := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 2)
	agent.health_ratio = 0.1
	agent.get_blackboard().get_value(&"pockets").clear()
	agent.get_blackboard().set_value(&"grudge", 7)
	remove_child(body)
	await ticks(2)
	agent.initialize(profile({sight_range = 3.0}))
	body.position.x = 2
	add_child(body)
	await seconds(2)
	check_state(agent, Wary.STATE_IDLE)
	check_eq([agent.get_alert().get_level(), agent.health_ratio], [0.0, 1.0])
	check_eq(agent.get_memory().get_last_known_location(thief), null)
	check_eq(agent.get_blackboard().get_value(&"pockets"), [["key"]])
	check(not agent.get_blackboard().has_value(&"grudge"))
	check_eq(agent.home_location, Vector3(2, 0, 0))


func test_pause_and_a_time_scale_of_zero_freeze_timers():
	field()
	var agent := guard()
	var halts := [
		func(on): get_tree().paused = on,
		func(on): Engine.time_scale = 0.0 if on else 1.0,
		func(on): agent.get_parent().process_mode = PROCESS_MODE_DISABLED if on else 0,
	]
	agent.get_parent().disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE
	for halt in halts:
		agent.return_to_patrol()
		agent.start_investigation(where(agent) + Vector3(7, 0, 0))
		await seconds(1)
		halt.call(true)
		await ticks(2)
		var frozen := [where(agent), agent.get_state_machine().get_time_in_state()]
		await seconds(8)
		check_eq([where(agent), agent.get_state_machine().get_time_in_state()], frozen)
		halt.call(false)
		check_near(await until_state(agent, Wary.STATE_IDLE, 7), 4.7, 0.2)
		check(where(agent).is_finite() and agent.get_desired_velocity().is_finite())


func test_a_guard_is_loaded_and_instanced_on_other_threads():
	var path := "user://threaded_guard_%d.tscn" % OS.get_process_id()
	ResourceSaver.save(guard_scene(), path)
	var scene := load_on_threads(path)
	DirAccess.remove_absolute(path)
	var running := fixed_guard(Vector3(50, 0, 0))
	var make := func():
		var bodies := []
		for i in 50:
			bodies.append(scene.instantiate())
			bodies[i].get_node("Agent").get_blackboard().set_value(&"number", i)
		return bodies
	var worker := Thread.new()
	worker.start(make)
	while worker.is_alive():
		await ticks(1)
	var bodies: Array = worker.wait_to_finish()
	bodies.map(add_child)
	player(AHEAD)
	await seconds(2)
	for i in bodies.size():
		check_state(bodies[i].get_node("Agent"), Wary.STATE_COMBAT)
		check_eq(bodies[i].get_node("Agent").get_blackboard().get_value(&"number"), i)
	check_state(running, Wary.STATE_IDLE)

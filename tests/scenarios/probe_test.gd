extends "res://support/trees.gd"
## What the debugger and the overlay are told: why states change, and what an agent holds.

const Probe := preload("res://addons/wary/debug/probe.gd")
const Snapshot := preload("res://addons/wary/debug/snapshot.gd")
const AHEAD := Vector3(0, 0, -9)


func _enter_tree():
	Probe.watch(true)


func _exit_tree():
	Probe.watch(false)


func changes_of(agent: Node) -> Array:
	var lines := []
	for entry in Probe.read_log(0):
		if entry.get("agent") == agent.get_instance_id():
			lines.append("{from} > {to}: {reason}".format(entry))
	return lines


func check_change(agent: Node, pattern: String, timeout := 3.0) -> void:
	var has_it := func(): return changes_of(agent).any(func(line): return line.match(pattern))
	await until(has_it, timeout)
	check(has_it.call(), "%s among %s" % [pattern, changes_of(agent)])


func thief(at: Vector3) -> Node3D:
	var body := player(at)
	body.name = "Thief"
	return body


func settled_guard(settings := {}) -> WaryAgent3D:
	var agent := fixed_guard(Vector3.ZERO, settings)
	await ticks(3)
	return agent


func test_sight_gives_distance_points_and_light():
	box(Vector3(0, 0.3, -8), Vector3(3, 0.6, 0.2))
	var target: WaryTarget3D = thief(AHEAD).get_node("Target")
	target.light_mode = Wary.LIGHT_MANUAL
	target.light_level = 0.6
	var agent := await settled_guard()
	await check_change(
		agent, "suspicious > alerted: saw Thief at 9.? m, 2 of 3 points, light 0.6", 5
	)


func test_a_noise_gives_its_kind_and_maker():
	var agent := await settled_guard()
	Wary.report_noise_3d(thief(-AHEAD), -AHEAD, &"gunshot")
	await check_change(agent, 'idle > searching: heard "gunshot" from Thief at 9.0 m')
	var noises := Probe.read_log(0).filter(func(entry): return entry.type == "noise")
	check_eq(noises.map(func(it): return [it.kind, it.position]), [["gunshot", -AHEAD]])


func test_damage_and_then_a_lost_target():
	var agent := await settled_guard()
	agent.report_damage(12, thief(-AHEAD))
	await check_change(agent, "idle > combat: took 12 damage from Thief")
	await check_change(agent, "combat > searching: had not seen Thief for 3 s", 5)


func test_touch():
	var agent := await settled_guard({sight_enabled = false})
	thief(Vector3(0, 0, 0.6))
	await check_change(agent, "idle > combat: bumped into Thief")


func test_an_ally():
	var agent := await settled_guard()
	var ally := fixed_guard(Vector3(4, 0, 0), {sight_enabled = false})
	thief(AHEAD)
	await until_state(agent, Wary.STATE_ALERTED, 3)
	await check_change(ally, "idle > alerted: an ally told of Thief, * m away")


func test_evidence():
	var agent := await settled_guard()
	var door := WaryEvidence3D.new()
	door.name = "Door"
	door.kind = Wary.EVIDENCE_DOOR
	door.position = AHEAD
	add_child(door)
	await check_change(agent, "idle > suspicious: noticed Door at 9.0 m")


func test_an_event():
	var text := 'states: [(name: "nap", parent: "idle")], transitions: [(to: "nap", event: "doze")]'
	var agent := await settled_guard({chart = chart(text)})
	agent.send_event(&"doze")
	await check_change(agent, 'idle > nap: got the event "doze"')


func test_flight():
	field(40)
	var agent := guard()
	thief(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 4)
	agent.health_ratio = 0.2
	await check_change(agent, "combat > fleeing: its health was down to 20 %")


func test_the_leash():
	field(40)
	var agent := guard(Vector3.ZERO, {leash_range = 3.0})
	await ticks(3)
	Wary.report_noise_3d(null, AHEAD, &"gunshot")
	await check_change(agent, "searching > idle: was past its leash of 3 m", 5)


func test_a_script():
	var agent := await settled_guard()
	agent.set_state(Wary.STATE_SEARCHING)
	agent.return_to_patrol()
	await ticks(2)
	check_eq(
		changes_of(agent),
		["idle > searching: the game set it", "searching > idle: the game calmed it"]
	)


func test_inspect_tells_all_and_adds_no_node():
	var foe := thief(AHEAD)
	var agent := await settled_guard({alerted_threshold = 0.5})
	var nodes := get_tree().get_node_count()
	await until_state(agent, Wary.STATE_COMBAT, 3)
	var found := Probe.inspect(agent)
	check_eq([found.body, found.target, found.state_name], [agent.get_parent(), foe, "combat"])
	check_eq([found.level, Array(found.thresholds)], [1.0, [0.25, 0.5, 1.0]])
	check_eq([found.memories[0].target, found.memories[0].in_sight], [foe, true])
	check_eq(found["keys"][&"target_actor"], foe)
	check_eq([found.tree[0].path, found.tree[0].running], ["combat/root:Sequence", true])
	check(found.tree.any(func(row): return not row.running))
	check_eq(get_tree().get_node_count(), nodes)
	check_eq([Probe.list_agents(), Probe.inspect(foe)], [[agent], {}])


func test_nothing_is_recorded_while_nobody_watches():
	Probe.watch(false)
	thief(AHEAD)
	var agent := await settled_guard()
	Wary.report_noise_3d(null, AHEAD, &"gunshot")
	await until_state(agent, Wary.STATE_COMBAT, 3)
	check_eq([Probe.is_recording(), Probe.read_log(0), Probe.inspect(agent).rays], [false, [], []])
	Probe.watch(true)
	await until(func(): return Probe.inspect(agent).rays, 1)


func test_a_snapshot_is_small_and_plain_whatever_the_blackboard_holds():
	var agent := await settled_guard()
	var gone := Node.new()
	var loop := []
	var odd := {
		list = [gone, agent.get_parent(), print],
		loop = loop,
		essay = "word ".repeat(100000),
		many = range(10000),
	}
	for key in odd:
		agent.get_blackboard().set_value(key, odd[key])
	loop.append(loop)
	gone.free()
	var taker := Snapshot.new()
	var snapshot := taker.take(agent)
	loop.clear()
	check_eq(snapshot.blackboard.list, "[(freed), %s, Callable]" % agent.get_parent().name)
	check_eq(snapshot.blackboard.many, "[0, 1, 2, 3, 4, 5, 6, 7, … 10000 in all]")
	check(var_to_bytes(snapshot).size() < 4000)
	check_eq(bytes_to_var(var_to_bytes(snapshot)), snapshot)
	check(taker.new_outlines[snapshot.trees[0][0]])
	taker.new_outlines.clear()
	taker.take(agent)
	check_eq(taker.new_outlines, {}, "an outline goes once")

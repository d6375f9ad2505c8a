extends "res://support/night.gd"
## Bodies, open doors and doused lamps.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const AHEAD := Vector3(0, 0, -7)


func clue(at: Vector3, kind := Wary.EVIDENCE_DOOR, parent: Node = self) -> WaryEvidence3D:
	var made := WaryEvidence3D.new()
	made.position = at
	made.kind = kind
	parent.add_child(made)
	return made


## The body of a guard that has died unseen. Add the living afterward.
func corpse(at: Vector3) -> Node3D:
	var body := fixed_guard(at).get_parent()
	var health := WaryHealth.new()
	health.name = "Health"
	body.add_child(health)
	await ticks(2)
	health.apply_damage(1000, null)
	await ticks(2)
	return body


## Grows by the arguments of each finding by any of them.
func findings(agents: Array) -> Array:
	var found := []
	for agent in agents:
		agent.evidence_found.connect(func(what, kind): found.append([what, kind]))
	return found


func check_found(found: Array, count: int, message := "") -> void:
	await seconds(0.6)
	check_eq(found.size(), count, message)


func test_a_body_is_found_once_and_the_squad_searches_and_stays_wary():
	field(40)
	var body := await corpse(AHEAD)
	var agents := [guard(), guard(Vector3(2, 0, 1)), guard(Vector3(8, 0, 8))]
	agents[2].get_parent().rotation.y = PI
	var found := findings(agents)
	await seconds(1)
	check_eq(found, [[body, Wary.EVIDENCE_BODY]])
	for agent in agents:
		check_state(agent, Wary.STATE_SEARCHING)
		check_eq(agent.get_target(), null)
	await until(func(): return agents.all(func(it): return it.get_state() == Wary.STATE_IDLE), 60)
	check_eq(found.size(), 1)
	for agent in agents:
		var thief := player(where(agent) + heading(agent) * 6)
		check_eq((await explain(agent, thief)).wariness, 1.5)
		thief.free()


func test_one_guard_checks_a_door_or_a_lamp():
	field(40)
	for kind in [Wary.EVIDENCE_DOOR, Wary.EVIDENCE_LIGHT]:
		var agents := [guard(), guard(Vector3(2, 0, 1))]
		var found := findings(agents)
		var thing := clue(AHEAD + Vector3.UP * 2 * (kind - Wary.EVIDENCE_DOOR), kind)
		var noticed := record(thing.noticed)
		await until_state(agents[0], Wary.STATE_SUSPICIOUS, 1)
		await until(func(): return where(agents[0]).distance_to(AHEAD) < 2, 8)
		check_near(where(agents[1]), Vector3(2, 0, 1), 0.1)
		await until_state(agents[0], Wary.STATE_IDLE, 20)
		check_eq([found, noticed], [[[thing, kind]], [[agents[0].get_parent()]]])
		for node in [thing, agents[0].get_parent(), agents[1].get_parent()]:
			node.free()


func test_each_side_notices_once_and_only_friends_mind_a_body():
	var body := await corpse(AHEAD)
	var guards := findings([fixed_guard(), fixed_guard(Vector3.RIGHT)])
	var bandits := findings([fixed_guard(Vector3.LEFT, {faction = &"bandits"})])
	await check_found(guards, 1)
	var gate := clue(AHEAD)
	await seconds(2)
	check_eq(guards, [[body, Wary.EVIDENCE_BODY], [gate, Wary.EVIDENCE_DOOR]])
	check_eq(bandits, [[gate, Wary.EVIDENCE_DOOR]])


func test_nothing_is_noticed_through_a_wall_behind_or_too_far():
	var found := findings([fixed_guard()])
	var screen := wall(0, -6, 9, 0.1)
	for place in [AHEAD, Vector3(0, 2, -6.15), Vector3(0, 1, 4), Vector3(0, 1, -25)]:
		clue(place)
	await check_found(found, 0)
	screen.free()
	await check_found(found, 2)


func test_evidence_is_not_hidden_by_what_it_is_in_or_on():
	ground()
	var found := findings([fixed_guard()])
	clue(Vector3.ZERO, Wary.EVIDENCE_DOOR, box(Vector3(-3, 1, -7), Vector3.ONE * 2))
	await check_found(found, 1, "in its parent")
	clue(box(Vector3(2, 2, -7), Vector3.ONE * 0.3).position)
	await check_found(found, 2, "in a lantern")
	wall(0, -9.5, 9, 1)
	clue(Vector3(0, 0, -9))
	await check_found(found, 3, "at the foot of a wall")


func test_active_arms_it_again_and_moving_does_not():
	var found := findings([fixed_guard()])
	var gate := clue(AHEAD)
	gate.active = false
	await check_found(found, 0)
	gate.active = true
	await check_found(found, 1)
	gate.position.x = 1
	gate.active = true
	await check_found(found, 1)
	gate.active = false
	gate.active = true
	await check_found(found, 2)


func test_a_body_that_is_dragged_away_or_hidden_is_not_found():
	var body := await corpse(AHEAD)
	box(Vector3(4, 0.6, -6), Vector3(3, 1.2, 1))
	body.position.x = 4.5
	var found := findings([fixed_guard()])
	await check_found(found, 0, "behind a crate")
	body.hide()
	body.position.x = 0
	await check_found(found, 0, "hidden")
	var smoke := volume(AHEAD, {opacity = 0.9})
	body.show()
	await check_found(found, 0, "in a bush")
	smoke.free()
	await check_found(found, 1)


func test_darkness_hides_a_body_but_not_a_doused_lamp():
	night(0.02)
	gem(Vector3(0, 0, 100))
	var body := await corpse(AHEAD)
	var found := findings([fixed_guard()])
	var light := bulb(AHEAD + Vector3.UP * 2)
	light.hide()
	var doused := clue(Vector3.ZERO, Wary.EVIDENCE_LIGHT, light)
	await seconds(0.6)
	check_eq(found, [[doused, Wary.EVIDENCE_LIGHT]])
	light.show()
	await seconds(0.6)
	check_eq(found.slice(1), [[body, Wary.EVIDENCE_BODY]])


func test_a_body_that_is_revived_or_freed_is_no_evidence():
	var bodies := [await corpse(AHEAD), await corpse(AHEAD + Vector3.RIGHT)]
	bodies[0].free()
	bodies[1].get_node("Health").health = 100
	await check_found(findings([fixed_guard()]), 0)


func test_it_takes_sight_and_evidence_enabled():
	clue(AHEAD)
	var careless := fixed_guard(Vector3.ZERO, {evidence_enabled = false})
	var found := findings([careless, fixed_guard(Vector3.RIGHT, {sight_enabled = false})])
	await check_found(found, 0)
	careless.profile.evidence_enabled = true
	await check_found(found, 1)


func test_a_handler_may_free_the_evidence_or_the_guard():
	var agent := fixed_guard()
	var other := fixed_guard(Vector3.BACK, {faction = &"bandits"})
	var found := findings([agent, other])
	agent.evidence_found.connect(func(what, _kind): what.free(), CONNECT_ONE_SHOT)
	clue(AHEAD)
	await check_found(found, 2)
	var gate := clue(AHEAD)
	gate.noticed.connect(func(observer): observer.free())
	gate.noticed.connect(func(_observer): gate.active = false)
	await seconds(0.6)
	check(not is_instance_valid(agent) and not is_instance_valid(other))


func test_wrong_constants_are_refused():
	var gate := clue(AHEAD)
	expect_message(["kind is 9", "Wary.EVIDENCE_"])
	gate.set("kind", 9)
	check_eq(gate.kind, Wary.EVIDENCE_DOOR)
	var target := gem()
	expect_message(["light_mode is 3", "Wary.LIGHT_"])
	target.set("light_mode", 3)
	check_eq(target.light_mode, Wary.LIGHT_SCENE)

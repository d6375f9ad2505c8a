extends "res://support/examples.gd"
## The examples on the pages about zones, crimes, civilians and companions.

const IN_VIEW := Vector3(0, 0, -4)


## A player in a public zone, with an example as its script.
func _guest(quote := "") -> CharacterBody3D:
	field()
	var grounds := part(self, WaryZone3D.new())
	grounds.size *= 8
	grounds.kind = Wary.ZONE_PUBLIC
	var body := character(IN_VIEW)
	part(body, WaryTarget3D.new())
	part(body, Node3D.new(), "Pistol").visible = false
	add_child(attach(quote, body) if quote else body)
	return body


func _status(body: Node) -> int:
	return body.get_node("WaryTarget3D").get_status()


func test_a_wardrobe_dresses_whoever_walks_in():
	var body := _guest()
	var wardrobe := attach("social-stealth.md: extends Area3D", Area3D.new())
	wardrobe.collision_mask = WORLD | CHARACTERS
	part(wardrobe, CollisionShape3D.new()).shape = BoxShape3D.new()
	wardrobe.position = IN_VIEW
	add_child(wardrobe)
	await ticks(5)
	check_eq(body.get_node("WaryTarget3D").disguise, &"waiter")


func test_a_guest_sees_the_necklace_go():
	var body := _guest()
	var level := part(self, attach("social-stealth.md: _on_necklace_taken", Node.new()))
	guard(Vector3.ZERO, {is_civilian = true})
	await ticks(5)
	level._on_necklace_taken(body)
	await until(func(): return _status(body) == Wary.STATUS_COMPROMISED, 0.2)


func test_running_draws_a_stare():
	var body := _guest("zones.md: show_conduct")
	var agent := guard()
	body.show_conduct(true, false)
	await until_state(agent, Wary.STATE_SUSPICIOUS, 2)
	body.show_conduct(false, false)
	await until_state(agent, Wary.STATE_IDLE, 20)


func test_a_drawn_pistol_is_a_crime_for_as_long_as_it_is_out():
	var body := _guest("crimes.md: $Pistol")
	body.get_node("Pistol").visible = true
	await seconds(1)
	await until_state(guard(), Wary.STATE_COMBAT, 2)


func test_a_take_down_gets_the_uniform():
	var body := _guest("crimes.md: take_down")
	var agent := guard(Vector3.ZERO, {outfit = &"guard"})
	await ticks(5)
	body.take_down(agent)
	await seconds(1)
	check_eq([body.get_node("WaryTarget3D").disguise, _status(body)], [&"guard", 0])


func test_a_clerk_ducks_and_tells_later():
	var body := _guest()
	var clerk := guard()
	clerk.profile = load(scratch("clerk.ron"))
	var agent := guard(Vector3(30, 0, 0))
	await ticks(5)
	Wary.report_crime(body, &"weapon")
	await seconds(15)
	check_eq([clerk.is_crouching(), agent.get_known_crimes()], [true, []])
	body.position.z = -39
	await until(agent.get_known_crimes, 35)


func test_a_companion_waits_and_comes():
	var body := _guest("companions.md: should_wait")
	var agent := guard(Vector3(0, 0, 6), {faction = &"player"})
	body.command(agent, false)
	await until(func(): return where(agent).distance_to(IN_VIEW) < 2.6, 6)
	body.command(agent, true)
	body.position.x = 15
	await seconds(4)
	check(where(agent).distance_to(IN_VIEW) < 2.6)

extends "res://support/set.gd"
## WaryVisionCone3D.

const CONFIGURATIONS := ["jolt", "godot_physics_threaded"]
const MIDDLE := 24


func cone_on(body: Node) -> WaryVisionCone3D:
	var cone := WaryVisionCone3D.new()
	body.add_child(cone)
	return cone


func test_walls_cut_it_and_low_cover_stripes_it():
	ground()
	wall(0, -8.5, 2, 1)
	box(Vector3(0, 0.5, -4.5), Vector3(1, 1, 1))
	var cone := cone_on(fixed_guard().get_parent())
	await ticks(4)
	check_near(cone.get_reaches()[MIDDLE], Vector2(4, 8), 0.05)
	check_near(cone.get_reaches()[0], Vector2(20, 20), 0.01, "the default range, with no profile")
	cone.cover_height = 0
	await ticks(2)
	check_near(cone.get_reaches()[MIDDLE], Vector2(8, 8), 0.05)


func test_cover_is_measured_from_the_floor_and_characters_cut_nothing():
	ground()
	box(Vector3(0, 0.5, -4.5), Vector3(1, 1, 1))
	var agent := possess(character(Vector3.ZERO, 0.4, true), {sight_range = 9.0})
	agent.movement = Wary.MOVEMENT_NONE
	var bystander := character(Vector3(0, 0, -2))
	bystander.collision_layer = WORLD
	add_child(bystander)
	var cone := cone_on(agent.get_parent())
	await ticks(4)
	check_near(cone.get_reaches()[MIDDLE], Vector2(4, 9), 0.05)


func test_it_follows_a_lone_perception_and_its_profile():
	wall(-150.5, 0, 1, 40)
	var body := Node3D.new()
	var eyes := WaryPerception3D.new()
	eyes.profile = profile({sight_range = 300.0, lose_sight_range = 300.0})
	eyes.position.y = 2
	body.add_child(eyes)
	add_child(body)
	var cone := cone_on(body)
	await ticks(4)
	check_near(cone.get_reaches()[MIDDLE].y, 300.0, 0.01)
	eyes.rotation.y = PI / 2
	await ticks(2)
	check_near(cone.get_reaches()[MIDDLE].y, 150.0, 0.1)


func test_it_is_tinted_by_state():
	var agent := fixed_guard()
	var cone := cone_on(agent.get_parent())
	cone.palette = WaryPalette.new()
	cone.palette.combat = Color.BLUE
	cone.opacity = 1
	await ticks(4)
	check_eq(cone.get_tint(), Color(cone.palette.calm, 0.5))
	player(Vector3(0, 0, -4))
	await until_state(agent, Wary.STATE_COMBAT, 5)
	check_eq(cone.get_tint(), Color.BLUE)


func test_it_casts_nothing_while_hidden_blind_or_disabled():
	var agent := fixed_guard()
	var cone := cone_on(agent.get_parent())
	for switch in [
		[cone, "visible"],
		[agent.get_parent(), "visible"],
		[agent.get_perception(), "sight_enabled"],
		[agent, "active"],
	]:
		for on in [false, true]:
			switch[0].set(switch[1], on)
			await ticks(4)
			check_eq(cone.get_reaches().is_empty(), not on, str(switch))


func test_with_no_eyes_it_warns_once_and_takes_up_an_agent_that_comes_later():
	expect_message(["WaryVisionCone3D", "no WaryAgent3D"])
	fixed_guard(Vector3(9, 0, 0))
	var body := character(Vector3.ZERO)
	add_child(body)
	var cone := cone_on(body)
	await ticks(10)
	check(cone.get_reaches().is_empty(), "it must not borrow a neighbour's eyes")
	var agent := WaryAgent3D.new()
	agent.movement = Wary.MOVEMENT_NONE
	body.add_child(agent)
	await ticks(4)
	check(not cone.get_reaches().is_empty())
	agent.free()
	await ticks(4)
	check(cone.get_reaches().is_empty(), "the agent is gone")

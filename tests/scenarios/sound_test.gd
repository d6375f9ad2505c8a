extends "res://support/rooms.gd"
## Noise round corners, through doors and walls, and between storeys.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const HERE := Vector3(4, 0, 3)
const THERE := Vector3(4, 0, -3)


func two_rooms(doorways: Array) -> WaryAgent3D:
	ground(40)
	partition(doorways)
	bake()
	return fixed_guard(HERE)


func test_a_noise_comes_through_an_open_door_but_not_the_same_door_shut():
	var agent := two_rooms([0])
	check_near(await way_to(agent, THERE), 9.3, 0.7, "by the path, not the 6 m line")
	var leaf := door(0)
	check_eq(await listen(agent, THERE), null)
	leaf.position += Vector3(-1, 0, -1)
	leaf.rotation.y = PI / 2
	check(await listen(agent, THERE), "swung open")
	check_eq(await listen(agent, THERE + Vector3(4, 0, 0)), null, "too far round")


func test_a_door_in_the_straight_line_muffles_too():
	var agent := two_rooms([4])
	check_near(await way_to(agent, THERE), 6.0, 0.01)
	door(4)
	check_eq(await listen(agent, THERE), null)


func test_a_sealed_room_lets_only_a_loud_noise_out_and_weakly():
	var agent := two_rooms([])
	check_eq(await listen(agent, THERE), null)
	check_state(agent, Wary.STATE_IDLE)
	var muffled := await listen(agent, THERE, &"gunshot")
	var plain := await listen(agent, HERE + Vector3(6, 0, 0), &"gunshot")
	check_near(muffled.strength, 0.2, 0.01)
	check_near(plain.strength, 0.48, 0.01)
	check(not muffled.opening.is_finite())


func test_a_noise_goes_round_shut_doors_to_an_open_one():
	var agent := two_rooms([-3, 4, 8])
	agent.get_parent().position.x = 3
	for trial in [[4, 8], [8, -3]]:
		door(trial[0])
		var heard := await listen(agent, THERE, &"run", 1.5)
		check(heard, "with %s shut" % trial[0])
		check_near(heard.opening.x if heard else INF, trial[1], 1.0)
	door(-3)
	check_eq(await listen(agent, THERE, &"run", 1.5), null)


func test_a_noise_goes_round_a_door_in_the_middle_of_a_corridor():
	ground(40)
	partition([0, 4], 8.0)
	bake()
	var agent := fixed_guard(Vector3(0, 0, 6))
	door(0)
	check_near(await way_to(agent, Vector3(0, 0, -6), 2.0), 17.0, 1.0)


func test_a_door_that_is_a_link_muffles_while_shut():
	ground(40)
	partition([0])
	var leaf := door(0)
	bake()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(0, 0.3, 1)
	link.end_position = Vector3(0, 0.3, -1)
	add_child(link)
	var agent := fixed_guard(HERE)
	check_eq(await listen(agent, THERE), null)
	leaf.free()
	check(await listen(agent, THERE))


func test_a_guard_looks_toward_the_doorway_and_then_walks_to_the_noise():
	ground(40)
	partition([0])
	bake()
	var agent := guard(HERE, {reaction_time = 1.5})
	var heard := await listen(agent, THERE)
	check_near(heard.opening, Vector3(0, 0.3, 0), 1.2)
	check_eq(agent.get_blackboard().get_value(&"look_location"), heard.opening)
	check_eq(agent.get_blackboard().get_value(&"stimulus_location"), THERE)
	await seconds(1.2)
	check(heading(agent).angle_to(-HERE) < 0.25, "it faces %s" % heading(agent))
	await until(func(): return where(agent).distance_to(THERE) < 1.5, 12)


func test_the_floor_above_is_heard_only_near_the_stairs():
	ground(60)
	box(Vector3(0, 2.9, -12), Vector3(12, 0.2, 24))
	ramp(Vector3(0, 0, 6), Vector3(0, 3, 0))
	bake()
	var agent := fixed_guard(Vector3(3, 0, -18))
	for height in [3.0, 4.6]:
		check_eq(await listen(agent, Vector3(3, height, -18)), null, "right overhead")
	check_eq(await listen(agent, Vector3(3, 3, -18), &"run", 2.0), null)
	agent.get_parent().position = Vector3(3, 0, -1)
	check_near(await way_to(agent, Vector3(3, 3, -2), 2.0), 15.0, 2.5, "by the stairs")
	agent.get_parent().position = Vector3(3, 3, -18)
	for height in [0.0, 1.7, 2.4]:
		check_eq(await listen(agent, Vector3(3, height, -18)), null, "from below, at %s" % height)


func test_a_noise_comes_over_the_edge_of_a_terrace():
	ground(40)
	box(Vector3(0, 1.25, 5), Vector3(20, 2.5, 10))
	bake()
	check_near(await way_to(fixed_guard(Vector3(0, 2.5, 2)), Vector3(0, 0, -2.5)), 5.2, 0.3)


func test_a_ramp_is_no_door():
	ground(40)
	ramp(Vector3(0, 0, 4), Vector3(0, 2, 0))
	ramp(Vector3(0, 0, -4), Vector3(0, 2, 0))
	for side in [-1.7, 1.7]:
		box(Vector3(side, 3, 0), Vector3(0.4, 6, 30))
	bake()
	check_near(await way_to(fixed_guard(Vector3(0, 0, 5)), Vector3(0, 0, -5)), 10.5, 0.7)


func test_a_stone_at_the_foot_of_a_wall_is_heard_on_its_own_side_only():
	ground(40)
	for index in 4:
		wall(0, index * 10.06 - 15, 40, 0.1)
	bake()
	var agent := fixed_guard()
	for index in 4:
		for side in [-1, 1]:
			var stone := Vector3(0, 0, index * 10.06 - 15 + side * 0.05)
			agent.get_parent().position = stone + Vector3(3, 0, side * 4)
			check_near(await way_to(agent, stone), 5.0, 0.01, "beside %s" % stone)
			agent.get_parent().position = stone + Vector3(3, 0, -side * 4)
			check_eq(await way_to(agent, stone), INF, "behind %s" % stone)


func test_with_no_navmesh_a_wall_muffles_and_a_character_does_not():
	var agent := fixed_guard(HERE)
	var bystander := character(Vector3(4, 0, 1))
	bystander.collision_layer = WORLD
	add_child(bystander)
	check_near(await way_to(agent, THERE), 6.0, 0.01)
	partition([0])
	check_eq(await listen(agent, THERE), null)
	check_near(await way_to(agent, THERE, 2.0), 20.0, 0.01)


func test_a_door_does_not_muffle_its_own_noise():
	var agent := two_rooms([4])
	var leaf := door(4)
	await ticks(6)
	Wary.report_noise_3d(leaf, Vector3(4, 1, -0.2), &"door")
	await until_state(agent, Wary.STATE_SUSPICIOUS, 0.1)


func test_a_floor_scales_footsteps():
	var floors := Node3D.new()
	add_child(floors)
	var slab := box(Vector3(0, -0.5, 0), Vector3(40, 1, 40), floors)
	var agent := fixed_guard(Vector3.ZERO, {sight_enabled = false})
	var thief := player(Vector3.ZERO)
	thief.get_node("Target").footsteps_enabled = true
	var heard := record(agent.get_perception().perceived)
	for trial in [
		[floors, null, 2.0, 8, false],
		[floors, null, 6.0, 8, true],
		[floors, 2, 2.0, 8, true],
		[slab, 0.5, 2.0, 3, false],
		[slab, 0.5, 6.0, 3, true],
		[slab, 0.0, 6.0, 3, false],
		[slab, NAN, 2.0, 3, true],
		[slab, "gravel", 2.0, 3, true],
	]:
		trial[0].set_meta("wary_footsteps", trial[1])
		thief.position = Vector3(0, 0, 100)
		await seconds(0.5)
		thief.position = Vector3(-trial[2] / 2, 0, trial[3])
		heard.clear()
		for i in 60:
			await ticks(1)
			thief.position.x += trial[2] / 60
		check_eq(not heard.is_empty(), trial[4], str(trial.slice(1)))


func test_a_higher_priority_round_a_corner_beats_a_nearer_noise_in_either_order():
	var agent := two_rooms([0])
	var noises := [[THERE, &"run"], [HERE + Vector3.RIGHT, &"walk"]]
	for turn in 2:
		var heard := []
		for noise in noises:
			heard.append(await listen(agent, noise[0], noise[1]))
		check(not null in heard)
		check_eq(agent.get_blackboard().get_value(&"stimulus_location"), THERE)
		await seconds(1.1)
		noises.reverse()

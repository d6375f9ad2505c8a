extends "res://support/set.gd"
## Graded sight, and what blocks it.

signal drawn

const CONFIGURATIONS := ["jolt", "godot_physics", "jolt_threaded", "godot_physics_threaded"]
const AHEAD := Vector3(0, 0, -8)


func _process(_delta):
	drawn.emit()


func reason(agent: WaryAgent3D, target: Node3D) -> String:
	await seconds(0.35)
	return agent.get_perception().explain(target).reason


func test_a_target_8_m_ahead_starts_combat_in_1_43_s_at_any_tick_rate():
	for rate in [30, 60, 240]:
		Engine.physics_ticks_per_second = rate
		await ticks(8)
		var agent := fixed_guard()
		var thief := player(AHEAD)
		check_near(await until_state(agent, Wary.STATE_COMBAT, 3), 1.43, 0.2, "%d ticks" % rate)
		agent.get_parent().free()
		thief.free()


func test_explain_gives_each_factor_and_the_meter_rises_at_their_product():
	var agent := fixed_guard(Vector3.ZERO, {detection_time = 2.0})
	var thief := player(Vector3(-7, 0, -7))
	var target: WaryTarget3D = thief.get_node("Target")
	target.visibility = 0.8
	target.light_mode = Wary.LIGHT_MANUAL
	target.light_level = 0.5
	var crate := box(Vector3(-6, 0.4, -6), Vector3(1, 0.8, 1))
	await seconds(0.5)
	var why := agent.get_perception().explain(thief)
	check_eq([why.visible, why.reason, why.collider], [true, "visible", crate])
	var factors := {
		exposure = 2.0 / 3,
		light = 0.5,
		visibility = 0.8,
		angle_factor = 0.4,
		distance_factor = 0.628
	}
	var rate := 0.5
	for factor in factors:
		check_near(why[factor], factors[factor], 0.002, factor)
		rate *= factors[factor]
	check_near(why.rate, rate, 0.001)
	check_eq(target.get_light_level(), 0.5)
	var before := agent.get_alert().get_awareness_of(thief)
	await seconds(5)
	check_near(agent.get_alert().get_awareness_of(thief) - before, 5 * rate, 0.005)


func test_explain_gives_each_reason():
	var agent := fixed_guard(Vector3.ZERO, {detection_time = 60.0})
	var thief := player(Vector3(0, 0, -21))
	var target: WaryTarget3D = thief.get_node("Target")
	check_eq(await reason(agent, thief), "out_of_range")
	for outside in [Vector3(0, 0, 8), Vector3(8, 0, -4), Vector3(0, 9, -6)]:
		thief.position = outside
		check_eq(await reason(agent, thief), "outside_cone")
	thief.position = Vector3(0, 0, 1.2)
	check_eq(await reason(agent, thief), "visible", "close behind")
	thief.position = Vector3(0, 0, -24)
	check_eq(await reason(agent, thief), "visible", "kept out to lose_sight_range")
	thief.position = AHEAD
	target.light_mode = Wary.LIGHT_MANUAL
	target.light_level = 0.0
	check_eq(await reason(agent, thief), "too_dark")
	target.light_mode = Wary.LIGHT_FULL
	target.visibility = 0.0
	check_eq(await reason(agent, thief), "invisible")
	target.visibility = 1.0
	var screen := wall(0, -4, 4, 0.2)
	check_eq(await reason(agent, thief), "occluded")
	check_eq(await reason(agent, screen), "not_a_target")
	agent.profile.occlusion_mask = 4
	check_eq(await reason(agent, thief), "visible")
	target.faction = &"guards"
	check_eq(await reason(agent, thief), "not_hostile")
	agent.get_perception().sight_enabled = false
	check_eq(await reason(agent, thief), "sight_disabled")


func test_crouching_behind_cover_hides_and_markers_replace_the_shape():
	var agent := fixed_guard(Vector3.ZERO, {detection_time = 60.0})
	var thief := player(AHEAD)
	box(Vector3(0, 0.65, -7), Vector3(4, 1.3, 0.3))
	check_eq(await reason(agent, thief), "visible")
	thief.get_node("Shape").shape.height = 1.0
	thief.get_node("Shape").position.y = 0.5
	check_eq(await reason(agent, thief), "occluded")
	var plume := Marker3D.new()
	plume.position.y = 2.0
	thief.add_child(plume)
	thief.get_node("Target").sample_points = [plume.get_path()] as Array[NodePath]
	check_eq(await reason(agent, thief), "visible")
	check_eq(agent.get_perception().explain(thief).exposure, 1.0)


func test_own_colliders_and_hitboxes_never_block():
	var agent := fixed_guard()
	var thief := player(AHEAD)
	for body in [agent.get_parent(), thief]:
		body.collision_layer = WORLD
	box(Vector3(0, 1.5, -0.7), Vector3(2, 2, 0.1), agent.get_parent())
	var hitbox := Area3D.new()
	hitbox.add_child(box(Vector3(0, 1, 0.7), Vector3(2, 3, 0.1), thief).get_child(0).duplicate())
	hitbox.position = Vector3(0, 1, 1)
	thief.add_child(hitbox)
	check_eq(await reason(agent, thief), "visible")
	check_eq(agent.get_perception().explain(thief).exposure, 1.0)
	wall(0, -4, 4, 0.2)
	check_eq(await reason(agent, thief), "occluded", "a wall behind the guard's own shield")


func watch_through(screen: Node3D) -> void:
	add_child(screen)
	var seen := []
	for i in 12:
		var agent := fixed_guard(Vector3.ZERO, {look_interval = 0.01})
		agent.get_perception().perceived.connect(seen.append)
	player(AHEAD)
	await seconds(0.5)
	check_eq(seen, [])
	screen.free()
	await until(func(): return not seen.is_empty(), 0.5)


func test_a_csg_wall_blocks_from_the_first_tick():
	var screen := CSGBox3D.new()
	screen.size = Vector3(6, 6, 1)
	screen.position.z = -4
	screen.use_collision = true
	await watch_through(screen)


func test_a_grid_map_wall_blocks_from_the_first_tick():
	var shape := BoxShape3D.new()
	shape.size = Vector3(6, 6, 1)
	var screen := GridMap.new()
	screen.mesh_library = MeshLibrary.new()
	screen.mesh_library.create_item(0)
	screen.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
	screen.set_cell_item(Vector3i(0, 0, -2), 0)
	await watch_through(screen)


func test_a_seam_between_walls_gives_nothing_away():
	var agent := fixed_guard()
	player(AHEAD)
	var left := wall(-2.004, -4, 4, 0.2)
	var right := wall(2.004, -4, 4, 0.2)
	await seconds(10)
	check_eq(agent.get_alert().get_level(), 0.0)
	left.position.x = -2.05
	right.position.x = 2.05
	await until_state(agent, Wary.STATE_SUSPICIOUS, 1)


func test_one_look_through_a_gap_is_no_alert():
	var agent := fixed_guard()
	var thief := player(Vector3(0, 0, 50))
	await seconds(0.5)
	thief.position = Vector3(0, 0, -3)
	await agent.get_perception().perceived
	thief.position.z = 50
	await seconds(1)
	check(agent.get_alert().get_level() < 0.1)
	check_state(agent, Wary.STATE_IDLE)


func test_methods_answer_the_same_from_process():
	ground()
	bake()
	var agent := guard(Vector3.ZERO, {detection_time = 60.0})
	var seen := player(AHEAD)
	var hidden := player(Vector3(6, 0, -8))
	wall(3, -4, 2, 0.2)
	await seconds(0.5)
	var eyes := agent.get_perception()
	var ask := func():
		return [eyes.can_see(seen), eyes.explain(hidden).reason, eyes.get_eye_transform().basis]
	var in_physics: Array = ask.call()
	await drawn
	check_eq(ask.call(), in_physics)
	check_eq(in_physics.slice(0, 2), [true, "occluded"])
	check_eq(await walk(agent, Vector3(-3, 0, 0), 3), Wary.MOVE_ARRIVED)
	await drawn
	Wary.report_noise_3d(null, Vector3(0, 0, 5), &"gunshot")
	agent.report_damage(1, hidden)
	check_state(agent, Wary.STATE_COMBAT)


func test_nothing_is_sensed_across_worlds():
	var views := []
	for i in 2:
		views.append(SubViewport.new())
		views[i].own_world_3d = true
		add_child(views[i])
	var agent := possess(character(Vector3.ZERO), {}, views[0])
	agent.movement = Wary.MOVEMENT_NONE
	var neighbour := possess(character(Vector3.ZERO), {}, views[1])
	neighbour.movement = Wary.MOVEMENT_NONE
	var thief := player(AHEAD, views[1])
	Wary.report_noise_3d(thief, AHEAD, &"gunshot")
	await until_state(neighbour, Wary.STATE_COMBAT, 2)
	await seconds(1)
	check_eq(agent.get_alert().get_level(), 0.0)
	thief.reparent(views[0])
	await until_state(agent, Wary.STATE_COMBAT, 2)
	check_eq(neighbour.get_target(), null)


func test_the_eye_is_at_head_height_unless_placed():
	var agent := fixed_guard(Vector3.ZERO, {detection_time = 60.0})
	var thief := player(AHEAD)
	wall(0, -2, 4, 0.2)
	var eyes := agent.get_perception()
	check_near(eyes.get_eye_transform().origin, Vector3(0, 1.62, 0), 0.01)
	check_eq(await reason(agent, thief), "occluded")
	eyes.position.y = 5
	check_eq(await reason(agent, thief), "visible")
	agent.use_model_front = true
	check_eq(await reason(agent, thief), "outside_cone")
	check_near(eyes.get_eye_transform().basis.z, Vector3.FORWARD, 0.001)


func test_an_eye_on_a_head_bone_turns_with_it():
	var body := character(Vector3.ZERO)
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("head")
	skeleton.set_bone_pose_position(0, Vector3(0, 1.7, 0))
	var head := BoneAttachment3D.new()
	head.bone_name = "head"
	var eyes := WaryPerception3D.new()
	head.add_child(eyes)
	skeleton.add_child(head)
	body.add_child(skeleton)
	var agent := possess(body)
	agent.movement = Wary.MOVEMENT_NONE
	var thief := player(Vector3(-8, 0, 0))
	check_eq(agent.get_perception(), eyes)
	check_eq(await reason(agent, thief), "outside_cone")
	skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.UP, PI / 2))
	await until_state(agent, Wary.STATE_COMBAT, 2)

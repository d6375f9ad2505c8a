extends "res://support/examples.gd"
## The examples of docs/recipes.md.

const BEHIND_THE_WALL := Vector3(1, 0, -10)


func _yard() -> void:
	ground()
	wall(0, -5, 6, 1)
	bake()


## Adds a guard that has an example for its script.
func _scripted(quote: String, body := character(Vector3.ZERO)) -> WaryAgent3D:
	var agent := part(attach(quote, body), WaryAgent3D.new())
	part(self, body, "Guard")
	return agent


func _check_walks_and_fights(agent: WaryAgent3D) -> void:
	check_eq(agent.movement, Wary.MOVEMENT_MANUAL)
	check_eq(await walk(agent, BEHIND_THE_WALL, 15), Wary.MOVE_ARRIVED)
	await seconds(1)
	check_near(where(agent), BEHIND_THE_WALL, 0.35)
	var foe := player(Vector3(15, 0, -10))
	var attacks := record(agent.attack_requested)
	await engage(agent, foe)
	await until(func(): return attacks.size() == 2, 10)
	check_near(heading(agent), Vector3.RIGHT, 0.1)
	check_near(where(agent).distance_to(foe.position), 8, 1.2)
	agent.move_to(Vector3(0, 0, -20))
	await seconds(0.5)
	agent.active = false
	await seconds(1)
	check_near(agent.get_parent().velocity, Vector3.ZERO, 0.01)


## A rig as glTF gives it, facing +Z, and turned round. Its clips are slower than they are posted.
func _rigged() -> CharacterBody3D:
	var body := character(Vector3.ZERO)
	var model := part(body, Node3D.new(), "Model")
	model.rotation.y = PI
	part(model, Skeleton3D.new()).add_bone("Root")
	var animations := part(body, AnimationTree.new())
	var library := AnimationLibrary.new()
	var space := AnimationNodeBlendSpace2D.new()
	space.min_space = Vector2(-5, -5)
	space.max_space = Vector2(5, 5)
	animations.root_motion_track = ^"Model/Skeleton3D:Root"
	for speed in [Vector2.ZERO, Vector2(5, 0), Vector2(-5, 0), Vector2(0, 5), Vector2(0, -5)]:
		var clip := Animation.new()
		clip.loop_mode = Animation.LOOP_LINEAR
		clip.track_set_path(
			clip.add_track(Animation.TYPE_POSITION_3D), animations.root_motion_track
		)
		clip.position_track_insert_key(0, 0, Vector3.ZERO)
		clip.position_track_insert_key(0, 1, Vector3(-speed.x, 0, speed.y) * 0.8)
		var point := AnimationNodeAnimation.new()
		point.animation = "clip%d" % space.get_blend_point_count()
		library.add_animation(point.animation, clip)
		space.add_blend_point(point, speed)
	animations.add_animation_library(&"", library)
	animations.tree_root = space
	return body


func _with_own_health(at := Vector3.ZERO) -> CharacterBody3D:
	var body := character(at)
	part(body, WaryEvidence3D.new()).position.y = 0.3
	return _scripted("recipes.md: hit_points", body).get_parent()


func test_a_controller_with_inertia_walks_and_fights():
	_yard()
	var agent := _scripted("recipes.md: acceleration", character(Vector3.UP))
	await until(agent.get_parent().is_on_floor, 1)
	agent.move_to(Vector3(5, 0, 0))
	await until(func(): return agent.get_desired_velocity().x > 1.9, 1)
	check_near(await until(func(): return agent.get_parent().velocity.x > 1.9, 1), 1.9 / 12, 0.04)
	check_eq(await agent.move_finished, Wary.MOVE_ARRIVED)
	await _check_walks_and_fights(agent)


func test_a_controller_that_makes_no_headway_is_stuck():
	field()
	var agent := _scripted("recipes.md: acceleration")
	agent.get_parent().acceleration = 0.0
	check_eq(await walk(agent, AHEAD, 6), Wary.MOVE_STUCK)


func test_root_motion_walks_sidesteps_and_fights():
	_yard()
	var agent := _scripted("recipes.md: get_root_motion_position", _rigged())
	agent.set_focal_point(Vector3(0, 0, -1000))
	agent.move_to(Vector3(5, 0, 0))
	await seconds(1)
	check_near(agent.get_parent().velocity, Vector3(2 * 0.8, 0, 0), 0.05, "the clip's speed")
	check_near(heading(agent), Vector3.FORWARD, 0.01)
	check_eq(await agent.move_finished, Wary.MOVE_ARRIVED)
	agent.clear_focal_point()
	await _check_walks_and_fights(agent)


func test_a_guard_with_its_own_health_fights_flees_and_heals():
	_yard()
	var body := _with_own_health()
	var foe := player(Vector3(0, 0, 6))
	await ticks(2)
	body.hurt(20, foe)
	check_state(body.agent, Wary.STATE_COMBAT)
	check_eq(body.agent.health_ratio, 0.75)
	await seconds(1)
	body.hurt(44, foe)
	await until_state(body.agent, Wary.STATE_FLEEING, 1)
	await until_state(body.agent, Wary.STATE_SEARCHING, 15)
	check_near(body.hit_points, 16 + 40, 0.01)


func test_one_with_its_own_health_is_shot_dead_and_found():
	field()
	var shooter := _with_own_health()
	var victim := _with_own_health(AHEAD)
	part(victim, WaryTarget3D.new())
	victim.agent.profile = profile({faction = &"player", flee_health = 0.0, attack_damage = 1.0})
	await ticks(1)
	check(not victim.corpse.active)
	await until(func(): return victim.hit_points == 70, 5)
	await until_state(victim.agent, Wary.STATE_DISABLED, 15)
	shooter.free()
	var friend := fixed_guard(victim.position - AHEAD, {faction = &"player"})
	var found := record(friend.evidence_found)
	await until_state(friend, Wary.STATE_SEARCHING, 1)
	check_eq(found, [[victim.corpse, Wary.EVIDENCE_BODY]])


func test_guards_stop_fighting_a_player_whose_target_is_freed():
	var agent := fixed_guard()
	var foe := player(AHEAD)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	foe.get_node("Target").queue_free()
	await until_state(agent, Wary.STATE_SEARCHING, 0.5)
	await until_state(agent, Wary.STATE_IDLE, 30)


func test_senses_with_no_agent_find_noises_and_intruders():
	var body := character(Vector3.ZERO)
	for component in [WaryPerception3D.new(), WaryAlert.new(), WaryMemory.new()]:
		part(body, component)
	var senses := part(body, attach("recipes.md: class_name Senses", Node.new()), "Senses")
	add_child(body)
	await ticks(2)
	check_eq([senses.find_intruder(), senses.find_noise()], [null, null])
	var foe := player(Vector3(0, 0, -8))
	check_near(await until(senses.find_intruder, 3), 1.43, 0.15)
	check_eq(senses.find_intruder(), foe)
	foe.position.z = 8
	await seconds(0.3)
	check_eq(senses.find_intruder(), null)
	for place in [Vector3(5, 0, 5), Vector3(-5, 0, 5)]:
		Wary.report_noise_3d(null, place, &"run")
		await seconds(2)
		check_eq(senses.find_noise(), place)
	check_eq(body.transform, Transform3D.IDENTITY)
	await until(func(): return senses.find_noise() == null, 20)

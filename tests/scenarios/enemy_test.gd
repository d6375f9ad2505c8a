extends "res://support/fights.gd"
## WaryEnemy3D.

const ACTS := ["attack", "hurt", "heal", "death"]


func enemy(at := Vector3.ZERO, settings := {}) -> WaryEnemy3D:
	var made := WaryEnemy3D.new()
	made.position = at
	made.profile = profile(settings) if settings else null
	add_child(made)
	return made


func clip(title: String) -> AnimationNodeAnimation:
	var made := AnimationNodeAnimation.new()
	made.animation = title
	return made


func gait() -> AnimationNodeBlendSpace1D:
	var made := AnimationNodeBlendSpace1D.new()
	made.max_space = 5
	made.add_blend_point(clip("move"), 0)
	made.add_blend_point(clip("move"), 5)
	return made


## Takes an enemy through every act. `shows` says whether its tree is showing one.
func check_acts(root: AnimationRootNode, shows: Callable) -> void:
	ground(50)
	wall(6, 0, 5, 1)
	bake()
	var foe := player(Vector3(0, 0, -12))
	var body := WaryEnemy3D.new()
	body.profile = profile({attack_animation = &"attack", attack_interval = 2.0})
	give_animations(body, {move = 1, attack = 1, hurt = 0.6, heal = 4, death = 2}, 0.5)
	var mixer := AnimationTree.new()
	mixer.tree_root = root
	mixer.anim_player = ^"../Animations"
	body.add_child(mixer)
	add_child(body)
	var agent := body.get_agent()
	var shown := func(): return ACTS.filter(func(act): return shows.call(mixer, act))
	var blows := record(body.attack_requested)
	await until(func(): return mixer.get("parameters/move/blend_position") > 4, 4)
	check_near(body.get_local_velocity(), Vector2(0, 4.5), 0.6)
	await until(func(): return shown.call() == ["attack"], 4)
	check_near(await until(func(): return blows.size() == 1, 1), 0.5, 0.06)
	await until(func(): return shown.call() == [], 0.7)
	body.apply_damage(80, foe)
	await until(func(): return shown.call() == ["hurt"], 0.1)
	await until(func(): return shown.call() == [], 0.5)
	await until(agent.is_healing, 8)
	await until(func(): return shown.call() == ["heal"], 0.1)
	body.apply_damage(100, foe)
	await until(func(): return shown.call() == ["death"], 0.1)
	await seconds(1)
	check_eq(shown.call(), ["death"])
	agent.initialize(body.profile)
	await until(func(): return shown.call() == [], 0.1)


func test_it_drives_a_state_machine():
	var states := AnimationNodeStateMachine.new()
	states.add_node(&"move", gait())
	for act in ACTS:
		states.add_node(act, clip(act))
	for ends in [["move", "attack"], ["attack", "move"], ["move", "hurt"], ["hurt", "move"]]:
		states.add_transition(ends[0], ends[1], AnimationNodeStateMachineTransition.new())
	await check_acts(
		states, func(mixer, act): return mixer["parameters/playback"].get_current_node() == act
	)


func test_it_drives_one_shots():
	var blend := AnimationNodeBlendTree.new()
	blend.add_node(&"move", gait())
	var last := "move"
	for act in ACTS:
		blend.add_node(act, AnimationNodeOneShot.new())
		blend.add_node(act + "_clip", clip(act))
		blend.connect_node(act, 0, last)
		blend.connect_node(act, 1, act + "_clip")
		last = act
	blend.connect_node(&"output", 0, last)
	await check_acts(blend, func(mixer, act): return mixer["parameters/%s/active" % act])


func test_a_bare_enemy_stands_fights_and_kills():
	field(40)
	for settings in [{}, {attack_style = Wary.ATTACK_MELEE}]:
		var foe := player(Vector3(0, 0, -11))
		var health := give_health(foe, 30)
		var hurts := record(health.damaged)
		var body := enemy(Vector3.UP, settings)
		await until(health.is_dead, 10)
		check_eq(hurts, [[10.0, body], [10.0, body], [10.0, body]])
		check_near(body.position.y, 0.0, 0.05)
		body.free()
		foe.free()


func test_a_shot_hurts_only_if_it_hits_and_the_enemy_deals_damage():
	field(40)
	var health := give_health(player(AHEAD))
	var body := enemy(Vector3.ZERO, {aim_deviation = 0.0})
	var shots := record(body.attack_requested)
	body.deals_damage = false
	await until(func(): return shots.size() == 2, 5)
	body.deals_damage = true
	var miss := func(_target, attack): attack.direction = Vector3.UP
	body.attack_requested.connect(miss, CONNECT_ONE_SHOT)
	await until(func(): return shots.size() == 3, 2)
	check_eq(health.health, 100)
	await until(func(): return shots.size() == 4, 2)
	check_eq(health.health, 90)


func test_it_uses_its_own_agent_health_and_shape():
	field(40)
	var body := WaryEnemy3D.new()
	var agent := WaryAgent3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	agent.profile = profile({sight_range = 3.0})
	var health := give_health(body, 40)
	body.add_child(agent)
	body.add_child(collider)
	add_child(body)
	await ticks(2)
	check_eq([body.get_agent(), body.get_health(), body.get_child_count(true)], [agent, health, 3])
	check(collider.shape is SphereShape3D and agent.profile.sight_range == 3)
	body.apply_damage(10, null)
	check_eq(agent.health_ratio, 0.75)


func test_one_from_a_scene_patrols_and_so_do_its_copies():
	field(40)
	var post: Node3D = load("res://fixtures/enemy.tscn").instantiate()
	add_child(post)
	await ticks(2)
	var packed := PackedScene.new()
	packed.pack(post)
	var posts := [post, post.duplicate(), packed.instantiate()]
	for index in [1, 2]:
		posts[index].position.z = 5 * index
		add_child(posts[index])
	var bodies := posts.map(func(it): return it.get_node("Enemy"))
	await until(func(): return bodies.all(func(it): return it.position.x > 5.5), 4.3)
	var deaths := bodies.map(func(it): return record(it.died))
	bodies[1].apply_damage(100, null)
	check_eq(deaths, [[], [[]], []])
	for body in bodies:
		check_eq(body.get_child_count(true), 3)
		check_near(body.position.z, 0.0, 0.3)


func test_it_dies_cleanly_and_is_freed_after_its_corpse_time():
	field(40)
	var foe := player(Vector3(0, 0, -14))
	var bodies := [enemy(), enemy(Vector3(3, 0, 0))]
	bodies[1].corpse_time = 1.0
	await until(func(): return bodies[0].velocity.length() > 4, 5)
	var deaths := record(bodies[0].died)
	for body in bodies:
		body.apply_damage(100, foe)
		body.apply_damage(100, foe)
	var fell_at: Vector3 = bodies[0].position
	check_near(await until(func(): return not is_instance_valid(bodies[1]), 2), 1.0, 0.05)
	check_eq([deaths.size(), bodies[0].collision_layer, bodies[0].position], [1, 0, fell_at])
	check_eq(bodies[0].get_local_velocity(), Vector2.ZERO)
	bodies[0].get_health().health = 100
	await until(bodies[0].get_agent().is_attacking, 8)
	check_eq(bodies[0].collision_layer, 1)


func test_handlers_may_free_the_target_or_kill_the_enemy():
	field(40)
	for action in [
		func(_body, target): target.free(),
		func(body, _target): body.queue_free(),
		func(body, target): body.apply_damage(100, target),
		func(body, _target): body.get_agent().initialize(null),
	]:
		var foe := player(AHEAD)
		give_health(foe)
		var body := enemy()
		body.died.connect(body.queue_free)
		var shots := record(body.attack_requested)
		body.attack_requested.connect(func(target, _attack): action.call(body, target))
		await until(func(): return shots.size() == 1, 4)
		await seconds(0.5)
		check_eq(shots.size(), 1)
		for node in [foe, body]:
			if is_instance_valid(node):
				node.free()

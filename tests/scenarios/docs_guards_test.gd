extends "res://support/examples.gd"
## The manual's examples of senses, feedback, movement and saving.

const Course := preload("res://support/course.gd")


func test_the_first_guard_patrols_and_shoots():
	field()
	var thief := character(Vector3(30, 0, 30))
	part(self, thief, "Thief")
	var level := part(
		self, attach("first-guard.md: WaryAgent3D.new()", Node3D.new(), {player = thief})
	)
	var agent: Node = level.find_children("*", "WaryAgent3D", true, false)[0]
	await until(func(): return where(agent).z < -9, 10)
	check_state(agent, Wary.STATE_PATROL)
	thief.position = Vector3(0, 0, -16)
	await until(func(): return printed.any(func(it): return "Shooting at Thief along" in it), 10)


func test_the_scenario_for_contributors_passes():
	var scenario: Node = compile("testing.md: hears_a_gunshot").new()
	scenario._verdict = _verdict
	add_child(scenario)
	await scenario.test_a_guard_hears_a_gunshot()


func test_a_lamp_that_is_put_out_is_noticed():
	var lamp := attach("senses.md: put_out", Node3D.new())
	var light := part(lamp, OmniLight3D.new(), "Light")
	var evidence := part(lamp, WaryEvidence3D.new(), "Evidence")
	evidence.kind = Wary.EVIDENCE_LIGHT
	evidence.active = false
	lamp.position = AHEAD + Vector3.UP
	add_child(lamp)
	var agent := fixed_guard()
	var found := record(agent.evidence_found)
	await seconds(1)
	check_eq(found, [])
	lamp.put_out()
	await until_state(agent, Wary.STATE_SUSPICIOUS, 1)
	check_eq([found, light.visible], [[[evidence, Wary.EVIDENCE_LIGHT]], false])


func test_a_smell_adds_to_the_meter():
	var agent := fixed_guard()
	var behind := player(-AHEAD)
	await ticks(2)
	await perform("senses.md: smell", {agent = agent, player = behind})
	check_near(agent.get_alert().get_awareness_of(behind), 0.1, 0.001)


func test_a_light_gem_follows_the_light():
	var sky := part(self, WorldEnvironment.new())
	sky.environment = Environment.new()
	sky.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	var lamp := part(self, DirectionalLight3D.new())
	lamp.light_energy = 0.5
	var target := player(Vector3.ZERO).get_node("Target")
	target.light_mode = Wary.LIGHT_SCENE
	var gem := part(self, ColorRect.new())
	part(self, attach("feedback.md: gem.modulate", Node.new(), {gem = gem, target = target}))
	await ticks(5)
	check_near(gem.modulate.r, Color.MIDNIGHT_BLUE.lerp(Color.GOLD, 0.5).r, 0.01)
	lamp.hide()
	await ticks(5)
	check_eq(gem.modulate, Color.MIDNIGHT_BLUE)


func test_carpet_is_quieter_than_gravel():
	var floors := attach("sound.md: wary_footsteps", Node3D.new())
	box(Vector3(-20, -0.5, 0), Vector3(20, 1, 20), floors).name = "Carpet"
	box(Vector3(20, -0.5, 0), Vector3(20, 1, 20), floors).name = "Gravel"
	add_child(floors)
	floors.run()
	# A walk on a plain floor carries 5 m.
	for row in [[-20, 3.5, false], [20, 7.5, true]]:
		var agent := fixed_guard(Vector3(row[0], 0, -row[1]), {sight_enabled = false})
		var heard := record(agent.get_perception().perceived)
		var walker := player(Vector3(row[0] - 2, 0, 0))
		walker.get_node("Target").footsteps_enabled = true
		for tick in 120:
			walker.position.x += 2.0 / 60
			await ticks(1)
		check_eq(not heard.is_empty(), row[2], "at %s m" % row[1])


func test_a_bark_is_shown():
	var agent := fixed_guard()
	var label := part(self, Label.new())
	var speaker := part(self, attach("feedback.md: LINES", Node.new(), {label = label}))
	agent.barked.connect(speaker._on_barked)
	await ticks(2)
	Wary.report_noise_3d(null, AHEAD, &"run")
	await until(func(): return label.text == "What was that?", 1)


func test_a_squad_says_a_line_once():
	var lines := []
	var stranger := fixed_guard(Vector3(-2, 0, 0))
	var others := record(stranger.barked)
	for x in [0, 2]:
		var given := {agent = fixed_guard(Vector3(x, 0, 0)), play_line = func(it): lines.append(it)}
		await perform("squads.md: east wing", given)
	await ticks(2)
	Wary.report_noise_3d(null, AHEAD, &"run")
	await seconds(1)
	check_eq([lines, others], [[&"heard_something"], [[&"heard_something"]]])


func test_an_ordered_move_is_awaited():
	field()
	var alarm := part(self, Marker3D.new())
	alarm.position = AHEAD
	var given := {agent = guard(), alarm = alarm}
	check_eq(await perform("movement.md: move_finished", given, "return result"), Wary.MOVE_ARRIVED)
	check_near(where(given.agent), AHEAD, 0.31)


func test_a_blast_throws_and_stuns_a_guard():
	box(Vector3(0, -0.5, 0), Vector3(40, 1, 40))
	bake()
	var body := character(Vector3(1, 0, 0), 0.4, true)
	var given := {agent = possess(body), body = body, blast = part(self, Node3D.new())}
	given.blast.position.y = 0.9
	await seconds(0.5)
	await perform("movement.md: apply_impulse", given)
	await seconds(1.4)
	check(given.agent.is_stunned() and body.is_on_floor())
	check_near(body.position.x, 6.1, 0.4, "0.6 s in the air, and then it slows down")


func test_a_link_is_crossed_by_a_tween():
	box(Vector3(0, -0.5, 0), Vector3(8, 1, 8))
	box(Vector3(12, -0.5, 0), Vector3(8, 1, 8))
	bake()
	var link := part(self, NavigationLink3D.new())
	link.start_position = Vector3(3, 0.5, 0)
	link.end_position = Vector3(9, 0.5, 0)
	var agent := possess(character(Vector3.ZERO, 0.4, true))
	var jumper := part(self, attach("doors.md: hold_at_link", Node.new(), {agent = agent}))
	agent.link_reached.connect(jumper._on_link_reached)
	agent.move_to(Vector3(12, 0, 0))
	await agent.link_reached
	check_near(await until(func(): return where(agent).x > 8.99, 4), 0.5, 0.05)
	check_near(where(agent).y, 0.9, 0.05, "its origin is at its centre")
	check_eq(await agent.move_finished, Wary.MOVE_ARRIVED)


func test_a_door_in_a_graph_is_locked_and_unlocked():
	var course := Course.new(false)
	var door := attach("waypoints.md: set_locked", Node3D.new())
	add_child(course)
	add_child(door)
	course.block(-4, 12, 0)
	var graph: Node = course.graph([Vector2(2, 0), Vector2(6, 0)])
	graph.get_child(0).name = "Outside"
	graph.get_child(1).name = "Inside"
	graph.reparent(door)
	var agent: Node = course.guard(Vector2.ZERO)
	agent.waypoint_graph = graph
	await graph.baked
	door.set_locked(true)
	allow_messages("no links join")
	check_eq(await walk(agent, Vector3(8, 0, 0), 8), Wary.MOVE_UNREACHABLE)
	door.set_locked(false)
	check_eq(await walk(agent, Vector3(8, 0, 0), 8), Wary.MOVE_ARRIVED)


func test_a_goal_is_reached_at_its_trigger():
	field()
	var goal := attach("waypoints.md: _reached_by", Node3D.new())
	var trigger := part(goal, Area3D.new(), "Trigger")
	var collider := part(trigger, CollisionShape3D.new())
	trigger.collision_mask = CHARACTERS
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(8, 8, 8)
	goal.position.z = -10
	add_child(goal)
	var agent := guard()
	agent.move_toward_node(goal)
	check_eq(await agent.move_finished, Wary.MOVE_ARRIVED)
	check_near(where(agent).z, -5.6, 0.2)


func test_the_overlay_stays_only_in_a_debug_build():
	var debug := compile("debugging.md: is_debug_build")
	var release := GDScript.new()
	release.source_code = debug.source_code.replace("OS.is_debug_build()", "false")
	release.reload()
	for script in [debug, release]:
		var level := part(self, script.new())
		part(level, WaryDebugOverlay.new(), "WaryDebugOverlay")
		level.run()
		await ticks(2)
		check_eq(level.has_node("WaryDebugOverlay"), script == debug)


func test_a_game_is_saved_to_a_file_and_loaded():
	field()
	var level := part(self, attach("saving.md: save_game", Node3D.new()))
	var agent := possess(character(Vector3.ZERO), {}, level)
	await ticks(2)
	agent.start_investigation(AHEAD)
	await seconds(1.5)
	check_eq(level.load_game(), ERR_FILE_NOT_FOUND)
	check_eq(level.save_game(), OK)
	var place := where(agent)
	await until_state(agent, Wary.STATE_IDLE, 20)
	check_eq(level.load_game(), OK)
	check_state(agent, Wary.STATE_SUSPICIOUS)
	check_eq(where(agent), place)


func test_spawned_and_freed_enemies_are_put_back():
	field()
	var text := '[gd_scene format=3]\n[node name="Enemy" type="WaryEnemy3D"]'
	var scene: PackedScene = load(write("enemy.tscn", text))
	var spawn := func(parent: Node, x: float):
		var enemy := scene.instantiate()
		enemy.position.x = x
		parent.get_node("Enemies").add_child(enemy)
		return enemy
	var start := func():
		var made := attach("saving.md: pack_enemies", Node3D.new())
		part(made, Node3D.new(), "Enemies")
		for title in ["Kept", "Freed"]:
			var enemy: Node = spawn.call(made, -title.length() * 3)
			enemy.name = title
			enemy.owner = made
			enemy.deals_damage = false
		return part(self, made)
	var observe := func(parent: Node):
		var read := func(it): return [it.position, it.get_health().health, it.deals_damage]
		return parent.get_node("Enemies").get_children().map(read)
	var level: Node = start.call()
	level.get_node("Enemies/Freed").free()
	var spawned := [5, 10].map(func(x): return spawn.call(level, x))
	await ticks(5)
	spawned[1].apply_damage(10, null)
	var before: Array = observe.call(level)
	var saved: Dictionary = level.pack_enemies()
	level.free()
	level = start.call()
	spawn.call(level, 20)
	await ticks(5)
	check_eq(level.unpack_enemies({wary = PackedByteArray()}), ERR_FILE_UNRECOGNIZED)
	check_eq(observe.call(level).size(), 3)
	check_eq(level.unpack_enemies(saved), OK)
	check_eq(observe.call(level), before)

extends "res://support/set.gd"
## Each story is written once, and must play out alike in both dimensions.

const Stage := preload("res://support/stage.gd")


## `story` takes a stage, and returns the states that its guard went through.
func play(expected: Array, story: Callable) -> void:
	for is_flat in [false, true]:
		var stage := Stage.new(is_flat)
		add_child(stage)
		check_eq(await story.call(stage), expected, "in 2D" if is_flat else "in 3D")
		stage.free()
		await ticks(10)


## Lets a guard settle, and then records its states.
func watch(agent: Node) -> Array:
	await ticks(12)
	return record_states(agent)


func _members(type: String) -> Array:
	var members := []
	for method in ClassDB.class_get_method_list(type, true):
		members.append(["method", method.name, method.args, method.return, method.default_args])
	for entry in ClassDB.class_get_signal_list(type, true):
		members.append(["signal", entry.name, entry.args])
	for property in ClassDB.class_get_property_list(type, true):
		members.append(["property", property])
	members.append(["base", ClassDB.get_parent_class(type)])
	var texts := members.map(func(member): return str(_flattened(member)))
	texts.sort()
	return texts


## With each 3D type and name made its 2D one.
func _flattened(value):
	if value is Array:
		return value.map(_flattened)
	if value is Dictionary:
		var types := {TYPE_VECTOR3: TYPE_VECTOR2, TYPE_TRANSFORM3D: TYPE_TRANSFORM2D}
		var is_layers: bool = value.hint == PROPERTY_HINT_LAYERS_3D_PHYSICS
		var hint: int = PROPERTY_HINT_LAYERS_2D_PHYSICS if is_layers else value.hint
		var type: int = types.get(value.type, value.type)
		return _flattened(
			[value.name, value.class_name, type, hint, value.hint_string, value.usage]
		)
	return str(value).replace("3D", "2D")


func test_every_class_has_a_twin_with_the_same_members():
	var classes := Array(ClassDB.get_class_list()).filter(func(it): return it.begins_with("Wary"))
	# Its grids and tile maps are only 2D.
	classes.erase("WaryGridRegion2D")
	var solid := classes.filter(func(it): return it.ends_with("3D"))
	check(solid.size() >= 12, "found only %s" % [solid])
	check_eq(classes.filter(func(it): return it.ends_with("2D")).size(), solid.size())
	for type in solid:
		check_eq(_members(type.replace("3D", "2D")), _members(type), type)
		check(not "3D" in str(ClassDB.class_get_method_list(type.replace("3D", "2D"), true)), type)
	for method in ClassDB.class_get_method_list("Wary", true):
		check(Wary.has_method(method.name.replace("_3d", "_2d")), method.name)


func test_a_seen_player_is_fought_then_searched_for_then_given_up():
	var story := func(stage):
		stage.wall(Rect2(-30, -20, 60, 1))
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		var states := await watch(agent)
		var intruder = stage.player(Vector2(12, 0))
		await until_state(agent, Wary.STATE_COMBAT, 5)
		check_eq(agent.get_target(), intruder)
		intruder.position = stage.at(Vector2(0, -35))
		await until_state(agent, Wary.STATE_SEARCHING, 5)
		check_near(stage.plan(agent.get_last_known_location()), Vector2(12, 0), 0.1)
		await until(func(): return not agent.get_search_map().is_empty(), 5)
		check(stage.plan(agent.get_search_map().keys()[0]).distance_to(Vector2(12, 0)) < 20)
		await until_state(agent, Wary.STATE_IDLE, 30)
		await until(func(): return stage.where(agent).length() < 0.5, 30)
		return states
	await play(["suspicious", "alerted", "combat", "searching", "idle"], story)


func test_walls_and_the_cone_hide_a_player():
	var story := func(stage):
		stage.wall(Rect2(4, -2, 1, 4))
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		var states := await watch(agent)
		var intruder = stage.player(Vector2(8, 0))
		for place in [[Vector2(8, 0), "occluded"], [Vector2(-6, 0), "outside_cone"]]:
			intruder.position = stage.at(place[0])
			await seconds(2)
			check_eq(agent.get_perception().explain(intruder).reason, place[1])
		intruder.position = stage.at(Vector2(18, 18))
		await seconds(1)
		check_eq(agent.get_perception().explain(intruder).reason, "out_of_range")
		intruder.position = stage.at(Vector2(8, 9))
		await until_state(agent, Wary.STATE_SUSPICIOUS, 5)
		check_near(agent.get_perception().explain(intruder).distance, 12.04, 0.1)
		return states
	await play(["suspicious"], story)


func test_a_patrol_is_broken_off_for_a_noise_and_taken_up_again():
	var story := func(stage):
		stage.wall(Rect2(4, -1, 1, 2))
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		agent.patrol_path = stage.route([Vector2.ZERO, Vector2(10, 0), Vector2(10, 8)])
		var stops := record(agent.patrol_stop_reached)
		var states := await watch(agent)
		await until(func(): return [2] in stops, 20)
		check_near(stage.where(agent), Vector2(10, 8), 0.5)
		stage.noise(Vector2(14, 14), &"run")
		await until(func(): return stage.where(agent).distance_to(Vector2(14, 14)) < 2, 10)
		check_near(
			stage.plan(agent.get_blackboard().get_value(&"stimulus_location")), Vector2(14, 14), 0.1
		)
		stops.clear()
		await until(func(): return stops.size() >= 2, 40)
		return states
	await play(["suspicious", "patrol"], story)


func test_a_gunshot_is_heard_round_a_wall():
	var story := func(stage):
		stage.wall(Rect2(4, -30, 1, 33))
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		var heard := record(agent.get_perception().perceived)
		var states := await watch(agent)
		stage.noise(Vector2(10, 0), &"gunshot")
		await until(func(): return stage.where(agent).distance_to(Vector2(10, 0)) < 2.5, 15)
		check_near(stage.plan(heard[0][0].position), Vector2(10, 0), 0.1)
		check_near(stage.plan(heard[0][0].opening), Vector2(4.5, 3.5), 1.5)
		await until_state(agent, Wary.STATE_IDLE, 30)
		return states
	await play(["searching", "idle"], story)


func test_an_ally_is_called_to_a_fight():
	var story := func(stage):
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		var ally = stage.guard(Vector2(-14, 3), {team_enabled = true, sight_range = 12.0})
		var calls := record(agent.reinforcement_requested)
		var states := await watch(ally)
		agent.report_damage(5, stage.player(Vector2(6, 0)))
		await until_state(ally, Wary.STATE_COMBAT, 15)
		check_near(stage.plan(calls[0][0]), Vector2(6, 0), 0.1)
		return states
	await play(["alerted", "combat"], story)


func test_an_enemy_shoots_hides_when_hurt_and_dies():
	var story := func(stage):
		stage.wall(Rect2(-8, -3, 1, 6))
		stage.bake()
		var enemy = stage.put(stage.character("WaryEnemy"), Vector2.ZERO)
		var attacks := record(enemy.attack_requested)
		var states := await watch(enemy.get_agent())
		var intruder = stage.player(Vector2(6, 0))
		var health := WaryHealth.new()
		intruder.add_child(health)
		enemy.apply_damage(1, intruder)
		await until(func(): return health.health < 100, 10)
		check_near(stage.plan(attacks[0][1].aim_point), Vector2(6, 0), 0.3)
		check_near(attacks[0][1].direction.length(), 1.0, 0.001)
		enemy.apply_damage(80, intruder)
		await until(func(): return enemy.get_agent().is_healing(), 15)
		check(stage.plan(enemy.position).x < -8, "it hides behind the wall")
		enemy.apply_damage(100, intruder)
		return states
	await play(["combat", "fleeing", "disabled"], story)


func test_smoke_hides_and_evidence_is_noticed():
	var story := func(stage):
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		var states := await watch(agent)
		var smoke = stage.put(stage.make("WaryVolume"), Vector2(5, 0))
		smoke.opacity = 0.7
		var intruder = stage.player(Vector2(10, 0))
		await seconds(2)
		check_eq(agent.get_perception().explain(intruder).reason, "obscured")
		intruder.free()
		var door = stage.make("WaryEvidence")
		door.kind = Wary.EVIDENCE_DOOR
		var noticed := record(stage.put(door, Vector2(6, 6)).noticed)
		await until(func(): return stage.where(agent).distance_to(Vector2(6, 6)) < 2.5, 10)
		check_eq(noticed, [[agent.get_parent()]])
		return states
	await play(["suspicious"], story)


func test_moves_end_alike_in_each_mode():
	var story := func(stage):
		stage.wall(Rect2(4, -4, 1, 8))
		stage.wall(Rect2(-40, 10, 80, 1))
		stage.bake()
		var agent = stage.guard(Vector2.ZERO)
		var states := await watch(agent)
		var results := record(agent.move_finished)
		for mode in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
			agent.movement = mode
			for goal in [[Vector2(9, 0), Vector2(9, 0)], [Vector2(0, 20), Vector2(0, 9.5)]]:
				var count := results.size()
				agent.move_to(stage.at(goal[0]))
				await seconds(1)
				check_near(stage.plan(agent.get_desired_velocity()).length(), 2.0, 0.1)
				await until(func(): return results.size() > count, 20)
				check_near(stage.where(agent), goal[1], 0.5)
		check_eq(results, [[0], [1], [0], [1]])
		return states
	await play([], story)


func test_keys_memory_and_queries_give_the_dimensions_own_vectors():
	var story := func(stage):
		stage.wall(Rect2(4, -2, 1, 4))
		stage.bake()
		var agent = stage.guard(Vector2(1, 0))
		var states := await watch(agent)
		var spot = stage.at(Vector2(2.5, -3))
		agent.get_blackboard().set_value(&"spot", spot)
		check_eq(agent.get_blackboard().get_value(&"spot"), spot)
		check_near(
			stage.plan(agent.get_blackboard().get_value(&"home_location")), Vector2(1, 0), 0.01
		)
		agent.get_memory().add_investigation_point(spot)
		check_eq(agent.get_memory().get_investigation_points(), [spot])
		var query := WaryQuery.new()
		query.generator = WaryRingGenerator.new()
		query.generator.radius = 2.0
		var found: Array = await agent.run_query(query).finished
		check_near(stage.plan(found[0]).distance_to(Vector2(1, 0)), 2.0, 0.1)
		return states
	await play([], story)


func test_mixed_dimensions_give_one_message_and_an_unreachable_move():
	for is_flat in [false, true]:
		for part in ["WaryAgent", "WaryPerception"]:
			var stage := Stage.new(is_flat)
			var other := Stage.new(not is_flat)
			add_child(stage)
			add_child(other)
			var body := stage.character()
			body.name = "Mixed%s%s" % [part, is_flat]
			var owner_stage := other if part == "WaryAgent" else stage
			var agent := owner_stage.make("WaryAgent")
			body.add_child(agent)
			if part != "WaryAgent":
				body.add_child(other.make(part))
			expect_message([body.name, "cannot be mixed", "all 2D or all 3D"])
			stage.put(body, Vector2.ZERO)
			var results := record(agent.move_finished)
			agent.move_to(owner_stage.at(Vector2(5, 0)))
			await seconds(1)
			check_eq(results, [[Wary.MOVE_UNREACHABLE]])


func test_a_target_of_the_other_dimension_is_reported():
	expect_message(["WaryTarget2D", "CharacterBody3D", "child of a Node2D"])
	var body := character(Vector3.ZERO)
	body.add_child(WaryTarget2D.new())
	add_child(body)
	await ticks(5)
	check_eq(body.get_child(1).get_observers(), {})

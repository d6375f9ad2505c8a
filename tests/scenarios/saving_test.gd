extends "res://support/courses.gd"
## What a save holds, what has changed since, and what is refused.

const Counter := preload("res://support/probes/counter.gd")


func named(agent: Node, title: String) -> Node:
	agent.get_parent().name = title
	return agent


func tree_of(root: Resource) -> WaryTree:
	var tree := WaryTree.new()
	tree.root = root
	return tree


func runner_of(tree: WaryTree) -> WaryTreeRunner:
	var body := Node3D.new()
	body.name = "Body"
	body.set_meta("calls", [])
	var runner := WaryTreeRunner.new()
	runner.name = "Runner"
	runner.tree = tree
	body.add_child(runner)
	add_child(body)
	return runner


func test_a_script_task_carries_on_with_its_variables():
	for is_in_a_subtree in [false, true]:
		var tree := tree_of(Counter.new())
		if is_in_a_subtree:
			var subtree := WarySubtree.new()
			subtree.tree = tree
			subtree.tree_key = &"other"
			tree = tree_of(subtree)
		var runner := runner_of(tree)
		await ticks(25)
		var bytes := Wary.save_state(self)
		runner.get_parent().free()
		var calls: Array = runner_of(tree).get_parent().get_meta("calls")
		check_eq(Wary.load_state(self, bytes), OK)
		await until(func(): return calls.size() >= 2, 1)
		check_near(calls[0][1], 25, 1)
		check_eq(calls[0].slice(2), [self, [Vector3.ONE]])
		check_eq([calls[0][0], calls[1]], ["resume", ["exit", Wary.SUCCESS, 60]])
		$Body.free()


func test_a_running_script_gets_its_exit_before_a_load():
	var runner := runner_of(tree_of(Counter.new()))
	await ticks(10)
	var bytes := Wary.save_state(self)
	await ticks(10)
	Wary.load_state(self, bytes)
	await ticks(2)
	var calls: Array = runner.get_parent().get_meta("calls")
	check_eq([calls.size(), calls[1][1], calls[2][0]], [3, Wary.ABORTED, "resume"])


func test_keys_of_every_kind_are_saved():
	var agent := fixed_guard()
	var keys := agent.get_blackboard()
	var tree := load("res://fixtures/tree.tres")
	var typed: Array[int] = [1, 2]
	var values := {
		number = INF,
		text = "a",
		colour = Color.RED,
		typed = typed,
		node = self,
		file = tree,
		nested = {agent: [self, null, Vector2.ONE]},
	}
	for key in values:
		keys.set_value(key, values[key])
	keys.set_value(&"lost", RefCounted.new())
	var bytes := Wary.save_state(self)
	for key in values.keys() + [&"later"]:
		keys.set_value(key, 0)
	check_eq(Wary.load_state(self, bytes), OK)
	for key in values:
		check_eq(keys.get_value(key), values[key], key)
	check(keys.get_value(&"typed").is_typed())
	check_eq([keys.get_value(&"later"), keys.get_value(&"lost")], [null, null])


func test_loading_makes_no_object_that_the_save_names():
	var path := "user://trap.tres"
	ResourceSaver.save(Curve.new(), path)
	var agent := fixed_guard()
	var keep := func(): agent.get_blackboard().set_value(&"trap", load(path))
	keep.call()
	var bytes := Wary.save_state(self)
	agent.get_blackboard().set_value(&"trap", null)
	check(not ResourceLoader.has_cached(path))
	check_eq(Wary.load_state(self, bytes), OK)
	check(not ResourceLoader.has_cached(path))
	check_eq(agent.get_blackboard().get_value(&"trap"), null)


func test_a_bad_save_is_refused_with_its_cause_and_changes_nothing():
	var agent := fixed_guard()
	var bytes := Wary.save_state(self)
	agent.set_state(Wary.STATE_SEARCHING)
	agent.get_parent().position.x = 5
	var altered := func(at: int):
		var copy := bytes.duplicate()
		copy[at] += 1
		return copy
	var huge := bytes.duplicate()
	huge.resize(64 * 1024 * 1024 + 1)
	allow_messages("cut short or damaged")
	for cause in ["not one that Wary made", "over 64 MiB", "format version 3"]:
		expect_message(["load_state() changes nothing", cause])
	var rows := [
		[bytes.slice(0, -1), ERR_FILE_CORRUPT],
		[altered.call(20), ERR_FILE_CORRUPT],
		[PackedByteArray(), ERR_FILE_UNRECOGNIZED],
		[huge, ERR_OUT_OF_MEMORY],
		[altered.call(4), ERR_UNAVAILABLE],
	]
	for row in rows:
		check_eq([Wary.check_save(row[0]), Wary.load_state(self, row[0])], [row[1], row[1]])
	check_state(agent, Wary.STATE_SEARCHING)
	check_eq(where(agent).x, 5.0)
	expect_message(["load_state()'s root is null"])
	check_eq(Wary.load_state(null, bytes), ERR_INVALID_PARAMETER)


func test_death_health_and_the_variant_come_back():
	field()
	var enemy := WaryEnemy3D.new()
	var selector := WaryVariantSelector.new()
	selector.variants = [WaryVariant.new(), WaryVariant.new()]
	enemy.add_child(selector)
	add_child(enemy)
	var drawn := selector.get_variant()
	enemy.apply_damage(30, null)
	var alive := Wary.save_state(self)
	enemy.apply_damage(100, null)
	var dead := Wary.save_state(self)
	while selector.draw() == drawn:
		selector.seed += 1
	var states := record_states(enemy.get_agent())
	var deaths := record(enemy.died)
	Wary.load_state(self, alive)
	check_eq([enemy.get_health().health, enemy.collision_layer], [70.0, 1])
	check_eq([selector.get_variant(), states[-1]], [drawn, "searching"])
	Wary.load_state(self, dead)
	await ticks(5)
	check_eq([enemy.get_health().is_dead(), enemy.collision_layer], [true, 0])
	check_eq([states[-1], deaths], ["disabled", []])


func test_a_changed_tree_or_level_restarts_that_behaviour_and_keeps_the_rest():
	var mesh := field()
	var wait := WaryWait.new()
	wait.duration = 50.0
	var idle := named(fixed_guard(Vector3(20, 0, 20), {idle_tree = tree_of(wait)}), "Waiter")
	var walker := named(guard(), "Walker")
	var searcher := named(guard(Vector3(-20, 0, 20)), "Searcher")
	walker.patrol_path = route([Vector3.ZERO, Vector3(0, 0, -10)])
	idle.get_blackboard().set_value(&"kept", 1)
	await seconds(1)
	searcher.set_state(Wary.STATE_SEARCHING)
	await seconds(1)
	var bytes := Wary.save_state(self)
	idle.get_blackboard().set_value(&"kept", 2)
	wait.duration = 40.0
	walker.patrol_path.curve.add_point(Vector3(5, 0, -10))
	mesh.free()
	wall(0, -6, 6, 1)
	bake()
	await seconds(1)
	expect_message(["Waiter", "a tree that it was running has changed"])
	expect_message(["Walker", "patrol route has changed"])
	check_eq(Wary.load_state(self, bytes), OK)
	check_eq(idle.get_blackboard().get_value(&"kept"), 1)
	check_state(searcher, Wary.STATE_SEARCHING)
	var stops := record(walker.patrol_stop_reached)
	await until(func(): return [2] in stops and searcher.get_state() == Wary.STATE_IDLE, 30)


func test_agents_that_are_missing_or_outside_the_root_are_left_alone():
	field()
	var branch := Node3D.new()
	add_child(branch)
	var gone := named(possess(character(Vector3(9, 0, 9)), {}, branch), "Gone")
	var kept := named(possess(character(Vector3(-9, 0, 9)), {}, branch), "Kept")
	await seconds(1)
	var bytes := Wary.save_state(branch)
	await seconds(20)
	gone.get_parent().free()
	var outsider := guard(Vector3(0, 0, -20))
	await ticks(3)
	outsider.set_state(Wary.STATE_SEARCHING)
	await seconds(4)
	kept.get_parent().position.x = 0
	expect_message(['"Gone/Agent"', "no such node", "spawn its enemies first"])
	check_eq(Wary.load_state(branch, bytes), OK)
	check_near(where(kept).x, -9.0, 0.001)
	check_near(await until_state(outsider, Wary.STATE_IDLE, 20), 6.0, 0.5, "its own clock")


func test_a_handler_may_save_and_load():
	field()
	var agent := guard()
	agent.patrol_path = route([Vector3.ZERO, Vector3(0, 0, -4), Vector3(4, 0, -4)])
	var saves := []
	var stops := []
	var on_stop := func(index):
		stops.append(index)
		if stops.size() == 2:
			saves.append(Wary.save_state(self))
		elif stops.size() == 3:
			check_eq(Wary.load_state(self, saves[0]), OK)
	agent.patrol_stop_reached.connect(on_stop)
	await until(func(): return stops.size() == 5, 30)
	check_eq(stops, [0, 1, 2, 2, 0])


func test_a_jump_and_an_order_go_on_in_a_new_level():
	var story := func(course):
		var agent = await settled(course.guard(Vector2(4, 0)), course.ledges())
		agent.move_to(course.at(Vector2(12, 0)))
		await until(func(): return course.where(agent).x > 7, 5)
		var bytes := Wary.save_state(course)
		for child in course.get_children():
			child.free()
		await ticks(5)
		agent = course.guard(Vector2.ZERO)
		agent.waypoint_graph = course.ledges()
		check_eq(Wary.load_state(course, bytes), OK)
		check_eq(agent.get_link_kind(), Wary.LINK_JUMP)
		var results := record(agent.move_finished)
		await until(func(): return results == [[Wary.MOVE_ARRIVED]], 5)
		check_near(course.where(agent), Vector2(12, 0), 0.35)
	await both(story)


func test_a_save_that_would_be_empty_says_so():
	var level := Node3D.new()
	add_child(level)
	expect_message(["no agents or components under it"])
	check_eq(Wary.check_save(Wary.save_state(level)), OK)
	possess(character(Vector3.ZERO), {}, level).movement = Wary.MOVEMENT_NONE
	await ticks(2)
	expect_message(["leaving the tree", "before you change the scene"])
	level.tree_exiting.connect(func(): check_eq(Wary.save_state(level).size(), 0))
	level.free()


func test_the_length_of_a_pause_changes_no_search():
	field()
	var agent := guard()
	await ticks(10)
	Wary.report_noise_3d(null, Vector3(0, 0, -6), &"gunshot")
	await seconds(3)
	var bytes := Wary.save_state(self)
	var places := []
	for pause in [5, 200]:
		Wary.load_state(self, bytes)
		get_tree().paused = true
		await ticks(pause)
		get_tree().paused = false
		await seconds(4)
		places.append(where(agent))
	check_near(places[1], places[0], 0.01)

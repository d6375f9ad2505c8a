@tool
extends "res://support/levels.gd"
## The warnings for mistakes that are no error. A key's name is joined from parts here, because
## one that any script has as a string may be written by that script.


func tree_of(root: String) -> WaryTree:
	return WaryTree.from_ron("(root: %s)" % root)


func ron_files(folder: String) -> Array:
	return Array(DirAccess.get_files_at(folder)).filter(func(file): return file.ends_with(".ron"))


func open_level() -> Node:
	stage.bake(20.0)
	stage.guard(Vector2.ZERO)
	stage.player(Vector2(5, 5))
	await open()
	await stays_clear(first("WaryAgent"))
	return first("WaryAgent")


func stays_clear(node: Node) -> void:
	await seconds(0.6)
	await clears(node)


func test_a_key_that_nothing_writes():
	await in_both(_key_story)


func _key_story():
	var agent := await open_level()
	var tree := tree_of('MoveTo(key: "stimulus_lcation")')
	var words := (
		"In its profile's suspicious_tree, root:MoveTo: key reads `stimulus_lcation`, which nothing"
		+ " writes. Did you mean `stimulus_location`?"
	)
	await comes_and_goes(agent, words, agent.profile, "suspicious_tree", tree)
	await edit(agent.profile, "suspicious_tree", tree_of('Face(key: "quokka_den")'))
	await appears(agent, "declare it in a plan")
	var key := "quokka den".to_snake_case()
	var board := WaryBlackboard.new()
	agent.add_sibling(board)
	var plan_text := '(keys: [(name: "%s")])' % key
	for remedy in [
		[agent.profile, "idle_tree", tree_of('SetKey(key: "quokka_den", value: 1)')],
		[board, "initial_values", {key: 1}],
		[board, "plan", WaryBlackboardPlan.from_ron(plan_text)],
	]:
		await edit(remedy[0], remedy[1], remedy[2])
		await clears(agent)
		await undo()
		await appears(agent, key)
	var script := write("writer.gd", 'extends Node\nconst KEY = &"%s"\n' % key)
	await edit(agent.profile, "sight_range", 21.0)
	await clears(agent)
	DirAccess.remove_absolute(script)
	EditorInterface.get_resource_filesystem().update_file(script)


func test_a_lone_runner_is_warned_too():
	await in_both(
		func():
			stage.put(stage.make("Node"), Vector2.ZERO).add_child(WaryTreeRunner.new())
			await open()
			var runner := scene.find_children("*", "WaryTreeRunner")[0]
			await edit(runner, "tree", tree_of("Stay()"))
			await clears(runner)
			var tree := tree_of('Wait(duration_key: "quokka_nap")')
			await comes_and_goes(runner, "duration_key reads `quokka_nap`", runner, "tree", tree)
	)


func test_an_abort_with_no_effect():
	await in_both(
		func():
			var agent := await open_level()
			var tree := tree_of("Sequence(children: [CanSee(), Stay()])")
			await edit(agent.profile, "idle_tree", tree)
			var seen = tree.root.children[0]
			var words := "root:Sequence/0:CanSee: abort is Self, which has no effect"
			await comes_and_goes(agent, words, seen, "abort", Wary.ABORT_SELF)
			await comes_and_goes(agent, "of a Selector", seen, "abort", Wary.ABORT_LOWER_PRIORITY)
			tree = tree_of("Selector(children: [CanSee(abort: Both, child: Stay()), Stay()])")
			await edit(agent.profile, "idle_tree", tree)
			await stays_clear(agent)
	)


func test_pixels_typed_as_metres():
	await in_both(_pixel_story)


func _pixel_story():
	var others := ["WaryProjectile", "WaryAlarm"].map(stage.make)
	for node in others:
		stage.put(node, Vector2(2, 2))
	var agent := await open_level()
	for case in [
		[agent, agent.profile, "patrol_speed", 64.0, "patrol_speed is 64 m/s, which is 2048 px/s"],
		[agent, agent.profile, "sight_range", 320.0, "for 320 px, set it to 10"],
		[agent, agent.profile, "idle_tree", tree_of("MoveTo(speed: 96)"), "MoveTo: speed is 96"],
		[agent, agent, "physics_range", 640.0, "Its physics_range is 640 m"],
		[first("WaryProjectile"), first("WaryProjectile"), "speed", 400.0, "Its speed is 400"],
		[first("WaryAlarm"), first("WaryAlarm"), "radius", 640.0, "Its radius is 640"],
	]:
		await edit(case[1], case[2], case[3])
		if stage.is_flat:
			await appears(case[0], case[4])
		else:
			await stays_clear(case[0])
		await undo()
		await clears(case[0])


func test_a_floating_body_on_a_side_on_graph():
	await in_both(_floating_story, Course)


func _floating_story():
	if not stage.is_flat:
		return
	stage.block(-8, 8, 0)
	var graph: Node = stage.graph([Vector2(-6, 0), Vector2(0, 0), Vector2(6, 0)])
	stage.guard(Vector2.ZERO).waypoint_graph = graph
	stage.player(Vector2(5, 0))
	var roof: Node = stage.block(-8, 8, 40)
	roof.name = "Roof"
	await open()
	first("WaryWaypointGraph").bake()
	var agent := first("WaryAgent")
	await stays_clear(agent)
	await edit(agent.get_parent(), "motion_mode", CharacterBody2D.MOTION_MODE_FLOATING)
	await appears(agent, "Set motion_mode to Grounded")
	await edit(agent.profile, "can_fly", true)
	await clears(agent)
	await undo()
	await appears(agent, "Floating")
	# With a wall on each side, it is a corridor that is seen from above.
	await edit(scene.get_node("Roof"), "position", stage.at(Vector2(0, 3)))
	await clears(agent)


func test_a_body_too_wide_for_the_mesh():
	await in_both(_width_story)


func _width_story():
	stage.wall(Rect2(3, -10, 1, 9))
	stage.wall(Rect2(3, 1, 1, 9))
	var agent := await open_level()
	var shape: Resource = agent.get_parent().get_child(0).shape
	var unit: float = Stage.SCALE if stage.is_flat else 1.0
	await edit(shape, "radius", 0.8 * unit)
	await stays_clear(agent)
	await edit(shape, "radius", 1.25 * unit)
	await appears(agent, "is 80 px wide" if stage.is_flat else "is 2.5 m wide")
	await appears(agent, "Raise agent_radius to %s" % ("40 px" if stage.is_flat else "1.25 m"))


func test_a_gap_that_the_mesh_does_not_lead_through_is_no_fault():
	await in_both(_slit_story)


func _slit_story():
	stage.wall(Rect2(3, -2, 1, 1.85))
	stage.wall(Rect2(3, 0.15, 1, 1.85))
	var agent := await open_level()
	var unit: float = Stage.SCALE if stage.is_flat else 1.0
	await edit(agent.get_parent().get_child(0).shape, "radius", 1.25 * unit)
	await stays_clear(agent)


func test_a_mesh_that_the_server_has_yet_to_hear_of_is_not_missing():
	await in_both(_late_mesh_story)


func _late_mesh_story():
	var agent := await open_level()
	var server = NavigationServer2D if stage.is_flat else NavigationServer3D
	server.region_set_map(first("NavigationRegion").get_rid(), RID())
	await ticks(5)
	await edit(agent.get_parent(), "name", "Renamed")
	await stays_clear(agent)


func test_a_body_too_tall_for_the_mesh():
	await in_both(_height_story)


func _height_story():
	if stage.is_flat:
		return
	stage.wall(Rect2(3, -10, 1, 8))
	stage.wall(Rect2(3, 2, 1, 8))
	stage.crate(Rect2(3.4, -2, 0.2, 4)).position.y = 2.1
	var agent := await open_level()
	var shape: Resource = agent.get_parent().get_child(0).shape
	await comes_and_goes(agent, "leads through headroom of 2.1 m", shape, "height", 2.4)


func test_guards_and_no_target():
	await in_both(_target_story)


func _target_story():
	stage.guard(Vector2(0, 3))
	var agent := await open_level()
	var player := scene.get_node("Player")
	var target := first("WaryTarget")
	player.remove_child(target)
	await appears(agent, 'so they notice nobody. Add one as a child of "Player"')
	await clears(scene.get_node("Guard2/Agent"))
	# The project has other targets, and the game may add one of those.
	await edit(player, "name", "Barrel")
	await clears(agent)
	target.free()


func test_the_stock_files_and_ready_profiles_are_clean():
	await in_both(_stock_story)


func _stock_story():
	var agent := await open_level()
	for file in ron_files("res://addons/wary/profiles"):
		await edit(agent, "profile", load("res://addons/wary/profiles".path_join(file)))
		await stays_clear(agent)
	for file in ron_files("res://addons/wary/stock"):
		var document := load("res://addons/wary/stock".path_join(file))
		if document is WaryTree:
			check_eq(
				ClassDB.class_call_static("WaryEditorSupport", "find_warnings", document), {}, file
			)

@tool
extends "res://support/levels.gd"


## Opens a sound level, and returns its agent.
func open_patrol() -> Node:
	stage.bake(20.0)
	stage.guard(Vector2.ZERO).patrol_path = stage.route([Vector2(-4, 0), Vector2(4, 0)])
	await open()
	await seconds(1.0)
	await clears(first("WaryAgent"))
	return first("WaryAgent")


func test_no_navigation_mesh_until_it_is_baked():
	await in_both(
		func():
			var agent := await open_patrol()
			var region := first("NavigationRegion")
			var kind := "navigation_polygon" if stage.is_flat else "navigation_mesh"
			var mesh: Resource = region.get(kind)
			if stage.is_flat:
				agent.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
				mesh.add_outline(stage.outline(Rect2(-10, -10, 20, 20)))
				mesh.parsed_collision_mask = 1
			else:
				mesh.geometry_source_geometry_mode = mesh.SOURCE_GEOMETRY_GROUPS_WITH_CHILDREN
				first("StaticBody").add_to_group(mesh.geometry_source_group_name)
			# The editor's Clear and Bake buttons go past the undo history.
			mesh.clear()
			await appears(agent, "avigation")
			region.call("bake_" + kind, false)
			await clears(agent)
	)


func test_a_stop_off_the_mesh():
	await in_both(
		func():
			var agent := await open_patrol()
			var words := "Point 1 of its patrol_path is off the navigation mesh"
			var path := first("WaryPatrolPath")
			await comes_and_goes(agent, words, path, "position", stage.at(Vector2(9, 0)))
	)


func test_no_collision_shape():
	await in_both(
		func():
			var agent := await open_patrol()
			var collider := agent.get_parent().get_child(0)
			await comes_and_goes(agent, "no collision shape", collider, "shape", null)
	)


func test_bad_settings_in_a_profile():
	await in_both(
		func():
			var agent := await open_patrol()
			var profile: WaryProfile = agent.profile
			await comes_and_goes(agent, "occlusion_mask is empty", profile, "occlusion_mask", 0)
			await comes_and_goes(agent, "threshold", profile, "suspicious_threshold", 0.9)
	)


func test_an_enemy_and_a_lone_perception_warn_too():
	await in_both(
		func():
			stage.bake(20.0)
			stage.put(stage.character("WaryEnemy"), Vector2.ZERO).profile = WaryProfile.new()
			var mount: Node = stage.put(stage.make("Node"), Vector2(3, 0))
			stage.put(stage.make("WaryPerception"), Vector2.ZERO, mount).profile = WaryProfile.new()
			await open()
			for node in [first("WaryEnemy"), first("WaryPerception")]:
				await comes_and_goes(node, "occlusion_mask is", node.profile, "occlusion_mask", 0)
	)


func test_a_broken_tree():
	await in_both(
		func():
			var agent := await open_patrol()
			var tree := WaryTree.new()
			tree.root = WaryMoveTo.new()
			await edit(agent.profile, "idle_tree", tree)
			await comes_and_goes(agent, "whose type is Bool", tree.root, "key", &"has_los")
	)


func test_a_graph_is_stale_until_its_button_bakes_it():
	await in_both(_bake_story, Course)


func _bake_story():
	stage.block(-5, 5, 0)
	stage.graph([Vector2(-3, 0), Vector2(3, 0)])
	await open()
	var graph := first("WaryWaypointGraph")
	await appears(graph, "not baked")
	await select(graph)
	var buttons := EditorInterface.get_inspector().find_children("*", "Button", true, false)
	var bake: Button = buttons.filter(func(button): return button.text == "Bake")[0]
	bake.pressed.emit()
	await clears(graph)
	check("Walk" in level.gizmos.sketches[graph].legend)
	await undo()
	check(graph.baked_data.is_empty())
	await appears(graph, "not baked")
	check_eq(level.gizmos.sketches[graph].legend.keys(), ["Not baked"])
	await redo()
	await clears(graph)
	var moved = stage.at(Vector2(-2, 0))
	await comes_and_goes(graph, "changed since it was baked", graph.get_child(0), "position", moved)

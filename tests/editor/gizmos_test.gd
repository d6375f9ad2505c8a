@tool
extends "res://support/levels.gd"


func test_handles_edit_the_profile_in_one_step_each():
	await in_both(
		func():
			stage.guard(Vector2.ZERO, {sight_range = 8.0, lose_sight_range = 10.0})
			await open()
			var profile: WaryProfile = first("WaryAgent").profile
			check_eq(handles(), [], "nothing is selected")
			await select(first("CharacterBody"))
			await drag("Sight Range", Vector2(6, 0))
			check_eq([profile.sight_range, profile.lose_sight_range], [6.0, 8.0])
			await drag("Field Of View", Vector2(5, 2))
			check_eq([profile.field_of_view, profile.focus_angle], [44.0, 44.0])
			await undo()
			check_eq([profile.field_of_view, profile.focus_angle], [120.0, 60.0])
			await undo()
			check_eq([profile.sight_range, profile.lose_sight_range], [8.0, 10.0])
			await redo()
			await drag("Sight Range", Vector2(3, 0), MOUSE_BUTTON_RIGHT)
			check_eq(profile.sight_range, 6.0, "a right click cancels")
	)


func test_a_handle_makes_a_missing_profile():
	for kind in ["WaryAgent", "WaryEnemy", "WaryPerception"]:
		await in_both(
			func():
				var body: Node = stage.character(kind if kind == "WaryEnemy" else "CharacterBody")
				if kind != "WaryEnemy":
					body.add_child(stage.make(kind))
				stage.put(body, Vector2.ZERO)
				await open()
				await select(first(kind))
				await drag("Sight Range", Vector2(7, 0))
				check_eq(first(kind).profile.sight_range, 7.0, kind)
				await undo()
				check_eq(first(kind).profile, null, kind)
				await redo()
				check_eq(first(kind).profile.sight_range, 7.0, kind)
		)


func test_a_shared_profile_is_edited_and_a_ready_one_is_copied():
	await in_both(
		func():
			var path := write("shared%s.ron" % stage.is_flat, "(sight_range: 9)")
			var ready: WaryProfile = load("res://addons/wary/profiles/guard.ron")
			stage.guard(Vector2.ZERO).profile = load(path)
			await open()
			var agent := first("WaryAgent")
			await select(agent)
			await drag("Sight Range", Vector2(7, 0))
			await save()
			check("sight_range: 7" in FileAccess.get_file_as_string(path))
			await undo()
			check_eq(load(path).sight_range, 9.0)
			await edit(agent, "profile", ready)
			await drag("Sight Range", Vector2(5, 0))
			check_eq([agent.profile.sight_range, ready.sight_range], [5.0, 14.0])
	)


func test_a_cone_follows_its_guard_and_stops_at_a_new_wall():
	await in_both(
		func():
			stage.guard(Vector2.ZERO, {field_of_view = 10.0})
			await open()
			var reach := func():
				return plan(level.gizmos.sketches[first("WaryAgent")].fills[0][0][3]).x
			check_near(reach.call(), 20.0, 0.1)
			first("CharacterBody").position = stage.at(Vector2(2, 0))
			await ticks(2)
			check_near(reach.call(), 22.0, 0.1)
			stage.wall(Rect2(6, -5, 1, 10))
			var wall: Node = stage.get_child(0)
			var collider := wall.get_child(0)
			wall.remove_child(collider)
			wall.reparent(scene)
			wall.add_child(collider)
			await ticks(3)
			check_near(reach.call(), 6.0, 0.1)
	)


func test_a_route_shows_its_stops_and_a_handle_turns_one():
	await in_both(
		func():
			stage.route([Vector2(0, 0), Vector2(4, 0), Vector2(4, 4), Vector2(0, 0)], 1.5)
			await open()
			var path := first("WaryPatrolPath")
			await select(path)
			var sketch = level.gizmos.sketches[path]
			check_eq(sketch.dots.map(func(dot): return dot[3]), ["0", "1", "2"])
			check_eq(sketch.labels[0][2], "1.5 s")
			check_eq(sketch.arrows.size(), 3)
			await drag("Look Direction", Vector2(0, -3))
			check_eq(stage.plan(path.stops[0].look_direction).normalized(), Vector2.UP)
			await undo()
			check(path.stops.is_empty())
	)


func test_a_handle_sizes_a_volume():
	await in_both(
		func():
			stage.put(stage.make("WaryVolume"), Vector2.ZERO)
			await open()
			var volume := first("WaryVolume")
			await select(volume)
			await drag("Size", Vector2(-3, 0))
			check_eq(stage.plan(volume.size), Vector2(6, 4))
			await undo()
			check_eq(stage.plan(volume.size), Vector2(4, 4))
	)


func test_a_handle_sizes_a_blast():
	await in_both(
		func():
			var made: Node = stage.put(stage.make("WaryProjectile"), Vector2(1, 0))
			made.blast_radius = 2.0
			made.scale *= 3.0
			await open()
			var projectile := first("WaryProjectile")
			var reaches := func(radius: float) -> bool:
				var center := Space.frame_of(projectile).origin
				return Array(level.gizmos.sketches[projectile].lines[0][0]).all(
					func(it):
						return absf(it.distance_to(center) / Space.meter(scene) - radius) < 0.01
				)
			check(reaches.call(2.0), "whatever the node's scale")
			check_eq(handles(), [], "nothing is selected")
			await select(projectile)
			await drag("Blast Radius", Vector2(-2.5, 0))
			check_near(projectile.blast_radius, 3.5, 0.001)
			check(reaches.call(3.5))
			await undo()
			check_eq(projectile.blast_radius, 2.0)
			await edit(projectile, "blast_radius", 0.0)
			check_eq([level.gizmos.sketches[projectile].lines, handles()], [[], []])
	)

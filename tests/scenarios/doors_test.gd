extends "res://support/passages.gd"
## Guards and doors, in 3D and 2D, on meshes and on graphs.

const ARRIVED := Wary.MOVE_ARRIVED
const UNREACHABLE := Wary.MOVE_UNREACHABLE


func _is_shut(node: Node) -> bool:
	return not node.is_open() and node.get_open_ratio() == 0


func test_a_guard_opens_a_door_waits_for_it_and_closes_it():
	await on_each(
		func():
			for width in [1.0, 1.5]:
				var node: Node = (await rooms([0], [0], width))[0]
				var leaf := node.get_parent()
				var rest = leaf.global_transform
				var agent := guard(SOUTH)
				var body := agent.get_parent()
				var opened := record(node.opened)
				var closed := record(node.closed)
				for goal in [NORTH, SOUTH + Vector2(-4, -4), NORTH + Vector2(-4, 4)]:
					var results := record(agent.move_finished)
					agent.move_to(stage.at(goal))
					var has_ended := func():
						check(not is_inside(agent, leaf), "in the leaf on " + ground_name())
						return results
					await until(has_ended, 12)
					check_eq(results, [[ARRIVED]], "%s, %s m, to %s" % [ground_name(), width, goal])
					await until(_is_shut.bind(node), 3)
				await ticks(3)
				check_eq(
					[opened, closed],
					[[[body], [body], [body]], [[body], [body], [body]]],
					ground_name()
				)
				check(leaf.global_transform.is_equal_approx(rest), "back at rest")
				for child in stage.get_children():
					child.free()
				stage._walls.clear()
				await ticks(3)
	)


func test_a_door_swings_away_from_its_user_or_only_one_way():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			var tip := func(): return stage.plan(node.get_parent().get_child(0).global_position).y
			for two_way in [true, false]:
				node.two_way = two_way
				var sides := []
				for start in [SOUTH, NORTH]:
					var agent := guard(start)
					var results := record(agent.move_finished)
					agent.move_to(stage.at(-start))
					await until(func(): return node.get_open_ratio() == 1, 5)
					await ticks(2)
					sides.append(signf(tip.call()))
					await until(func(): return results and _is_shut(node), 8)
					check_eq(results, [[ARRIVED]])
					agent.get_parent().free()
				var one_way := 1.0 if stage.is_flat else -1.0
				check_eq(sides, [-1.0, 1.0] if two_way else [one_way, one_way], ground_name()),
		["3d", "2d"]
	)


func test_a_door_that_stood_open_is_left_open():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			node.should_be_closed = false
			check(node.open())
			check_eq(
				await walk(guard(SOUTH, {opens_doors = false}), NORTH), [ARRIVED, 0], ground_name()
			)
			check_eq(await walk(guard(SOUTH), NORTH + Vector2.RIGHT), [ARRIVED, 0], ground_name())
			await seconds(3)
			check_eq([node.is_open(), node.get_open_ratio()], [true, 1.0])
	)


func test_a_group_shares_one_opening_and_nobody_is_shut_in_the_leaf():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			var opened := record(node.opened)
			var agents := range(6).map(func(i): return guard(Vector2(i % 3 - 1, 3 + i / 3) * 1.2))
			var results := []
			for i in 6:
				agents[i].move_finished.connect(results.append)
				agents[i].move_to(stage.at(Vector2(2 * i - 5, -7)))
			var has_ended := func():
				check(
					not agents.any(is_inside.bind(node.get_parent())),
					"in the leaf on " + ground_name()
				)
				return results.size() == 6 and _is_shut(node)
			await until(has_ended, 30)
			check_eq([results.count(ARRIVED), opened.size()], [6, 1], ground_name())
	)


func test_two_groups_pass_each_other_at_a_door():
	await on_each(
		func():
			await rooms([0], [0])
			var results := []
			for i in 8:
				var start := Vector2(i / 2 * 1.5 - 2, 4 * (i % 2 * 2 - 1))
				var agent := guard(start)
				agent.move_finished.connect(results.append)
				agent.move_to(stage.at(Vector2(start.x * 2, -start.y * 2)))
			await until(func(): return results.size() == 8, 50)
			check_eq(results.count(ARRIVED), 8, ground_name())
	)


func test_a_door_does_not_close_on_a_body_in_the_doorway():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			node.open()
			await seconds(1)
			for body in [stage.player(Vector2(0.2, 0)), null]:
				body = body if body else stage.put(stage.character(), Vector2(0.2, 0))
				await ticks(3)
				node.close()
				await seconds(2)
				check_eq([node.is_open(), node.get_open_ratio()], [false, 1.0], ground_name())
				body.free()
				await until(_is_shut.bind(node), 1)
				node.open()
				await seconds(1),
		["3d", "2d"]
	)


func test_a_guard_who_stands_behind_a_door_steps_out_of_its_way():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			var idle := guard(Vector2(0, -0.7))
			await ticks(5)
			var agent := guard(SOUTH)
			var results := record(agent.move_finished)
			agent.move_to(stage.at(NORTH))
			var has_ended := func():
				check(not is_inside(idle, node.get_parent()), ground_name())
				return results
			await until(has_ended, 15)
			check_eq(results, [[ARRIVED]], ground_name()),
		["3d", "2d", "3d graph"]
	)


func test_each_guard_plans_by_its_own_keys():
	await on_each(
		func():
			var doors := await rooms([0, 8], [0, 8])
			doors[0].locked = true
			doors[0].key = "vault"
			var cases := [
				[{door_keys = ["cell", "vault"]}, [ARRIVED, 0]],
				[{door_keys = ["cell"]}, [ARRIVED, 8]],
				[{opens_doors = false, door_keys = ["vault"]}, [UNREACHABLE, null]],
			]
			for case in cases:
				var agent := guard(SOUTH, case[0])
				check_eq(await walk(agent, NORTH), case[1], "%s on %s" % [case[0], ground_name()])
				agent.get_parent().free()
				await until(func(): return doors.all(_is_shut), 3)
			check(doors[0].locked and not doors[0].open(), "it stays locked")
			doors[1].locked = true
			var agent := guard(SOUTH, {door_keys = [""]})
			check_eq(await walk(agent, Vector2(0, -0.5)), [UNREACHABLE, null], ground_name())
	)


func test_a_change_of_lock_or_keys_applies_at_once():
	await on_each(
		func():
			var node: Node = (await rooms([0, 12], [0]))[0]
			node.key = "vault"
			var changes := [
				[false, func(_agent): node.locked = true, 12],
				[true, func(_agent): node.locked = false, 0],
				[true, func(agent): agent.profile.door_keys = ["vault"], 0],
			]
			for change in changes:
				node.locked = change[0]
				var agent := guard(SOUTH)
				get_tree().create_timer(1, true, true).timeout.connect(change[1].bind(agent))
				check_eq(await walk(agent, NORTH), [ARRIVED, change[2]], ground_name())
				agent.get_parent().free()
				await until(_is_shut.bind(node), 3)
	)


func test_a_glider_uses_doors_too():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			var agent := guard(SOUTH)
			agent.movement = Wary.MOVEMENT_NAVMESH
			var opened := record(node.opened)
			check_eq([await walk(agent, NORTH), opened.size()], [[ARRIVED, 0], 1], ground_name())
			await until(_is_shut.bind(node), 3)
			node.locked = true
			check_eq(await walk(agent, SOUTH), [UNREACHABLE, null], ground_name())
	)


func test_both_leaves_of_a_double_door_open():
	await on_each(
		func():
			partition([0], 1.8)
			var doors := [door(-0.45, 0.9), door(1.35, 0.9)]
			doors[1].get_parent().free()
			doors[1] = door(1.35, 0.9)
			var right: Node = doors[1].get_parent()
			right.get_child(0).position.x *= -1
			if stage.is_flat and ground_name().ends_with("in"):
				stage.mark_solid(Rect2(-0.9, -0.05, 1.8, 0.1))
			for node in doors:
				node.get_parent().collision_layer = 1 if ground_name().ends_with("in") else 0
			stage.bake(30)
			for node in doors:
				node.get_parent().collision_layer = 1
			var opened := doors.map(func(node): return record(node.opened))
			await ticks(10)
			check_eq(await walk(guard(SOUTH), NORTH, 10), [ARRIVED, 0], ground_name())
			check_eq(opened.map(func(it): return it.size()), [1, 1], ground_name()),
		["3d", "2d", "2d baked in"]
	)


func test_a_door_slides_plays_an_animation_or_is_moved_by_the_game():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			var leaf := node.get_parent()
			var rest: Vector2 = stage.plan(leaf.position)
			var turn := "rotation" if stage.is_flat else "rotation:y"
			var animation := Animation.new()
			animation.length = 0.8
			animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "Leaf:" + turn)
			animation.track_insert_key(0, 0, 0.0)
			animation.track_insert_key(0, 0.8, 1.6)
			var player := AnimationPlayer.new()
			player.add_animation_library("", AnimationLibrary.new())
			player.get_animation_library("").add_animation("open", animation)
			stage.add_child(player)
			var swing := func(_user, angle):
				if node.motion == Wary.DOOR_MANUAL:
					create_tween().set_process_mode(0).tween_property(leaf, turn, angle, 0.4)
			node.opened.connect(swing.bind(-1.5))
			node.closed.connect(swing.bind(0.0))
			var poses := {
				Wary.DOOR_SLIDE: [rest + Vector2(-1.5, 0), 0.0],
				Wary.DOOR_ANIMATION: [rest, 1.6],
				Wary.DOOR_MANUAL: [rest, -1.5],
			}
			for motion in poses:
				node.motion = motion
				for start in [SOUTH, NORTH]:
					var agent := guard(start)
					var results := record(agent.move_finished)
					agent.move_to(stage.at(Vector2(-4, -start.y / 5)))
					await until(func(): return node.get_open_ratio() == 1, 6)
					await ticks(2)
					check_near(stage.plan(leaf.position), poses[motion][0], 0.01)
					check_near(leaf.get_indexed(turn), poses[motion][1], 0.01)
					await until(func(): return results and _is_shut(node), 12)
					await ticks(3)
					check_eq(results, [[ARRIVED]], "%d on %s" % [motion, ground_name()])
					check_near(stage.plan(leaf.position), rest, 0.01)
					check_near(leaf.get_indexed(turn), 0.0, 0.01)
					agent.get_parent().free(),
		["3d", "2d", "3d baked in"]
	)


func test_a_closed_door_muffles_sound_on_any_layer():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			node.should_be_closed = false
			var agent := guard(Vector2(0, 3))
			agent.movement = Wary.MOVEMENT_NONE
			var heard := record(agent.get_perception().perceived)
			for layer in [1, 4]:
				node.get_parent().collision_layer = layer
				for is_open in [false, true]:
					node.call("open" if is_open else "close")
					await seconds(1)
					for place in [Vector2(0, -3), Vector2(3, -1)]:
						heard.clear()
						stage.noise(place, &"run")
						await ticks(3)
						var is_heard: bool = is_open and (place.x == 0 or graph == null)
						check_eq(heard.size(), int(is_heard), "%s, %s" % [ground_name(), place])
	)


func test_a_door_that_the_game_leaves_open_is_evidence():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			var watcher := guard(Vector2(-6, 4))
			var found := record(watcher.evidence_found)
			await walk(guard(SOUTH), NORTH)
			await until(_is_shut.bind(node), 3)
			check_eq(found, [], "not when a guard opens it")
			node.open()
			await until(func(): return found, 2)
			check_eq(found, [[node, Wary.EVIDENCE_DOOR]])
			await until(func(): return watcher.get_state() == Wary.STATE_SUSPICIOUS, 1),
		["3d", "2d"]
	)


func test_a_double_door_is_one_piece_of_evidence():
	await on_each(
		func():
			partition([0], 2.4)
			stage.bake(30)
			var found := record(guard(Vector2(-6, 4)).evidence_found)
			var doors := [door(-0.6, 1.2), door(0.6, 1.2)]
			await ticks(10)
			for node in doors:
				node.open()
			await seconds(3)
			check_eq(found.size(), 1),
		["3d", "2d"]
	)


func test_a_leaf_that_shuts_a_corridor_is_planned_round_while_it_stays_open():
	await on_each(
		func():
			stage.wall(Rect2(-4, 2, 8, 0.3))
			partition([0])
			if ground_name().ends_with("graph"):
				lay_graph(
					[[-6, 1], [6, 1], [-6, 4], [6, 4]].map(func(it): return Vector2(it[0], it[1]))
				)
			else:
				stage.bake(30)
			var node := door(0)
			node.should_be_closed = false
			await ticks(10)
			node.open(stage.put(stage.make("Node"), NORTH))
			await seconds(1)
			var agent := guard(Vector2(-6, 1))
			for x in [6, -6]:
				var results := record(agent.move_finished)
				var furthest := [0.0]
				agent.move_to(stage.at(Vector2(x, 1)))
				var has_ended := func():
					furthest[0] = maxf(furthest[0], stage.where(agent).y)
					return results
				await until(has_ended, 30)
				check_eq([results, furthest[0] > 2.3], [[[ARRIVED]], x > 0], ground_name())
				node.close()
				await seconds(1),
		["3d", "2d", "3d graph", "2d graph"]
	)


func test_a_locked_door_holds_a_chase():
	await on_each(
		func():
			var node: Node = (await rooms([0], [0]))[0]
			node.locked = true
			var player := stage.player(Vector2(0, -2))
			var agent := guard(SOUTH, {attack_style = Wary.ATTACK_MELEE})
			var attacks := record(agent.attack_requested)
			await ticks(5)
			agent.set_target(player)
			var nearest := INF
			for tick in 20 * 60:
				await ticks(1)
				nearest = minf(nearest, stage.where(agent).y)
			check(
				nearest > 0.3 and nearest < 1.5,
				"%s m from the door on %s" % [nearest, ground_name()]
			)
			check_eq([attacks, node.is_open()], [[], false])
			node.locked = false
			agent.set_target(player)
			await until(func(): return attacks, 12)
	)


func test_a_save_has_a_door_as_it_was():
	await on_each(
		func():
			var doors := await rooms([0, 8], [0, 8])
			var agent := guard(SOUTH)
			var results := record(agent.move_finished)
			agent.move_to(stage.at(NORTH))
			await until(func(): return doors[0].get_open_ratio() > 0.4, 5)
			doors[1].locked = true
			var ratio: float = doors[0].get_open_ratio()
			var save := Wary.save_state(stage)
			var ends := []
			for run in 2:
				await until(func(): return results and _is_shut(doors[0]), 10)
				ends.append([results.duplicate(), stage.where(agent).snappedf(0.01)])
				doors[1].locked = false
				doors[1].open()
				results.clear()
				check_eq(Wary.load_state(stage, save), OK)
				check_eq(
					[doors[0].get_open_ratio(), doors[1].locked, doors[1].is_open()],
					[ratio, true, false]
				)
			check_eq(ends[0], ends[1], ground_name())
	)


func test_a_door_that_fills_a_square_faces_between_its_jambs():
	await on_each(
		func():
			for depth in [1.4, 1.5, 1.6]:
				var node: Node = (await rooms([0], [0]))[0] if depth == 1.4 else door(0)
				var shape = node.get_parent().get_child(0).shape
				shape.size[1 if stage.is_flat else 2] = (
					depth * (Stage.SCALE if stage.is_flat else 1.0)
				)
				node.motion = Wary.DOOR_SLIDE
				var agent := guard(SOUTH)
				check_eq(
					await walk(agent, NORTH, 12), [ARRIVED, 0], "%s on %s" % [depth, ground_name()]
				)
				agent.get_parent().free()
				node.get_parent().free(),
		["3d", "2d"]
	)


func test_a_square_door_faces_between_walls_that_have_no_colliders():
	await on_each(
		func():
			for x in [-16.0, 0.75]:
				stage.mark_solid(Rect2(x, -0.75, 15.25, 1.5))
			stage.bake(30)
			for depth in [1.4, 1.6]:
				var node := door(0)
				node.get_parent().get_child(0).shape.size.y = depth * Stage.SCALE
				node.motion = Wary.DOOR_SLIDE
				var agent := guard(SOUTH)
				check_eq(await walk(agent, NORTH, 12), [ARRIVED, 0], str(depth))
				agent.get_parent().free()
				node.get_parent().free(),
		["2d"]
	)


func test_a_door_that_is_hinged_in_the_middle_warns():
	await on_each(
		func():
			expect_message(["WaryDoor" + ground_name().to_upper(), "middle of the leaf", "hinge"])
			door(0).get_parent().get_child(0).position.x = 0
			await ticks(5),
		["3d", "2d"]
	)


func test_a_door_with_no_body_or_no_animation_warns_once():
	await on_each(
		func():
			var node: Node = (await rooms([0, 8], [8]))[0]
			expect_message(
				["WaryDoor" + ground_name().to_upper(), "Lonely", "not a body", "AnimatableBody"]
			)
			var lonely := stage.make("WaryDoor")
			lonely.name = "Lonely"
			stage.put(lonely, Vector2.ZERO)
			expect_message(["WaryDoor" + ground_name().to_upper(), "no AnimationPlayer", '"open"'])
			node.motion = Wary.DOOR_ANIMATION
			lonely.open()
			check_eq(await walk(guard(SOUTH), NORTH), [ARRIVED, 0]),
		["3d", "2d"]
	)

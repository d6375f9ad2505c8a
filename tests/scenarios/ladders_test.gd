extends "res://support/storeys.gd"
## Guards and ladders.


func test_a_guard_climbs_up_and_down_and_says_so():
	await on_each(
		func():
			var node := await ladder()
			var agent := walker(-6, 3)
			var body := agent.get_parent()
			var signals := [node.climb_started, node.climb_finished, agent.link_reached].map(record)
			var kinds := []
			node.climb_started.connect(func(..._all): kinds.append(agent.get_link_kind()))
			for x in [7, -7]:
				check_eq(await go(agent, place(x, 2)), Wary.MOVE_ARRIVED, ground_name())
				check_near(body.position.y, place(x, 2).y, 16.0 if stage.is_flat else 0.05)
			check_eq(
				signals.slice(0, 2),
				[[[body, true], [body, false]], [[body], [body]]],
				ground_name()
			)
			check_eq(signals[2].map(func(it): return it[0]), [node, node])
			check_eq(kinds, [Wary.LINK_LADDER, Wary.LINK_LADDER]),
		GROUNDS
	)


func test_a_climber_faces_the_ladder_and_keeps_its_speed():
	await on_each(
		func():
			var node := await ladder()
			node.speed = 0.8
			var agent := walker(7, 3)
			var body := agent.get_parent()
			agent.move_to(place(-7))
			await until(func(): return body.position.y < 3, 10)
			check_near(await until(func(): return body.position.y < 1, 5), 2.5, 0.05)
			check_near(-body.basis.z, Vector3.RIGHT, 0.05)
			check_near(body.position.x, -0.5, 0.02),
		["3d", "3d graph"]
	)


func test_the_profile_and_the_ladder_say_who_may_climb():
	await on_each(
		func():
			var node := await ladder()
			check_eq(
				await go(walker(-6, 3, {uses_ladders = false}), place(7, 5)), Wary.MOVE_UNREACHABLE
			)
			node.enabled = false
			var agent := walker(-6, -3)
			check_eq(await go(agent, place(7, -5)), Wary.MOVE_UNREACHABLE, ground_name())
			node.enabled = true
			check_eq(await go(agent, place(7)), Wary.MOVE_ARRIVED, ground_name()),
		GROUNDS
	)


func test_twenty_guards_take_turns_and_never_meet_on_it():
	await on_each(
		func():
			var node := await ladder()
			var climbers := {}
			node.climb_started.connect(func(user, is_up): climbers[user] = is_up)
			node.climb_finished.connect(func(user): climbers.erase(user))
			var watch := func():
				check(not (true in climbers.values() and false in climbers.values()))
			check_eq(await cross(10, 120, watch), 20, ground_name()),
		GROUNDS
	)


func test_a_guard_at_the_foot_steps_out_from_under_a_climber():
	await on_each(
		func():
			await ladder()
			var below := walker(-0.6, 0).get_parent()
			var agent := walker(7, 0)
			var climber := agent.get_parent()
			climber.position.z = 0
			below.position.z = 0
			agent.move_to(place(-7))
			await until(func(): return climber.position.y < 1.7, 15)
			var offset: Vector3 = below.position - climber.position
			check(Vector2(offset.x, offset.z).length() > 0.7, "%s on %s" % [offset, ground_name()]),
		["3d", "3d graph"]
	)


func test_a_guard_that_dies_or_is_freed_on_it_does_not_hold_it():
	await on_each(
		func():
			var node := await ladder()
			var finished := record(node.climb_finished)
			for is_freed in [false, true]:
				var first := walker(-3)
				first.move_to(place(7))
				await node.climb_started
				await seconds(0.5)
				if is_freed:
					first.get_parent().free()
				else:
					first.active = false
				finished.clear()
				check_eq(await go(walker(7, 2), place(-7, 2 + int(is_freed))), Wary.MOVE_ARRIVED)
				check_eq(finished.size(), 2),
		["3d", "2d"]
	)


func test_a_climb_can_be_cancelled_and_survives_a_load():
	await on_each(
		func():
			var node := await ladder()
			var agent := walker(-4)
			var results := record(agent.move_finished)
			agent.move_to(place(7))
			await node.climb_started
			await seconds(0.7)
			var save := Wary.save_state(stage)
			check(agent.cancel_link())
			await until(func(): return results, 15)
			check_eq(
				[results, stage.where(agent).x < 0],
				[[[Wary.MOVE_UNREACHABLE]], true],
				ground_name()
			)
			check(not agent.cancel_link(), "it is on no link")
			results.clear()
			Wary.load_state(stage, save)
			await until(func(): return results, 15)
			check_eq(results, [[Wary.MOVE_ARRIVED]], ground_name()),
		GROUNDS
	)


func test_a_climb_that_is_cancelled_as_it_starts_gives_no_signals():
	await on_each(
		func():
			var news := record((await ladder()).climb_started)
			var agent := walker(-4)
			agent.link_reached.connect(func(..._all): agent.cancel_link())
			check_eq([await go(agent, place(7)), news], [Wary.MOVE_UNREACHABLE, []], ground_name()),
		GROUNDS
	)


func test_a_climber_goes_over_a_crate_at_either_end():
	await on_each(
		func():
			await ladder()
			var crates := [-0.5, 0.3].map(func(x): return stage.crate(Rect2(x - 0.3, -0.5, 0.6, 1)))
			for i in 2:
				var collider: CollisionShape3D = crates[i].get_child(0)
				collider.shape.size.y = 0.8
				collider.global_position.y = HEIGHT * i + 0.4
			var agent := walker(-5)
			var results := record(agent.move_finished)
			var query := PhysicsPointQueryParameters3D.new()
			var has_ended := func():
				query.position = agent.get_parent().position + Vector3.UP * 0.1
				var hits := stage.get_viewport().world_3d.direct_space_state.intersect_point(query)
				check(not hits.any(func(hit): return hit.collider in crates), str(query.position))
				return results
			for x in [7, -7]:
				results.clear()
				agent.move_to(place(x))
				await until(has_ended, 20)
				check_eq(results, [[Wary.MOVE_ARRIVED]]),
		["3d"]
	)


func test_a_ladder_that_ends_off_the_mesh_warns_once():
	await on_each(
		func():
			var node := await ladder()
			stage.name = ground_name()
			expect_message(["WaryLadder", "/%s/Ladder" % stage.name, "its top", "Move top"])
			node.top *= 3 if not stage.is_flat or is_side_on() else 40
			stage.wall(Rect2(50, -5, 20, 10))
			var agent := walker(-4)
			check_eq(await go(agent, place(7)), Wary.MOVE_UNREACHABLE, ground_name())
			await seconds(2),
		GROUNDS
	)

extends "res://support/passages.gd"
## Backing out of links, and links that are off or shut.

const GROUNDS := ["3d", "2d"]


## A wall with an opening at x = 0 that only a link leads through, and perhaps a doorway at x = 8.
func _linked_rooms(has_other_way: bool) -> Node:
	partition([0, 8] if has_other_way else [0])
	stage.wall(Rect2(-0.75, -0.1, 1.5, 0.2))
	var plug := stage.get_child(-1)
	stage.bake(30)
	plug.free()
	var link := stage.make("NavigationLink")
	link.start_position = stage.at(Vector2(0, 1))
	link.end_position = stage.at(Vector2(0, -1))
	stage.add_child(link)
	await ticks(10)
	return link


func test_cancel_link_takes_the_other_doorway():
	await on_each(
		func():
			await _linked_rooms(true)
			for how in ["at once", "held", "and ordered again"]:
				var agent := guard(SOUTH)
				var reached := record(agent.link_reached)
				var refuse := func(..._all):
					if how == "held":
						agent.hold_at_link()
						await seconds(1)
					check(agent.cancel_link())
					if how == "and ordered again":
						agent.move_to(stage.at(NORTH))
				agent.link_reached.connect(refuse)
				check_eq(
					[await walk(agent, NORTH), reached.size()], [[Wary.MOVE_ARRIVED, 8], 1], how
				)
				agent.get_parent().free(),
		GROUNDS
	)


func test_with_no_other_way_the_move_ends_and_the_next_tries_again():
	await on_each(
		func():
			await _linked_rooms(false)
			var agent := guard(SOUTH)
			agent.link_reached.connect(func(..._all): agent.cancel_link(), CONNECT_ONE_SHOT)
			check_eq(await walk(agent, NORTH), [Wary.MOVE_UNREACHABLE, null])
			await seconds(1.5)
			check_eq(await walk(agent, NORTH), [Wary.MOVE_ARRIVED, 0]),
		GROUNDS
	)


func test_a_link_that_is_off_is_never_entered():
	await on_each(
		func():
			var link := await _linked_rooms(true)
			for distance in [3.0, 1.25, 0.0]:
				link.enabled = true
				var agent := guard(SOUTH)
				var reached := record(agent.link_reached)
				var switch_off := func():
					await until(func(): return reached or stage.where(agent).y < distance, 5)
					link.enabled = false
				switch_off.call()
				check_eq(await walk(agent, NORTH), [Wary.MOVE_ARRIVED, 8], str(distance))
				check_eq(reached.size(), int(distance == 0))
				agent.get_parent().free(),
		GROUNDS
	)


func test_a_level_link_carries_no_body_through_a_solid():
	await on_each(
		func():
			await _linked_rooms(true)
			for kind in ["StaticBody", "RigidBody"]:
				var solid := stage.crate(Rect2(-0.7, -0.1, 1.4, 0.2), kind)
				solid.get_child(0).scale *= 1 if stage.is_flat else Vector3(1, 3, 1)
				if kind == "RigidBody":
					solid.freeze = true
				for movement in [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]:
					var agent := guard(SOUTH)
					agent.movement = movement
					check_eq(await walk(agent, NORTH), [Wary.MOVE_ARRIVED, 8], kind)
					agent.get_parent().free()
				solid.free(),
		GROUNDS
	)


func test_a_door_across_a_link_is_opened_or_closes_the_link():
	await on_each(
		func():
			await _linked_rooms(true)
			var node := door(0)
			var opened := record(node.opened)
			check_eq([await walk(guard(SOUTH), NORTH), opened.size()], [[Wary.MOVE_ARRIVED, 0], 1])
			node.locked = true
			check_eq(await walk(guard(SOUTH), NORTH + Vector2.LEFT), [Wary.MOVE_ARRIVED, 8]),
		GROUNDS
	)

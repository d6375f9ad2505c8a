extends "res://support/storeys.gd"
## Guards and lifts.


func test_a_guard_calls_a_lift_rides_it_and_says_so():
	await on_each(
		func():
			var node := await lift()
			var agent := walker(9, 3)
			var body := agent.get_parent()
			var news := []
			for name in ["called", "arrived", "rider_entered", "rider_exited"]:
				node.connect(name, func(it): news.append([name, it]))
			var results := record(agent.move_finished)
			agent.move_to(place(-7))
			var has_ended := func():
				if node.get_stop() < 0 and agent.get_link_kind() == Wary.LINK_LIFT:
					var offset = body.position - node.get_parent().position
					check(offset.length() < (Stage.SCALE if stage.is_flat else 1.0), ground_name())
					check(stage.is_flat or absf(offset.y) < 0.06, "its feet are on the deck")
				return results
			await until(has_ended, 30)
			check_eq(results, [[Wary.MOVE_ARRIVED]], ground_name())
			var ride := [
				["rider_entered", body], ["called", 0], ["arrived", 0], ["rider_exited", body]
			]
			check_eq(news, [["called", 1], ["arrived", 1]] + ride, ground_name())
			check_eq(await go(agent, place(9)), Wary.MOVE_ARRIVED, ground_name()),
		GROUNDS
	)


func test_the_profile_and_the_lift_say_who_may_ride():
	await on_each(
		func():
			var node := await lift()
			check_eq(
				await go(walker(-6, 3, {uses_lifts = false}), place(9, 6)), Wary.MOVE_UNREACHABLE
			)
			node.enabled = false
			var agent := walker(-6, -3)
			check_eq(await go(agent, place(9, -6)), Wary.MOVE_UNREACHABLE, ground_name())
			node.enabled = true
			check_eq(await go(agent, place(9)), Wary.MOVE_ARRIVED, ground_name()),
		GROUNDS
	)


func test_twenty_guards_share_rides_within_its_capacity():
	await on_each(
		func():
			var node := await lift()
			node.capacity = 0 if is_side_on() else 3
			var riders := []
			var most := [0]
			node.rider_entered.connect(riders.append)
			node.rider_exited.connect(riders.erase)
			var watch := func(): most[0] = maxi(most[0], riders.size())
			check_eq(await cross(10, 180, watch), 20, ground_name())
			check_eq(most[0], 2 if is_side_on() else 3, ground_name()),
		GROUNDS
	)


func test_the_game_can_move_it_when_called_or_to_and_fro():
	await on_each(
		func():
			var node := await lift()
			var deck := node.get_parent()
			var stops := [deck.position, deck.position + node.travel]
			node.manual = true
			var answer := func(stop):
				create_tween().set_process_mode(0).tween_property(deck, "position", stops[stop], 2)
			node.called.connect(answer)
			var agent := walker(9)
			check_eq(await go(agent, place(-7)), Wary.MOVE_ARRIVED, ground_name())
			node.called.disconnect(answer)
			var shuttle := deck.create_tween().set_process_mode(0).set_loops()
			for stop in [1, 0]:
				shuttle.tween_property(deck, "position", stops[stop], 2).set_delay(2)
			for x in [9, -7]:
				check_eq(await go(agent, place(x)), Wary.MOVE_ARRIVED, ground_name()),
		GROUNDS
	)


func test_a_lift_that_never_comes_warns_once_and_the_order_ends():
	await on_each(
		func():
			var node := await lift()
			node.manual = true
			stage.name = ground_name()
			expect_message(["WaryLift", "/%s/" % stage.name, "has not come", "turn manual off"])
			check_eq(await go(walker(9), place(-7), 40), Wary.MOVE_UNREACHABLE, ground_name())
			await seconds(31)
			var rider := walker(-5)
			check_eq(await go(rider, place(9), 40), Wary.MOVE_UNREACHABLE, ground_name())
			check_eq(rider.get_link_kind(), 0, "it gets off a lift that does not leave"),
		GROUNDS
	)


func test_a_guard_takes_the_ladder_when_the_lift_never_comes():
	await on_each(
		func():
			var node := await lift()
			node.manual = true
			allow_messages("has not come")
			var other := stage.make("WaryLadder")
			other.position = Vector3(GAP - 0.05, 0, 9)
			other.top = Vector3.UP * HEIGHT
			stage.add_child(other)
			var climbs := record(other.climb_started)
			check_eq([await go(walker(5), place(-4), 50), climbs.size()], [Wary.MOVE_ARRIVED, 1])
			check_near(node.get_parent().position.y, 0.0, 0.001),
		["3d"]
	)


func test_a_save_has_a_ride_as_it_was():
	await on_each(
		func():
			var node := await lift()
			var agent := walker(-4)
			var results := record(agent.move_finished)
			agent.move_to(place(9))
			await node.called
			await seconds(1)
			var save := Wary.save_state(stage)
			var ends := []
			for run in 2:
				var time := await until(func(): return results, 15)
				ends.append([results.duplicate(), roundi(time), stage.where(agent).snappedf(0.05)])
				results.clear()
				Wary.load_state(stage, save)
				check_eq(node.get_stop(), -1)
			check_eq(ends[0], ends[1], ground_name()),
		GROUNDS
	)


func test_a_lift_with_no_body_or_no_landing_warns_once():
	await on_each(
		func():
			var node := await lift()
			stage.name = ground_name()
			expect_message(["WaryLift", "/%s/" % stage.name, "its second stop", "Correct travel"])
			node.travel *= 10
			stage.wall(Rect2(30, -5, 20, 10))
			expect_message(["WaryLift", "/%s/" % stage.name, "not a body"])
			stage.add_child(stage.make("WaryLift"))
			check_eq(await go(walker(-4), place(9)), Wary.MOVE_UNREACHABLE, ground_name())
			await seconds(2),
		GROUNDS
	)

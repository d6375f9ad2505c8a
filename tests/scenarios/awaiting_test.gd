extends "res://support/set.gd"
## Every await of a move returns.

const GOAL := Vector3(0, 0, -4)


## Starts a script that gives an order and awaits it six times. The list grows by each result.
func await_six(agent: Node, order: Callable, pause := 0) -> Array:
	var results := []
	var script := func():
		for turn in 6:
			await ticks(pause)
			order.call()
			results.append(await agent.move_finished)
	script.call()
	return results


func six(result: int) -> Array:
	return range(6).map(func(_turn): return result)


func test_one_goal_is_awaited_again_and_again():
	field()
	for pause in [0, 1, 2, 10]:
		for orders in [1, 2]:
			var agent := guard()
			var order := func(): range(orders).map(func(_turn): agent.move_to(GOAL))
			var results := await_six(agent, order, pause)
			await until(func(): return results.size() == 6, 5)
			check_eq(results, six(Wary.MOVE_ARRIVED))
			agent.get_parent().free()


func test_a_goal_that_cannot_be_reached_is_awaited_again_and_again():
	field(10)
	var agent := guard()
	var results := await_six(agent, agent.move_to.bind(Vector3(30, 0, 0)))
	await until(func(): return results.size() == 6, 5)
	check_eq(results, six(Wary.MOVE_UNREACHABLE))


func test_an_order_that_is_refused_is_awaited():
	field()
	expect_message(["move_to()'s location"])
	expect_message(["move_toward_node()'s node"])
	var agent := guard()
	for order in [agent.move_to.bind(Vector3.INF), agent.move_toward_node.bind(null)]:
		var results := await_six(agent, order)
		await until(func(): return results.size() == 6, 1)
		check_eq(results, six(Wary.MOVE_CANCELLED))

extends "res://support/storeys.gd"
## Followers whose leaders change floors.


func test_followers_take_the_ladder_after_their_leader():
	await on_each(_climb_after, GROUNDS)


func _climb_after():
	await ladder()
	var leader := walker(-5)
	var followers := [walker(-8), walker(-11)]
	for agent in followers:
		agent.follow(leader.get_parent(), 1.5)
	var unit := Stage.SCALE if stage.is_flat else 1.0
	for x in [8, -8]:
		check_eq(await go(leader, place(x)), Wary.MOVE_ARRIVED, ground_name())
		var is_near := func(it): return it.get_parent().position.distance_to(place(x)) < 3.8 * unit
		check(await until(func(): return followers.all(is_near), 15) < INF, ground_name())

extends "res://support/trees.gd"
## The built-in tasks, conditions and services that need an agent.

const GOAL := Vector3(0, 0, -10)


## A guard that leaves its body to a runner.
func puppet(settings := {}) -> WaryAgent3D:
	var stay := tree("Stay()")
	for state in STATE_NAMES.slice(0, 7):
		settings[state + "_tree"] = stay
	return guard(Vector3.ZERO, settings)


## Runs a tree on an agent at the origin, and returns the seconds that it took to succeed.
func perform(agent: Node, root: String, keys := {}) -> float:
	agent.get_parent().transform = Transform3D()
	await ticks(10)
	var runner := run(root, keys, agent.get_parent())
	var start := Engine.get_physics_frames()
	check_eq(await ending(runner, 30), Wary.SUCCESS, root)
	runner.free()
	return (Engine.get_physics_frames() - start) / 60.0


func holds(agent: Node, condition: String, keys := {}) -> bool:
	var runner := run(condition, keys, agent.get_parent())
	var status := await ending(runner)
	runner.free()
	return status == Wary.SUCCESS


func test_moves_take_their_speed_and_distance():
	field()
	var agent := puppet()
	for task in ["MoveTo", "MoveDirectly"]:
		check_near(await perform(agent, task + '(key: "goal")', {goal = GOAL}), 5.0, 0.5)
		check_near(where(agent), GOAL, 0.4)
		check_near(await perform(agent, task + '(key: "goal", speed: 6, distance: 4)'), 1.0, 0.3)
		check_near(where(agent).z, -6, 0.4)
		var by_keys: String = task + '(key: "goal", speed_key: "v", distance_key: "d")'
		check_near(await perform(agent, by_keys, {v = 1, d = 7}), 3.0, 0.4)


func test_only_move_to_goes_round_a_wall_and_it_follows_a_node():
	wall(0, -5, 8, 1)
	field()
	var agent := puppet()
	var mark := Marker3D.new()
	add_child(mark)
	mark.position = GOAL
	var direct := run('MoveDirectly(key: "goal")', {goal = mark}, agent.get_parent())
	check_eq(await ending(direct, 15), Wary.FAILURE)
	direct.free()
	create_tween().tween_property(mark, "position:x", 6, 2)
	await perform(agent, 'MoveTo(key: "goal")')
	check_near(where(agent), mark.position, 0.6)


func test_turning_tasks():
	field()
	var agent := puppet()
	var turns := []
	cues["a tick"] = func(_context): turns.append(heading(agent).x)
	var look := "Background(children: [LookAround(%s), <a>])"
	check_near(await perform(agent, look % "duration: 2"), 2, 0.1)
	check_near(await perform(agent, look % 'duration_key: "t"', {t = 4}), 4, 0.1)
	check(turns.min() < -0.5 and turns.max() > 0.5)
	await perform(agent, 'Face(key: "goal")', {goal = Vector3(9, 0, 0)})
	await seconds(0.3)
	check_near(heading(agent), Vector3.RIGHT, 0.1)


func test_running_away_and_back_to_the_post():
	field()
	var agent := puppet()
	await perform(agent, 'RunAway(key: "goal", distance: 5)', {goal = GOAL})
	check_near(where(agent), Vector3(0, 0, 5), 0.5)
	var away := 'RunAway(key: "goal", distance_key: "d")'
	var taken := await perform(agent, "Sequence(children: [%s, GoToPost()])" % away, {d = 8})
	check_near(taken, 8.5, 1.2)
	check_near(where(agent), Vector3.ZERO, 0.5)
	check_near(heading(agent), Vector3.FORWARD, 0.1)


func test_a_search_keeps_to_its_radius_and_its_time():
	field()
	var agent := puppet()
	var reaches := []
	cues["a tick"] = func(_context): reaches.append(where(agent).length())
	var search := 'Background(children: [SearchArea(key: "at", %s), <a>])'
	var keys := {at = Vector3.ZERO, t = 25, r = 15}
	check_near(await perform(agent, search % "duration: 15, radius: 3", keys), 15, 0.1)
	check_near(reaches.max(), 2.2, 1.2)
	check_near(await perform(agent, search % 'duration_key: "t", radius_key: "r"'), 25, 0.1)
	check_near(reaches.max(), 11, 4.5)


func test_patrol_walks_the_route_and_fails_without_one():
	field()
	var agent := puppet()
	check(not await holds(agent, "Patrol()"))
	agent.patrol_path = route([Vector3(3, 0, 0), Vector3(3, 0, 3)], Wary.PATROL_ONCE)
	var stops := record(agent.patrol_stop_reached)
	await ticks(2)
	await ending(run("Patrol()", {}, agent.get_parent()), 10)
	check_eq(stops, [[0], [1]])


func test_conditions_and_tasks_about_the_target():
	field()
	var agent := puppet()
	var attacks := record(agent.attack_requested)
	var calls := record(agent.reinforcement_requested)
	var roots := ["HasTarget()", "CanSee()", "IsSuspicious()", "RangedAttack()"]
	for root in roots:
		check(not await holds(agent, root), root)
	var thief := player(GOAL)
	await until_state(agent, Wary.STATE_COMBAT, 3)
	for root in roots + ["CallReinforcements()"]:
		check(await holds(agent, root), root)
	await seconds(0.5)
	check_eq([attacks.size(), attacks[0][0], calls.size()], [1, thief, 1])
	check(not await holds(agent, "InRange(distance: 9)"))
	check(await holds(agent, "InRange(distance: 9, factor: 1.2)"))
	check(await holds(agent, 'InRange(distance_key: "profile/sight_range")'))
	check(await holds(agent, 'InRange(key: "here")', {here = Vector3.RIGHT}))
	check(await holds(agent, 'Expression(expression: "agent.can_see_target()")'))


func test_outside_leash():
	field()
	var agent := puppet({leash_range = 5.0})
	check(not await holds(agent, "OutsideLeash()"))
	agent.get_parent().position = GOAL
	await ticks(10)
	check(await holds(agent, "OutsideLeash()"))


func test_services_keep_their_keys():
	field()
	var agent := puppet()
	var services := [
		'TrackTarget(distance_key: "far", in_sight_key: "seen")',
		"AttackRange(distance: 11)",
		'AttackRange(key: "close", distance: 11, distance_key: "half")',
		"LowHealth(threshold: 0.7)",
		'LowHealth(key: "dying", threshold: 0.7, threshold_key: "half")',
	]
	run("Stay(services: [%s])" % ", ".join(services), {half = 0.5}, agent.get_parent())
	var keys := agent.get_blackboard()
	var names := ["seen", "in_attack_range", "close", "low_health", "dying"]
	await ticks(2)
	check_eq(names.map(keys.get_value), [false, false, false, false, false])
	player(GOAL)
	agent.health_ratio = 0.6
	await seconds(2)
	check_eq(names.map(keys.get_value), [true, true, false, true, false])
	check_near(keys.get_value(&"far"), 10, 0.2)


func test_a_task_that_moves_fails_without_an_agent():
	await check_ends(run('MoveTo(key: "goal")', {goal = GOAL}), Wary.FAILURE)

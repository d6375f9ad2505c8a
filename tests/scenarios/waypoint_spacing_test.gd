extends "res://support/courses.gd"
## Agents on a graph keep apart.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const Stage := preload("res://support/stage.gd")
const MOVEMENTS := [Wary.MOVEMENT_PHYSICS, Wary.MOVEMENT_NAVMESH]


## Plays a story on open ground that is seen from above, in both dimensions.
func from_above(story: Callable) -> void:
	ground()
	for is_flat in [false, true]:
		for movement in MOVEMENTS:
			var stage := Stage.new(is_flat)
			label = "%s, movement %d" % ["2D" if is_flat else "3D", movement]
			add_child(stage, true)
			var graph := stage.put(stage.make("WaryWaypointGraph"), Vector2.ZERO)
			for x in [-6, 0, 6]:
				stage.put(stage.make("WaryWaypoint"), Vector2(x, 0), graph)
			var post := func(point: Vector2, settings := {}):
				var agent := stage.guard(point, settings)
				agent.movement = movement
				agent.waypoint_graph = graph
				return agent
			await story.call(stage, post)
			stage.free()
			await ticks(5)


func least_gap(stage: Node, agents: Array) -> float:
	var least := INF
	for i in agents.size():
		for j in i:
			least = minf(least, stage.where(agents[i]).distance_to(stage.where(agents[j])))
	return least


## Has two agents change places, and returns how near they came.
func swap(stage: Node, agents: Array) -> float:
	await ticks(12)
	var results := []
	for i in 2:
		agents[i].move_finished.connect(results.append)
		agents[i].move_to(agents[1 - i].get_parent().global_position)
	var least := [INF]
	var watch := func():
		least[0] = minf(least[0], least_gap(stage, agents))
		return results.size() == 2
	await until(watch, 12)
	check_eq(results, [Wary.MOVE_ARRIVED, Wary.MOVE_ARRIVED])
	return least[0]


## Has melee guards fight for a while, and returns the share of the time in which two overlapped.
func brawl(stage: Node, agents: Array, intruder: Node, counts := func(_it): return true) -> float:
	await ticks(12)
	var blows := agents.map(func(it): return record(it.attack_requested))
	agents.map(func(it): it.report_damage(1, intruder))
	await seconds(4)
	var overlaps := 0
	for tick in 600:
		await ticks(1)
		overlaps += int(least_gap(stage, agents.filter(counts)) < 0.5)
	check(blows.all(func(it): return it.size() >= 2), str(blows.map(func(it): return it.size())))
	return overlaps / 600.0


func test_they_step_round_each_other_unless_avoidance_is_off():
	var story := func(stage, post):
		for avoids in [true, false]:
			var agents := [-5, 5].map(
				func(x): return post.call(Vector2(x, 0), {avoidance_enabled = avoids})
			)
			var gap := await swap(stage, agents)
			check(gap > 0.75 if avoids else gap < 0.1, "they came within %s m" % gap)
			agents.map(func(it): it.get_parent().free())
	await from_above(story)


func test_on_a_plank_they_pass_through_and_nobody_falls():
	var course := Course.new(false)
	add_child(course)
	course.block(-9, -3, 0)
	course.block(3, 9, 0)
	box(Vector3(0, -0.5, 0), Vector3(6, 1, 0.5))
	var graph := course.graph([Vector2(-5, 0), Vector2(0, 0), Vector2(5, 0)])
	for movement in MOVEMENTS:
		var agents := [course.guard(Vector2(-5, 0)), course.guard(Vector2(5, 0))]
		for agent in agents:
			agent.movement = movement
			agent.waypoint_graph = graph
			agent.get_parent().collision_mask = WORLD | CHARACTERS
		await swap(course, agents)
		check(agents.all(func(it): return absf(where(it).y) < 0.05))
		agents.map(func(it): it.get_parent().free())


func test_a_melee_crowd_keeps_apart():
	var story := func(stage, post):
		var agents := range(4).map(
			func(i): return post.call(Vector2(-5 - i, 0), {attack_style = Wary.ATTACK_MELEE})
		)
		check_eq(await brawl(stage, agents, stage.player(Vector2(3, 0))), 0.0)
	await from_above(story)


func test_shooters_who_come_in_file_settle_in_places_of_their_own():
	var story := func(course):
		course.block(-20, 20, 0)
		var graph = course.graph([Vector2(-6, 0), Vector2(0, 0), Vector2(6, 0)])
		var agents := range(4).map(func(i): return course.guard(Vector2(-8 - i, 0)))
		_name_all(agents)
		for agent in agents:
			await settled(agent, graph)
		var intruder = course.player(Vector2(5, 0))
		agents.map(func(it): it.report_damage(1, intruder))
		await seconds(15)
		var places := agents.map(where_in_level)
		for i in 4:
			for j in i:
				check(places[i].distance_to(places[j]) > 0.6, str(places))
		await seconds(3)
		check_eq(agents.map(where_in_level), places, "they have settled")
	await both(story)


## Guards are seeded from their paths, so these names choose their seeds.
func _name_all(agents: Array) -> void:
	for i in agents.size():
		agents[i].get_parent().name = "Fighter%d" % i


func where_in_level(agent: Node):
	var place = agent.get_parent().global_position
	return place / Course.SCALE if place is Vector2 else place


func test_seen_from_the_side_a_melee_crowd_overlaps_only_in_passing():
	var course := Course.new(true)
	add_child(course)
	course.block(-20, 20, 0)
	var graph := course.graph([Vector2(-6, 0), Vector2(0, 0), Vector2(6, 0)])
	var agents := []
	for i in 3:
		agents.append(course.guard(Vector2(-5 - i, 0), {attack_style = Wary.ATTACK_MELEE}))
		agents[i].waypoint_graph = graph
	course.name = "Course"
	_name_all(agents)
	var stands := func(it): return it.get_desired_velocity() == Vector2.ZERO
	check_near(await brawl(course, agents, course.player(Vector2(3, 0)), stands), 0.0, 0.03)

extends "res://support/courses.gd"
## Leaps for bodies of many sizes, and through one-way platforms.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const ATHLETE := {jump_height = 10.0, jump_distance = 10.0, drop_height = 10.0, patrol_speed = 4.0}
const SIZES: Array[Vector2] = [
	Vector2(0.75, 1.1), Vector2(1.56, 1.1), Vector2(2.8, 1.5), Vector2(0.8, 3.5), Vector2(2.5, 3.5)
]


func sized(course: Node, point: Vector2, size: Vector2) -> Node:
	var agent = course.guard(point, ATHLETE)
	var collider = agent.get_parent().get_child(0)
	if course.is_flat:
		collider.shape = RectangleShape2D.new()
		collider.shape.size = size * Course.SCALE
	else:
		collider.shape = CylinderShape3D.new()
		collider.shape.radius = size.x / 2
		collider.shape.height = size.y
	collider.position = course.at(Vector2(0, size.y / 2))
	return agent


func there_and_back(course: Node, graph: Node, ends: Array, sizes: Array, about: String) -> void:
	for size in sizes:
		var agent = await settled(sized(course, ends[0], size), graph)
		for goal in [ends[1], ends[0]]:
			var what := "%s, %s to %s" % [about, size, goal]
			check_eq(await travel(course, agent, goal, 15), Wary.MOVE_ARRIVED, what)
			check_near(course.where(agent), goal, 0.45, what)
		agent.get_parent().free()
	graph.free()


func test_any_body_gets_onto_an_open_ledge_and_off_it():
	var story := func(course):
		course.block(-12, 30, 0)
		course.block(9, 17, 6, 1.2)
		# The last two are under the ledge, and the very last is right under its waypoint.
		for x in [6.0, 8.4, 10.0, 11.0]:
			var graph = course.graph([Vector2(x, 0.3), Vector2(11, 6.3)])
			var ends := [Vector2(3, 0), Vector2(13, 6)]
			await there_and_back(course, graph, ends, SIZES, "from %s" % x)
	await both(story)


func test_any_body_gets_over_a_hurdle():
	var story := func(course):
		course.block(-12, 12, 0)
		course.block(-0.3, 0.3, 1.5, 1.5)
		var graph = course.graph([Vector2(-2, 0), Vector2(2, 0)])
		await there_and_back(course, graph, [Vector2(-6, 0), Vector2(6, 0)], SIZES, "hurdle")
	await both(story)


func test_a_wide_low_body_jumps_under_a_roof():
	var story := func(course):
		course.block(-12, 12, 0)
		course.block(0, 12, 1.5, 1.5)
		course.block(-12, 12, 4.1)
		var graph = course.graph([Vector2(-2, 0), Vector2(2, 1.5)])
		var sizes := [Vector2(2.4, 1.0), Vector2(0.5, 1.2)]
		await there_and_back(course, graph, [Vector2(-6, 0), Vector2(6, 1.5)], sizes, "roof")
	await both(story)


func test_a_small_body_keeps_its_short_run_up():
	var story := func(course):
		course.block(-12, 12, 0)
		course.block(0, 12, 1.5, 1.5)
		var graph = course.graph([Vector2(-5, 0), Vector2(2, 1.5)])
		var agent = await settled(course.guard(Vector2(-6, 0)), graph)
		var leaps := record(agent.link_reached)
		check_eq(await travel(course, agent, Vector2(4, 1.5)), Wary.MOVE_ARRIVED)
		check(course.plan(leaps[0][1]).x > -1.5, str(leaps))
	await both(story)


func test_bodies_drop_through_one_way_platforms_but_not_solid_ones():
	var course := Course.new(true)
	add_child(course)
	course.block(-6, 6, 0)
	var floors := [course.block(-6, 6, 2.5, 0.3), course.block(-6, 6, 5, 0.3)]
	for ledge in floors:
		ledge.get_child(0).one_way_collision = true
	var graph := course.graph([Vector2(-2, 0), Vector2(1, 2.5), Vector2(1, 5)])
	for kind in ["character", "glider", "rigid"]:
		var agent := course.guard(Vector2(3, 5), {jump_height = 3.0})
		if kind == "glider":
			agent.movement = Wary.MOVEMENT_NAVMESH
		elif kind == "rigid":
			var body := RigidBody2D.new()
			body.lock_rotation = true
			body.collision_layer = Course.CHARACTERS
			var old := agent.get_parent()
			course.put(body, Vector2(3, 5))
			old.get_children().map(func(it): it.reparent(body))
			old.free()
		await settled(agent, graph)
		for goal in [Vector2(3, 0), Vector2(-3, 5), Vector2(-3, 2.5)]:
			check_eq(await travel(course, agent, goal, 15), Wary.MOVE_ARRIVED, kind)
			await seconds(0.5)
			check_near(course.where(agent), goal, 0.45, kind)
		agent.get_parent().free()
	floors[0].get_child(0).one_way_collision = false
	allow_messages("no links join")
	await ticks(2)
	graph.bake()
	var held = await settled(course.guard(Vector2(3, 5)), graph)
	check_eq(await travel(course, held, Vector2(3, 0)), Wary.MOVE_UNREACHABLE)
	check_near(course.where(held).y, 2.5, 0.1)

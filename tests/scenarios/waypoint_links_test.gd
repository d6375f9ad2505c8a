extends "res://support/courses.gd"
## What a bake finds, and that real bodies can travel it.

const CONFIGURATIONS := ["jolt", "godot_physics"]
const ATHLETE := {jump_height = 10.0, jump_distance = 10.0, drop_height = 10.0, patrol_speed = 4.0}
const ON_FOOT := Wary.LINK_WALK | Wary.LINK_JUMP | Wary.LINK_DROP


## Sends a body along each link that it fits, on a graph that has that link's two ends alone.
func travel_every_link(course: Node, graph: Node) -> Dictionary:
	await ticks(12)
	var travelled := {}
	for link in graph.get_links():
		var flies: bool = link.kind == Wary.LINK_FLY
		var ends := [course.plan(link.points[0]), course.plan(link.points[-1])]
		var about := "%s to %s, kind %d" % [link.from.name, link.to.name, link.kind]
		var pair = course.graph([course.plan(link.from.position), course.plan(link.to.position)])
		pair.link_kinds = link.kind
		var agent = course.drone(ends[0], ATHLETE) if flies else course.guard(ends[0], ATHLETE)
		var body = agent.get_parent()
		var fit := minf(link.width / (0.6 if flies else 0.7), link.height / (0.6 if flies else 1.8))
		var shape = body.get_child(0).shape
		if fit < 1.0:
			shape.radius *= fit * 0.98
			if not flies:
				shape.height *= fit * 0.98
				body.get_child(0).position *= fit * 0.98
		await settled(agent, pair)
		var leaps := []
		agent.link_reached.connect(func(..._all): leaps.append(agent.get_link_kind()))
		check_eq(await travel(course, agent, ends[1], 10), Wary.MOVE_ARRIVED, about)
		check_near(course.where(agent), ends[1], 0.45, about)
		check_eq(leaps, [link.kind] if link.kind & (Wary.LINK_JUMP | Wary.LINK_DROP) else [], about)
		travelled[link.kind] = travelled.get(link.kind, 0) + 1
		body.free()
		pair.free()
	print("%s, links travelled by kind: %s" % [label, travelled])
	return travelled


func test_a_bake_tells_the_kinds_of_link_apart():
	var story := func(course):
		var graph = course.ledges()
		await graph.baked
		var expected := {
			[0, 1]: Wary.LINK_WALK,
			[1, 2]: Wary.LINK_JUMP,
			[2, 3]: Wary.LINK_WALK,
			[3, 4]: Wary.LINK_WALK,
			[4, 5]: Wary.LINK_JUMP,
			[5, 4]: Wary.LINK_DROP,
			[5, 6]: Wary.LINK_DROP,
			[6, 7]: Wary.LINK_WALK,
			[8, 9]: Wary.LINK_JUMP,
			[0, 2]: 0,
		}
		for ends in expected:
			check_eq(kinds(graph, ends[0], ends[1]) & ON_FOOT, expected[ends], str(ends))
		check(kinds(graph, 1, 2) & Wary.LINK_FLY, "a flyer crosses the pit")
	await both(story)


func test_every_link_of_the_ledges_is_travelled():
	var story := func(course):
		var travelled := await travel_every_link(course, course.ledges())
		check_eq(travelled.size(), 4, "every kind")
	await both(story)


func test_every_link_of_seeded_terraces_is_travelled():
	var story := func(course):
		var random := RandomNumberGenerator.new()
		random.seed = 7
		var points := []
		var corner := Vector2.ZERO
		for index in 14:
			var width := random.randf_range(2.5, 5.0)
			course.block(corner.x, corner.x + width, corner.y, 8)
			if index % 4 == 1:
				course.block(corner.x, corner.x + width, corner.y + random.randf_range(2.4, 4), 0.3)
			points.append(corner + Vector2(width * random.randf_range(0.3, 0.7), 0.1))
			corner.x += width + (random.randf_range(0.8, 2.5) if random.randf() < 0.5 else 0.0)
			corner.y += random.randf_range(-1.8, 1.8)
		allow_messages("no links join")
		var travelled := await travel_every_link(course, course.graph(points))
		check(travelled.get(Wary.LINK_JUMP, 0) >= 10 and travelled.get(Wary.LINK_DROP, 0) >= 2)
	await both(story)


func test_a_link_records_the_room_that_it_has():
	ground()
	wall(0, -2.5, 1, 4)
	wall(0, 2.5, 1, 4)
	box(Vector3(0, 2.5, 0), Vector3(1, 1, 1))
	var course := Course.new(false)
	add_child(course)
	var graph = course.graph([Vector2(-3, 0), Vector2(3, 0)])
	await graph.baked
	var link: Dictionary = graph.get_links().filter(func(it): return it.kind == Wary.LINK_WALK)[0]
	check_near(link.width, 0.98, 0.04)
	check_near(link.height, 1.98, 0.04)
	check_near(link.cost, 6.0, 0.01)


func test_a_body_takes_only_the_links_that_suit_it():
	var story := func(course):
		var graph = course.ledges()
		var limits := [
			[{}, 41.0, 0.0, Wary.MOVE_ARRIVED],
			[{jump_height = 0.0}, 5.0, 1.1, Wary.MOVE_UNREACHABLE],
			[{jump_distance = 2.0}, 5.0, 1.1, Wary.MOVE_UNREACHABLE],
			[{jump_height = 1.2}, 20.0, 1.6, Wary.MOVE_UNREACHABLE],
			[{drop_height = 3.0}, 23.0, 1.1, Wary.MOVE_UNREACHABLE],
		]
		for row in limits:
			var agent = await settled(course.guard(Vector2(-2, 0), row[0]), graph)
			check_eq(await travel(course, agent, Vector2(41, 0)), row[3], str(row[0]))
			check_near(course.where(agent).x, row[1], row[2] + 0.4, str(row[0]))
			agent.get_parent().free()
		course.block(1, 2, 4, 2.6)
		graph.bake()
		var tall = await settled(course.guard(Vector2(-2, 0)), graph)
		check_eq(await travel(course, tall, Vector2(4, 0)), Wary.MOVE_UNREACHABLE, "a low roof")
		var small = await settled(course.drone(Vector2(-2, 1)), graph)
		check_eq(await travel(course, small, Vector2(11, 1)), Wary.MOVE_ARRIVED, "a drone")
	await both(story)


func test_is_directly_reachable_minds_what_is_in_the_way():
	var story := func(course):
		var obstacles := {
			"nothing": [true, func(): course.block(2, 6, 0)],
			"a wall": [false, func(): course.block(2, 6, 3, 4)],
			"a low wall": [false, func(): course.block(2, 6, 0.6, 1.6)],
			"a pit": [false, func(): course.block(2, 3, 0)],
			"a low step": [true, func(): course.block(2, 6, 0.25)],
			"a low gap":
			[false, func(): return [course.block(2, 6, 0), course.block(3, 4, 4, 2.3)]],
			"a gentle slope": [true, _hill.bind(course, 1.0)],
			"a steep slope": [false, _hill.bind(course, 3.0)],
		}
		course.block(-4, 2, 0)
		course.block(6, 12, 0)
		var agent = course.guard(Vector2.ZERO)
		for what in obstacles:
			var count: int = course.get_child_count()
			obstacles[what][1].call()
			await ticks(12)
			check_eq(
				agent.is_directly_reachable(course.at(Vector2(9, 0))), obstacles[what][0], what
			)
			while course.get_child_count() > count:
				course.get_child(-1).free()
		check(not agent.is_directly_reachable(course.at(Vector2(-1, 4))), "the air")
	await both(story)


func _hill(course: Node, height: float) -> void:
	course.slope(Vector2(2, 0), Vector2(4, height))
	course.slope(Vector2(4, height), Vector2(6, 0))


func test_is_directly_reachable_minds_the_width_of_a_gap():
	for is_flat in [false, true]:
		for gap in [0.7, 0.9]:
			var stage := preload("res://support/stage.gd").new(is_flat)
			add_child(stage)
			stage.wall(Rect2(3, gap / 2, 1, 4))
			stage.wall(Rect2(3, -gap / 2 - 4, 1, 4))
			stage.bake()
			var agent = stage.guard(Vector2.ZERO)
			await ticks(12)
			var about := "%s m, flat: %s" % [gap, is_flat]
			check_eq(agent.is_directly_reachable(stage.at(Vector2(8, 0))), gap > 0.8, about)
			stage.free()

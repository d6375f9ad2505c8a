extends RefCounted
## One level, with its fixtures and intruders: a yard with a mesh, or ledges with a graph.

const Stage := preload("res://support/stage.gd")
const Course := preload("res://support/course.gd")
const Intruder := preload("intruder.gd")

const PLANS := [
	{title = "Yard3D", is_flat = false, size = 120.0, guards = 150, intruders = 3},
	{title = "Yard2D", is_flat = true, size = 60.0, guards = 26, intruders = 1},
	{title = "Ledges3D", is_flat = false, size = 0.0, guards = 14, intruders = 1},
	{title = "Ledges2D", is_flat = true, size = 0.0, guards = 10, intruders = 1},
]
const BLOCK := 15.0

var plan: Dictionary
var stage: Stage
## Two parents for guards, of which the second is turned and moved.
var folders := []
var intruders := []
## By name. One that is freed is made again a little later.
var fixtures := {}

var _game: Node
var _makers := {}


func _init(game: Node, its_plan: Dictionary):
	_game = game
	plan = its_plan
	stage = (Stage if plan.size else Course).new(plan.is_flat)
	stage.name = plan.title
	if plan.size:
		game.add_child(stage)
		_build_yard()
	else:
		var viewport := SubViewport.new()
		viewport.own_world_3d = true
		viewport.add_child(stage)
		game.add_child(viewport, true)
		_build_ledges()
	for index in 2:
		folders.append(stage.put(stage.make("Node"), Vector2(3, 0) * index))
	if not plan.is_flat:
		folders[1].rotation.y = 1
	for index in 4:
		_makers["Route%d" % index] = new_route
		_makers["Evidence%d" % index] = _place.bind("WaryEvidence")
		_makers["Volume%d" % index] = _place.bind("WaryVolume")
		_makers["Lamp%d" % index] = _lamp
	_restock()
	for index in plan.intruders:
		intruders.append(Intruder.new(game, self))


func step():
	if _game.tick % 120 == 0:
		_restock()
	for intruder in intruders:
		intruder.step()


## A point of the plan on open ground.
func spot() -> Vector2:
	if not plan.size:
		return Vector2([-3, 2, 9, 25, 34, 41].pick_random() + randf() * 3, 0.05)
	var along := randf_range(-0.47, 0.47) * float(plan.size)
	var street := snappedf(randf_range(-0.42, 0.42) * plan.size, BLOCK) + randf_range(-2, 2)
	return Vector2(along, street) if randi() % 2 else Vector2(street, along)


func spot_near(point: Vector2) -> Vector2:
	var spots := range(8).map(func(_index): return spot())
	spots.sort_custom(func(a, b): return a.distance_to(point) < b.distance_to(point))
	return spots[0]


func holds(position) -> bool:
	return stage.plan(position).length() < 100 and (plan.is_flat or absf(position.y) < 30)


## The fixture with this name, or null while there is none.
func fixture(title: String) -> Node:
	return fixtures[title] if is_instance_valid(fixtures.get(title)) else null


func new_route() -> Node:
	var points := [spot()]
	while points.size() < 4:
		var point := spot_near(points[-1]) if plan.size else spot()
		if points.all(func(other): return other.distance_to(point) > 3):
			points.append(point)
	var route := stage.route(points)
	route.mode = [Wary.PATROL_LOOP, Wary.PATROL_PING_PONG, Wary.PATROL_RANDOM].pick_random()
	return route


## Moves an obstacle, which may land on a guard, and bakes the ways round it.
func rebake():
	if fixture("Crate"):
		fixtures.Crate.position = stage.at(spot())
	if fixture("Graph"):
		fixtures.Graph.bake()
	elif fixture("Region"):
		var property := "navigation_polygon" if plan.is_flat else "navigation_mesh"
		var baked := _bake()
		fixtures.Region.set(property, baked.get(property))
		baked.free()


func _build_yard():
	var count := int(plan.size / BLOCK)
	for index in count * count:
		var centre: Vector2 = Vector2(index % count + 0.5, index / count + 0.5) * BLOCK
		var size := Vector2(randf_range(1, 9), randf_range(1, 9))
		stage.wall(Rect2(centre - Vector2.ONE * plan.size / 2 - size / 2, size))
	if not plan.is_flat:
		stage.wall(Rect2(0, 0, 2, 2))
		fixtures.Crate = stage.get_child(-1)
	_makers.Region = _bake
	for index in 3:
		_makers["Link%d" % index] = _link
		_makers["Door%d" % index] = _embody.bind(
			"WaryDoor", Vector3(2, 2.2, 0.1), Vector3(1, 1.1, 0)
		)
	_makers.Ladder = _ladder
	_makers.Lift = _lift


func _build_ledges():
	stage.block(-5, -4, 8, 9)
	stage.block(46, 47, 8, 9)
	var first: Node = stage.ledges()
	var points := first.get_children().map(func(waypoint): return stage.plan(waypoint.position))
	first.free()
	_makers.Graph = stage.graph.bind(points)
	fixtures.Crate = stage.block(27, 28, 0.5)


# The stage lays new ground with each bake.
func _bake() -> Node:
	stage.bake(plan.size)
	var region := stage.get_child(-1)
	if not plan.is_flat:
		if stage.has_node("Ground"):
			stage.get_child(-2).free()
		else:
			stage.get_child(-2).name = "Ground"
	return region


func _link() -> Node:
	var link := stage.make("NavigationLink")
	var start := spot()
	link.start_position = stage.at(start)
	link.end_position = stage.at(spot_near(start))
	link.travel_cost = 0.1
	return stage.put(link, Vector2.ZERO)


# A node of a kind, on a body that has one box.
func _embody(kind: String, size: Vector3, middle: Vector3) -> Node:
	var body := stage.make("AnimatableBody")
	var collider := stage.make("CollisionShape")
	collider.shape = stage.make("RectangleShape" if plan.is_flat else "BoxShape")
	collider.shape.size = stage.at(Vector2(size.x, size.z)) if plan.is_flat else size
	collider.position = stage.at(Vector2(middle.x, middle.z)) if plan.is_flat else middle
	body.add_child(collider)
	body.add_child(stage.make(kind))
	return stage.put(body, spot())


# The yard is level, so the ladder and the lift lead across it.
func _ladder() -> Node:
	var ladder := _place("WaryLadder")
	ladder.top = stage.at(spot_near(stage.plan(ladder.position))) - ladder.position
	return ladder


func _lift() -> Node:
	var deck := _embody("WaryLift", Vector3(2, 0.2, 2), Vector3(0, -0.1, 0))
	deck.collision_layer = 0
	deck.get_child(1).travel = stage.at(spot_near(stage.plan(deck.position))) - deck.position
	return deck


func _place(kind: String) -> Node:
	return stage.put(stage.make(kind), spot())


func _lamp() -> Node:
	if plan.is_flat:
		return _place("PointLight")
	var lamp := _place("OmniLight")
	lamp.omni_range = 25
	lamp.position.y += 3
	return lamp


func _restock():
	for title in _makers:
		if not fixture(title):
			fixtures[title] = _makers[title].call()
			_game.subjects.enrol_all(fixtures[title])

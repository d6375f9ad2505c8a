extends RefCounted
## One set of guards, routes and intruders, which each side builds in its own way.

const AvoidingGuard := preload("res://bench/avoiding_guard.gd")
const BaselineGuard := preload("res://bench/baseline_guard.gd")
const Intruder := preload("res://bench/intruder.gd")
const Level := preload("res://bench/level.gd")
const Tally := preload("res://bench/tally.gd")

const GUARDS_PER_INTRUDER := 250
const STOPS := 4
const SHORTEST_LEG := 10.0
const LONGEST_LEG := 25.0
const WAIT := 2.0
const RADIUS := 0.4
const HEIGHT := 1.8
## How far a default bake floats above the floor.
const NAVMESH_HEIGHT := 0.5
## A little more than an intruder walks between two of the baseline's looks.
const FRESH_SIGHTING := 0.35

var level: Level
var count: int
var intruder_count: int
## How Wary's guards move. With MOVEMENT_NONE, no side's guards have routes.
var movement := Wary.MOVEMENT_NAVMESH
## Whether guards are CharacterBody3Ds or plain Node3Ds.
var has_bodies := false
## With Godot's default, 1, they collide with each other too.
var collision_layer := 2
## Whether the baseline steers round other guards when Wary does. With bodies, it only slides past.
var baseline_avoids := true
## Wary's defaults.
var profile := WaryProfile.new()

var _poses: Array[Transform3D] = []
var _routes: Array[PackedVector3Array] = []
var _capsule := CapsuleShape3D.new()


func _init(in_level: Level, guard_count: int):
	level = in_level
	count = guard_count
	intruder_count = count / GUARDS_PER_INTRUDER
	_capsule.radius = RADIUS
	_capsule.height = HEIGHT
	for i in count:
		var route := _random_route()
		_routes.append(route)
		# Starting partway along the first leg keeps the guards from all stopping together.
		var start := level.random_place_between(route[0], route[1])
		_poses.append(Transform3D(level.random_heading(), start))


## What every side has, but no guards.
func build_empty(holder: Node3D):
	_add_intruders(holder)


func build_baseline(holder: Node3D) -> Tally:
	var avoids := baseline_avoids and profile.avoidance_enabled and _walks()
	return _build_scripted(holder, AvoidingGuard if avoids else BaselineGuard)


func build_limboai(holder: Node3D) -> Tally:
	# Not preloaded, since it compiles only with LimboAI.
	return _build_scripted(holder, load("res://bench/limboai/guard.gd"))


func build_wary(holder: Node3D) -> Tally:
	var intruders := _add_intruders(holder)
	for intruder in intruders:
		intruder.add_child(WaryTarget3D.new())
	var tally := _new_tally()
	var agents := add_agents(holder)
	tally.bodies.assign(agents.map(func(agent): return agent.get_parent()))
	var bodies := tally.bodies
	tally.sees = func(i):
		for intruder in intruders:
			# Asking for the perception adds a node, so guards that cannot be seeing are spared it.
			var distance: float = bodies[i].position.distance_to(intruder.position)
			if distance < profile.lose_sight_range and agents[i].get_perception().can_see(intruder):
				return true
		return false
	return tally


## Adds Wary's guards and their routes, but no intruders.
func add_agents(holder: Node3D) -> Array[WaryAgent3D]:
	var agents: Array[WaryAgent3D] = []
	for i in count:
		var body := new_body(i)
		agents.append(new_agent(add_route(holder, i)))
		body.add_child(agents[i])
		holder.add_child(body)
	return agents


## Guard `index`'s route, or null if guards do not walk.
func add_route(holder: Node3D, index: int) -> WaryPatrolPath3D:
	if not _walks():
		return null
	var path := WaryPatrolPath3D.new()
	path.wait_time = WAIT
	path.curve = Curve3D.new()
	for stop in _routes[index]:
		path.curve.add_point(stop)
	holder.add_child(path)
	return path


func new_agent(route: WaryPatrolPath3D) -> WaryAgent3D:
	var agent := WaryAgent3D.new()
	agent.profile = profile
	agent.movement = movement
	agent.patrol_path = route
	return agent


## Guard `index`'s body, at its start.
func new_body(index: int) -> Node3D:
	var body := CharacterBody3D.new() if has_bodies else Node3D.new()
	body.transform = _poses[index]
	if has_bodies:
		body.collision_layer = collision_layer
		var collider := CollisionShape3D.new()
		collider.shape = _capsule
		collider.position.y = HEIGHT / 2
		body.add_child(collider)
	return body


func _build_scripted(holder: Node3D, script: GDScript) -> Tally:
	var intruders := _add_intruders(holder)
	var tally := _new_tally()
	var guards := tally.bodies
	for i in count:
		var guard = new_body(i)
		guard.set_script(script)
		guard.intruders = intruders
		guard.phase = i % BaselineGuard.TICKS_PER_LOOK
		if _walks():
			guard.points = _routes[i]
			guard.nav = _new_navigation_agent()
			guard.add_child(guard.nav)
		holder.add_child(guard)
		guards.append(guard)
	tally.sees = func(i):
		var seen_at: Vector3 = guards[i]._last_known
		return intruders.any(func(it): return it.position.distance_to(seen_at) < FRESH_SIGHTING)
	return tally


func _new_navigation_agent() -> NavigationAgent3D:
	var nav := NavigationAgent3D.new()
	nav.radius = RADIUS
	nav.path_height_offset = NAVMESH_HEIGHT
	# The default, a metre, cuts corners into the walls.
	nav.path_desired_distance = 0.5
	nav.target_desired_distance = 0.5
	return nav


func _new_tally() -> Tally:
	var tally := Tally.new()
	tally.walks = _walks()
	return tally


func _add_intruders(holder: Node3D) -> Array[Node3D]:
	return Intruder.spawn(holder, intruder_count, level.size)


func _walks() -> bool:
	return movement != Wary.MOVEMENT_NONE


func _random_route() -> PackedVector3Array:
	var route := PackedVector3Array([level.random_place()])
	while route.size() < STOPS:
		route.append(level.random_place_around(route[-1], SHORTEST_LEG, LONGEST_LEG))
	var way_back := route[-1].distance_to(route[0])
	return route if way_back >= SHORTEST_LEG and way_back <= LONGEST_LEG else _random_route()

extends "res://bench/squad.gd"
## The same level, guards, routes and intruders, in 2D. The guards have no bodies.

const FlatGuard := preload("res://bench/flat_guard.gd")
const SCALE := Tally.PIXELS_PER_METRE


## The level's walls and a navigation mesh round them.
func build_level() -> NavigationRegion2D:
	var region := NavigationRegion2D.new()
	var geometry := NavigationMeshSourceGeometryData2D.new()
	for box in level.get_children():
		var size := _flat(box.get_child(0).shape.size)
		var outline := PackedVector2Array()
		for corner in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
			outline.append(_flat(box.position) + corner * size / 2)
		if box.position.y < 0:
			geometry.add_traversable_outline(outline)
			continue
		geometry.add_obstruction_outline(outline)
		var wall := StaticBody2D.new()
		wall.position = _flat(box.position)
		wall.add_child(CollisionShape2D.new())
		wall.get_child(0).shape = RectangleShape2D.new()
		wall.get_child(0).shape.size = size
		region.add_child(wall)
	var polygon := NavigationPolygon.new()
	polygon.agent_radius = 0.5 * SCALE
	NavigationServer2D.bake_from_source_geometry_data(polygon, geometry)
	region.navigation_polygon = polygon
	return region


func build_empty(holder: Node3D):
	_add_flat_intruders(holder)


func build_baseline(holder: Node3D) -> Tally:
	var intruders := _add_flat_intruders(holder)
	var tally := Tally.new()
	var guards := tally.bodies
	for i in count:
		var guard = _place(FlatGuard.new(), i)
		guard.intruders = intruders
		guard.phase = i % FlatGuard.TICKS_PER_LOOK
		guard.points = Array(_routes[i]).map(_flat)
		guard.nav = NavigationAgent2D.new()
		guard.nav.path_desired_distance = 0.5 * SCALE
		guard.nav.target_desired_distance = 0.5 * SCALE
		guard.add_child(guard.nav)
		holder.add_child(guard)
		guards.append(guard)
	tally.sees = func(i):
		var seen_at: Vector2 = guards[i]._last_known
		var near := FRESH_SIGHTING * SCALE
		return intruders.any(func(it): return it.position.distance_to(seen_at) < near)
	return tally


func build_wary(holder: Node3D) -> Tally:
	var intruders := _add_flat_intruders(holder)
	for intruder in intruders:
		intruder.add_child(WaryTarget2D.new())
	var tally := Tally.new()
	var bodies := tally.bodies
	for i in count:
		var agent := WaryAgent2D.new()
		agent.profile = profile
		agent.patrol_path = WaryPatrolPath2D.new()
		agent.patrol_path.curve = Curve2D.new()
		for stop in _routes[i]:
			agent.patrol_path.curve.add_point(_flat(stop))
		holder.add_child(agent.patrol_path)
		bodies.append(_place(Node2D.new(), i))
		bodies[i].add_child(agent)
		holder.add_child(bodies[i])
	tally.sees = func(i):
		var sees := func(intruder):
			var distance: float = bodies[i].position.distance_to(intruder.position) / SCALE
			var is_near := distance < profile.lose_sight_range
			return is_near and bodies[i].get_child(0).get_perception().can_see(intruder)
		return intruders.any(sees)
	return tally


func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z) * SCALE


func _place(body: Node2D, index: int) -> Node2D:
	body.position = _flat(_poses[index].origin)
	body.rotation = _flat(-_poses[index].basis.z).angle()
	return body


## Each shadows a 3D intruder, so that it moves the same.
func _add_flat_intruders(holder: Node3D) -> Array[Node2D]:
	var shadows: Array[Node2D] = []
	for intruder in _add_intruders(holder):
		var shadow := Shadow.new()
		intruder.add_child(shadow)
		shadow._physics_process(0.0)
		shadows.append(shadow)
	return shadows


class Shadow:
	extends Node2D

	func _physics_process(_delta: float):
		position = Vector2(get_parent().position.x, get_parent().position.z) * SCALE

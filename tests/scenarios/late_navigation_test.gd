extends "res://support/set.gd"
## Navigation maps that answer late, or change under a walker.

const CONFIGURATIONS := ["jolt", "async_navigation"]


func test_a_move_ordered_in_ready_waits_for_the_map():
	ground()
	wall(20, 20, 1, 8)
	bake()
	var body := character(Vector3(15, 0, 20))
	var agent := WaryAgent3D.new()
	body.add_child(agent)
	var results := record(agent.move_finished)
	body.ready.connect(agent.move_to.bind(Vector3(25, 0, 20)))
	add_child(body)
	check_eq(Wary.find_path_3d(self, body.position, Vector3(25, 0, 20)).size(), 0, "no map yet")
	var step := func():
		check(body.position.x >= 14.99, "never toward the origin")
		var course := agent.get_desired_velocity().normalized()
		check(body.position.x > 17 or course.x < 0.9, "never straight at the wall")
		return not results.is_empty()
	await until(step, 120)
	check_eq(results, [[Wary.MOVE_ARRIVED]])
	check_near(body.position, Vector3(25, 0, 20), 0.31)


func test_a_rebake_changes_the_path_under_way():
	var old := field()
	var agent := guard(Vector3.ZERO, {patrol_speed = 1.0})
	var results := record(agent.move_finished)
	agent.move_to(Vector3(0, 0, -36))
	await until(func(): return where(agent).z < -1, 120)
	wall(0, -32, 20, 1)
	old.free()
	bake()
	await until(func(): return not results.is_empty(), 120)
	check_eq(results, [[Wary.MOVE_ARRIVED]])


func slab(low: Vector2, high: Vector2) -> NavigationRegion3D:
	var mesh := NavigationMesh.new()
	var corners := [low, Vector2(high.x, low.y), high, Vector2(low.x, high.y)]
	mesh.vertices = corners.map(func(it): return Vector3(it.x, 0, it.y))
	mesh.add_polygon([0, 1, 2, 3])
	return region(mesh)


func test_regions_are_added_moved_switched_off_and_made_dear_while_agents_walk():
	slab(Vector2(0, 0), Vector2(4, 20))
	slab(Vector2(8, 0), Vector2(12, 20))
	var pacer := possess(Node3D.new())
	pacer.patrol_path = route([Vector3(2, 0, 1), Vector3(2, 0, 19)], Wary.PATROL_LOOP, 0.0)
	await until(func(): return where(pacer).z > 2, 120)
	var stalls := [0]
	var crosses_at := func(z: float):
		var crosses := func():
			var is_under_way := absf(where(pacer).z - 10) < 8
			stalls[0] += int(is_under_way and pacer.get_desired_velocity().length() < 1.9)
			var path := Wary.find_path_3d(self, Vector3(2, 0, 0), Vector3(10, 0, 0))
			return path[-1].x < 5 if z < 0 else path.size() > 2 and is_equal_approx(path[1].z, z)
		await until(crosses, 300)
	await crosses_at.call(-1)
	slab(Vector2(4, 16), Vector2(8, 18))
	await crosses_at.call(16)
	var bridge := slab(Vector2(4, 2), Vector2(8, 4))
	await crosses_at.call(2)
	bridge.position.z = 4
	await crosses_at.call(6)
	bridge.enabled = false
	await crosses_at.call(16)
	bridge.enabled = true
	await crosses_at.call(6)
	bridge.travel_cost = 20
	await crosses_at.call(16)
	check_eq(stalls[0], 0, "a walker never halts for a new copy")

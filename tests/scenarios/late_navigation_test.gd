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
	var step := func():
		check(body.position.x >= 14.99, "never toward the origin")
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

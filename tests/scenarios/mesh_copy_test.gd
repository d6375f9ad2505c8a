extends "res://support/set.gd"
## Wary's copy of the navigation mesh, against the server's.

const RandomLevel := preload("res://support/random_level.gd")


func server_path(from: Vector3, to: Vector3, mask: int) -> PackedVector3Array:
	var query := NavigationPathQueryParameters3D.new()
	query.map = get_world_3d().navigation_map
	query.start_position = from
	query.target_position = to
	query.navigation_layers = mask
	query.path_search_max_polygons = 0
	var result := NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	return result.path


func joins(path: PackedVector3Array, from: Vector3, to: Vector3) -> bool:
	return path.size() > 0 and path[0].distance_to(from) < 0.05 and path[-1].distance_to(to) < 0.05


func test_reach_and_cost_agree_with_the_server_on_random_levels():
	allow_messages("Navigation")
	fixed_guard()
	var ratios := []
	var unreachable := 0
	for level_seed in 24:
		var level := RandomLevel.new(level_seed, level_seed % 2 == 0)
		add_child(level)
		await ticks(6)
		for i in 150:
			var from := level.random_point()
			var to := level.random_point()
			var mask := level.random_mask()
			var theirs := server_path(from, to, mask)
			var ours := Wary.find_path_3d(self, from, to, mask)
			var details := "level %d, %s to %s on %d" % [level_seed, from, to, mask]
			check_eq(joins(ours, from, to), joins(theirs, from, to), details)
			if joins(ours, from, to) and joins(theirs, from, to):
				ratios.append(level.cost_of(ours, mask) / level.cost_of(theirs, mask))
			else:
				unreachable += 1
		level.free()
	ratios.sort()
	var mean: float = ratios.reduce(func(sum, it): return sum + it) / ratios.size()
	var p99: float = ratios[ratios.size() * 99 / 100]
	print("%d paths, %d unreachable; mean %.3f, p99 %.3f" % [ratios.size(), unreachable, mean, p99])
	check(ratios.size() > 1500 and unreachable > 500)
	check(mean <= 1.0 and p99 <= 1.1)


func test_degenerate_polygons_are_passed_over():
	allow_messages("Navigation")
	var mesh := NavigationMesh.new()
	var corners := [Vector3.ZERO, Vector3(9, 0, 0), Vector3(9, 0, 9), Vector3(0, 0, 9)]
	mesh.vertices = corners + [Vector3(4.5, 0, 0), Vector3(9, 0, 0), Vector3(9, 5, 0)]
	for polygon in [[0, 1, 2], [0, 4, 1], [1, 1, 5], [1, 2, 6], [0, 2, 3], [3, 3], []]:
		mesh.add_polygon(polygon)
	region(mesh)
	var agent := possess(Node3D.new())
	check_eq(await walk(agent, Vector3(2, 0, 8), 6), Wary.MOVE_ARRIVED)


func test_a_long_detour_over_14000_polygons_arrives():
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	var side := 120
	for z in side + 1:
		for x in side + 1:
			vertices.append(Vector3(x, 0, z))
	mesh.vertices = vertices
	for z in side:
		for x in side:
			var first := z * (side + 1) + x
			if x != 60 or z == side - 1:
				mesh.add_polygon([first, first + 1, first + side + 2, first + side + 1])
	check(mesh.get_polygon_count() > 14000)
	region(mesh)
	var body := Node3D.new()
	body.position = Vector3(58, 0, 1)
	var agent := possess(body, {patrol_speed = 10.0})
	check_eq(await walk(agent, Vector3(63, 0, 1), 26), Wary.MOVE_ARRIVED)
	check(agent.get_state_machine().get_time_in_state() > 23)


func test_a_region_with_no_node_is_left_to_the_server():
	ground(30)
	wall(0, -4, 8, 1)
	box(Vector3(22, -0.5, 0), Vector3(6, 1, 6))
	var baked := bake()
	var rid := NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(rid, baked.navigation_mesh)
	NavigationServer3D.region_set_map(rid, get_world_3d().navigation_map)
	baked.free()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(14, 0.5, 0)
	link.end_position = Vector3(20, 0.5, 0)
	add_child(link)
	var agent := guard()
	var links := record(agent.link_reached)
	check_eq(await walk(agent, Vector3(0, 0, -8), 12), Wary.MOVE_ARRIVED)
	check_eq(await walk(agent, Vector3(22, 0, 0), 16), Wary.MOVE_ARRIVED)
	check_eq(links.map(func(it): return it[0]), [link])
	check(Wary.find_path_3d(self, Vector3.ZERO, Vector3(0, 0, -8)).size() > 2)
	NavigationServer3D.free_rid(rid)


func test_a_search_keeps_to_ground_near_the_place():
	ground()
	wall(1.5, 0, 1, 60)
	bake()
	var agent := guard(Vector3.ZERO, {search_duration = 60.0})
	agent.report_damage(1, null)
	var furthest := 0.0
	for i in 60 * 50:
		await ticks(1)
		furthest = maxf(furthest, where(agent).length())
	check(furthest > 4 and furthest < 8.1, "%s m" % furthest)


func test_each_pass_shows_in_the_monitors():
	field()
	var path := route([Vector3.ZERO, Vector3(0, 0, -1)], Wary.PATROL_LOOP, 0.0)
	for i in 3:
		guard(Vector3(i, 0, 0), {detection_time = 60.0, field_of_view = 360.0}).patrol_path = path
	player(Vector3(0, 0, -8))
	var peaks := {}
	for i in 180:
		await ticks(1)
		for id in Performance.get_custom_monitor_names():
			peaks[id] = maxf(peaks.get(id, 0.0), Performance.get_custom_monitor(id))
	check_eq(Performance.get_custom_monitor(&"wary/agents"), 3.0)
	check_eq(peaks.size(), 10)
	check(peaks.values().min() > 0, str(peaks))

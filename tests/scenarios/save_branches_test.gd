extends "res://support/save_stages.gd"
## Loading one chunk of a streamed world leaves the rest alone.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const ALARM := '(name: "alarm", value_type: Int, value: 0, shared: true)'


## A square of navigation mesh 20 m wide.
func tile(corner: Vector2, parent: Node = stage) -> Node:
	var mesh := NavigationPolygon.new() as Resource if stage.is_flat else NavigationMesh.new()
	var corners := [Vector2(0, 0), Vector2(20, 0), Vector2(20, 20), Vector2(0, 20)]
	mesh.vertices = corners.map(func(point): return stage.at(point))
	mesh.add_polygon([0, 1, 2, 3])
	var region := stage.make("NavigationRegion")
	region.set("navigation_polygon" if stage.is_flat else "navigation_mesh", mesh)
	return spawn(region, corner, parent)


## A chunk with its own mesh and a gliding guard, who patrols it.
func chunk(title: String, corner: Vector2) -> Node:
	var root := stage.make("Node")
	root.name = title
	spawn(root, Vector2.ZERO)
	tile(corner, root)
	var path := stage.route([corner + Vector2(2, 2), corner + Vector2(18, 2)], 0.0)
	path.name = "Route" + title
	path.reparent(root)
	var body := enemy(100, "Guard")
	body.profile = WaryProfile.new()
	body.patrol_path = path
	give_keys(body, ALARM)
	body.get_agent().movement = Wary.MOVEMENT_NAVMESH
	spawn(body, corner + Vector2(2, 2), root)
	if not stage.is_flat:
		var ground := stage.character("StaticBody")
		ground.get_child(0).shape = BoxShape3D.new()
		ground.get_child(0).shape.size = Vector3(22, 1, 22)
		ground.get_child(0).position.y = -0.5
		ground.collision_layer = 1
		spawn(ground, corner + Vector2(10, 10), root)
	return root


func agent_of(root: Node) -> Node:
	return root.get_node("Guard").get_agent()


func alarm(root: Node) -> int:
	return root.get_node("Guard/Keys").get_value(&"alarm")


func set_alarm(root: Node, value: int) -> void:
	root.get_node("Guard/Keys").set_value(&"alarm", value)


## Plays a tick, and gives threads that build the map real time.
func real_tick() -> void:
	OS.delay_msec(1)
	await ticks(1)


func test_other_guards_walk_on_and_the_chunks_own_carry_on_while_the_map_keeps_changing():
	var story := func():
		var camp := chunk("Camp", Vector2.ZERO)
		var road := chunk("Road", Vector2(0, 100))
		for tick in 30:
			await real_tick()
		agent_of(camp).set_state(Wary.STATE_SEARCHING)
		await seconds(2)
		var searched: float = agent_of(camp).get_state_machine().get_time_in_state()
		var duration: float = agent_of(camp).profile.search_duration
		var bytes := Wary.save_state(camp)
		camp.free()
		var extra := tile(Vector2(200, 0))
		await seconds(1)
		camp = chunk("Camp", Vector2.ZERO)
		check_eq(Wary.load_state(camp, bytes), OK)
		check(agent_of(camp).get_search_map().size() > 0, "it has its search")
		var still := 0
		for tick in 120:
			if tick % 3 == 0:
				extra.free()
				extra = tile(Vector2(200 + 30 * tick, 0))
			var last := where(road.get_node("Guard"))
			await real_tick()
			still += int(where(road.get_node("Guard")) == last)
		check_eq(still, 0, "ticks for which the other guard stood")
		var time: float = agent_of(camp).get_state_machine().get_time_in_state()
		check_near(time, searched + 1.75, 0.25, "it waited only for its own mesh")
		var left := await until(func(): return agent_of(camp).get_state() == Wary.STATE_PATROL, 30)
		check_near(time + left, duration, 0.3, "a search that began again would last longer")
	await both(story)


func test_a_load_changes_nothing_of_a_search_outside_the_branch():
	var story := func():
		var traces := []
		for loads in [false, true]:
			await restart()
			var camp := chunk("Camp", Vector2.ZERO)
			var road := chunk("Road", Vector2(0, 100))
			await seconds(1)
			var bytes := Wary.save_state(camp)
			await seconds(1)
			agent_of(road).set_state(Wary.STATE_SEARCHING)
			await seconds(2)
			if loads:
				check_eq(Wary.load_state(camp, bytes), OK)
			var trace := []
			for tick in 240:
				await ticks(1)
				trace.append([where(road.get_node("Guard")), agent_of(road).get_search_map()])
			traces.append(trace)
		var parting := range(240).find_custom(func(i): return traces[0][i] != traces[1][i])
		check_eq(parting, -1, "the tick at which the traces part")
	await both(story)


func test_a_shared_key_keeps_one_value():
	var story := func():
		var camp := chunk("Camp", Vector2.ZERO)
		var road := chunk("Road", Vector2(0, 100))
		await ticks(5)
		set_alarm(road, 1)
		var saves := [Wary.save_state(camp), Wary.save_state(road), Wary.save_state(stage)]
		set_alarm(road, 3)
		check_eq(Wary.load_state(camp, saves[0]), OK)
		var late := chunk("Late", Vector2(0, 200))
		await ticks(5)
		check_eq([camp, road, late].map(alarm), [3, 3, 3], "an old chunk takes the later value")
		check_eq(Wary.load_state(stage, saves[2]), OK)
		check_eq([camp, road, late].map(alarm), [1, 1, 1], "the whole level goes back")

		await restart()
		var chunks := [chunk("Camp", Vector2.ZERO), chunk("Road", Vector2(0, 100))]
		for index in 2:
			check_eq(Wary.load_state(chunks[index], saves[index]), OK)
			check_eq(chunks.map(alarm), [1, 1], "a new run takes the saved value")
	await both(story)


func test_a_restarted_level_has_fresh_keys_and_an_old_chunk_does_not_undo_a_later_write():
	var story := func():
		var player := stage.player(Vector2(-300, 0))
		var camp := chunk("Camp", Vector2.ZERO)
		await ticks(5)
		for value in [1, 2, 7]:
			set_alarm(camp, value)
		var bytes := Wary.save_state(camp)
		camp.free()
		player.free()
		stage.player(Vector2(-300, 0))
		var road := chunk("Road", Vector2(0, 100))
		await ticks(5)
		check_eq(alarm(road), 0)
		set_alarm(road, 3)
		camp = chunk("Camp", Vector2.ZERO)
		check_eq(Wary.load_state(camp, bytes), OK)
		check_eq([camp, road].map(alarm), [3, 3])
	await both(story)

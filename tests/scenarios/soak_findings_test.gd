extends "res://support/set.gd"
## Rare meetings of calls, each of which once crashed, panicked or filled the log.

const Course := preload("res://support/course.gd")


func test_a_body_may_be_freed_on_a_death_by_setting_health():
	# The engine says so of any node that is freed in its own signal.
	allow_messages("while a signal is being emitted")
	var body := fixed_guard().get_parent()
	var health := WaryHealth.new()
	body.add_child(health)
	var id := body.get_instance_id()
	health.died.connect(func(): instance_from_id(id).free())
	health.health = 0
	await ticks(1)
	check(not is_instance_id_valid(id))


func test_a_waypoint_that_is_freed_while_another_links_to_it_is_left_out():
	var course := Course.new(false)
	add_child(course)
	course.block(-2, 10, 0)
	var graph := course.graph([Vector2(0, 0.1), Vector2(4, 0.1), Vector2(8, 0.1)])
	graph.get_child(0).forced_links = [graph.get_child(2)]
	graph.bake()
	graph.get_child(2).free()
	graph.bake()
	check(graph.get_links().size() > 0)
	check(graph.get_links().all(func(link): return link.kind != Wary.LINK_FORCED))


func test_a_list_with_an_item_of_the_wrong_type_is_refused_by_name():
	var lists := {stops = route([Vector3.ZERO]), variants = WaryVariantSelector.new()}
	for property in lists:
		expect_message(["set_" + property, "cannot convert"])
		lists[property].set(property, [1.5])
		check_eq(lists[property].get(property), [])
	lists.variants.free()


func test_a_bad_setting_is_reported_once_however_often_a_variant_is_edited():
	expect_message(["WaryProfile", "sight_range is -1"])
	expect_message(["WaryVariant", "overrides", "wary_time is -1"])
	var variant := WaryVariant.new()
	variant.overrides = {wary_time = -1}
	var selector := WaryVariantSelector.new()
	selector.variants = [variant]
	fixed_guard(Vector3.ZERO, {sight_range = -1}).get_parent().add_child(selector)
	for tick in 10:
		variant.aggression = tick % 3
		await ticks(1)


func test_a_search_absurdly_far_off_does_not_spoil_a_save():
	var course := Course.new(false)
	add_child(course)
	course.block(-2, 10, 0)
	var search := WaryTree.new()
	search.root = WarySearchArea.new()
	var agent = course.guard(Vector2(0, 0.05), {can_fly = true, searching_tree = search})
	agent.waypoint_graph = course.graph([Vector2(0, 0.1), Vector2(4, 0.1)])
	await ticks(10)
	agent.start_investigation(Vector3.ONE * 9e14)
	agent.set_state(Wary.STATE_SEARCHING)
	await ticks(20)
	check_eq(Wary.load_state(self, Wary.save_state(self)), OK)


func test_a_guard_may_be_pooled_on_hearing_of_a_load_that_a_handler_asked_for():
	field()
	var agent := guard()
	var body := agent.get_parent()
	await ticks(15)
	agent.move_to(Vector3(20, 0, 0))
	agent.set_state(Wary.STATE_SUSPICIOUS)
	var bytes := Wary.save_state(body)
	agent.return_to_patrol()
	agent.move_to(Vector3(1, 0, 0))
	await agent.move_finished
	agent.state_changed.connect(func(..._states): remove_child(body), CONNECT_ONE_SHOT)
	check_eq(Wary.load_state(body, bytes), OK)
	await ticks(10)
	check(not body.is_inside_tree())
	body.free()


func test_a_handler_may_disable_or_pool_a_guard_of_another_world():
	allow_messages("has no navigation mesh")
	var disable := func(body): body.process_mode = PROCESS_MODE_DISABLED
	var pool := func(body): body.get_parent().remove_child(body)
	for halt in [disable, pool]:
		var agents := []
		for i in 2:
			var view := SubViewport.new()
			view.own_world_3d = true
			add_child(view)
			box(Vector3(0, -0.5, 0), Vector3(80, 1, 80), view)
			agents.append(possess(character(Vector3.ZERO), {}, view))
			agents[i].movement = Wary.MOVEMENT_PHYSICS
			await ticks(15)
		var body: Node3D = agents[1].get_parent()
		agents[1].move_to(Vector3(0, 0, -30))
		agents[0].move_to(Vector3(0, 0, -2))
		await agents[0].move_finished
		halt.call(body)
		var left_at := body.position
		await ticks(5)
		check(left_at.z < -0.5)
		check_eq(body.position, left_at)
		body.free()

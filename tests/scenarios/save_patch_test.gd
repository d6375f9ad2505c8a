extends "res://support/save_stages.gd"
## An old save in a patched game keeps only what play changed.

const HUT := Rect2(-4, -3, 8, 6)


func variant(title: String, weight: float) -> WaryVariant:
	var made := WaryVariant.new()
	made.resource_name = title
	made.weight = weight
	return made


func test_a_patch_of_health_post_and_variants_is_kept():
	var build := func(is_patched: bool, is_owned: bool):
		await restart()
		if is_patched:
			stage.wall(HUT)
		stage.bake()
		var body := enemy(300 if is_patched else 100)
		var selector := WaryVariantSelector.new()
		selector.name = "Variants"
		selector.variants = [variant("rifleman", 0 if is_patched else 1)]
		if is_patched:
			selector.variants.push_front(variant("sniper", 1))
		body.add_child(selector)
		spawn(body, Vector2(15, 0) if is_patched else Vector2(1, 0))
		body.owner = stage if is_owned else null
		return body
	var story := func():
		for row in [[true, 0], [true, 30], [false, 30]]:
			var body: Node = await build.call(false, row[0])
			await seconds(1)
			body.get_health().health = 50
			var bytes := Wary.save_state(stage)
			body = await build.call(true, row[0])
			await ticks(row[1])
			for turn in 2:
				check_eq(Wary.load_state(stage, bytes), OK)
				check_eq([body.get_health().health, body.get_health().max_health], [150.0, 300.0])
				check_eq(body.get_node("Variants").get_variant().resource_name, "rifleman")
				check_near(stage.plan(body.get_agent().home_location), Vector2(15, 0), 0.01)
				check_near(where(body), Vector2(15, 0), 0.01)
				await seconds(2)
				check_near(where(body), Vector2(15, 0), 0.1)
	await both(story)


func test_each_setting_comes_from_the_scene_unless_play_changed_it():
	var story := func():
		var tune := func(body: Node, number: int):
			body.get_health().max_health = 100 * number
			body.get_agent().home_location = stage.at(Vector2(number, 0))
			body.get_agent().active = number == 2
			body.get_agent().get_perception().hearing_enabled = number == 2
			body.get_node("Keys").squad = str(number)
			body.scale = body.scale / body.scale.x * (1.0 + number / 8.0)
		var read := func(body: Node):
			return [
				body.get_health().max_health / 100,
				stage.plan(body.get_agent().home_location).x,
				body.get_node("Keys").squad.to_float(),
				snappedf((body.scale.x - 1) * 8, 0.1),
				float(body.get_node("Keys").get_value(&"ammo")),
				body.get_agent().active,
				body.get_agent().get_perception().hearing_enabled,
			]
		var build := func(number: int, title: String, point: Vector2):
			var body := enemy(100, title)
			give_keys(body, '(name: "ammo", value_type: Int, value: %d)' % number)
			tune.call(place(body, point), number)
			return body
		stage.bake()
		build.call(1, "Untouched", Vector2(0, 9))
		var played: Node = build.call(2, "Played", Vector2(0, -9))
		await ticks(5)
		tune.call(played, 3)
		played.get_node("Keys").set_value(&"ammo", 3)
		var bytes := Wary.save_state(stage)

		await restart()
		stage.bake()
		var untouched: Node = build.call(2, "Untouched", Vector2(0, 9))
		played = build.call(2, "Played", Vector2(0, -9))
		await ticks(5)
		# What play changes after the save is undone.
		tune.call(untouched, 4)
		check_eq(Wary.load_state(stage, bytes), OK)
		check_eq(read.call(untouched), [2.0, 2.0, 2.0, 2.0, 2.0, true, true])
		check_eq(read.call(played), [3.0, 3.0, 3.0, 3.0, 3.0, false, false])
		check_eq(played.get_agent().get_state(), Wary.STATE_DISABLED)
		await until(func(): return where(untouched).distance_to(Vector2(2, 0)) < 0.6, 15)
	await both(story)


func test_a_patch_that_switches_a_guard_off_or_takes_its_route_is_kept():
	var story := func():
		var build := func(is_patched: bool):
			stage.bake()
			var path := stage.route([Vector2(0, 0), Vector2(9, 0)])
			var all := [enemy(100, "Off"), enemy(100, "Sentry")]
			place(all[0], Vector2(0, 9)).get_agent().active = not is_patched
			place(all[1], Vector2.ZERO).patrol_path = null if is_patched else path
			return all
		build.call(false)
		await seconds(2)
		var bytes := Wary.save_state(stage)
		await restart()
		var all: Array = build.call(true)
		allow_messages("patrol route has changed")
		check_eq(Wary.load_state(stage, bytes), OK)
		check_eq(all[0].get_agent().get_state(), Wary.STATE_DISABLED)
		await until(func(): return where(all[1]).length() < 0.6, 10)
		check_eq(all[1].get_agent().get_state(), Wary.STATE_IDLE)
	await both(story)


func test_a_guard_that_was_saved_where_a_building_now_is_steps_out_and_walks_on():
	var story := func():
		for has_mesh in [true, false]:
			var build := func(is_patched: bool):
				await restart()
				if is_patched:
					stage.wall(HUT)
				stage.bake()
				if not has_mesh:
					stage.get_child(-1).free()
				return place(enemy(), Vector2(-12, 2))
			allow_messages("has no navigation mesh")
			var body: Node = await build.call(false)
			body.get_agent().move_to(stage.at(Vector2(12, 2)))
			await until(func(): return where(body).x > 0, 20)
			var bytes := Wary.save_state(stage)
			body = await build.call(true)
			var results := record(body.get_agent().move_finished)
			check_eq(Wary.load_state(stage, bytes), OK)
			await until(func(): return not HUT.has_point(where(body)), 1)
			check_near(where(body), Vector2(0, 3.6), 0.7, "the nearest side")
			await until(func(): return results == [[Wary.MOVE_ARRIVED]], 20)
	await both(story)


func test_a_guard_that_was_saved_where_the_ground_is_gone_goes_to_its_edge():
	var story := func():
		stage.bake(80)
		var body := place(enemy(), Vector2(10, 0))
		body.get_agent().move_to(stage.at(Vector2(30, 0)))
		await until(func(): return where(body).x > 25, 20)
		var bytes := Wary.save_state(stage)
		await restart()
		stage.bake(40)
		body = place(enemy(), Vector2(10, 0))
		check_eq(Wary.load_state(stage, bytes), OK)
		await until(func(): return where(body).x < 20, 1)
		check_near(where(body), Vector2(19.5, 0), 0.5)
	await both(story)


func test_a_variant_that_is_gone_leaves_the_one_that_was_drawn():
	await restart(false)
	var selector := WaryVariantSelector.new()
	selector.variants = [variant("rifleman", 1)]
	var body := enemy()
	body.add_child(selector)
	place(body, Vector2.ZERO)
	var bytes := Wary.save_state(stage)
	selector.variants = [variant("medic", 0), variant("sniper", 1)]
	selector.draw()
	expect_message(['the variant "rifleman"', "weight of 0"])
	check_eq(Wary.load_state(stage, bytes), OK)
	check_eq(selector.get_variant().resource_name, "sniper")


func test_a_patch_that_only_turns_a_camera_is_kept():
	var story := func():
		var bytes := PackedByteArray()
		for angle in [0.0, 2.0]:
			await restart()
			var body := stage.make("Node")
			var agent := stage.make("WaryAgent")
			body.name = "Camera"
			agent.movement = Wary.MOVEMENT_NONE
			body.add_child(agent)
			body.rotation = angle if stage.is_flat else Vector3(0, angle, 0)
			var placed = place(body, Vector2(3, 3)).transform
			await ticks(5)
			if bytes:
				check_eq(Wary.load_state(stage, bytes), OK)
				await seconds(1)
				check(body.transform.is_equal_approx(placed), str(body.transform))
			bytes = Wary.save_state(stage)
	await both(story)

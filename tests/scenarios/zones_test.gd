extends "res://support/society.gd"
## Zones, disguises, enforcers and suspicious conduct.

const AHEAD := Vector2(4, 0)
const ROOM := Rect2(2, -3, 6, 6)


func test_an_allowed_disguise_is_left_alone_and_any_other_is_attacked():
	await on_each(_dress_code, MESHES)


func _dress_code():
	await lay_out()
	var room := zone(ROOM, ["waiter", "guard"])
	var agent := guard(Vector2.ZERO)
	var player := dressed(AHEAD, &"waiter")
	await seconds(4)
	check_calm(agent)
	check_eq([attitude(agent, player), status_of(player)], ["allowed", "unnoticed"])
	check_eq([explain(agent, player).zone, target_of(player).get_zone()], [room, room])
	check_eq([&"waiter", &"chef", &""].map(room.allows), [true, false, false])
	var chef := dressed(AHEAD + Vector2.DOWN, &"chef")
	var statuses := record_statuses(chef)
	await until_state(agent, Wary.STATE_COMBAT, 4)
	await ticks(7)
	check_eq([agent.get_target(), status_of(player)], [chef, "unnoticed"])
	check_eq(statuses, ["trespassing", "suspicious", "hunted"])


func test_an_intruder_is_noticed_as_fast_as_with_no_zone():
	var times := []
	for has_zone in [false, true]:
		await on_each(_time_detection.bind(has_zone, times), MESHES)
	check_eq(times.slice(2), times.slice(0, 2))


func _time_detection(has_zone: bool, times: Array):
	await lay_out()
	if has_zone:
		zone(ROOM, ["waiter"])
	var agent := guard(Vector2.ZERO)
	dressed(AHEAD)
	times.append(await until_state(agent, Wary.STATE_COMBAT, 5))


func test_the_smallest_zone_counts_and_outside_them_factions_do():
	await on_each(_overlap, MESHES)


func _overlap():
	zone(Rect2(3, -1, 2, 2), [], Wary.ZONE_PUBLIC)
	zone(Rect2(-10, -10, 20, 20), [], Wary.ZONE_PUBLIC)
	var room := zone(ROOM, [], Wary.ZONE_TRESPASSING)
	var agent := guard(Vector2(-20, 0), {sight_enabled = false})
	var player := dressed(AHEAD, &"waiter")
	var seen := []
	for x in [4, 6, 9, 12]:
		player.position = stage.at(Vector2(x, 0))
		await ticks(2)
		seen.append([attitude(agent, player), status_of(player)])
	check_eq(seen.map(func(it): return it[0]), ["allowed", "trespassing", "allowed", "hostile"])
	check_eq(seen.map(func(it): return it[1] == "trespassing"), [false, true, false, false])
	target_of(player).faction = &"guards"
	player.position = stage.at(Vector2(6, 0))
	await ticks(2)
	check_eq([attitude(agent, player), target_of(player).get_zone()], ["not_hostile", room])


func test_a_zone_can_be_changed_moved_and_freed_in_play():
	await on_each(_change, MESHES)


func _change():
	var room := zone(ROOM, ["waiter"])
	var agent := guard(Vector2(-20, 0), {sight_enabled = false})
	var player := dressed(AHEAD, &"waiter")
	for step in [
		[func(): pass, "allowed"],
		[room.set.bind("allowed_disguises", ["chef", ""]), "intruder"],
		[target_of(player).set.bind("disguise", &""), "intruder"],
		[room.set.bind("kind", Wary.ZONE_PUBLIC), "allowed"],
		[room.set.bind("enabled", false), "hostile"],
		[room.set.bind("enabled", true), "allowed"],
		[room.set.bind("position", stage.at(Vector2(10, 0))), "hostile"],
		[room.set.bind("scale", room.scale * 3), "allowed"],
		[room.queue_free, "hostile"],
	]:
		step[0].call()
		await ticks(3)
		check_eq(attitude(agent, player), step[1], str(step[0]))


func test_a_zone_takes_the_shapes_of_its_own_or_of_its_area():
	await on_each(_shapes, MESHES)


func _shapes():
	var player := dressed(Vector2.ZERO)
	var ell := [[0, 0], [6, 0], [6, 2], [2, 2], [2, 6], [0, 6]].map(
		func(it): return Vector2(it[0], it[1])
	)
	for holder in ["own", "child area", "parent area"]:
		var area := place("Area", Vector2(10, 0))
		var room := place("WaryZone", Vector2.ZERO, {}, area)
		var parent: Node = {"own": room, "parent area": area}.get(holder)
		parent = parent if parent else place("Area", Vector2.ZERO, {}, room)
		var polygon := place("CollisionPolygon", Vector2.ZERO, {}, parent)
		polygon.polygon = ell.map(func(it): return it * (Stage.SCALE if stage.is_flat else 1.0))
		if not stage.is_flat:
			polygon.depth = 4
			polygon.rotation.x = PI / 2
		var ball := place("CollisionShape", Vector2(-10, 0), {}, parent)
		ball.shape = stage.make("CircleShape" if stage.is_flat else "SphereShape")
		ball.shape.radius = 2 * (Stage.SCALE if stage.is_flat else 1.0)
		var points := [
			Vector2(15, 1), Vector2(11, 5), Vector2(13, 3), Vector2(9, 0), Vector2(1.5, 0)
		]
		check_eq(await _are_inside(player, points), [true, true, false, false, true], holder)
		ball.position = stage.at(Vector2(-20, 0))
		await ticks(15)
		check_eq(await _are_inside(player, [Vector2(0, 0), Vector2(-10, 1)]), [false, true], holder)
		area.free()


func _are_inside(player: Node, points: Array) -> Array:
	var found := []
	for point in points:
		player.position = stage.at(point)
		await ticks(3)
		found.append(target_of(player).get_zone() != null)
	return found


func test_a_jump_leaves_no_zone_but_a_floor_above_does():
	await on_each(_jump, ["3d"])


func _jump():
	await lay_out()
	var room := zone(ROOM, [], Wary.ZONE_PUBLIC)
	var player := dressed(AHEAD)
	var zones := {}
	await ticks(2)
	for tick in 60:
		player.position.y = 5 * sin(tick * PI / 60)
		await ticks(1)
		zones[target_of(player).get_zone()] = true
	check_eq(zones.keys().filter(func(it): return it != room).size(), 0)
	stage.crate(Rect2(3, -1, 2, 2)).position.y = 2
	player.position.y = 3.5
	await ticks(3)
	check_eq(target_of(player).get_zone(), null)


func test_every_solid_3d_shape_makes_a_zone():
	await on_each(_solids, ["3d"])


func _solids():
	var player := dressed(Vector2.ZERO)
	var box := BoxMesh.new()
	for shape in [
		BoxShape3D.new(),
		CapsuleShape3D.new(),
		CylinderShape3D.new(),
		box.create_convex_shape(),
		CylinderMesh.new().create_convex_shape(),
		box.create_trimesh_shape(),
	]:
		var room := place("WaryZone", Vector2(10, 0), {scale = Vector3.ONE * 4})
		place("CollisionShape", Vector2.ZERO, {shape = shape, debug_fill = false}, room)
		var points := [Vector2(11.8, 0), Vector2(10, -1.8), Vector2(12.2, 0)]
		check_eq(await _are_inside(player, points), [true, true, false], str(shape))
		room.free()


func test_an_enforcer_sees_through_its_disguises_only():
	await on_each(_enforce, MESHES)


func _enforce():
	await lay_out()
	zone(EVERYWHERE, ["waiter", "chef"])
	var enforcer := guard(Vector2.ZERO, DEAF.merged({sees_through = ["waiter"]}))
	var other := guard(Vector2(0, 3), DEAF)
	var chef := dressed(AHEAD, &"chef")
	await seconds(3)
	check_calm(enforcer)
	var waiter := dressed(AHEAD + Vector2.UP, &"waiter")
	await until_status(waiter, "suspicious", 2)
	check_eq([attitude(enforcer, waiter), explain(enforcer, waiter).minds], ["seen_through", true])
	await until_state(enforcer, Wary.STATE_COMBAT, 3)
	check_eq([enforcer.get_target(), status_of(chef)], [waiter, "unnoticed"])
	check_calm(other)


func test_a_monster_ignores_zones():
	await on_each(_ignore, MESHES)


func _ignore():
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var monster := guard(Vector2.ZERO, {zones_enabled = false})
	dressed(AHEAD)
	await until_state(monster, Wary.STATE_COMBAT, 3)


func test_odd_conduct_raises_the_meters_of_those_close_by_to_its_level():
	await on_each(_misbehave, MESHES)


func _misbehave():
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var near := guard(Vector2.ZERO, DEAF)
	var far := guard(Vector2(-5, 2), DEAF)
	var player := dressed(AHEAD)
	target_of(player).suspicion = 0.5
	await seconds(5)
	check_near(near.get_alert().get_level(), 0.5, 0.05)
	check_eq([near.get_state(), status_of(player)], [Wary.STATE_SUSPICIOUS, "suspicious"])
	check_calm(far)
	target_of(player).suspicion = 0.0
	await until_state(near, Wary.STATE_IDLE, 20)
	check_eq([status_of(player), crimes_of(near)], ["unnoticed", []])
	target_of(player).suspicion = 1.0
	await until_state(near, Wary.STATE_COMBAT, 8)


func test_the_steps_and_bumps_of_a_guest_go_unheeded_but_a_thrown_stone_does_not():
	await on_each(_mingle, MESHES)


func _mingle():
	await lay_out()
	zone(EVERYWHERE, [], Wary.ZONE_PUBLIC)
	var agent := guard(Vector2.ZERO)
	var changes := record(agent.state_changed)
	var player := dressed(Vector2(-6, 0.8))
	target_of(player).footsteps_enabled = true
	await stroll(player, [Vector2(0, 0.8), Vector2(0, 6), Vector2(-3, -2)], 5)
	check_eq(changes, [])
	Wary.call(
		"report_noise_2d" if stage.is_flat else "report_noise_3d",
		player,
		stage.at(Vector2(4, 2)),
		&"run"
	)
	await until_state(agent, Wary.STATE_SUSPICIOUS, 1)


func test_a_calm_crowd_makes_a_target_harder_to_pick_out():
	await on_each(_blend, MESHES)


func _blend():
	await lay_out()
	var agent := guard(Vector2(-6, 0), {detection_time = 60.0, sight_range = 30.0})
	var player := dressed(AHEAD)
	await seconds(0.5)
	var alone: float = explain(agent, player).rate
	var crowd := []
	for index in 5:
		crowd.append(civilian(AHEAD + Vector2.from_angle(index - 2.0) * 1.6))
	await seconds(0.5)
	check_near(explain(agent, player).rate / alone, 1 / 3.4, 0.02)
	check_near(explain(agent, player).crowd_factor, 1 / 3.4, 0.001)
	await stroll(player, [AHEAD + Vector2(0, 0.9)], 4)
	check_eq(explain(agent, player).crowd_factor, 1.0, "running")
	crowd.map(func(it): it.set_state(Wary.STATE_FLEEING))
	await seconds(0.3)
	check_eq(explain(agent, player).crowd_factor, 1.0, "in a panic")


func test_bad_zones_are_reported_once_and_hold_nobody():
	await on_each(_bad, MESHES)


func _bad():
	expect_message(["WaryZone" + suffix(), "no size", "above 0"])
	var room := zone(Rect2(0, 0, 0, 5), [], Wary.ZONE_PUBLIC)
	var player := dressed(Vector2(0, 2))
	await seconds(1)
	check_eq(target_of(player).get_zone(), null)
	expect_message(["WaryZone" + suffix(), "kind", "ZONE_"])
	room.kind = 7
	expect_message(["WaryZone" + suffix(), "side of size"])
	room.size = room.size * NAN
	expect_message(["WaryTarget" + suffix(), "suspicion"])
	target_of(player).suspicion = NAN
	await ticks(3)
	check_eq([room.kind, room.size.is_finite(), target_of(player).suspicion], [2, true, 0.0])

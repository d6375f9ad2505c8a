extends "res://support/overlays.gd"
## What the overlay and the debugger show of zones, disguises, crimes, civilians and followers.

const Legend := preload("res://addons/wary/debug/legend.gd")
const Sketch := preload("res://addons/wary/debug/sketch.gd")
const Snapshot := preload("res://addons/wary/debug/snapshot.gd")
const ZoneOutline := preload("res://addons/wary/debug/zone_outline.gd")


func _sketch() -> Sketch:
	return overlay.get_child(-1, true).sketch


func _captions() -> Array:
	var shapes := _sketch().shapes.filter(func(shape): return shape.form == Sketch.Form.CAPTION)
	return shapes.map(func(shape): return shape.text)


func _legend() -> Array:
	return Legend.list_rows(0, WaryPalette.new(), _sketch()).map(func(row): return row[2])


func _label() -> Array:
	return overlay.get_child(-1, true).labels[0].lines


func _rows(agent: Node, section: String) -> Array:
	return Snapshot.new().take(agent)[section].map(func(row): return "=".join(row))


func _until_listed(list: Callable, pattern: String, timeout := 10.0) -> void:
	var is_there := func(): return list.call().any(func(text): return text.match(pattern))
	await until(is_there, timeout)
	check(is_there.call(), "%s is in %s" % [pattern, list.call()])


func test_a_level_with_none_of_it_shows_none_of_it():
	await on_each(_shows_nothing, MESHES)


func _shows_nothing():
	var agent := stage.guard(Vector2.ZERO)
	var target := stage.player(Vector2(5, 0)).get_child(1)
	await show_overlay()
	await until(func(): return target.get_status() == Wary.STATUS_HUNTED, 10)
	await ticks(12)
	check_eq([_captions(), _legend()], [[], []])
	for section in ["duties", "opinions", "crimes"]:
		check_eq(_rows(agent, section), [], section)


func test_zones_and_statuses_are_drawn_and_opinions_explained():
	await on_each(_shows_a_kitchen, MESHES)


func _shows_a_kitchen():
	var zone := place("WaryZone", Vector2(4, 0), {name = "Kitchen", allowed_disguises = ["cook"]})
	var agent := stage.guard(Vector2.ZERO)
	var target := stage.player(Vector2(3, 0)).get_child(1)
	target.visibility = 0.0
	target.disguise = &"cook"
	await show_overlay()
	check_eq(_captions(), ["Player: unnoticed, as cook", "Kitchen: hostile, allows cook"])
	check_eq(_legend(), ["Hostile zone", "Player, by status"])
	var opinion := "it may be there (as cook, in Kitchen)"
	check_eq(_rows(agent, "opinions"), ["Does not mind Player=" + opinion])
	overlay.focus = agent
	await _until_listed(_label, "Does not mind Player: " + opinion)
	target.disguise = &""
	await _until_listed(_captions, "Player: trespassing")
	check_eq(_rows(agent, "opinions"), ["Minds Player=it is an intruder (undisguised, in Kitchen)"])
	overlay.shown = overlay.SHOW_CONES
	await ticks(2)
	check_eq([_captions(), _legend()], [[], []])
	overlay.shown = 255
	zone.free()
	target.get_parent().free()
	await ticks(12)
	check_eq(_captions(), [])


func test_a_crime_is_listed_with_who_told_of_it():
	await on_each(_shows_a_report, MESHES)


func _shows_a_report():
	var guard := stage.guard(Vector2(-18, 0), {sight_range = 3.0, hearing_enabled = false})
	var waiter := stage.guard(Vector2.ZERO, {is_civilian = true})
	waiter.get_parent().name = "Waiter3"
	var body := stage.player(Vector2(4, 0))
	body.get_child(1).disguise = &"cook"
	await show_overlay()
	Wary.report_crime(body, &"assault")
	await _until_listed(_rows.bind(waiter, "crimes"), "Assault=Player as cook, ? s ago (saw it)")
	await _until_listed(_rows.bind(waiter, "duties"), "Running to tell=Guard")
	await _until_listed(_legend, "Follows, escorts or tells")
	check("running to tell Guard" in Snapshot.new().take(waiter).condition)
	await _until_listed(
		_rows.bind(guard, "crimes"), "Assault=Player as cook, * (told by Waiter3)", 20
	)
	await _until_listed(_rows.bind(guard, "opinions"), "Minds Player=knows of its crime*")


func test_an_escort_is_drawn_with_its_way_out():
	await on_each(_shows_an_escort, MESHES)


func _shows_an_escort():
	place("WaryZone", Vector2(3, 0), {kind = Wary.ZONE_TRESPASSING})
	var agent := stage.guard(Vector2.ZERO)
	stage.player(Vector2(4, 0))
	await show_overlay()
	await _until_listed(_rows.bind(agent, "duties"), "Escorting=Player")
	await _until_listed(_rows.bind(agent, "duties"), "Way out=to (*)")
	await _until_listed(_legend, "Way out")
	await _until_listed(_label, "Escorting Player out")


func test_a_follower_is_joined_to_its_leader():
	await on_each(_shows_a_leader, MESHES)


func _shows_a_leader():
	var agent := stage.guard(Vector2.ZERO, {faction = &"player"})
	agent.leader = stage.player(Vector2(4, 0))
	await show_overlay()
	check_eq(_rows(agent, "duties"), ["Leader=Player"])
	check("Following Player" in _label() and Sketch.COMPANY in _sketch().colors)
	agent.leader.free()
	await ticks(2)
	check_eq([_rows(agent, "duties"), _legend()], [[], []])


func test_an_outline_spans_each_kind_of_shape():
	var hull := BoxMesh.new()
	hull.size = Vector3(2, 4, 2)
	var corners := [Vector2(-1, -2), Vector2(1, -2), Vector2(0, 2)]
	var round := {radius = 1, height = 4}
	for case in [
		[BoxShape3D.new(), {size = hull.size}, hull.size],
		[SphereShape3D.new(), {radius = 1}, Vector3(2, 2, 2)],
		[CapsuleShape3D.new(), round, hull.size],
		[CylinderShape3D.new(), round, hull.size],
		[hull.create_convex_shape(), {}, hull.size],
		[hull.create_trimesh_shape(), {}, hull.size],
		[CollisionPolygon3D.new(), {polygon = corners, depth = 2}, hull.size],
		[RectangleShape2D.new(), {size = Vector2(2, 4)}, Vector3(2, 4, 0)],
		[CircleShape2D.new(), {radius = 1}, Vector3(2, 2, 0)],
		[CapsuleShape2D.new(), round, Vector3(2, 4, 0)],
		[ConvexPolygonShape2D.new(), {points = corners}, Vector3(2, 4, 0)],
		[CollisionPolygon2D.new(), {polygon = corners}, Vector3(2, 4, 0)],
	]:
		var type: String = case[0].get_class()
		for key in case[1]:
			case[0].set(key, case[1][key])
		var holder = case[0]
		if holder is Resource:
			holder = ClassDB.instantiate("CollisionShape" + type.right(2))
			holder.shape = case[0]
		holder.position.x = 7
		var zone: Node = ClassDB.instantiate("WaryZone" + type.right(2))
		zone.add_child(holder)
		add_child(zone)
		var outline := ZoneOutline.new(zone)
		check_near(ZoneOutline._bound(outline.lines).size, case[2], 0.01, type)
		check_near(outline.center, Vector3(7, 0, 0), 0.01, type)
		holder.disabled = true
		check_eq(ZoneOutline.new(zone).lines, [], type)

extends "res://support/storeys.gd"
## What the overlay and the debugger show of doors, ladders, lifts and obstacles.

const Sketch := preload("res://addons/wary/debug/sketch.gd")
const Snapshot := preload("res://addons/wary/debug/snapshot.gd")

var overlay: WaryDebugOverlay


func _watch() -> void:
	overlay = stage.overlay()
	await ticks(12)


func _shapes(color: Color, form: int) -> Array:
	var all: Array = overlay.get_child(-1, true).sketch.shapes
	return all.filter(func(shape): return shape.color == color and shape.form == form)


func _until_captioned(text: String, color := Sketch.PASSAGE) -> void:
	var has_it := func():
		return _shapes(color, Sketch.Form.CAPTION).any(func(it): return it.text == text)
	check(await until(has_it, 15) < INF, text)


func _until_labelled(agent: Node, text: String) -> void:
	var has_it := func():
		return overlay.get_child(-1, true).labels.any(func(it): return text in it.lines)
	check(await until(has_it, 15) < INF, text)
	check_eq(Snapshot.new().take(agent).condition.to_lower(), text.to_lower())


func test_a_door_is_drawn_with_its_lock_and_whoever_waits_for_it():
	await on_each(_shows_a_door, ["3d", "2d"])


func _shows_a_door():
	var node: Node = (await rooms([0], [0]))[0]
	var agent := guard(SOUTH)
	await _watch()
	await _until_captioned("Leaf: closed")
	var ends: Array = _shapes(Sketch.PASSAGE, Sketch.Form.LINE)[0].points.map(stage.plan)
	check_near(ends[0], Vector2(-0.75, 0), 0.01)
	check_near(ends[1], Vector2(0.75, 0), 0.01)
	node.locked = true
	node.key = "brass"
	await _until_captioned('Leaf: closed, locked, key "brass"', Sketch.BARRED)
	var rows: Array = Snapshot.new().take(agent).passages.map(func(row): return Array(row))
	check_eq(rows, [["Leaf, 5 m", 'closed, locked, key "brass"']])
	node.locked = false
	await ticks(2)
	agent.move_to(stage.at(NORTH))
	await _until_labelled(agent, "Waiting for Leaf")
	await _until_captioned("Leaf: open")
	var leaf: Array = _shapes(Sketch.PASSAGE, Sketch.Form.LINE)[0].points.map(stage.plan)
	check_near(leaf[1], Vector2(-0.75, -1.5), 0.01)
	node.get_parent().free()
	await ticks(3)
	check_eq(_shapes(Sketch.PASSAGE, Sketch.Form.CAPTION), [])


func test_ladders_and_lifts_are_drawn_with_their_riders():
	await on_each(_shows_a_ladder, ["3d", "2d"])
	await on_each(_shows_a_lift, ["3d", "2d"])


func _shows_a_ladder():
	var node := await ladder()
	var agent := walker(-4)
	await _watch()
	await _until_captioned("Ladder: free")
	check_eq(_shapes(Sketch.PASSAGE, Sketch.Form.LINE)[0].points[0], node.position)
	agent.move_to(place(8))
	await _until_labelled(agent, "Climbing Ladder")
	await _until_captioned("Ladder: Guard on it")
	node.enabled = false
	await _until_captioned("Ladder: disabled", Sketch.BARRED)


func _shows_a_lift():
	await lift()
	var agent := walker(8)
	await _watch()
	await _until_captioned("Deck: at stop 0")
	agent.move_to(place(-7))
	await _until_labelled(agent, "Waiting for Deck")
	await _until_labelled(agent, "Riding Deck")
	await _until_captioned("Deck: going to stop 0, Guard on it")
	check_eq(_shapes(Sketch.PASSAGE, Sketch.Form.DIAMOND).size(), 1)


func test_marked_and_remembered_obstacles_are_outlined():
	await on_each(_shows_obstacles, ["3d", "2d"])


func _shows_obstacles():
	stage.bake(30)
	stage.crate(Rect2(-2, -1, 4, 2))
	var obstacle := stage.make("NavigationObstacle")
	obstacle.radius = 2 * (Stage.SCALE if stage.is_flat else 1.0)
	stage.put(obstacle, Vector2(8, 0))
	var agent := guard(SOUTH)
	await _watch()
	await until(func(): return _shapes(Sketch.MARKED, Sketch.Form.LINE), 2)
	for point in _shapes(Sketch.MARKED, Sketch.Form.LINE)[0].points:
		check_near(stage.plan(point).distance_to(Vector2(8, 0)), 2.1, 0.11)
	check_eq(_shapes(Sketch.REMEMBERED, Sketch.Form.LINE), [])
	await walk(agent, NORTH)
	for point in _shapes(Sketch.REMEMBERED, Sketch.Form.LINE)[0].points:
		check(Rect2(-2, -1, 4, 2).grow(0.6).has_point(stage.plan(point)))
	overlay.shown = overlay.SHOW_CONES
	await ticks(2)
	check_eq(_shapes(Sketch.MARKED, Sketch.Form.LINE), [])

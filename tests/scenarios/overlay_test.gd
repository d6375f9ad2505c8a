extends "res://runner/scenario.gd"
## WaryDebugOverlay, in both dimensions.

const Probe := preload("res://addons/wary/debug/probe.gd")
const Sketch := preload("res://addons/wary/debug/sketch.gd")
const Stage := preload("res://support/stage.gd")

var overlay := WaryDebugOverlay.new()
var stage: Stage


func _ready():
	add_child(overlay)


func build(is_flat: bool) -> void:
	stage = Stage.new(is_flat)
	add_child(stage)
	var camera := stage.make("Camera")
	stage.add_child(camera)
	if is_flat:
		camera.zoom = Vector2.ONE * 0.05
	else:
		camera.look_at_from_position(Vector3(0, 30, 10), Vector3.ZERO)


func press(key: Key, with_shift := false) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.shift_pressed = with_shift
	event.pressed = true
	get_viewport().push_input(event)
	await ticks(3)


func canvas() -> Node:
	return overlay.get_child(-1, true)


func shapes(part: int, form := -1) -> Array:
	var fits := func(shape): return shape.part == part and form in [-1, shape.form]
	return canvas().sketch.shapes.filter(fits)


func first(part: int, form := -1, timeout := 3.0) -> Dictionary:
	await until(func(): return shapes(part, form), timeout)
	return shapes(part, form)[0]


func test_a_label_says_why_a_guard_cannot_steer():
	build(false)
	stage.bake()
	var agent := stage.guard(Vector2.ZERO)
	overlay.active = true
	var says := func(words):
		return canvas().labels.any(func(it): return words in str(it.lines).to_lower())
	await seconds(0.5)
	agent.apply_impulse(Vector3.UP * 5)
	await until(says.bind("falling or thrown"), 0.1)
	agent.stun(2.0)
	await until(says.bind("stunned for 1."), 0.5)
	await seconds(2.5)
	check(not says.call("stunned") and not says.call("thrown"))


func check_a_chase_is_drawn() -> void:
	stage.wall(Rect2(5, 2, 1, 8))
	stage.bake(40)
	var agent := stage.guard(Vector2.ZERO, {aggression_range = 0.0})
	var intruder := stage.player(Vector2(9, 6))
	await press(KEY_F6)
	var stop := await first(overlay.SHOW_RAYS, Sketch.Form.CROSS)
	check(stop.text.begins_with("StaticBody"), "the blocker is named")
	check_near(stage.plan(stop.points[0]).x, 5.0, 0.05)
	var cone: Array = (await first(overlay.SHOW_CONES)).points.map(stage.plan)
	check_near(cone[1 + Sketch.CONE_RAYS / 2], Vector2(20, 0), 0.05)
	check(cone.any(func(point): return absf(point.x - 5) < 0.01), "the wall cuts the cone")
	check_eq(canvas().labels[0].lines[0], "Guard: Idle")

	intruder.position = stage.at(Vector2(12, -3))
	await until(func(): return agent.get_state() == Wary.STATE_ALERTED, 3)
	check_eq((await first(overlay.SHOW_RAYS)).color, Sketch.CLEAR)
	check(stage.plan((await first(overlay.SHOW_PATHS)).points[-1]).x > 9)
	intruder.position = stage.at(Vector2(-100, 0))
	var memory := await first(overlay.SHOW_MEMORY, Sketch.Form.DIAMOND)
	check_near(stage.plan(memory.points[0]), Vector2(12, -3), 0.5)
	await first(overlay.SHOW_SEARCH, -1, 15)

	agent.run_query(WaryQuery.from_ron("(generator: DonutGenerator(radius: 5))"))
	check((await first(overlay.SHOW_QUERIES)).text.is_valid_float())
	stage.noise(Vector2(3, 3), &"gunshot")
	var ring := await first(overlay.SHOW_NOISES)
	var radius: float = Probe.read_log(0).filter(func(it): return it.type == "noise")[0].radius
	check_near(stage.plan(ring.points[0]), Vector2(3 + radius, 3), 0.01)
	overlay.shown = overlay.SHOW_CONES
	await ticks(2)
	check_eq(canvas().sketch.shapes, shapes(overlay.SHOW_CONES))


func check_focus() -> void:
	stage.bake(40)
	var agents := [stage.guard(Vector2(-8, -8)), stage.guard(Vector2(8, 8))]
	await press(KEY_F6, true)
	check(overlay.active and overlay.focus in agents)
	check_eq(canvas().labels.size(), 1)
	await press(KEY_F6, true)
	check_eq(canvas().labels.size(), 2)
	overlay.focus = agents[1].get_parent()
	agents[1].set_state(Wary.STATE_SEARCHING)
	await ticks(3)
	check_eq(canvas().labels[0].lines[-1], "0 s ago: the game set it")
	overlay.focus.free()
	await ticks(3)
	check_eq(canvas().labels[0].lines[0], "Guard: Idle")


func test_a_chase_in_3d():
	build(false)
	await check_a_chase_is_drawn()


func test_a_chase_in_2d():
	build(true)
	await check_a_chase_is_drawn()


func test_focus_in_3d():
	build(false)
	await check_focus()


func test_focus_in_2d():
	build(true)
	await check_focus()


func test_while_off_it_only_listens_for_its_key():
	build(false)
	stage.guard(Vector2.ZERO)
	overlay.toggle_key = KEY_O
	get_tree().paused = true
	for step in [[KEY_F6, false], [KEY_O, true], [KEY_O, false]]:
		await press(step[0])
		check_eq([overlay.active, Probe.is_recording()], [step[1], step[1]])
		check_eq(overlay.get_child_count(true), int(step[1]))
		check(not overlay.is_processing() and not overlay.is_physics_processing())
	overlay.active = true
	remove_child(overlay)
	check(not Probe.is_recording(), "out of the tree")
	add_child(overlay)
	check(Probe.is_recording())
	await ticks(2)


func test_it_copes_with_a_camera_among_the_shapes_and_with_none():
	build(false)
	stage.guard(Vector2.ZERO).movement = Wary.MOVEMENT_NONE
	stage.player(Vector2(9, 0))
	overlay.active = true
	await ticks(2)
	var camera := get_viewport().get_camera_3d()
	camera.look_at_from_position(Vector3(4, 1.7, 0), Vector3(0, 1, 0))
	await seconds(1)
	check(shapes(overlay.SHOW_RAYS))
	camera.free()
	await seconds(1)
	check_eq(canvas().labels, [])

extends "res://support/overlays.gd"
## What the overlay and the debugger show of smart objects, hiding places, alarms and routines.

const Canvas := preload("res://addons/wary/debug/canvas.gd")
const Sketch := preload("res://addons/wary/debug/sketch.gd")
const Snapshot := preload("res://addons/wary/debug/snapshot.gd")


func _shapes(color: Color, form: int) -> Array:
	var all: Array = overlay.get_child(-1, true).sketch.shapes
	return all.filter(func(shape): return shape.color == color and shape.form == form)


func _captions(color := Sketch.OBJECT) -> Array:
	return _shapes(color, Sketch.Form.CAPTION).map(func(shape): return shape.text)


func _until_captioned(text: String, color := Sketch.OBJECT) -> void:
	await until(func(): return text in _captions(color), 15)
	check(text in _captions(color), "%s is in %s" % [text, _captions(color)])


func _until_labelled(text: String) -> void:
	var lines := func(): return overlay.get_child(-1, true).labels[0].lines
	await until(func(): return text in lines.call(), 15)
	check(text in lines.call(), "%s is in %s" % [text, lines.call()])


func _duties(agent: Node) -> Array:
	return Snapshot.new().take(agent).duties.map(func(row): return "=".join(row))


func test_an_object_is_drawn_with_its_holders_and_users():
	await on_each(_shows_a_seat, MESHES)


func _shows_a_seat():
	var prop := place("Node", Vector2(6, 0), {name = "Bench"})
	var bench := place("WarySmartObject", Vector2.ZERO, {tags = ["seat"], capacity = 2}, prop)
	await show_overlay()
	await _until_captioned("Bench: 0 of 2")
	var mark: Dictionary = _shapes(Sketch.OBJECT, Sketch.Form.RING)[0]
	check_near(stage.plan(mark.points[0]), Vector2(6, 0), 0.01)
	var agent := stage.guard(Vector2.ZERO, SITTER)
	await _until_captioned("Bench: 1 of 2")
	await _until_labelled("Heading for Bench")
	check_eq(_shapes(Sketch.OBJECT, Sketch.Form.DASHES).size(), 1)
	await _until_captioned("Bench: 1 of 2, used by Guard")
	await _until_labelled("Using Bench")
	check_eq(_duties(agent), ["Object=using Bench", "Reason=an activity"])
	overlay.focus = agent
	await _until_labelled("Reason: an activity")
	agent.get_parent().free()
	bench.enabled = false
	await _until_captioned("Bench: 0 of 2, disabled", Sketch.BARRED)
	prop.free()
	await ticks(12)
	check_eq(_captions(Sketch.BARRED), [])


func test_a_hiding_place_is_drawn_with_its_occupants():
	await on_each(_shows_a_locker, MESHES)


func _shows_a_locker():
	var locker := place("WaryHidingPlace", Vector2(3, 0), {name = "Locker"})
	var body := stage.player(Vector2(3, 0))
	await show_overlay()
	await _until_captioned("Locker: empty")
	locker.enter(body)
	await _until_captioned("Locker: Player inside")
	overlay.shown = overlay.SHOW_CONES
	await ticks(2)
	check_eq(_captions(), [])


func test_an_alarm_is_drawn_with_its_phase_time_and_area():
	await on_each(_shows_an_alarm, MESHES)


func _shows_an_alarm():
	var bell := place("WaryAlarm", Vector2(3, 0), {name = "Bell", radius = 9.0})
	var agent := stage.guard(Vector2.ZERO)
	await show_overlay()
	await _until_captioned("Bell: calm")
	bell.set_phase(Wary.ALARM_CAUTION)
	await _until_captioned("Bell: caution, 60 s", Sketch.ALARM)
	await _until_captioned("Bell: caution, 58 s", Sketch.ALARM)
	for point in _shapes(Sketch.ALARM, Sketch.Form.LINE)[0].points:
		check_near(stage.plan(point).distance_to(Vector2(3, 0)), 9.0, 0.01)
	await _until_labelled("Alarm: caution")
	check_eq(_duties(agent), ["Alarm=caution"])


func test_a_routine_and_sleep_are_told():
	await on_each(_shows_a_routine, MESHES)


func _shows_a_routine():
	var time := clock(23.0)
	var gate := marker(Vector2(2, 0))
	gate.name = "Gate"
	seat(Vector2(-2, 0), {name = "Bunk", tags = ["bed"]})
	var agent := stage.guard(Vector2.ZERO)
	var night := {start_time = 22.0, end_time = 6.5, activity = "bed", sleeps = true}
	give_routine(agent, [{start_time = 6.5, end_time = 12.0, post = gate}, night])
	agent.routine.entries.push_front(null)
	await show_overlay()
	await _until_labelled("Asleep, using Bunk")
	for tick in 60:
		var rows := _duties(agent).slice(2)
		check_eq(rows, ["Routine=22:00–06:30 bed, sleeps", "Senses=dulled by sleep"])
		await ticks(1)
	time.time = 7.0
	await seconds(1)
	check_eq(_duties(agent), ["Routine=06:30–12:00 Gate"])
	time.time = 13.0
	await seconds(1)
	check_eq(_duties(agent), ["Routine=no entry at this time"])


func test_only_the_nearest_of_many_objects_are_drawn():
	await on_each(_shows_few, MESHES)


func _shows_few():
	for index in 400:
		seat(Vector2(index % 20 - 10, floori(index / 20.0) - 10))
	place("WaryAlarm", Vector2(900, 0), {name = "Bell"}).set_phase(Wary.ALARM_ALERT)
	await show_overlay()
	check_eq(_captions().size(), Canvas.MOST_OBJECTS - 1)
	check_eq(_captions(Sketch.ALARM), ["Bell: alert, 10 s"])

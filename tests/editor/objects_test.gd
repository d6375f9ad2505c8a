@tool
extends "res://support/levels.gd"
## The gizmos of smart objects, hiding places, alarms and routines.

const ObjectSketch := preload("res://addons/wary/editor/level/object_sketch.gd")
const RoutineSketch := preload("res://addons/wary/editor/level/routine_sketch.gd")


func place(kind: String, point: Vector2, settings := {}, parent: Node = stage) -> Node:
	var node: Node = stage.make(kind)
	for key in settings:
		node.set(key, settings[key])
	return stage.put(node, point, parent)


## It faces along +Y of the plan.
func marker(point: Vector2, parent: Node = stage) -> Node:
	return place(
		"Marker", point, {rotation = PI / 2 if stage.is_flat else Vector3(0, PI, 0)}, parent
	)


func entry(settings: Dictionary) -> WaryRoutineEntry:
	var made := WaryRoutineEntry.new()
	for key in settings:
		made.set(key, settings[key])
	return made


func sketch_of(node: Node) -> RefCounted:
	return level.gizmos.sketches[node]


func on_plan(point: Vector3) -> Vector2:
	return (plan(point) * 10).round() / 10


func labels(node: Node) -> Dictionary:
	var found := {}
	for label in sketch_of(node).labels + sketch_of(node).captions:
		found[label[2]] = on_plan(label[0])
	return found


func arrow_tips(node: Node) -> Array:
	return sketch_of(node).arrows.map(func(arrow): return on_plan(arrow[0]))


## Where the dashed lines of a colour lead.
func leads(node: Node, color: Color) -> Array:
	var dashed: Array = sketch_of(node).lines.filter(func(it): return it[3] and it[1] == color)
	return dashed.map(func(line): return on_plan(line[0][-1]))


func test_an_object_shows_its_tags_and_follows_its_slots():
	await in_both(
		func():
			var prop := place("Node", Vector2(2, 0))
			marker(Vector2(1, 0), place("WarySmartObject", Vector2.ZERO, {}, prop))
			await open()
			var object := first("WarySmartObject")
			check_eq(labels(object), {"No tags": Vector2(2, 0)})
			check_eq(arrow_tips(object), [Vector2(3, 0.8)])
			# A drag is not in the undo history until it ends.
			first("Marker").position = stage.at(Vector2(-1, 0))
			await ticks(3)
			check_eq(arrow_tips(object), [Vector2(1, 0.8)])
			await edit(object, "tags", ["seat", "bed"])
			await select(scene)
			check_eq(labels(object).keys(), ["seat, bed"])
			for part in [object, object.get_parent(), first("Marker")]:
				await select(part)
				check_eq(labels(object).keys(), ["seat, bed, 10 s"])
			await edit(object, "barks", ["hello", "goodbye"])
			await edit(object, "enabled", false)
			check_eq(labels(object).keys(), ["Conversation: seat, bed, disabled, 10 s"])
			check_eq(sketch_of(object).dots[0][1], ObjectSketch.DISABLED)
	)


func test_each_kind_is_named_and_can_be_hidden():
	await in_both(
		func():
			place("WaryHidingPlace", Vector2.ZERO, {capacity = 2})
			place("WaryAlarm", Vector2(2, 0), {area = "keep"})
			place("WarySmartObject", Vector2.ZERO, {}, place("WaryEvidence", Vector2(4, 0)))
			await open()
			var texts := func():
				return level.list_sketches().map(func(it): return it.captions[0][2])
			check_eq(texts.call(), ["Hiding place for 2", "Alarm: keep", "Puts it right"])
			var menu: PopupMenu = level.toolbar.menu.get_popup()
			menu.index_pressed.emit(level.toolbar.LAYERS.find("Objects"))
			await ticks(3)
			check_eq(texts.call(), ["Alarm: keep"])
			menu.index_pressed.emit(level.toolbar.LAYERS.find("Objects"))
	)


func test_a_handle_drags_an_alarms_radius():
	await in_both(
		func():
			place("WaryAlarm", Vector2(1, 0), {radius = 3.0}).scale *= 2.0
			await open()
			var alarm := first("WaryAlarm")
			check_eq(handles(), [], "nothing is selected")
			await select(alarm)
			await drag("Radius", Vector2(-4, 0))
			check_near(alarm.radius, 5.0, 0.001)
			for point in sketch_of(alarm).fills[0][0]:
				check_near(plan(point).distance_to(Vector2(1, 0)), 5.0, 0.01)
			await undo()
			check_eq(alarm.radius, 3.0)
	)


func test_a_selected_alarm_is_joined_to_its_doors_and_routes():
	await in_both(
		func():
			var leaf: Node = stage.crate(Rect2(3, 1, 2, 0.1), "AnimatableBody")
			leaf.name = "Leaf"
			place("WaryDoor", Vector2.ZERO, {}, leaf)
			leaf.position = stage.at(Vector2(4, 1))
			stage.route([Vector2(-3, 2), Vector2(-3, 6)]).name = "Wall"
			var alarm := place("WaryAlarm", Vector2.ZERO)
			alarm.doors = [^"../Leaf", ^"../Nothing", ^"../Wall", ^""]
			alarm.alert_routes = [^"../Wall", ^"../Leaf"]
			alarm.caution_routes = [^"../Wall"]
			await open()
			alarm = first("WaryAlarm")
			check_eq(labels(alarm).keys(), ["Alarm"])
			await select(alarm)
			check_eq(leads(alarm, sketch_of(alarm).ALARM), [Vector2(4, 1), Vector2(-3, 2.9)])
			check_eq(
				labels(alarm).keys(),
				["Alarm, 1.5 s", "Locked in alert, evasion", "Route in alert, caution"]
			)
	)


func test_a_selected_guard_shows_its_routine():
	for kind in ["WaryAgent", "WaryEnemy"]:
		await in_both(
			func():
				var guard: Node = (
					stage.guard(Vector2(1, 1))
					if kind == "WaryAgent"
					else stage.put(stage.character(kind), Vector2(1, 1))
				)
				var gate := marker(Vector2(5, 0))
				gate.name = "Gate"
				var route: Node = stage.route([Vector2(-3, 2), Vector2(-3, 6)])
				route.name = "Wall"
				guard.routine = WaryRoutine.new()
				guard.routine.entries = [
					entry({start_time = 6.5, end_time = 12, post = guard.get_path_to(gate)}),
					entry({start_time = 12, end_time = 18, route = guard.get_path_to(route)}),
					null,
					entry({start_time = 18, end_time = 22, post = guard.get_path_to(gate)}),
					entry({start_time = 22, end_time = 6.5, activity = "bed", sleeps = true}),
				]
				await open()
				guard = first(kind)
				check_eq([labels(guard), labels(first("WaryPatrolPath"))], [{}, {}])
				await select(guard)
				var expected := {
					"06:30–12:00 Gate\n18:00–22:00 Gate": Vector2(5, 0),
					"12:00–18:00 Wall": Vector2(-3, 2.9),
					"22:00–06:30 bed, sleeps": Vector2(1, 1),
				}
				check_eq(labels(guard), expected)
				check_eq(leads(guard, RoutineSketch.ROUTINE), expected.values())
				check(Vector2(5, 1.2) in arrow_tips(guard), "the post's facing")
				check_eq(labels(first("WaryPatrolPath")).keys(), ["0.5 s"])
				await edit(guard.routine.entries[4], "end_time", 22.0)
				check("All day: bed, sleeps" in labels(guard))
		)


func test_a_stop_is_joined_to_its_object():
	await in_both(
		func():
			place("WarySmartObject", Vector2(3, 2)).name = "Bench"
			var stop: Resource = stage.make("WaryPatrolStop")
			stop.smart_object = ^"../Bench"
			stage.route([Vector2(-3, 0), Vector2(3, 0)]).stops = [null, stop]
			await open()
			var path := first("WaryPatrolPath")
			check_eq(leads(path, ObjectSketch.OBJECT), [Vector2(3, 2)])
			first("WarySmartObject").position = stage.at(Vector2(4, 2))
			await ticks(3)
			check_eq(leads(path, ObjectSketch.OBJECT), [Vector2(4, 2)])
			await edit(path.stops[1], "smart_object", ^"..")
			check_eq(leads(path, ObjectSketch.OBJECT), [])
	)

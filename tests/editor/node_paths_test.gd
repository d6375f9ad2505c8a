@tool
extends "res://support/levels.gd"
## The paths that the inspector makes for routine entries and patrol stops, which are resources.


func row_of(object: Object, property: String) -> EditorProperty:
	for row in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if row.get_edited_object() == object and row.get_edited_property() == property:
			return row
	check(false, "the inspector shows " + property)
	return null


## Opens an item of the selected node's array, as its Edit command does. Unfolding an array in place
## makes the engine leak controls.
func open_item(item: Resource, property: String) -> void:
	EditorInterface.inspect_object(item, property)
	await ticks(3)


## Presses a path's Assign button, and chooses a node in the dialog.
func assign(object: Object, property: String, node: Node) -> void:
	var row := row_of(object, property)
	row.find_children("*", "Button", true, false)[0].pressed.emit()
	await ticks(2)
	var dialog: Window = row.find_children("*", "SceneTreeDialog", true, false)[0]
	dialog.hide()
	dialog.emit_signal(&"selected", node.get_path())
	await ticks(3)


func test_an_entrys_paths_start_at_the_node_that_has_the_routine():
	for kind in ["WaryAgent", "WaryEnemy"]:
		await in_both(
			func():
				var guard: Node = (
					stage.guard(Vector2.ZERO)
					if kind == "WaryAgent"
					else stage.put(stage.character(kind), Vector2.ZERO)
				)
				guard.routine = WaryRoutine.new()
				guard.routine.entries = [WaryRoutineEntry.new()]
				stage.put(stage.make("Marker"), Vector2(3, 0))
				stage.route([Vector2(-3, 0), Vector2(3, 0)])
				await open()
				guard = first(kind)
				var entry: WaryRoutineEntry = guard.routine.entries[0]
				await select(guard)
				await open_item(entry, "entries")
				await assign(entry, "post", first("Marker"))
				check_eq(entry.post, guard.get_path_to(first("Marker")))
				await assign(entry, "route", first("WaryPatrolPath"))
				check_eq(entry.route, guard.get_path_to(first("WaryPatrolPath")))
		)


func test_a_stops_object_is_a_path_from_the_patrol_path():
	await in_both(
		func():
			stage.route([Vector2(-3, 0), Vector2(3, 0)]).stops = [stage.make("WaryPatrolStop")]
			stage.put(stage.make("WarySmartObject"), Vector2(3, 1)).name = "Bench"
			await open()
			var path := first("WaryPatrolPath")
			await select(path)
			await open_item(path.stops[0], "stops")
			await assign(path.stops[0], "smart_object", first("WarySmartObject"))
			check_eq(path.stops[0].smart_object, ^"../Bench")
			var type: String = first("WarySmartObject").get_class()
			var hints: Array = path.stops[0].get_property_list().map(
				func(it): return it.hint_string
			)
			check(hints.any(func(it): return type in it), "the dialog offers " + type)
	)

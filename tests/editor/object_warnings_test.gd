@tool
extends "res://support/levels.gd"
## The warnings of smart objects, hiding places, alarms and routines, as the scene dock shows them.

const KINDS := ["WarySmartObject", "WaryHidingPlace", "WaryAlarm"]
const OUT_OF_REACH := "guard can get to it"


## Opens the stage, and waits until its warnings have been worked out.
func settle() -> void:
	await open()
	await seconds(1.0)


## A level with a guard and a seat. Returns the agent.
func open_guardroom(routine: WaryRoutine = null) -> Node:
	stage.bake(20.0)
	stage.guard(Vector2.ZERO, {activities = ["seat"]}).routine = routine
	stage.put(stage.make("WarySmartObject"), Vector2(3, 0)).tags = ["seat"]
	await settle()
	await clears(first("WaryAgent"))
	await clears(first("WarySmartObject"))
	return first("WaryAgent")


func two_shifts() -> WaryRoutine:
	var routine := WaryRoutine.new()
	routine.entries = [WaryRoutineEntry.new(), WaryRoutineEntry.new()]
	routine.entries[0].end_time = 12
	routine.entries[1].start_time = 12
	return routine


func test_an_object_off_the_mesh_or_walled_in():
	for kind in KINDS:
		await in_both(
			func():
				for side in [Rect2(3, 3, 6, 0.3), Rect2(3, 8.7, 6, 0.3)]:
					stage.wall(side)
					stage.wall(Rect2(side.position.y, 3, 0.3, 6))
				stage.bake(20.0)
				stage.guard(Vector2.ZERO)
				stage.put(stage.make(kind), Vector2(-3, 0))
				await settle()
				var object := first(kind)
				await clears(object)
				for point in [Vector2(-15, 0), Vector2(6, 6)]:
					await comes_and_goes(object, OUT_OF_REACH, object, "position", stage.at(point))
				var body := first("WaryAgent").get_parent()
				await comes_and_goes(
					object, OUT_OF_REACH, body, "position", stage.at(Vector2(6, 6))
				)
		)


func test_a_slot_brings_an_object_within_reach():
	await in_both(
		func():
			stage.bake(20.0)
			var made: Node = stage.put(stage.make("WarySmartObject"), Vector2(14, 0))
			stage.put(stage.make("Marker"), Vector2(-6, 0), made)
			await settle()
			var object := first("WarySmartObject")
			await clears(object)
			var outside = stage.at(Vector2(1, 0))
			await comes_and_goes(object, OUT_OF_REACH, first("Marker"), "position", outside)
	)


func test_an_object_inside_its_crate_is_within_reach():
	for is_baked_in in [true, false]:
		await in_both(
			func():
				var area := Rect2(3, -1, 2, 2)
				if not is_baked_in:
					stage.bake(20.0)
				var crate: Node = stage.crate(area)
				crate.name = "Crate"
				stage.put(stage.make("WaryHidingPlace"), Vector2.ZERO, crate)
				if is_baked_in:
					stage.mark_solid(area)
					stage.bake(20.0)
				stage.guard(Vector2.ZERO)
				await settle()
				var object := first("WaryHidingPlace")
				await clears(object)
				var away = stage.at(Vector2(20, 0))
				await comes_and_goes(object, OUT_OF_REACH, object.get_parent(), "position", away)
		)


func test_a_scene_with_no_navigation_has_no_warning_of_reach():
	await in_both(
		func():
			for kind in KINDS:
				stage.put(stage.make(kind), Vector2(50, 0))
			await settle()
			for kind in KINDS:
				await clears(first(kind))
	)


func test_a_tag_that_nothing_offers():
	await in_both(
		func():
			var agent := await open_guardroom(two_shifts())
			var object := first("WarySmartObject")
			await comes_and_goes(agent, 'has the tag "seat"', object, "tags", ["Seat"])
			await comes_and_goes(agent, 'has the tag "well"', agent.profile, "activities", ["well"])
			await comes_and_goes(agent, 'tag "bed"', agent.routine.entries[1], "activity", &"bed")
			scene.remove_child(object)
			await appears(agent, 'has the tag "seat"')
			scene.add_child(object)
			object.owner = scene
			await clears(agent)
	)


func test_a_routine_with_overlapping_times_or_a_bad_path():
	await in_both(
		func():
			var agent := await open_guardroom(two_shifts())
			var entry: WaryRoutineEntry = agent.routine.entries[1]
			await comes_and_goes(agent, "0 and 1 of its routine overlap", entry, "start_time", 11.0)
			await comes_and_goes(agent, 'the post "Gate" is not', entry, "post", ^"Gate")
			await comes_and_goes(agent, "is not a patrol path", entry, "route", ^"..")
	)


func test_a_conversation_with_one_slot():
	await in_both(
		func():
			stage.put(stage.make("Marker"), Vector2.ZERO, stage.put(_talk(), Vector2.ZERO))
			await settle()
			var object := first("WarySmartObject")
			await appears(object, "only one slot")
			var second: Node = stage.put(stage.make("Marker"), Vector2(1, 0), object)
			await clears(object)
			second.free()
			await appears(object, "only one slot")
			await edit(object, "barks", [])
			await clears(object)
	)


func test_an_alarm_with_a_bad_door_or_route():
	await in_both(
		func():
			var leaf: Node = stage.crate(Rect2(3, 1, 2, 0.1), "AnimatableBody")
			leaf.name = "Leaf"
			stage.put(stage.make("WaryDoor"), Vector2.ZERO, leaf)
			stage.put(stage.make("WaryAlarm"), Vector2.ZERO).doors = [^"../Leaf"]
			await settle()
			var alarm := first("WaryAlarm")
			await clears(alarm)
			var words := '"../Gate" in its doors is not a WaryDoor' + alarm.get_class().right(2)
			await comes_and_goes(alarm, words, alarm, "doors", [^"../Gate"])
			await comes_and_goes(alarm, "in its doors", scene.get_node("Leaf"), "name", &"Wicket")
			await comes_and_goes(alarm, "in its alert_routes", alarm, "alert_routes", [^"../Leaf"])
	)


func test_a_stop_with_a_bad_object():
	await in_both(
		func():
			stage.bake(20.0)
			var route: Node = stage.route([Vector2(-4, 0), Vector2(4, 0)])
			route.stops = [stage.make("WaryPatrolStop")]
			stage.guard(Vector2.ZERO).patrol_path = route
			await settle()
			route = first("WaryPatrolPath")
			await comes_and_goes(route, "not a smart object", route.stops[0], "smart_object", ^"..")
	)


func _talk() -> Node:
	var object: Node = stage.make("WarySmartObject")
	object.barks = ["hello", "goodbye"]
	return object

extends "../trees.gd"
## Tasks.

const ATTACK := {damage = 25.0, windup = 0.1, duration = 0.4, animation = &"wave"}
const MOVE := {key = &"left", distance = 5.0, speed = 1.0, face_key = &"left"}


class Printout:
	extends Logger

	var lines := []

	func _log_message(message, _is_error):
		lines.append(message)


func list_rows() -> Array:
	return _list_agent_tasks() + _list_object_tasks() + _list_other_tasks()


func _list_agent_tasks() -> Array:
	var search := {key = &"far", duration = 0.2, radius = 2.0}
	var places := 'query: (generator: GroupGenerator(group: "props"))'
	var other_places := ron(WaryQuery, "generator: RingGenerator()")
	var answers := {query = other_places, result_key = &"other", node_key = &"other"}
	return [
		node("MoveTo", "", MOVE),
		row("WaryMoveTo", act.bind("MoveTo(distance: 4)"), {between_surfaces = true}),
		node("MoveDirectly", "", MOVE),
		node("Face", "", {key = &"left"}),
		node("LookAround", "", {duration = 0.5}),
		node("Patrol"),
		node("GoToPost"),
		node("SearchArea", 'key: "left"', search, func(): duration = 4.0),
		node("RunAway", "", {key = &"left", distance = 1.0}),
		node("TellGuard"),
		node("Escape"),
		node("Cower"),
		node("CallReinforcements"),
		node("MeleeAttack", "reach: 6", ATTACK.merged({reach = 1.5})),
		node("RangedAttack", "", ATTACK.merged({deviation = 30.0})),
		node("Aim", "", {duration = 0.1}, vanish.bind(0.1)),
		node("TakeCover", 'key: "self_actor"', {key = &"left", crouch = false}, _watch_posture),
		node("Reload"),
		node("Heal", "", {amount = 0.1, duration = 1.0}),
		node("RunQuery", places, answers),
	]


func _list_object_tasks() -> Array:
	var found := {tags = PackedStringArray(["stove"]), distance = 1.0, result_key = &"other"}
	return [
		node("FindObject", 'tags: ["seat"]', found, _furnish_level),
		node("ClaimObject", 'key: "seat"', {key = &"stove"}, _furnish_level),
		node("UseObject", 'key: "seat"', {key = &"stove", speed = 1.0}, _furnish_level),
	]


func _furnish_level() -> void:
	for tag in ["seat", "stove"]:
		var object := stage.put(WarySmartObject3D.new(), Vector2(tag.length(), -3))
		object.name = tag
		object.tags = [tag]
		after(0.1, func(): runner.get_blackboard().set_value(tag, object))
	witness.watch("the object", agent.get_smart_object)


func _list_other_tasks() -> Array:
	var written := {key = &"other", value = 5, adds = true}
	var elsewhere := {node = ^"Prop", node_key = &"prop"}
	var passed := {arguments = [&"other"], argument_keys = [&"zero"]}
	var asked := 'CallMethod(method: "get_index", result_key: "answer")'
	var assigned := {property = &"process_physics_priority", value = 5}
	var played := {node = ^"Prop/AnimationPlayer", animation = &"bow"}
	var manner := {speed = 2.0, blend = 0.5, waits = true}
	var call := 'method: "set_meta", arguments: ["mark"], argument_keys: ["count"]'
	var emit := 'signal_name: "rang", arguments: ["mark"], argument_keys: ["count"]'
	var wait := 'tree: (root: Wait(duration_key: "patience"))'
	var nested := {
		tree = ron(WaryTree, "root: " + MARK),
		parameters = {patience = 0.3},
		bindings = {patience = "count"},
	}
	return [
		node("Wait", "duration: 0.3", {duration = 0.1, extra = 1.0}),
		node("Stay"),
		node("Task", PROBE % "task"),
		node("SetKey", 'key: "count", value: 1', written),
		node("SendEvent", 'event: "sneeze"', {event = &"whistle"}),
		node("Log", 'message: "calm"', {message = "{count} left"}, _overhear),
		node("Subtree", wait, nested),
		node("CallMethod", call, elsewhere.merged(passed)),
		row("WaryCallMethod", act.bind(asked), {method = &"get_name", result_key = &"other"}),
		node("SetProperty", 'property: "process_priority", value: 1', elsewhere.merged(assigned)),
		node("EmitSignal", emit, elsewhere.merged(passed).merged({signal_name = &"knocked"})),
		node("PlayAnimation", 'animation: "wave"', played.merged(manner), _play.bind(&"bow")),
		node("AwaitAnimation", 'animation: "wave"', played, _play.bind(&"wave")),
	]


func _watch_posture() -> void:
	witness.watch("whether it crouches", agent.is_crouching)


func _overhear() -> void:
	runner.repeat = false
	var printout := Printout.new()
	OS.add_logger(printout)
	tree_exiting.connect(OS.remove_logger.bind(printout))
	witness.watch("the output", printout.lines.duplicate)


func _play(animation: StringName) -> void:
	after(0.1, agent.get_node("../AnimationPlayer").play.bind(animation))

extends RefCounted
## Words for a smart object, a hiding place or an alarm, and for what an agent has to do with them.

const RoutineText := preload("routine_text.gd")

const PHASES: Dictionary[int, String] = {
	Wary.ALARM_CALM: "calm",
	Wary.ALARM_CAUTION: "caution",
	Wary.ALARM_ALERT: "alert",
	Wary.ALARM_EVASION: "evasion",
}
const STAGES: Dictionary[String, String] = {
	"claimed": "has claimed", "going": "heading for", "waiting": "waiting at", "using": "using"
}
const PURPOSES: Dictionary[String, String] = {
	"task": "a task of its tree",
	"patrol_stop": "a stop on its route",
	"search": "part of a search",
	"activity": "an activity",
	"restore": "putting it right",
	"saw_hiding": "saw someone hide there",
	"alarm": "raising the alarm",
}


## A node that is still named after its class is known by its prop.
static func name_of(node: Node) -> String:
	if not node:
		return "an object"
	var named := node
	while _has_default_name(named) and _is_prop(named.get_parent()):
		named = named.get_parent()
	return named.name


## An object's state, from the probe's list.
static func describe(object: Dictionary) -> String:
	var words := PackedStringArray()
	if object.kind == "alarm":
		var is_on: bool = object.phase != Wary.ALARM_CALM
		words.append(PHASES[object.phase] + (", %d s" % ceili(object.time_left) if is_on else ""))
	elif object.kind == "hiding_place":
		words.append(_list(object.occupants) + " inside" if object.occupants else "empty")
	else:
		words.append("%d of %d" % [object.holders, object.capacity])
	if object.users:
		words.append("used by " + _list(object.users))
	if not object.is_enabled:
		words.append("disabled")
	return ", ".join(words)


## What an agent is using, and whether it sleeps or is on alarm. `found` is its inspection.
static func list_conditions(found: Dictionary) -> Array[String]:
	return [
		"asleep" if found.is_asleep else "",
		"waiting for relief" if found.is_waiting_for_relief else "",
		_describe_use(found.object),
		"alarm: " + PHASES[found.alarm_phase] if found.alarm_phase != Wary.ALARM_CALM else "",
	]


## The same in full, with its reason and its routine. Each row has a title and a text.
static func list_duties(found: Dictionary) -> Array[PackedStringArray]:
	var rows: Array[PackedStringArray] = []
	if found.object:
		rows.append(PackedStringArray(["Object", _describe_use(found.object)]))
		rows.append(PackedStringArray(["Reason", PURPOSES[found.object.purpose]]))
	var entries: Array = found.routine_entries
	if entries:
		var text := "no entry at this time"
		if found.routine_entry >= 0 and found.routine_entry < entries.size():
			text = RoutineText.describe(entries[found.routine_entry])
		rows.append(PackedStringArray(["Routine", text]))
	if found.is_waiting_for_relief:
		rows.append(PackedStringArray(["Shift", "waiting for relief"]))
	if found.is_asleep:
		rows.append(PackedStringArray(["Senses", "dulled by sleep"]))
	if found.alarm_phase != Wary.ALARM_CALM:
		rows.append(PackedStringArray(["Alarm", PHASES[found.alarm_phase]]))
	return rows


static func _describe_use(use: Dictionary) -> String:
	return "%s %s" % [STAGES[use.stage], name_of(use.node)] if use else ""


static func _has_default_name(node: Node) -> bool:
	var type := node.get_class()
	if not type.begins_with("Wary"):
		return false
	return node.name.begins_with("@") or node.name in [type, type.trim_prefix("Wary").left(-2)]


static func _is_prop(node: Node) -> bool:
	if not (node is Node3D or node is Node2D) or node.name.begins_with("@"):
		return false
	return not node.is_inside_tree() or node != node.get_tree().current_scene


static func _list(bodies: Array) -> String:
	if bodies.size() > 2:
		return str(bodies.size())
	return " and ".join(bodies.map(func(body: Node) -> String: return body.name))

extends RefCounted
## Takes down what a game could observe: bodies, states, meters, signals and any probes.

## Numbers are rounded to this.
const GRAIN := 0.02
## Signals that would only repeat a property.
const ECHOES := ["evidence_found", "projectile_fired", "value_changed", "variant_changed"]

var _probes := {}
var _news := {}


## Has `probe` read in every tick.
func watch(title: String, probe: Callable) -> void:
	_probes[title] = probe


## Takes down something that happens in this tick.
func note(title: String, what = true) -> void:
	_news.get_or_add(title, []).append(_describe(what))


## Watches every agent under `level`, and listens to all of Wary's nodes there.
func attend(level: Node) -> void:
	for node in level.find_children("*", "", true, false):
		if not node.get_class().begins_with("Wary"):
			continue
		var title := str(level.get_path_to(node))
		for announcement in ClassDB.class_get_signal_list(node.get_class(), true):
			var heading := "%s %s" % [title, announcement.name]
			if announcement.name not in ECHOES:
				node.connect(announcement.name, func(...arguments): note(heading, arguments))
		if node.get_class().begins_with("WaryAgent"):
			watch(title, _read_agent.bind(node.get_instance_id()))


## All that has been observed since the last call, by title.
func take_frame() -> Dictionary:
	var frame := _news
	_news = {}
	for title in _probes:
		frame[title] = _describe(_probes[title].call())
	return frame


static func _read_agent(id: int) -> Array:
	var agent := instance_from_id(id)
	if not agent:
		return []
	var body: Node = agent.get_parent()
	var turn = agent.global_rotation if agent is Node2D else agent.global_rotation.y
	return [agent.get_state_name(), agent.get_alert().get_level(), body.global_position, turn]


# Plain data that is the same in any run that went the same way.
static func _describe(value):
	match typeof(value):
		TYPE_FLOAT:
			return snappedf(value, GRAIN)
		TYPE_VECTOR2, TYPE_VECTOR3:
			return value.snappedf(GRAIN)
		TYPE_ARRAY:
			return Array(value.map(_describe))
		TYPE_DICTIONARY:
			return _describe([value.keys(), value.values()])
		TYPE_OBJECT:
			return _describe_object(value)
	return value


static func _describe_object(object):
	if not is_instance_valid(object):
		return null
	if object is Node:
		return object.name
	if object.get_class().begins_with("WaryAttack"):
		return _describe([object.direction, object.damage, object.is_melee])
	return object.get_class()

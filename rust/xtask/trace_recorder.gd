extends Node
## An autoload that writes every Wary signal, and each agent's pose, state and alert level, to the
## file that WARY_TRACE names. Numbers are written exactly. It quits when the scene changes.

var _file := FileAccess.open(OS.get_environment("WARY_TRACE"), FileAccess.WRITE)
var _tick := 0
## Instance ids differ between runs, so nodes are numbered in the order in which they appear.
var _numbers := {}
## The last line written for each agent, by instance id.
var _agents := {}


func _init() -> void:
	seed(1)
	# A process that the game starts must not write to the same file.
	OS.unset_environment("WARY_TRACE")
	process_mode = PROCESS_MODE_ALWAYS


func _enter_tree() -> void:
	get_tree().node_added.connect(_watch)
	get_tree().scene_changed.connect(get_tree().quit)
	for node in get_tree().root.find_children("*", "", true, false):
		_watch(node)


func _physics_process(_delta: float) -> void:
	_tick += 1
	# A second process joins in a different tick each time.
	if multiplayer.multiplayer_peer is ENetMultiplayerPeer:
		_file = null
	for id: int in _agents.keys():
		var agent: Node = instance_from_id(id)
		if not agent:
			_agents.erase(id)
		elif agent.is_inside_tree():
			var state := [agent.get_state_name(), agent.get_alert().get_level()]
			var line := _describe(state + [agent.global_transform])
			if line != _agents[id]:
				_agents[id] = line
				_write(_numbers[id], line)


func _watch(node: Node) -> void:
	var id := node.get_instance_id()
	if id in _numbers or not node.get_class().begins_with("Wary"):
		return
	var number := _numbers.size()
	_numbers[id] = number
	_write(number, str(node.get_path()))
	if node.get_class().begins_with("WaryAgent"):
		_agents[id] = ""
	for entry in ClassDB.class_get_signal_list(node.get_class(), true):
		node.connect(entry.name, _on_signal.bind(entry.name, number))


func _on_signal(...arguments: Array) -> void:
	var number: int = arguments.pop_back()
	var title: String = arguments.pop_back()
	_write(number, title + _describe(arguments))


func _write(number: int, text: String) -> void:
	if _file:
		_file.store_line("%d #%d %s" % [_tick, number, text])


func _describe(value: Variant) -> String:
	if value is Array:
		return "(%s)" % ", ".join(Array(value).map(_describe))
	if value is Dictionary:
		return _describe([value.keys(), value.values()])
	if typeof(value) != TYPE_OBJECT:
		return var_to_str(value)
	if not is_instance_valid(value):
		return "null"
	if value is Node:
		return value.name
	var is_record: bool = value.is_class("RefCounted") and not value.is_class("Resource")
	var fields := ClassDB.class_get_property_list(value.get_class(), true) if is_record else []
	var read := func(field: Dictionary) -> Variant: return value.get(field.name)
	return value.get_class() + _describe(fields.map(read))

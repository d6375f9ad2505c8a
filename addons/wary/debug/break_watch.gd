extends RefCounted
## Finds the agents that have reached a breakpoint.

const Probe := preload("probe.gd")

var _breakpoints: Array
var _has_states := false
var _last_entry := Probe.find_end_of_log()
# The name of each agent's state as last seen, by instance id.
var _states: Dictionary[int, String] = {}


## Each breakpoint is as `editor/debugger/breakpoints.gd` describes.
func _init(breakpoints: Array) -> void:
	_breakpoints = breakpoints
	var nodes := []
	for point: Dictionary in breakpoints:
		if point.tree:
			nodes.append([point.tree, point.place])
		else:
			_has_states = true
	Probe.set_breakpoints(nodes)
	_list_unlogged_changes()


func is_empty() -> bool:
	return _breakpoints.is_empty()


## The title of the first breakpoint that each agent has reached since the last call.
func take_hits() -> Dictionary[int, String]:
	var entered := []
	for entry: Dictionary in Probe.read_log(_last_entry):
		_last_entry = entry.number
		if entry.type == "change" and _has_states:
			if Probe.is_news(entry, _states.get(entry.agent, "")):
				_states[entry.agent] = entry.to
				entered.append([entry.agent, 0, entry.to])
		elif entry.type == "breakpoint":
			entered.append([entry.agent, entry.tree_id, entry.path])
	var hits: Dictionary[int, String] = {}
	for entry: Array in entered + _list_unlogged_changes():
		var agent := Probe.find_node(entry[0])
		for point: Dictionary in _breakpoints if agent else []:
			var is_here: bool = point.tree == entry[1] and point.place == entry[2]
			if is_here and (not point.agent or point.agent == str(agent.get_path())):
				hits.get_or_add(entry[0], point.title)
	return hits


# The log tells of being switched off or on a tick late, and of some other changes not at all.
func _list_unlogged_changes() -> Array:
	var changes := []
	if _has_states:
		var before := _states
		_states = {}
		for agent: Node in Probe.list_agents():
			var id := agent.get_instance_id()
			_states[id] = agent.get_state_name()
			if before.get(id, _states[id]) != _states[id]:
				changes.append([id, 0, _states[id]])
	return changes

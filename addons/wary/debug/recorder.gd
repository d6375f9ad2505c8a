extends RefCounted
## Gathers the debugger's reports. It looks at only a few agents in a tick, however many there are.

const Probe := preload("probe.gd")
const Snapshot := preload("snapshot.gd")

const TICKS_PER_REPORT := 6
const TICKS_PER_ROUND := 12
## How many agents a tick checks for being new, or changed with nothing in the log.
const MOST_CHECKS := 48
## How many snapshots a tick takes of agents that have just changed, and of the others in turn.
const MOST_URGENT := 4
const MOST_ROUTINE := 2
const STATES: PackedStringArray = [
	"idle", "patrol", "suspicious", "alerted", "combat", "searching", "fleeing", "disabled"
]

var _time := 0.0
var _ticks := 0
var _last_entry := Probe.find_end_of_log()
var _snapshot := Snapshot.new()
var _report := _start_report()
# The name of the state that the editor has for each agent, by instance id.
var _states: Dictionary[int, String] = {}
var _unchecked: Array = []
var _unsampled: Array = []


## Returns a report if one is due. `picked` is the instance id of the agent that the user watches.
func tick(delta: float, picked: int) -> Dictionary:
	_time += delta
	_ticks += 1
	var due := _read_changes()
	_check_some()
	var is_report_due := _ticks % TICKS_PER_REPORT == 0
	if is_report_due:
		due[picked] = true
		if _unsampled.is_empty():
			_unsampled = _states.keys()
	for i: int in mini(MOST_ROUTINE, _unsampled.size()):
		due[_unsampled.pop_back()] = true
	for id: int in due:
		if id in _states and _find(id):
			_report.snapshots.append([id, _time, _snapshot.take(_find(id))])
	# A change goes at once, as the game may be about to stop at a breakpoint.
	return _finish_report() if is_report_due or _report.changes else {}


static func _start_report() -> Dictionary:
	return {"arrivals": [], "departures": [], "changes": [], "snapshots": []}


static func _find(id: int) -> Node:
	var agent := instance_from_id(id) as Node
	return agent if agent and agent.is_inside_tree() else null


func _finish_report() -> Dictionary:
	var report := _report
	report.time = _time
	report.outlines = _snapshot.new_outlines
	_snapshot.new_outlines = {}
	_report = _start_report()
	return report


# Returns the agents to take snapshots of.
func _read_changes() -> Dictionary[int, bool]:
	var changed: Dictionary[int, bool] = {}
	for entry: Dictionary in Probe.read_log(_last_entry):
		_last_entry = entry.number
		if entry.type != "change":
			continue
		var agent := _find(entry.agent)
		if agent and entry.agent not in _states:
			_introduce(agent, entry.from)
		if entry.agent in _states:
			_note_change(entry.agent, entry.to, entry.reason)
			if changed.size() < MOST_URGENT:
				changed[entry.agent] = true
	return changed


func _check_some() -> void:
	if _unchecked.is_empty() and _ticks % TICKS_PER_ROUND == 1:
		var everyone := _states.duplicate()
		for agent: Node in Probe.list_agents():
			everyone[agent.get_instance_id()] = ""
		_unchecked = everyone.keys()
	for i: int in mini(MOST_CHECKS, _unchecked.size()):
		var id: int = _unchecked.pop_back()
		var agent := _find(id)
		if not agent:
			if _states.erase(id):
				_report.departures.append([id, _time])
		elif id not in _states:
			_introduce(agent, agent.get_state_name())
		elif _states[id] != agent.get_state_name():
			var is_off: bool = agent.get_state() == Wary.STATE_DISABLED
			var reason := "it was switched off, or died" if is_off else "it started afresh"
			_note_change(id, agent.get_state_name(), reason)


func _introduce(agent: Node, state: String) -> void:
	var id := agent.get_instance_id()
	# Finding the true body takes an inspection, which is too slow for a crowd that comes at once.
	var path := str(agent.get_parent().get_path())
	_states[id] = state
	_report.arrivals.append([id, _time, path, state, _top_state(id, state)])


func _note_change(id: int, state: String, reason: String) -> void:
	_states[id] = state
	_report.changes.append([id, _time, state, _top_state(id, state), reason])


# Only the agent knows which of the eight a game's own state is nested in.
func _top_state(id: int, state: String) -> int:
	if state in STATES:
		return STATES.find(state)
	return _find(id).get_state() if _find(id) else Wary.STATE_IDLE

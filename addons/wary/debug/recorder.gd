extends RefCounted
## Gathers the debugger's reports. It looks at only a few agents in a tick, however many there are.
## A lone tree runner counts as an agent that has two states.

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
		_take_snapshot(id)
	# A change goes at once, as the game may be about to stop at a breakpoint.
	return _finish_report() if is_report_due or _report.changes else {}


## A report on a game that is stopped between ticks, and so has time for everyone.
func report_now(picked: int) -> Dictionary:
	_read_changes()
	for id: int in _list_everyone():
		_check(id)
	_take_snapshot(picked)
	return _finish_report()


static func _start_report() -> Dictionary:
	return {"arrivals": [], "departures": [], "changes": [], "snapshots": []}


static func _state_of(agent: Node) -> String:
	if agent is WaryTreeRunner:
		return "runner" if agent.active else "inactive_runner"
	return agent.get_state_name()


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
		var agent := Probe.find_node(entry.agent)
		if agent and entry.agent not in _states:
			_introduce(agent, entry.from)
		if entry.agent in _states and Probe.is_news(entry, _states[entry.agent]):
			_note_change(entry.agent, entry.to, entry.reason)
			if changed.size() < MOST_URGENT:
				changed[entry.agent] = true
	return changed


func _list_everyone() -> Array:
	var everyone := _states.duplicate()
	for agent: Node in Probe.list_agents() + Probe.list_runners():
		everyone[agent.get_instance_id()] = ""
	return everyone.keys()


func _check_some() -> void:
	if _unchecked.is_empty() and _ticks % TICKS_PER_ROUND == 1:
		_unchecked = _list_everyone()
	for i: int in mini(MOST_CHECKS, _unchecked.size()):
		_check(_unchecked.pop_back())


func _check(id: int) -> void:
	var agent := Probe.find_node(id)
	var state := _state_of(agent) if agent else ""
	if not agent:
		if _states.erase(id):
			_report.departures.append([id, _time])
	elif id not in _states:
		_introduce(agent, state)
	elif _states[id] != state:
		var reason := "it started afresh"
		if _top_state(id, state) == Wary.STATE_DISABLED:
			reason = "it was switched off" + ("" if agent is WaryTreeRunner else ", or died")
		_note_change(id, state, reason)


func _take_snapshot(id: int) -> void:
	var agent := Probe.find_node(id) if id in _states else null
	var snapshot := _snapshot.take(agent) if agent else {}
	if snapshot:
		_report.snapshots.append([id, _time, snapshot])


func _introduce(agent: Node, state: String) -> void:
	var id := agent.get_instance_id()
	# Finding the true body takes an inspection, which is too slow for a crowd that comes at once.
	var path := Snapshot.guess_path(agent)
	_states[id] = state
	_report.arrivals.append([id, _time, path, state, _top_state(id, state)])


func _note_change(id: int, state: String, reason: String) -> void:
	_states[id] = state
	_report.changes.append([id, _time, state, _top_state(id, state), reason])


# Only the agent knows which of the eight a game's own state is nested in.
func _top_state(id: int, state: String) -> int:
	if state in STATES:
		return STATES.find(state)
	var agent := Probe.find_node(id)
	if agent is WaryTreeRunner:
		return Wary.STATE_IDLE if agent.active else Wary.STATE_DISABLED
	return agent.get_state() if agent else Wary.STATE_IDLE

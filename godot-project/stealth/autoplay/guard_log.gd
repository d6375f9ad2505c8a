class_name GuardLog
extends Node
## Prints what the enemies do, from their signals alone, and remembers what has happened.

## Everything that a full run must show.
const EXPECTED: Array[String] = [
	"patrolled",
	"investigated a noise",
	"investigated a glimpse",
	"fought",
	"called reinforcements",
	"answered a call",
	"searched",
	"returned",
	"climbed the stairs",
	"came down the stairs",
	"rode the lift",
	"rode on after a load",
	"rode on when alarmed",
	"took the stairs",
	"dozed through an intruder",
	"woke at an event",
	"woke at a noise",
	"rang the bell",
	"came to the bell",
	"made darkness",
	"found a doused lamp",
	"burned again",
	"used a door without alarm",
	"opened a door",
	"found an open door",
	"left a door as it was found",
	"shut a door",
	"opened a locked door",
	"was locked out",
	"lifted the key",
	"went round a locked door",
	"unlocked the strongroom",
	"climbed the ladder",
	"came down the ladder",
	"climbed on after a load",
	"took the ladder",
	"was knocked out",
	"was carried",
	"was put down",
	"found a body",
	"shouted about a body",
	"was woken by a friend",
	"sat on the bench",
	"had a conversation",
	"took over the post",
	"went to bed after a shift",
	"put out the torch",
	"relit the torch",
	"cut the bell rope",
	"hid a body",
	"stepped out",
	"hid in a locker",
	"opened a locker",
	"found a body in a locker",
	"found the intruder in a locker",
	"stayed unseen until found",
	"ran for the bell",
]
const FINDINGS: Dictionary[int, String] = {
	Wary.EVIDENCE_BODY: "found a body",
	Wary.EVIDENCE_DOOR: "found an open door",
	Wary.EVIDENCE_LIGHT: "found a doused lamp",
}

## Simulated seconds since the start.
var time: float = 0.0

var _seen: Dictionary[String, bool] = {}
var _unvisited_stops: Dictionary[WaryAgent3D, Array] = {}
var _last_finder: WaryAgent3D
var _away: Dictionary[WaryAgent3D, bool] = {}


func _ready() -> void:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		agent.state_changed.connect(_on_state_changed.bind(agent))
		agent.reinforcement_requested.connect(_on_reinforcement_requested.bind(agent))
		agent.evidence_found.connect(_on_evidence_found.bind(agent))
		agent.barked.connect(_on_barked.bind(agent))
		if agent.patrol_path != null:
			_unvisited_stops[agent] = range(agent.patrol_path.curve.point_count)
			agent.patrol_stop_reached.connect(_on_patrol_stop_reached.bind(agent))


func _physics_process(delta: float) -> void:
	time += delta


## Prints one timed line about [param who].
func say(who: Node, what: String) -> void:
	print("%6.1f s  %-15s %s" % [time, who.name, what])


## Returns whether an entry of [constant EXPECTED] has happened.
func has_seen(event: String) -> bool:
	return _seen.has(event)


## Records an entry of [constant EXPECTED] that signals alone cannot show.
func note(who: Node, event: String) -> void:
	_seen[event] = true
	say(who, event)


## Returns whether all who patrol have walked their whole routes, and are back from any search.
func is_everyone_back() -> bool:
	return _unvisited_stops.is_empty() and _away.is_empty()


## Describes each thing that should have happened and has not.
func get_missing() -> PackedStringArray:
	var missing := PackedStringArray()
	for event: String in EXPECTED:
		if not has_seen(event):
			missing.append("nobody " + event)
	for agent: WaryAgent3D in _unvisited_stops:
		missing.append("%s missed stops %s" % [agent.get_parent().name, _unvisited_stops[agent]])
	for agent: WaryAgent3D in _away:
		missing.append("%s never came back from a search" % agent.get_parent().name)
	return missing


func _on_state_changed(old_state: int, new_state: int, agent: WaryAgent3D) -> void:
	var change: String = "%s -> %s" % [StateStyle.NAMES[old_state], StateStyle.NAMES[new_state]]
	match new_state:
		Wary.STATE_SUSPICIOUS when agent == _last_finder:
			_last_finder = null
		Wary.STATE_SUSPICIOUS:
			var player: Player = get_tree().get_first_node_in_group(&"player")
			var saw: bool = agent.get_perception().can_see(player)
			var event: String = "investigated a glimpse" if saw else "investigated a noise"
			_seen[event] = true
			change += " (saw something)" if saw else " (heard something)"
		Wary.STATE_ALERTED:
			if has_seen("called reinforcements") and not agent.can_see_target():
				_seen["answered a call"] = true
		Wary.STATE_COMBAT:
			_seen["fought"] = true
		Wary.STATE_SEARCHING:
			_seen["searched"] = true
			if agent.patrol_path != null:
				_away[agent] = true
	say(agent.get_parent(), change)


func _on_evidence_found(_evidence: Node3D, kind: int, agent: WaryAgent3D) -> void:
	_last_finder = agent
	note(agent.get_parent(), FINDINGS[kind])


func _on_barked(bark: StringName, agent: WaryAgent3D) -> void:
	if bark == &"found_body":
		_seen["shouted about a body"] = true
	say(agent.get_parent(), "barks " + bark)


func _on_reinforcement_requested(_location: Vector3, agent: WaryAgent3D) -> void:
	_seen["called reinforcements"] = true
	say(agent.get_parent(), "calls for help")


func _on_patrol_stop_reached(index: int, agent: WaryAgent3D) -> void:
	if _away.erase(agent):
		_seen["returned"] = true
		say(agent.get_parent(), "is back on the route")
	if not _unvisited_stops.has(agent):
		return
	_unvisited_stops[agent].erase(index)
	if _unvisited_stops[agent].is_empty():
		_unvisited_stops.erase(agent)
		_seen["patrolled"] = true
		say(agent.get_parent(), "has reached all %d stops" % agent.patrol_path.curve.point_count)

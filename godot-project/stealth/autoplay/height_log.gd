class_name HeightLog
extends Node
## Watches where the enemies' feet go, and tells a [GuardLog] who used stairs, lift and ladder.

## The flight, with a little room at each end.
const STAIRS := AABB(Vector3(2.5, -0.1, -7.5), Vector3(3.5, 2.3, 6.5))
const TERRACE_HEIGHT: float = 2.0
const LOOKOUT_HEIGHT: float = 2.5
## Feet this near to a floor are on it.
const TOLERANCE: float = 0.06

var _log: GuardLog
var _came_from_above: Dictionary[Node3D, bool] = {}
var _riders: Dictionary[Node3D, bool] = {}

@onready var _deck: Node3D = get_tree().current_scene.get_node(^"Lift/Deck")
@onready var _ladder: WaryLadder3D = get_tree().current_scene.get_node(^"Lookout/WaryLadder3D")


func _init(guard_log: GuardLog) -> void:
	name = "HeightLog"
	_log = guard_log


func _ready() -> void:
	_ladder.climb_finished.connect(_on_climb_finished)


func _physics_process(_delta: float) -> void:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		if agent.get_state() == Wary.STATE_PATROL:
			_watch_stairs(agent.get_parent())
			_watch_lift(agent.get_parent())


## Returns whether [param body] stands on the lift's deck.
func is_aboard(body: Node3D) -> bool:
	var feet: Vector3 = _deck.to_local(body.global_position).abs()
	return feet.y < TOLERANCE and maxf(feet.x, feet.z) < 1.3


func _watch_stairs(body: Node3D) -> void:
	var is_above: bool = _is_at_top(body)
	if not STAIRS.has_point(body.global_position):
		_came_from_above.erase(body)
	elif is_above or body.global_position.y < TOLERANCE:
		if _came_from_above.get(body, is_above) != is_above:
			_note(body, "climbed the stairs" if is_above else "came down the stairs")
		_came_from_above[body] = is_above


## A ride counts only if the feet keep to the deck from the bottom to the top.
func _watch_lift(body: Node3D) -> void:
	if not is_aboard(body):
		if _riders.erase(body) and _is_at_top(body):
			_note(body, "rode the lift")
	elif body.global_position.y < 2.0 * TOLERANCE:
		_riders[body] = true


func _on_climb_finished(body: Node3D) -> void:
	if absf(body.global_position.y - LOOKOUT_HEIGHT) < TOLERANCE:
		_note(body, "climbed the ladder")
	elif body.global_position.y < TOLERANCE and _log.has_seen("climbed the ladder"):
		_note(body, "came down the ladder")


func _is_at_top(body: Node3D) -> bool:
	return absf(body.global_position.y - TERRACE_HEIGHT) < TOLERANCE


func _note(body: Node3D, event: String) -> void:
	if not _log.has_seen(event):
		_log.note(body, event)

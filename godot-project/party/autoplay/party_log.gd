class_name PartyLog
extends Node
## Records what Wary's signals say during one run of the party that is its parent.

## Every status that the player has had.
var statuses: Array[int] = []
## Everything that has been said.
var barks: Array[StringName] = []
## The tags of the smart objects that have been used.
var activities: Array[String] = []
## Whether anyone has started an attack.
var has_seen_attack: bool = false
## Whether the player has got away with the statuette.
var has_won: bool = false


func _ready() -> void:
	var party: Party = get_parent()
	party.finished.connect(func(won: bool) -> void: has_won = won)
	party.player.target.status_changed.connect(_on_status_changed)
	for agent: WaryAgent3D in party.find_children("*", "WaryAgent3D"):
		agent.barked.connect(_on_barked)
		agent.attack_started.connect(func(_target: Node3D) -> void: has_seen_attack = true)
	for object: WarySmartObject3D in party.find_children("*", "WarySmartObject3D"):
		object.use_started.connect(_on_use_started.bind(object))


func _on_status_changed(_old_status: int, status: int) -> void:
	statuses.append(status)


func _on_barked(bark: StringName) -> void:
	barks.append(bark)


func _on_use_started(_user: Node3D, object: WarySmartObject3D) -> void:
	activities.append_array(object.tags)

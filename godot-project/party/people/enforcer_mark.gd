extends Node3D
## Shows itself while its agent would see through the player's disguise.

@export var agent: WaryAgent3D

@onready var _player: PartyPlayer = get_tree().get_first_node_in_group(&"player")


func _process(_delta: float) -> void:
	visible = _player.target.disguise in agent.profile.sees_through and not agent.is_unconscious()

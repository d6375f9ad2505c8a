extends Node3D
## A platform that only its ladder leads to. The WaryLadder3D takes guards up and down; this
## animates them, and tells the player when he is on the rungs.


func _on_climb_started(user: Node3D, _is_going_up: bool) -> void:
	_set_climbing(user, true)


func _on_climb_finished(user: Node3D) -> void:
	if user != null:
		_set_climbing(user, false)


func _on_rungs_body_entered(player: Player) -> void:
	player.ladder_direction = -global_basis.z


func _on_rungs_body_exited(player: Player) -> void:
	player.ladder_direction = Vector3.ZERO


func _set_climbing(user: Node3D, is_climbing: bool) -> void:
	(user.get_node(^"Model") as Gait).is_climbing = is_climbing

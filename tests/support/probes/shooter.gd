extends CharacterBody3D
## The example of docs/multiplayer.md.


func fire(enemy: WaryEnemy3D) -> void:
	_fire_on_server.rpc_id(1, enemy.get_path())


@rpc("any_peer", "call_local", "reliable")
func _fire_on_server(enemy_path: NodePath) -> void:
	if multiplayer.get_remote_sender_id() != get_multiplayer_authority():
		return
	Wary.report_noise_3d(self, global_position, &"gunshot")
	var enemy := get_node_or_null(enemy_path) as WaryEnemy3D
	if enemy and enemy.global_position.distance_to(global_position) < 30.0:
		enemy.apply_damage(25.0, self)

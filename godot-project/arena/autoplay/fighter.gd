class_name Fighter
extends Node
## Works the player's keys and mouse. It spares enemies that flee, so that they get to heal,
## and the gunners and the grenadier until they have shown what they do.

const DEEDS: Dictionary[StringName, Array] = {
	&"Gunner": ["shot the player"],
	&"Grenadier": ["lobbed a grenade", "hit the player with a grenade"],
}

var _player: ArenaPlayer

@onready var _log: FightLog = $"../FightLog"


func _physics_process(_delta: float) -> void:
	if not is_instance_valid(_player):
		return
	var enemy: ArenaEnemy = _find_nearest()
	var can_shoot: bool = enemy != null and _is_in_sight(enemy)
	_hold(&"shoot", float(can_shoot))
	_walk(_find_way(enemy) if enemy != null and not can_shoot else Vector3.ZERO)
	if enemy != null:
		var motion := InputEventMouseMotion.new()
		motion.position = get_viewport().get_camera_3d().unproject_position(_chest(enemy))
		get_viewport().push_input(motion, true)


func take_over(arena: Arena) -> void:
	_player = arena.player


func _find_nearest() -> ArenaEnemy:
	var nearest: ArenaEnemy = null
	var least: float = INF
	for enemy: ArenaEnemy in get_tree().get_nodes_in_group(&"enemies"):
		if DEEDS.has(enemy.name) and not DEEDS[enemy.name].all(_log.has_seen):
			continue
		var distance: float = enemy.global_position.distance_to(_player.global_position)
		var state: int = enemy.get_agent().get_state()
		if distance < least and state not in [Wary.STATE_FLEEING, Wary.STATE_DISABLED]:
			nearest = enemy
			least = distance
	return nearest


func _is_in_sight(enemy: ArenaEnemy) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(_chest(_player), _chest(enemy), 1)
	return _player.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func _find_way(enemy: ArenaEnemy) -> Vector3:
	var here: Vector3 = _player.global_position
	var map: RID = _player.get_world_3d().navigation_map
	for point in NavigationServer3D.map_get_path(map, here, enemy.global_position, true):
		var way: Vector3 = (point - here).slide(Vector3.UP)
		if way.length() > 0.4:
			return way.normalized()
	return Vector3.ZERO


func _walk(way: Vector3) -> void:
	_hold(&"move_left", -way.x)
	_hold(&"move_right", way.x)
	_hold(&"move_up", -way.z)
	_hold(&"move_down", way.z)


func _hold(action: StringName, strength: float) -> void:
	if strength > 0.0:
		Input.action_press(action, strength)
	else:
		Input.action_release(action)


func _chest(body: Node3D) -> Vector3:
	return body.global_position + Vector3.UP * ArenaPlayer.GUN_HEIGHT

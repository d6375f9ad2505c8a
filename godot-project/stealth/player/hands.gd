class_name Hands
extends Node3D
## Offers the nearest [Usable] in reach, and uses it at a key press. With none, the key puts
## down whoever is being carried.

## How far the host's copy of a player may lag, in metres.
const LAG_ALLOWANCE: float = 1.0

## How far the player can reach, in metres.
@export var reach: float = 1.8

## What the key would do now, or nothing.
var prompt: String = ""

@onready var _body: Player = get_parent()


func _physics_process(_delta: float) -> void:
	if not is_multiplayer_authority():
		return
	var nearest: Usable = _body.burden
	var least: float = reach
	for usable: Usable in get_tree().get_nodes_in_group(&"usables"):
		if usable == _body.burden or (_body.is_hidden and usable is not Locker):
			continue
		var distance: float = global_position.distance_to(usable.global_position)
		if distance < least and not usable.get_prompt(_body).is_empty() and _is_clear(usable):
			nearest = usable
			least = distance
	prompt = "" if nearest == null else nearest.get_prompt(_body)
	if nearest != null and Input.is_action_just_pressed(&"use"):
		_use_on_host.rpc_id(1, get_path_to(nearest))


## Only the host can knock a guard out. A game with no peer is its own host.
@rpc("call_local", "reliable")
func _use_on_host(path: NodePath) -> void:
	var usable := get_node_or_null(path) as Usable
	if usable == null or usable.get_prompt(_body).is_empty():
		return
	if global_position.distance_to(usable.global_position) < reach + LAG_ALLOWANCE:
		usable.use(_body)


func _is_clear(usable: Usable) -> bool:
	if _body.is_hidden:
		return true
	var ray := PhysicsRayQueryParameters3D.create(global_position, usable.global_position, 1)
	var wall: Node = get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	return wall == null or usable.is_ancestor_of(wall)

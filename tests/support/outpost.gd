extends "res://support/stage.gd"
## One peer's copy of a level, with a wall to hide behind.

const AWAY := Vector2(0, 200)

var agents := []


func _ready():
	name = "Outpost"
	wall(Rect2(-20, 12, 12, 1))
	bake(60)


## Adds a guard with health and a replicator.
func post(point: Vector2, settings := {}) -> Node:
	var body := new_guard(settings)
	put(body, point)
	agents.append(body.get_node("Agent"))
	return agents[-1]


func new_guard(settings := {}) -> Node:
	var body := character()
	body.name = "Guard"
	var parts := {
		Agent = make("WaryAgent"), Health = WaryHealth.new(), Replicator = WaryReplicator.new()
	}
	parts.Agent.profile = WaryProfile.new()
	parts.Agent.movement = Wary.MOVEMENT_NAVMESH
	for key in settings:
		assert(key in parts.Agent.profile, "no such setting: " + key)
		parts.Agent.profile.set(key, settings[key])
	for title in parts:
		parts[title].name = title
		body.add_child(parts[title])
	return body


## Adds a peer's player.
func admit(peer: int, point := AWAY) -> Node:
	var body := player(point)
	body.name = "Player%d" % peer
	body.set_multiplayer_authority(peer)
	return body


## Where an agent's body faces, on the plan.
func facing(agent: Node) -> Vector2:
	var body := agent.get_parent()
	return Vector2.from_angle(body.global_rotation) if is_flat else plan(-body.global_basis.z)


## What peers must agree on exactly.
func summary(agent: Node) -> Array:
	var target = agent.get_target()
	var health = agent.get_node("../Health").health
	var stage = agent.get_alert().get_stage()
	return [str(agent.get_state_name()), stage, str(target.name) if target else "", health]

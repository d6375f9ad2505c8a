extends "res://runner/scenario.gd"
## A scenario with a server and clients, whose stories are played in both dimensions.

const Lan := preload("res://support/lan.gd")
const Outpost := preload("res://support/outpost.gd")

## Ticks in which any news has arrived and been shown.
const SETTLE := 20
const IN_VIEW := Vector2(5, 0)

var lan: Lan
var server: Outpost
var client: Outpost
var sides := []


func play(story: Callable) -> void:
	for is_flat in [false, true]:
		print("in 2D" if is_flat else "in 3D")
		lan = new_lan()
		add_child(lan)
		server = lan.host(Outpost.new(is_flat))
		sides = [server]
		client = await join()
		await story.call()
		lan.free()
		await ticks(5)


## What connects the sides.
func new_lan() -> Lan:
	return Lan.new()


func join() -> Outpost:
	sides.append(await lan.join(Outpost.new(server.is_flat)))
	return sides[-1]


func id_of(side: Node) -> int:
	return side.multiplayer.get_unique_id()


## Gives every side a guard, and returns their agents once they are in touch.
func post(settings := {}, point := Vector2.ZERO) -> Array:
	var agents := sides.map(func(side): return side.post(point, settings))
	await ticks(SETTLE)
	return agents


## Gives every side a copy of one side's player, and returns them.
func admit(owning: Node, point := Outpost.AWAY) -> Array:
	return sides.map(func(side): return side.admit(id_of(owning), point))


## Gives a side a ready enemy with a replicator.
func enlist(side: Node, title := "Enemy", settings := {}) -> Node:
	var enemy: Node = side.make("WaryEnemy")
	enemy.name = title
	enemy.add_child(WaryReplicator.new(), true)
	if side.is_flat:
		enemy.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	for key in settings:
		enemy.set(key, settings[key])
	return enemy


func replicator_of(agent: Node) -> WaryReplicator:
	return agent.get_node("../Replicator")


func move(bodies: Array, point: Vector2) -> void:
	for body in bodies:
		body.position = server.at(point)


func until_state(agent: Node, state: int, timeout := 10.0) -> void:
	await until(func(): return agent.get_state() == state, timeout)


func check_agree(agents: Array) -> void:
	for agent in agents.slice(1):
		check_eq(server.summary(agent), server.summary(agents[0]))
		check_near(server.where(agent), server.where(agents[0]), 0.012)
		check_near(server.facing(agent), server.facing(agents[0]), deg_to_rad(0.75))

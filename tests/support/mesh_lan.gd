extends "res://support/lan.gd"
## Sides that are each linked to every other in memory. Their ids count up from 1.

const MeshPeer := preload("res://support/mesh_peer.gd")

## For the peers that are added from now on.
var loss := 0.0
var delay := 0
var line_seed := 0

var _peers: Array[MeshPeer] = []


func host(level: Node) -> Node:
	var peer := MeshPeer.new(_peers.size() + 1)
	peer.loss = loss
	peer.delay = delay
	peer.dice.seed = line_seed + _peers.size()
	for other in _peers:
		if other.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED:
			peer.link(other)
	_peers.append(peer)
	return _add_side(level, peer)


func join(level: Node) -> Node:
	host(level)
	while not level.multiplayer.get_peers():
		await get_tree().physics_frame
	return level

extends "res://support/peers.gd"
## A scenario whose sides are a mesh in memory.

const MeshLan := preload("res://support/mesh_lan.gd")

## Makes each side's MultiplayerAPI.
var new_api: Callable = SceneMultiplayer.new


func new_lan() -> Lan:
	var mesh := MeshLan.new()
	mesh.new_api = new_api
	return mesh


func peer_of(side: Node) -> MeshLan.MeshPeer:
	return side.multiplayer.multiplayer_peer


## An API whose raw packets the game reads, so that Wary must use RPCs.
func new_listening_api() -> MultiplayerAPI:
	var api := SceneMultiplayer.new()
	api.peer_packet.connect(func(_peer, bytes): check(false, "the game was given %s" % bytes))
	return api

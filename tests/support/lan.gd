extends Node
## A server and its clients in one process, each with its own world, over ENet on loopback.

const ADDRESS := "127.0.0.1"

## Makes each side's MultiplayerAPI.
var new_api: Callable = SceneMultiplayer.new

var _server: ENetMultiplayerPeer
var _branches: Array[NodePath] = []


func host(level: Node) -> Node:
	_server = new_server()
	return _add_side(level, _server)


## Returns the level once its peer has connected.
func join(level: Node) -> Node:
	_add_side(level, new_client(_server.host.get_local_port()))
	var id := level.multiplayer.get_unique_id()
	while id not in get_child(0).multiplayer.get_peers() or not level.multiplayer.get_peers():
		await get_tree().physics_frame
	return level


## The bytes to and from the server since the last call, with UDP's and IPv4's headers.
func take_traffic() -> float:
	var take := _server.host.pop_statistic
	var bytes: float = take.call(ENetConnection.HOST_TOTAL_SENT_DATA)
	bytes += take.call(ENetConnection.HOST_TOTAL_RECEIVED_DATA)
	var datagrams: float = take.call(ENetConnection.HOST_TOTAL_SENT_PACKETS)
	return bytes + 28 * (datagrams + take.call(ENetConnection.HOST_TOTAL_RECEIVED_PACKETS))


static func new_server() -> ENetMultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(ADDRESS)
	peer.create_server(0)
	# On a busy machine, ENet would take a stall for congestion, and drop unreliable packets.
	var steady := func(link): link.throttle_configure(5000, 32, 0)
	var own: WeakRef = weakref(peer)
	peer.peer_connected.connect(func(id): steady.call(own.get_ref().get_peer(id)))
	return peer


static func new_client(port: int) -> ENetMultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(ADDRESS)
	peer.create_client(ADDRESS, port)
	return peer


func _notification(what: int):
	if what == NOTIFICATION_EXIT_TREE:
		for branch in _branches:
			get_tree().set_multiplayer(null, branch)


func _add_side(level: Node, peer: MultiplayerPeer) -> Node:
	var side := SubViewport.new()
	side.own_world_3d = true
	side.name = "Side%d" % _branches.size()
	add_child(side)
	_branches.append(side.get_path())
	var api: MultiplayerAPI = new_api.call()
	get_tree().set_multiplayer(api, side.get_path())
	api.multiplayer_peer = peer
	side.add_child(level)
	return level

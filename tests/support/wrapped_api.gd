extends MultiplayerAPIExtension
## Passes everything on to a SceneMultiplayer, as a game does that logs or filters its RPCs.

var _inner := SceneMultiplayer.new()


func _init():
	_inner.peer_connected.connect(_pass_on.bind(&"peer_connected"))
	_inner.peer_disconnected.connect(_pass_on.bind(&"peer_disconnected"))


func _pass_on(peer: int, title: StringName):
	emit_signal(title, peer)


func _poll():
	return _inner.poll()


func _rpc(peer, object, method, arguments):
	return _inner.rpc(peer, object, method, arguments)


func _object_configuration_add(object, configuration):
	return _inner.object_configuration_add(object, configuration)


func _object_configuration_remove(object, configuration):
	return _inner.object_configuration_remove(object, configuration)


func _set_multiplayer_peer(peer):
	_inner.multiplayer_peer = peer


func _get_multiplayer_peer():
	return _inner.multiplayer_peer


func _get_unique_id():
	return _inner.get_unique_id()


func _get_remote_sender_id():
	return _inner.get_remote_sender_id()


func _get_peer_ids():
	return _inner.get_peers()

extends MultiplayerPeerExtension
## One end of a connection in memory, over which a packet always takes the same time.

var _id: int
var _other: WeakRef
var _inbox := []
var _mode := TRANSFER_MODE_RELIABLE
var _channel := 0
var _has_greeted := false


## A server's end and a client's, whose id is 2.
static func lay() -> Array:
	var ends := [new(), new()]
	for index in 2:
		ends[index]._id = index + 1
		ends[index]._other = weakref(ends[1 - index])
	return ends


func _poll():
	if not _has_greeted:
		_has_greeted = true
		peer_connected.emit(_get_packet_peer())


func _put_packet_script(bytes):
	if _other.get_ref():
		_other.get_ref()._inbox.append({bytes = bytes, mode = _mode, channel = _channel})
	return OK


func _get_packet_script():
	return _inbox.pop_front().bytes


func _get_available_packet_count():
	return _inbox.size()


func _get_packet_peer():
	return 3 - _id


func _get_packet_mode():
	return _inbox[0].mode


func _get_packet_channel():
	return _inbox[0].channel


func _set_transfer_mode(mode):
	_mode = mode


func _set_transfer_channel(channel):
	_channel = channel


func _set_target_peer(_peer):
	pass


func _get_unique_id():
	return _id


func _is_server():
	return _id == 1


func _is_server_relay_supported():
	return false


func _get_connection_status():
	return CONNECTION_CONNECTED

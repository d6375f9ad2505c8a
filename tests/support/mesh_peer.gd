extends MultiplayerPeerExtension
## One peer of a mesh in memory. Its packets take whole ticks, so a seed gives the same run.

## Every packet that has arrived.
var received: Array[PackedByteArray] = []
## The share of packets that are lost. A reliable one is then late, and holds up those behind it.
var loss := 0.0
## The most ticks that a packet takes.
var delay := 0
var dice := RandomNumberGenerator.new()

var _id: int
var _is_closed := false
## By id: the other end, and the tick at which its last reliable packet arrives.
var _links := {}
var _changes := []
var _in_flight := []
var _inbox := []
var _mode := TRANSFER_MODE_RELIABLE
var _channel := 0
var _target := 0


func _init(id := 1):
	_id = id


func link(other: MultiplayerPeerExtension) -> void:
	for ends in [[self, other], [other, self]]:
		if ends[1]._id not in ends[0]._links:
			ends[0]._links[ends[1]._id] = {end = weakref(ends[1]), reliable_at = 0}
			ends[0]._changes.append([&"peer_connected", ends[1]._id])


## What is on its way between the two is lost.
func unlink(other: MultiplayerPeerExtension) -> void:
	for ends in [[self, other], [other, self]]:
		var id: int = ends[1]._id
		if ends[0]._links.erase(id):
			ends[0]._in_flight = ends[0]._in_flight.filter(func(it): return it.sender != id)
			ends[0]._changes.append([&"peer_disconnected", id])


func _poll():
	while _changes:
		callv(&"emit_signal", _changes.pop_front())
	var now := Engine.get_physics_frames()
	_inbox += _in_flight.filter(func(it): return it.due <= now)
	_in_flight = _in_flight.filter(func(it): return it.due > now)


func _put_packet_script(bytes):
	for id in _links:
		if _target == id or (_target <= 0 and _target != -id):
			_send(_links[id], bytes)
	return OK


func _send(line: Dictionary, bytes: PackedByteArray) -> void:
	var due := Engine.get_physics_frames() + dice.randi_range(0, delay)
	var is_lost := dice.randf() < loss
	if _mode == TRANSFER_MODE_RELIABLE:
		due = maxi(due + (2 * delay if is_lost else 0), line.reliable_at)
		line.reliable_at = due
	elif is_lost:
		return
	var packet := {sender = _id, bytes = bytes, mode = _mode, channel = _channel, due = due}
	line.end.get_ref()._in_flight.append(packet)


func _close():
	for line in _links.values():
		if line.end.get_ref():
			unlink(line.end.get_ref())
	_changes.clear()
	_is_closed = true


func _get_packet_script():
	received.append(_inbox.pop_front().bytes)
	return received[-1]


func _get_available_packet_count():
	return _inbox.size()


func _get_packet_peer():
	return _inbox[0].sender


func _get_packet_mode():
	return _inbox[0].mode


func _get_packet_channel():
	return _inbox[0].channel


func _set_transfer_mode(mode):
	_mode = mode


func _set_transfer_channel(channel):
	_channel = channel


func _set_target_peer(peer):
	_target = peer


func _get_unique_id():
	return _id


func _is_server():
	return _id == 1


func _is_server_relay_supported():
	return false


func _get_connection_status():
	return CONNECTION_DISCONNECTED if _is_closed else CONNECTION_CONNECTED

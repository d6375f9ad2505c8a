extends RefCounted
## Carries one client's datagrams to a server on loopback and back, late, and losing some.

const ADDRESS := "127.0.0.1"
const DELAY_MSEC := 100
const LOSS := 0.05

var lost := 0

var _front := PacketPeerUDP.new()
var _back := PacketPeerUDP.new()
var _random := RandomNumberGenerator.new()
var _queue := []


func _init(server_port: int, loss_seed: int):
	_random.seed = loss_seed
	_front.bind(0, ADDRESS)
	_back.bind(0, ADDRESS)
	_back.set_dest_address(ADDRESS, server_port)


## Where the client is to connect.
func get_port() -> int:
	return _front.get_local_port()


func poll() -> void:
	while _front.get_available_packet_count():
		_hold(_front.get_packet(), _back)
		_front.set_dest_address(ADDRESS, _front.get_packet_port())
	while _back.get_available_packet_count():
		_hold(_back.get_packet(), _front)
	while _queue and _queue[0].due <= Time.get_ticks_msec():
		var held: Dictionary = _queue.pop_front()
		held.way_out.put_packet(held.bytes)


func _hold(bytes: PackedByteArray, way_out: PacketPeerUDP) -> void:
	if _random.randf() < LOSS:
		lost += 1
	else:
		_queue.append({bytes = bytes, way_out = way_out, due = Time.get_ticks_msec() + DELAY_MSEC})

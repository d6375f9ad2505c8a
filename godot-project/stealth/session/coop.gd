class_name Coop
extends Node
## Lets a second thief join. This carries the players, the lamps and the lift. Doors, lockers and
## bells replicate by themselves, and guards by their WaryReplicators, which share targets between
## partners.

## A few words on what has happened, for the screen.
signal reported(text: String)

const GUEST: PackedScene = preload("res://stealth/session/guest.tscn")

## The host's address. To play on two machines, give both the host's address on your network.
@export var address: String = "127.0.0.1"
## The host's UDP port. With 0, hosting picks a free one and writes it here.
@export_range(0, 65535) var port: int = 27415

## The second thief, on both peers, or null.
var guest: Player

var _partner: int = 0
var _sent_state: Dictionary = {}

@onready var _level: Level = owner.get_parent()
@onready var _host: Player = _level.get_node(^"Player")
@onready var _start: Vector3 = _host.position
@onready var _lift: Lift = _level.get_node(^"Lift")
@onready var _sweep: AnimationPlayer = _level.get_node(^"Enemies/SecurityCamera/AnimationPlayer")
@onready var _dozer: WaryAgent3D = _level.get_node(^"Enemies/DozyGuard/WaryAgent3D")


func _ready() -> void:
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	multiplayer.connection_failed.connect(_on_connection_failed)
	multiplayer.server_disconnected.connect(_on_server_disconnected)
	_dozer.state_entered.connect(_on_dozer_state_entered)


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _physics_process(_delta: float) -> void:
	if guest == null:
		return
	if not multiplayer.is_server():
		_show_guest.rpc_id(_partner, guest.capture())
		return
	_show_host.rpc_id(_partner, _host.capture(), _lift.capture(), _sweep.current_animation_position)
	var state: Dictionary = _level.capture()
	if state != _sent_state:
		_sent_state = state
		_show_level.rpc_id(_partner, state)


## Waits for a guest, while the game goes on.
func host() -> void:
	if multiplayer.multiplayer_peer is not OfflineMultiplayerPeer:
		return
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(address)
	if peer.create_server(port, 1) != OK:
		reported.emit("Cannot host on port %d" % port)
		return
	port = peer.host.get_local_port()
	multiplayer.multiplayer_peer = peer
	reported.emit("Waiting for a guest")


## Becomes the guest of a game that is being hosted.
func join() -> void:
	if multiplayer.multiplayer_peer is not OfflineMultiplayerPeer:
		return
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, port) != OK:
		reported.emit("Cannot reach " + address)
		return
	multiplayer.multiplayer_peer = peer
	reported.emit("Joining…")


func _on_peer_connected(peer: int) -> void:
	_partner = peer
	_sent_state = {}
	guest = GUEST.instantiate()
	guest.position = _start + Vector3.RIGHT
	# This also tells Wary whose meter shows the guards' awareness of him.
	guest.set_multiplayer_authority(maxi(peer, multiplayer.get_unique_id()))
	_level.add_child(guest)
	if multiplayer.is_server():
		reported.emit("A guest has joined")
	else:
		(_level.get_node(^"Hud") as Hud).follow(guest)
		_level.get_node(^"Camera3D").target = guest
		reported.emit("You are the guest")


func _on_peer_disconnected(peer: int) -> void:
	if peer != 1:
		guest.put_down()
		guest.queue_free()
		guest = null
		reported.emit("The guest has left")


func _on_connection_failed() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	reported.emit("Nobody is hosting")


func _on_server_disconnected() -> void:
	get_tree().reload_current_scene()


## The script node that slumps him runs only where he thinks.
func _on_dozer_state_entered(state: StringName) -> void:
	var eyes: WaryPerception3D = _dozer.get_perception()
	var is_awake: bool = state != &"dozing"
	if not _dozer.is_multiplayer_authority() and eyes.sight_enabled != is_awake:
		eyes.sight_enabled = is_awake
		var animations: AnimationPlayer = _dozer.get_node(^"../AnimationPlayer")
		animations.play(&"wake" if is_awake else &"doze")


@rpc("any_peer", "unreliable_ordered")
func _show_guest(state: Array) -> void:
	if guest != null:
		guest.restore(state)


@rpc("unreliable_ordered")
func _show_host(state: Array, lift: Array, sweep: float) -> void:
	_lift.restore(lift)
	_host.restore(state)
	if absf(_sweep.current_animation_position - sweep) > 0.2:
		_sweep.seek(sweep)


@rpc("reliable")
func _show_level(state: Dictionary) -> void:
	_level.restore(state)

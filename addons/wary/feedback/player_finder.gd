extends Node
## Keeps track of which target in the scene tree is this peer's own player.

## The target has changed. It is null while there is none.
signal found(target: Node)

## Nothing signals a change of authority, faction or peer_id, so they are read this often.
const _PERIOD := 0.5
const _SENSING: Array[String] = ["WaryAgent3D", "WaryAgent2D", "WaryEnemy3D", "WaryEnemy2D"]

## Every target in the tree that is not on an agent's body.
var targets: Array[Node] = []

var _player_id: int = 0


func _init() -> void:
	var timer := Timer.new()
	timer.wait_time = _PERIOD
	timer.autostart = true
	timer.process_mode = PROCESS_MODE_ALWAYS
	timer.timeout.connect(_choose)
	add_child(timer)


func _enter_tree() -> void:
	_player_id = 0
	get_tree().node_added.connect(_note)
	for type: String in ["WaryTarget3D", "WaryTarget2D"]:
		for target: Node in get_tree().root.find_children("*", type, true, false):
			_note(target)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_note)
	for target: Node in targets.duplicate():
		_forget(target)


# The choice waits, since a spawner sets the authority as the body enters the tree.
func _note(node: Node) -> void:
	if not (node is WaryTarget3D or node is WaryTarget2D) or node in targets:
		return
	if node.is_inside_tree() and not _is_agent(node.get_parent()):
		targets.append(node)
		node.tree_exiting.connect(_forget.bind(node))
		_choose.call_deferred()


func _forget(target: Node) -> void:
	targets.erase(target)
	target.tree_exiting.disconnect(_forget)
	_choose.call_deferred()


func _choose() -> void:
	if not is_inside_tree():
		return
	var player: Node = null
	for target: Node in targets:
		if _is_own(target) and (player == null or _rank(target) > _rank(player)):
			player = target
	var id: int = player.get_instance_id() if player else 0
	if id != _player_id:
		_player_id = id
		found.emit(player)


# A game may rename the player's faction, so another one only counts for less.
func _rank(target: Node) -> int:
	return 2 * int(target.faction == &"player") + int(target.get_instance_id() == _player_id)


func _is_own(target: Node) -> bool:
	if target.multiplayer != multiplayer or _is_agent(target.get_parent()):
		return false
	var peer: MultiplayerPeer = multiplayer.multiplayer_peer
	if peer == null or peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED:
		# With no connection there is no id to ask for, so the last player stays.
		return _player_id == 0 or target.get_instance_id() == _player_id
	var id: int = target.peer_id if target.peer_id != 0 else target.get_multiplayer_authority()
	return id == peer.get_unique_id()


func _is_agent(body: Node) -> bool:
	var nodes: Array[Node] = body.get_children()
	nodes.append(body)
	return nodes.any(func(node: Node) -> bool: return node.get_class() in _SENSING)

extends Node
## One peer's part in a small game, whose server says which level to load and who owns each guard.

const GUARDS := 6

var level: Node
## The level's number, and the owners that the game has given its guards. It knows of no takeover.
var number := 0
var owners := {}

var _dice := RandomNumberGenerator.new()
var _loads_in := 0

@onready var _side := get_parent()


func _init(load_seed: int):
	name = "Match"
	_dice.seed = load_seed


func _ready():
	if multiplayer.is_server():
		multiplayer.peer_connected.connect(func(peer): announce.rpc_id(peer, number, owners))


func _physics_process(_delta):
	_loads_in -= 1
	if _loads_in == 0:
		_load()


func is_loaded() -> bool:
	return level != null and _loads_in <= 0


## A guard's body, or null.
func guard(index: int) -> Node:
	return level.get_node_or_null("Guard%d" % index) if is_loaded() else null


@rpc("call_local", "reliable")
func announce(new_number: int, new_owners: Dictionary) -> void:
	owners = {}
	if new_number != number:
		number = new_number
		_loads_in = _dice.randi_range(1, 90)
	for index in GUARDS:
		if index in new_owners or not multiplayer.is_server():
			give(index, new_owners.get(index, 1))


@rpc("call_local", "reliable")
func give(index: int, peer: int) -> void:
	owners[index] = peer
	if guard(index):
		guard(index).set_multiplayer_authority(peer)


func _load() -> void:
	if level:
		level.free()
	level = Node.new()
	level.name = "Level%d" % number
	_side.add_child(level)
	for index in GUARDS:
		var start := Vector2(0, 3 * index - 9)
		var body: Node = _side.new_guard()
		body.name = "Guard%d" % index
		body.set_multiplayer_authority(owners.get(index, 1))
		body.get_node("Replicator").share_targets = true
		var path: Node = _side.route([start, start + Vector2(8, 0)])
		path.reparent(level)
		path.name = "Route%d" % index
		body.get_node("Agent").patrol_path = path
		_side.put(body, start, level)

extends RefCounted
## Makes a value of any type: as often a sound one, which gets past the checks, as an odd one.

const FLOATS := [NAN, INF, -INF, 1e308, 3e38, -3e38, 9e14, 1e9, 1e6, 1e4, 1e-30, 0.0, -1.0]
const INTEGERS := [-1, 99, 65536, 0x7fffffff, -0x80000000, 0xffffffff, 1 << 62, -(1 << 63)]
const NAMES := [
	"guards",
	"player",
	"combat",
	"resting",
	"break",
	"gunshot",
	"count",
	"place",
	"things",
	"target_actor",
	"ai_state",
	"home_location",
	"combat_stance",
	"target_location",
	"profile/sight_range",
]
const ODD_NAMES := ["", " ", "profile/", "../..", "警報\n%s{}", "(root: Wait(", "()"]

var _game: Node
var _saved := PackedByteArray()


func _init(game: Node):
	_game = game


## `parameter` is as in a property list.
func make(parameter: Dictionary, subject: Object):
	var type: int = parameter.type
	if type == TYPE_NIL:
		type = [TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING].pick_random()
		type = [type, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_OBJECT, TYPE_ARRAY].pick_random()
	var is_odd := randi() % 2 == 0
	var value = null
	match type:
		TYPE_BOOL:
			value = is_odd
		TYPE_INT:
			value = INTEGERS.pick_random() if is_odd else randi() % 8
		TYPE_FLOAT:
			value = FLOATS.pick_random() if is_odd else randf() * [1, 30].pick_random()
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			value = type_convert(_text(subject, is_odd), type)
			if subject == Wary and parameter.name == "path":
				value = "user://soak_" + value
		TYPE_VECTOR2, TYPE_VECTOR3:
			value = _vector(type == TYPE_VECTOR2, is_odd)
		TYPE_RECT2:
			value = Rect2(_vector(true, is_odd), _vector(true, is_odd))
		TYPE_COLOR:
			value = Color(FLOATS.pick_random(), 0, 0)
		TYPE_OBJECT:
			value = _object(parameter.get("class_name", ""), subject, is_odd)
		TYPE_ARRAY:
			value = _array(parameter, subject)
		TYPE_DICTIONARY:
			value = {[NAMES.pick_random(), "sight_range", 1].pick_random(): _any(subject)}
		TYPE_PACKED_BYTE_ARRAY:
			value = _bytes(subject, is_odd)
		TYPE_PACKED_STRING_ARRAY:
			value = PackedStringArray(
				range(randi() % 3).map(func(_i): return _text(subject, is_odd))
			)
		TYPE_CALLABLE:
			value = [Callable(), is_zero_approx, randi, subject.get_class].pick_random()
		TYPE_NIL:
			pass
		_:
			_game.faulted.emit("the soak cannot make a " + type_string(type))
	return value


func _any(subject: Object):
	return make({type = TYPE_NIL}, subject)


func _text(subject: Object, is_odd: bool) -> String:
	if subject.has_method("to_ron") and randi() % 2:
		var ron: String = subject.to_ron()
		return ron.erase(randi() % (ron.length() + 1), int(is_odd))
	return (ODD_NAMES + ["long".repeat(500)] if is_odd else NAMES).pick_random()


func _vector(is_flat: bool, is_odd: bool):
	var vector := Vector3(randf_range(-40, 40), randf_range(-1, 1), randf_range(-40, 40))
	if is_odd:
		vector[randi() % 3] = FLOATS.pick_random()
		vector = [vector, Vector3.ONE * FLOATS.pick_random()].pick_random()
	return Vector2(vector.x, vector.z) * (1 if is_odd else 20) if is_flat else vector


func _array(parameter: Dictionary, subject: Object) -> Array:
	var element := {type = TYPE_NIL}
	var hint: String = parameter.get("hint_string", "")
	if "Wary" in hint and randi() % 4:
		element = {"type": TYPE_OBJECT, "class_name": hint.substr(hint.find("Wary"))}
	return range(randi() % 3).map(func(_index): return make(element, subject))


func _bytes(subject: Object, is_odd: bool) -> PackedByteArray:
	var guard: RefCounted = _game.cast.pick()
	if "baked_data" in subject:
		_saved = subject.baked_data
	elif guard and guard.is_victim:
		_saved = Wary.save_state(guard.body)
	var bytes := _saved.duplicate()
	if is_odd and bytes:
		bytes[randi() % bytes.size()] = randi()
		bytes.resize([bytes.size(), randi() % bytes.size()].pick_random())
	return bytes


func _object(kinds: String, subject: Object, is_odd: bool):
	var kind := Array(kinds.split(",")).pick_random() as String
	var subjects: RefCounted = _game.subjects
	if is_odd and randi() % 3 == 0:
		return null
	if kind == "Object":
		kind = "Node"
	if kind == "Resource":
		kind = subjects.api.entries.keys().filter(is_resource).pick_random()
	if kind in subjects.api.entries:
		var is_node := ClassDB.is_parent_class(kind, "Node")
		return _freed(kind) if is_node and is_odd and randi() % 2 else subjects.pick(kind)
	if kind and not ClassDB.is_parent_class(kind, "Node"):
		return ClassDB.instantiate(kind)
	var node = _odd_node(kind, subject) if is_odd else _sound_node()
	return node if not is_instance_valid(node) or not kind or node.is_class(kind) else null


func is_resource(kind: String) -> bool:
	return ClassDB.class_exists(kind) and ClassDB.is_parent_class(kind, "Resource")


func _sound_node():
	var guard: RefCounted = _game.cast.pick()
	if guard and guard.is_victim:
		return guard.body
	var body = (guard.arena if guard else _game.arenas[0]).intruders.pick_random().body
	return body if is_instance_valid(body) else null


func _odd_node(kind: String, subject: Object):
	if kind not in ["Node2D", "Node3D"]:
		kind = ["Node", "Node2D", "Node3D"].pick_random()
	match randi() % 4:
		0:
			return _freed(kind)
		1:
			return subject if subject is Node else null
	var node: Node = ClassDB.instantiate(kind)
	_game.undoing.free_soon(node)
	if randi() % 2:
		if kind != "Node":
			node.position = _vector(kind == "Node2D", true)
		node.add_to_group("soak")
		_game.add_child(node, true)
	return node


func _freed(kind: String):
	var node = ClassDB.instantiate(kind)
	node.free()
	return node

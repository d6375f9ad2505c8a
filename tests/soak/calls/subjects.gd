extends RefCounted
## The objects that odd calls are made on and given.

const Api := preload("api.gd")

const MOST := 100

var api := Api.new()

var _game: Node
# By class: instance ids, and the last that nothing else may hold.
var _ids := {}
var _kept := {}
var _orphans := []


func _init(game: Node):
	_game = game


func free_orphans():
	for node in _orphans:
		if is_instance_valid(node):
			node.queue_free()


## Takes anything, and ignores what is not Wary's.
func enrol(object):
	if not is_instance_valid(object) or Api.kind_of(object) not in api.entries:
		return
	var kind := Api.kind_of(object)
	var ids: Array = _ids.get_or_add(kind, [])
	if object.get_instance_id() in ids:
		return
	ids.append(object.get_instance_id())
	if ids.size() > MOST:
		_ids[kind] = ids.filter(is_instance_id_valid).slice(-MOST)
	if object is RefCounted:
		_kept[kind] = object
	_game.handlers.listen(object)


## Enrols a node with its descendants, or a resource with those that it is made of.
func enrol_all(object):
	enrol(object)
	if object is Array:
		object.map(enrol_all)
	elif object is Node:
		enrol_all(object.get_children(true))
	elif object is Resource and object.get_class().begins_with("Wary"):
		for property in ClassDB.class_get_property_list(object.get_class(), true):
			enrol_all(object.get(property.name))


## Sees that a node is freed at the end, even if it is out of the tree.
func keep_orphan(node: Node):
	_orphans = _orphans.filter(func(other): return is_instance_valid(other)) + [node]


## Usually one that is in use, and now and then a new one. Null if there is none to be had.
func pick(kind: String) -> Object:
	if kind == "Wary":
		return Wary
	var ids: Array = _ids.get(kind, [])
	while ids and randi() % 20:
		var index := randi() % ids.size()
		if is_instance_id_valid(ids[index]):
			return instance_from_id(ids[index])
		ids.remove_at(index)
	return _make(kind)


# A new node stays out of the tree, or goes where it may not belong.
func _make(kind: String) -> Object:
	var made := api.instantiate(kind)
	if made is Node:
		_game.undoing.free_soon(made)
		var guard: RefCounted = _game.cast.pick()
		if guard and guard.is_victim and _game.handlers.is_idle():
			_game.handlers.restrained([guard.body, guard.agent].pick_random().add_child.bind(made))
	enrol(made)
	return made

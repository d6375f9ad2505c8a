@tool
extends RefCounted
## The edits of a tree, each one step of the undo history. Places given together are in the order
## of their rows, and none is below another.

## An edit was made. `nodes` are what it put in or moved.
signal done(nodes: Array)
signal refused(reason: String)
## A part was made to stand for another, as its copy or its replacement.
signal succeeded(original: Resource, successor: Resource)

enum Where { BEFORE = -1, INSIDE, AFTER }

const Classes := preload("../common/classes.gd")
const Document := preload("../common/document.gd")
const Parts := preload("../common/parts.gd")
const Place := preload("place.gd")
const Rewrite := preload("rewrite.gd")
const Summary := preload("../common/summary.gd")

var document: Document
var clipboard: Array[Resource] = []


static func is_service(node: Resource) -> bool:
	return node and Classes.role_of(node.get_class()) == "Service"


## The place for a node or a service put exactly so, or null if it cannot go there.
static func find_place(target: Place, where: Where, for_service: bool) -> Place:
	if where != Where.INSIDE:
		var fits := target.is_in_list() and target.is_service() == for_service
		return target.parent.below(target.field, target.index + maxi(where, 0)) if fits else null
	var field := &"services" if for_service else Place.branch_field(target.node)
	if not target.node or field not in target.node:
		return null
	var count := Place.read(target.node, field).size()
	var place := target.below(field, count)
	return place if place.is_in_list() or count == 0 else null


## Adds new nodes where they fit best: as asked, or else after the nearest branch that is in a list.
func add(nodes: Array, target: Place, where := Where.INSIDE, action := "Add Node") -> void:
	var rewrite := Rewrite.new()
	var services := nodes.filter(is_service)
	var others := nodes.filter(func(node: Resource) -> bool: return not is_service(node))
	if services:
		var place := find_place(target, where, true)
		if not place:
			place = find_place(target, Where.AFTER if target.is_service() else Where.INSIDE, true)
		if not place:
			refused.emit("A service runs on a node. Select the node that it should run with.")
			return
		for service: Resource in services:
			rewrite.insert(place, service)
	if others:
		_insert_near(rewrite, others, target, where)
	_commit(action, rewrite, nodes)


func can_move(places: Array[Place], target: Place, where: Where) -> bool:
	for moved: Place in places:
		var place := find_place(target, where, moved.is_service())
		if not place or (places.size() > 1 and not place.is_in_list()):
			return false
		# By node and not by place, since the same node may stand elsewhere too.
		var trial := WaryTree.new()
		trial.root = moved.node
		for within: Place in Place.list(trial):
			if within.node == place.parent.node:
				return false
	return not places.is_empty()


func move(places: Array[Place], target: Place, where: Where) -> void:
	if not can_move(places, target, where):
		return
	var rewrite := Rewrite.new()
	for moved: Place in places:
		rewrite.remove(moved)
	for moved: Place in places:
		var place := find_place(target, where, moved.is_service())
		rewrite.insert(place, moved.node, Rewrite.weight_at(moved))
	_commit("Move Node", rewrite, _nodes_at(places))


## Whether a node has a neighbour before (-1) or after (1) it.
func can_shift(place: Place, step: int) -> bool:
	return place.index + step in range(Place.read(place.parent.node, place.field).size())


func shift(place: Place, step: int) -> void:
	move([place], place.parent.below(place.field, place.index + step), step as Where)


func delete(places: Array[Place], action := "Delete Node") -> void:
	var rewrite := Rewrite.new()
	for place: Place in places:
		rewrite.remove(place)
	_commit(action, rewrite, [places[0].parent.node])


func rename(node: Resource, name: String) -> void:
	_set_on([node], &"resource_name", name, "Rename Node")


func comment(node: Resource, text: String) -> void:
	_set_on([node], &"node_comment", text, "Comment on Node")


func set_disabled(nodes: Array, disables: bool) -> void:
	_set_on(nodes, &"node_disabled", disables, "Disable Node" if disables else "Enable Node")


func copy(places: Array[Place]) -> void:
	clipboard.assign(_nodes_at(places).map(_copy))


func cut(places: Array[Place]) -> void:
	copy(places)
	delete(places, "Cut Node")


func paste(target: Place, where := Where.INSIDE) -> void:
	add(clipboard.map(_copy), target, where, "Paste Node")


func duplicate(places: Array[Place]) -> void:
	add(_nodes_at(places).map(_copy), places.back(), Where.AFTER, "Duplicate Node")


## Puts a composite round neighbours, or a decorator or a condition round one node.
func wrap_in(places: Array[Place], wrapper: Resource) -> void:
	var field := Place.branch_field(wrapper)
	var nodes := _nodes_at(places)
	wrapper.set(field, nodes if field == &"children" else _as_one(nodes))
	var rewrite := Rewrite.new()
	rewrite.replace(places[0], wrapper)
	for place: Place in places.slice(1):
		rewrite.remove(place)
	_commit("Wrap Node", rewrite, [wrapper])


func can_unwrap(place: Place) -> bool:
	var count := _children_of(place.node).size()
	return count == 1 or (count > 1 and place.is_in_list())


## Removes a node, and leaves its children in its place.
func unwrap(place: Place) -> void:
	var rewrite := Rewrite.new()
	rewrite.remove(place)
	for child: Resource in _children_of(place.node):
		rewrite.insert(place, child, Rewrite.weight_at(place))
	_commit("Unwrap Node", rewrite, _children_of(place.node))


## Puts a new node in place of one, with that one's name, metadata, children and like settings.
func replace(place: Place, node: Resource) -> void:
	var children := _children_of(place.node)
	var field := Place.branch_field(node)
	if children and not field:
		var title := Summary.title_of(node)
		refused.emit("%s takes no children. Move or delete them first." % title)
		return
	for property: Dictionary in ClassDB.class_get_property_list(node.get_class(), true):
		var old: Variant = place.node.get(property.name) if place.node else null
		if old != null and _is_chosen(place.node, property.name):
			node.set(property.name, old.duplicate() if old is Array else old)
	if place.node:
		node.resource_name = place.node.resource_name
		for entry: StringName in place.node.get_meta_list():
			# Godot's own note of the script that the old node was made from.
			if entry != &"_custom_type_script":
				node.set_meta(entry, place.node.get_meta(entry))
		Parts.share_source(place.node, node)
		succeeded.emit(place.node, node)
	if children:
		node.set(field, children if field == &"children" else _as_one(children))
	var rewrite := Rewrite.new()
	rewrite.replace(place, node)
	_commit("Replace Node", rewrite, [node])


## Saves a branch as a tree of its own, and puts a `Subtree` in its place. Undo leaves the file.
func extract(place: Place, path: String) -> void:
	if path == document.get_file():
		refused.emit("%s is the file being edited. Give the subtree another name." % path)
		return
	var subtree := WarySubtree.new()
	subtree.tree = WaryTree.new()
	subtree.tree.root = _copy(place.node)
	var problem := Document.write(subtree.tree, path)
	if problem:
		refused.emit(problem)
		return
	var rewrite := Rewrite.new()
	rewrite.replace(place, subtree)
	_commit("Extract Subtree", rewrite, [subtree])


func _set_on(nodes: Array, property: StringName, value: Variant, action: String) -> void:
	var values := {}
	for node: Resource in nodes:
		values[[node, property]] = value
	document.commit(action, values)
	done.emit(nodes)


func _copy(node: Resource) -> Resource:
	return Parts.copy(node, succeeded.emit)


func _insert_near(rewrite: Rewrite, nodes: Array, target: Place, where: Where) -> void:
	if not target.parent and target.node.root:
		var root := target.below(&"root", 0)
		root.node = target.node.root
		target = root
	var place := find_place(target, where, false)
	var is_inside := where == Where.INSIDE
	while not place and target.parent and target.field != &"root":
		# What is put beside a decorator's child belongs under the decorator too.
		if target.field == &"child" and not is_inside:
			break
		place = find_place(target, Where.AFTER, false)
		target = target.parent
	if not place and not target.parent:
		place = target.below(&"root", 0)
	if not place:
		rewrite.replace(target, _as_one([target.node] + nodes))
		return
	for node: Resource in nodes if place.is_in_list() else [_as_one(nodes)]:
		rewrite.insert(place, node)


func _as_one(nodes: Array) -> Resource:
	if nodes.size() == 1:
		return nodes[0]
	var sequence := WarySequence.new()
	sequence.children = nodes
	return sequence


func _is_chosen(node: Resource, property: StringName) -> bool:
	var default: Variant = ClassDB.class_get_property_default_value(node.get_class(), property)
	return typeof(default) != typeof(node.get(property)) or default != node.get(property)


func _children_of(node: Resource) -> Array:
	return Place.read(node, Place.branch_field(node)).duplicate()


func _nodes_at(places: Array[Place]) -> Array:
	var filled := places.filter(func(place: Place) -> bool: return place.node != null)
	return filled.map(func(place: Place) -> Resource: return place.node)


func _commit(action: String, rewrite: Rewrite, nodes: Array) -> void:
	document.commit(action, rewrite.to_values())
	done.emit(nodes)

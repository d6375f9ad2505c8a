@tool
extends RefCounted
## Which nodes are folded. That is the user's own business, so it is kept with the editor's notes on
## the project, and not in the tree's file.

const Document := preload("../common/document.gd")
const Parts := preload("../common/parts.gd")
const Place := preload("place.gd")
const Summary := preload("../common/summary.gd")

const SECTION := "wary_tree_folds"

## The ids of the folded nodes, of any tree.
var _folded: Dictionary[int, bool] = {}
## By a tree's id, the address that each node's id has in the saved file. Unsaved edits may be lost.
var _addresses: Dictionary[int, Dictionary] = {}


func is_folded(node: Resource) -> bool:
	return node and node.get_instance_id() in _folded


func set_folded(node: Resource, folds: bool) -> void:
	if folds:
		_folded[node.get_instance_id()] = true
	else:
		_folded.erase(node.get_instance_id())


## Folds a node that stands for another as that one is.
func follow(original: Resource, successor: Resource) -> void:
	set_folded(successor, is_folded(original))


## Call it when a document is opened, saved or read again. Nodes that are new from the file are
## folded as those at their addresses were.
func note_agreed(document: Document, is_saved: bool) -> void:
	var addresses := _list_addresses(document.resource)
	var known: Dictionary = _addresses.get(document.resource.get_instance_id(), {})
	_addresses[document.resource.get_instance_id()] = addresses
	var stored := _recall(document)
	for id: int in addresses:
		if not is_saved and id not in known and addresses[id] in stored:
			_folded[id] = true
	if is_saved:
		store(document)


func store(document: Document) -> void:
	var addresses: Dictionary = _addresses.get(document.resource.get_instance_id(), {})
	var stored := PackedStringArray()
	for id: int in addresses:
		if id in _folded:
			stored.append(addresses[id])
	if document.get_file() and stored != _recall(document):
		EditorInterface.get_editor_settings().set_project_metadata(SECTION, _key(document), stored)


func _recall(document: Document) -> PackedStringArray:
	return EditorInterface.get_editor_settings().get_project_metadata(
		SECTION, _key(document), PackedStringArray()
	)


# The path of a part of a `.ron` file changes from one load to the next.
func _key(document: Document) -> String:
	if not document.container or document.container == document.resource:
		return document.resource.resource_path
	var trees := Parts.list(document.container).filter(
		func(part: Resource) -> bool: return part is WaryTree
	)
	return "%s::%d" % [document.get_file(), trees.find(document.resource)]


## By titles and not by indices, so that an address survives a teammate's edit beside it.
func _list_addresses(tree: WaryTree) -> Dictionary:
	var by_path := {"": ""}
	var counts := {}
	var addresses := {tree.get_instance_id(): ""}
	for place: Place in Place.list(tree).slice(1):
		if place.node:
			var alike: String = "%s/%s" % [by_path[place.parent.path], Summary.label_of(place.node)]
			counts[alike] = counts.get(alike, 0) + 1
			by_path[place.path] = ("%s %d" % [alike, counts[alike]]).md5_text().left(12)
			addresses[place.node.get_instance_id()] = by_path[place.path]
	return addresses

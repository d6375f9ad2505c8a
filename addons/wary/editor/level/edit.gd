@tool
extends RefCounted
## The changes of one drag. They apply at once, and become a single step of the undo history.

const Parts := preload("../common/parts.gd")
const Classes := preload("../common/classes.gd")

## The value from before the drag of each [object, property].
var _old: Dictionary[Array, Variant] = {}


## Whether the edited scene would save a change to this node.
static func is_saved(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return (
		node == root or node.owner == root or node.owner and root.is_editable_instance(node.owner)
	)


## Whether a resource may be changed. A part of another scene is not saved with this one, and the
## addon's files go with the next update.
static func is_own(resource: Resource) -> bool:
	if not resource or resource.resource_path.begins_with(Classes.in_addon("") + "/"):
		return false
	var file := Parts.file_of(resource)
	var is_in_a_scene := file.get_extension() in ["tscn", "scn"]
	return not is_in_a_scene or file == EditorInterface.get_edited_scene_root().scene_file_path


func put(object: Object, property: StringName, value: Variant) -> void:
	if [object, property] not in _old:
		_old[[object, property]] = object.get(property)
	object.set(property, value)


## What a property was before the drag.
func original(object: Object, property: StringName) -> Variant:
	return _old.get([object, property], object.get(property))


func cancel() -> void:
	for key: Array in _old:
		key[0].set(key[1], _old[key])


func commit(title: String) -> void:
	var changed := _old.keys().filter(
		func(key: Array) -> bool: return key[0].get(key[1]) != _old[key]
	)
	if changed.is_empty():
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(title, UndoRedo.MERGE_DISABLE, EditorInterface.get_edited_scene_root())
	for key: Array in changed:
		# A shared file would otherwise go in the global history, and one step cannot span two.
		history.force_fixed_history()
		history.add_do_property(key[0], key[1], key[0].get(key[1]))
		history.add_undo_property(key[0], key[1], _old[key])
	history.commit_action()

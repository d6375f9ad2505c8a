@tool
extends "../tool.gd"
## Adds pickers of keys, tags, noise kinds, animations and ready profiles to the inspector, and
## follows the renaming of states and keys.

const DockTool := preload("../common/dock_tool.gd")
const Fields := preload("fields.gd")
const Parts := preload("../common/parts.gd")
const Renames := preload("renames.gd")

var renames := Renames.new()

var _fields := Fields.new()


func _enter_tree() -> void:
	_fields.list_roots = _list_roots
	plugin.add_inspector_plugin(_fields)
	renames.list_roots = _list_roots
	renames.files_to_edit.connect(_open_in_panels)
	plugin.add_inspector_plugin(renames)
	plugin.add_undo_redo_inspector_hook_callback(renames.extend_edit)


func _exit_tree() -> void:
	plugin.remove_inspector_plugin(_fields)
	plugin.remove_inspector_plugin(renames)
	plugin.remove_undo_redo_inspector_hook_callback(renames.extend_edit)


# There they are marked as unsaved, and saved with everything else.
func _open_in_panels(files: Array) -> void:
	for tool: Node in plugin.get_children():
		for file: Resource in files if tool is DockTool else []:
			for part: Resource in Parts.list(file).filter(tool.handles):
				tool.panel.keep_open(part)


func _list_roots() -> Array:
	var roots := [EditorInterface.get_inspector().get_edited_object()]
	roots.append_array(EditorInterface.get_selection().get_selected_nodes())
	for tool: Node in plugin.get_children():
		if tool is DockTool:
			for document: RefCounted in tool.panel.documents:
				roots.append(document.resource)
	return roots

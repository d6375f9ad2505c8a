@tool
extends "../tool.gd"
## Adds pickers of keys, tags, noise kinds, animations and ready profiles to the inspector.

const DockTool := preload("../common/dock_tool.gd")
const Fields := preload("fields.gd")

var _fields := Fields.new()


func _enter_tree() -> void:
	_fields.list_roots = _list_roots
	plugin.add_inspector_plugin(_fields)


func _exit_tree() -> void:
	plugin.remove_inspector_plugin(_fields)


func _list_roots() -> Array:
	var roots := [EditorInterface.get_inspector().get_edited_object()]
	roots.append_array(EditorInterface.get_selection().get_selected_nodes())
	for tool: Node in plugin.get_children():
		if tool is DockTool:
			for document: RefCounted in tool.panel.documents:
				roots.append(document.resource)
	return roots

@tool
extends "../tool.gd"
## A tool that edits one class of document in a dock, at the bottom until the user moves it.

const Workbench := preload("workbench.gd")

var panel: Workbench
var dock: EditorDock


func _exit_tree() -> void:
	plugin.remove_dock(dock)
	dock.queue_free()


func add_panel(added: Workbench, type: String, title: String) -> void:
	panel = added
	panel.type = type
	panel.plugin = plugin
	panel.files = plugin.get_node(^"files")
	dock = EditorDock.new()
	dock.title = title
	dock.layout_key = type
	dock.default_slot = EditorDock.DOCK_SLOT_BOTTOM
	dock.available_layouts = EditorDock.DOCK_LAYOUT_HORIZONTAL | EditorDock.DOCK_LAYOUT_FLOATING
	dock.add_child(panel)
	plugin.add_dock(dock)


func handles(object: Object) -> bool:
	return object.is_class(panel.type)


func edit(object: Object) -> void:
	if object:
		dock.make_visible()
		panel.open(object)


func save() -> void:
	panel.save_all()


func list_unsaved() -> PackedStringArray:
	return panel.list_unsaved()

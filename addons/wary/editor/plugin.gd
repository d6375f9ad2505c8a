@tool
extends EditorPlugin
## Runs Wary's tools in the editor. The extension gives this script to a plugin of its own.

const Tool := preload("tool.gd")

## Each extends `tool.gd`, and has a folder of its own.
const TOOLS: Array[GDScript] = [
	preload("files/files_tool.gd"),
	preload("tree/tree_tool.gd"),
	preload("chart/chart_tool.gd"),
	preload("ron/ron_tool.gd"),
	preload("debugger/debugger_tool.gd"),
	preload("level/level_tool.gd"),
	preload("inspector/inspector_tool.gd"),
	preload("warnings/warnings_tool.gd"),
]

var _tools: Array[Tool] = []


# The script arrives while the plugin enters the tree, too late for `_enter_tree()`.
func _ready() -> void:
	for script: GDScript in TOOLS:
		var tool: Tool = script.new()
		tool.plugin = self
		tool.name = script.resource_path.get_base_dir().get_file()
		_tools.append(tool)
		add_child(tool)
	set_force_draw_over_forwarding_enabled()
	set_input_event_forwarding_always_enabled()


# The editor saves once more as it shuts down, even if the user chose not to.
func _exit_tree() -> void:
	_tools.clear()


func _get_plugin_name() -> String:
	return "Wary"


func _handles(object: Object) -> bool:
	return _tools.any(func(tool: Tool) -> bool: return tool.handles(object))


func _edit(object: Object) -> void:
	for tool: Tool in _tools:
		tool.edit(object if object and tool.handles(object) else null)


func _forward_3d_force_draw_over_viewport(overlay: Control) -> void:
	for tool: Tool in _tools:
		tool.draw_over(overlay, false)


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	for tool: Tool in _tools:
		tool.draw_over(overlay, true)


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	var is_taken := _tools.any(func(tool: Tool) -> bool: return tool.take_input(event, camera))
	return AFTER_GUI_INPUT_STOP if is_taken else AFTER_GUI_INPUT_PASS


func _forward_canvas_gui_input(event: InputEvent) -> bool:
	return _tools.any(func(tool: Tool) -> bool: return tool.take_input(event, null))


func _save_external_data() -> void:
	for tool: Tool in _tools:
		tool.save()


func _get_unsaved_status(for_scene: String) -> String:
	var unsaved := PackedStringArray()
	for tool: Tool in _tools:
		for title: String in tool.list_unsaved():
			if title not in unsaved:
				unsaved.append(title)
	if for_scene or unsaved.is_empty():
		return ""
	return "Save the changes to %s?" % ", ".join(unsaved)

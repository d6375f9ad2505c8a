@tool
extends "res://runner/scenario.gd"
## The base of every test that runs in the editor.

## For a test's files. It is emptied after each test.
const SCRATCH := "res://scratch"


## Wary's plugin.
func plugin() -> EditorPlugin:
	return get_tree().root.find_children("*", "WaryEditorPlugin", true, false)[0]


## The tool in this folder of `addons/wary/editor/`.
func tool(folder: String) -> Node:
	return plugin().get_node(folder)


## Undoes the last action, as the editor's menu does.
func undo() -> void:
	await _press("ui_undo")


## Redoes the last undone action, as the editor's menu does.
func redo() -> void:
	await _press("ui_redo")


## Saves as Ctrl+S does.
func save() -> void:
	await _press("editor/save_scene")


## Writes a file in `SCRATCH`, tells the editor of it, and returns its path.
func write(file: String, text: String) -> String:
	var path := SCRATCH.path_join(file)
	var access := FileAccess.open(path, FileAccess.WRITE)
	access.store_string(text)
	access.close()
	var files := EditorInterface.get_resource_filesystem()
	files.update_file(path)
	assert(files.get_file_type(path), "the editor does not know of " + path)
	return path


## Waits by the wall clock, for a thread or a process, which simulated time would outrun.
func wait_for(condition: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + 20000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await ticks(1)
	check(condition.call(), what)


# Scripts cannot call the editor's own undo, which picks among its histories.
func _press(shortcut: String) -> void:
	var wanted := EditorInterface.get_editor_settings().get_shortcut(shortcut)
	var bar: MenuBar = (
		EditorInterface.get_base_control().find_children("*", "MenuBar", true, false)[0]
	)
	var menu := bar.get_menu_popup(0)
	for index in menu.item_count:
		if menu.get_item_shortcut(index) == wanted:
			menu.id_pressed.emit(menu.get_item_id(index))
	await ticks(2)

@tool
extends "res://runner/editor_test.gd"
## The base of the tests of the tree and chart editors.

var panel


func _exit_tree():
	for folder in ["tree", "chart"]:
		for document in tool(folder).panel.documents.duplicate():
			tool(folder).panel.close(document)


## Opens a file as a double click does, and returns what it holds.
func open(path: String) -> Resource:
	var resource := load(path)
	EditorInterface.edit_resource(resource)
	await ticks(2)
	return resource


## The file as it is on disk.
func reread(path: String) -> Resource:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func inspected() -> Object:
	return EditorInterface.get_inspector().get_edited_object()


func is_marked() -> bool:
	return panel.bar.list.text.ends_with("(*)")


## Picks from the context menu, such as `["Wrap In", "Decorator", "Invert"]`.
func command(texts: Array) -> void:
	panel.menu.fill(panel)
	var menu: PopupMenu = panel.menu
	for text in texts:
		var index := range(menu.item_count).map(menu.get_item_text).find(text)
		check(index >= 0 and not menu.is_item_disabled(index), "%s can be chosen" % text)
		if menu.get_item_submenu_node(index):
			menu = menu.get_item_submenu_node(index)
		else:
			menu.index_pressed.emit(index)
	await ticks(2)


func press(control: Control, key: Key, with_command := false) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	event.command_or_control_autoremap = with_command
	control.gui_input.emit(event)
	await ticks(2)


## Sets a property as the inspector does.
func edit(object: Object, property: String, value) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property, UndoRedo.MERGE_DISABLE, object)
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()
	await ticks(2)


## Undoes one step at a time back to the first of these texts, and redoes to the last.
func check_history(resource: Resource, texts: Array) -> void:
	for step in range(texts.size() - 2, -1, -1):
		await undo()
		check_eq(resource.to_ron(), texts[step], "undone to step %d" % step)
	for step in range(1, texts.size()):
		await redo()
		check_eq(resource.to_ron(), texts[step], "redone to step %d" % step)


## Presses a key as the keyboard does, wherever the focus is.
func hit(key: Key, modifiers := 0, letter := "") -> void:
	for is_down in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.unicode = letter.unicode_at(0) if letter else 0
		event.pressed = is_down
		event.shift_pressed = modifiers & KEY_MASK_SHIFT
		event.command_or_control_autoremap = modifiers & KEY_MASK_CTRL
		get_viewport().push_input(event)
	await ticks(2)


func type(text: String) -> void:
	for letter in text:
		await hit(KEY_NONE, 0, letter)


## The inspector's editor of a property.
func field_of(object: Object, property: String) -> EditorProperty:
	EditorInterface.inspect_object(object, "", true)
	await ticks(3)
	for field in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if field.get_edited_object() == object and field.get_edited_property() == property:
			return field
	return null

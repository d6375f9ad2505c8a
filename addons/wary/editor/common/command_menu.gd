@tool
extends PopupMenu
## A context menu whose commands also answer to their keys while it is closed.

var _actions: Dictionary[int, Callable] = {}


func _init() -> void:
	index_pressed.connect(_on_index_pressed)


func empty() -> void:
	clear(true)
	_actions.clear()


func add_command(
	text: String, icon: StringName, action: Callable, is_enabled := true, key := 0
) -> void:
	add_item(text, -1, key as Key)
	if icon:
		set_item_icon(-1, EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons"))
	set_item_disabled(-1, not is_enabled)
	_actions[item_count - 1] = action


## Returns an empty menu of this kind, below this one.
func add_branch(text: String, is_enabled := true) -> PopupMenu:
	var branch: PopupMenu = get_script().new()
	add_submenu_node_item(text, branch)
	set_item_disabled(-1, not is_enabled)
	return branch


func open_at(control: Control, point: Vector2) -> void:
	position = Vector2i(control.get_screen_position() + point)
	reset_size()
	popup()


## The key with Ctrl, or with Cmd on a Mac.
static func with_command(key: Key) -> int:
	return key | (KEY_MASK_META if OS.has_feature("macos") else KEY_MASK_CTRL)


func _on_index_pressed(index: int) -> void:
	_actions[index].call()

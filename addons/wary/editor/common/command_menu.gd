@tool
extends PopupMenu
## A context menu whose commands also answer to their keys while it is closed.

var _actions: Dictionary[int, Callable] = {}


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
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


## Runs the command that has this key. Returns whether any has it, even one that is disabled, since
## the scene's dock would otherwise take the key and act on the selected nodes.
func answer(event: InputEventKey) -> bool:
	for index: int in _actions:
		if (
			get_item_accelerator(index)
			and get_item_accelerator(index) == event.get_keycode_with_modifiers()
		):
			if not is_item_disabled(index):
				_actions[index].call()
			return true
	return false


func open_at(control: Control, point: Vector2) -> void:
	position = Vector2i(control.get_screen_position() + point)
	reset_size()
	popup()


## The key with Ctrl, or with Cmd on a Mac.
static func with_command(key: Key) -> int:
	return key | (KEY_MASK_META if OS.has_feature("macos") else KEY_MASK_CTRL)


func _on_index_pressed(index: int) -> void:
	_actions[index].call()

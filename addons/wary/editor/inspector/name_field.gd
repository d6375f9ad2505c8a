@tool
extends EditorProperty
## The name of something that others refer to. It changes only once it is typed in full, since a
## name on the way may be empty, or another's.

## The field has changed the name of its object.
signal applied(object: Resource, old: String)

var text := LineEdit.new()
var problem := Label.new()

var _check: Callable


## `check` says what is wrong with a name, if anything.
func _init(check: Callable) -> void:
	_check = check
	text.text_changed.connect(_show_problem.unbind(1))
	text.editing_toggled.connect(_on_editing_toggled)
	text.text_submitted.connect(apply.unbind(1))
	text.gui_input.connect(_on_input)
	add_child(text)
	add_focusable(text)
	problem.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	problem.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var theme_of_editor := EditorInterface.get_editor_theme()
	problem.add_theme_color_override(
		&"font_color", theme_of_editor.get_color(&"error_color", &"Editor")
	)
	problem.hide()
	add_child(problem)
	set_bottom_editor(problem)


func _shortcut_input(event: InputEvent) -> void:
	# Saving and running must not leave out what has been typed.
	if text.is_editing() and event is InputEventKey and event.is_pressed():
		if (
			event.is_command_or_control_pressed() and event.keycode == KEY_S
			or event.keycode == KEY_F5
		):
			apply()


## Gives the object the name that is typed, or if that will not do, shows its own again.
func apply() -> void:
	var object := get_edited_object()
	if not object:
		return
	var old := _get_name()
	var typed := text.text.strip_edges()
	if text.text != old and typed != old and not _check.call(typed):
		emit_changed(get_edited_property(), StringName(typed))
		applied.emit(object, old)
	text.text = _get_name()


func _update_property() -> void:
	text.text = _get_name()
	_show_problem()


func _set_read_only(is_locked: bool) -> void:
	text.editable = not is_locked


func _get_name() -> String:
	return get_edited_object().get(get_edited_property())


func _show_problem() -> void:
	problem.text = _check.call(text.text.strip_edges()) if text.text != _get_name() else ""
	problem.visible = problem.text != ""


func _on_editing_toggled(is_editing: bool) -> void:
	if not is_editing:
		apply()


func _on_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		_update_property()

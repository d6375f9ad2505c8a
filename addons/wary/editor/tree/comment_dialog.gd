@tool
extends ConfirmationDialog
## Asks for a node's comment.

signal written(comment: String)

var field := TextEdit.new()


func ask(label: String, comment: String) -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	title = "Comment on " + label
	field.text = comment
	field.placeholder_text = "Ctrl+Enter confirms."
	field.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	field.gui_input.connect(_on_field_input)
	add_child(field)
	confirmed.connect(func() -> void: written.emit(field.text))
	popup_centered(Vector2(460, 200) * EditorInterface.get_editor_scale())
	field.grab_focus()
	field.select_all()


func _on_field_input(event: InputEvent) -> void:
	if event is InputEventKey and event.is_pressed() and event.is_command_or_control_pressed():
		if event.keycode in [KEY_ENTER, KEY_KP_ENTER]:
			field.accept_event()
			get_ok_button().pressed.emit()

@tool
extends ConfirmationDialog
## Asks for a state's name, and for a new state its parent.

signal named(state: String, parent: String)

var field := LineEdit.new()
var parents := OptionButton.new()

var _problem := Label.new()
var _check: Callable


## `check` says what is wrong with a name. With no `choices`, no parent is asked for.
func ask(text: String, check: Callable, choices: Array = [], parent := "") -> void:
	_check = check
	field.text = text
	field.placeholder_text = "Name, such as on_break"
	field.text_changed.connect(_validate.unbind(1))
	for choice: String in choices:
		parents.add_item("Nested under " + choice)
		parents.set_item_metadata(-1, choice)
		if choice == parent:
			parents.select(parents.item_count - 1)
	parents.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	parents.visible = not choices.is_empty()
	_problem.add_theme_color_override(&"font_color", get_theme_color(&"error_color", &"Editor"))
	var column := VBoxContainer.new()
	for control: Control in [field, parents, _problem]:
		column.add_child(control)
	add_child(column)
	register_text_enter(field)
	confirmed.connect(_on_confirmed)
	get_ok_button().disabled = true
	popup_centered(Vector2(340, 0) * EditorInterface.get_editor_scale())
	field.grab_focus()
	field.select_all()


func _validate() -> void:
	_problem.text = _check.call(field.text.strip_edges())
	get_ok_button().disabled = _problem.text != ""


func _on_confirmed() -> void:
	named.emit(field.text.strip_edges(), parents.get_selected_metadata() if parents.visible else "")

@tool
extends VBoxContainer
## Edits one key of the picked agent. The game gives the text, and parses and judges the new one.

signal message_made(message: String, data: Array)

var field := LineEdit.new()
var note := Label.new()

var _title := Label.new()
var _close := Button.new()
var _agent := 0
var _key := ""


func _init() -> void:
	hide()
	_title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_title.size_flags_horizontal = SIZE_EXPAND_FILL
	field.size_flags_horizontal = SIZE_EXPAND_FILL
	field.size_flags_stretch_ratio = 1.6
	field.keep_editing_on_text_submit = true
	field.text_submitted.connect(_on_submitted)
	field.gui_input.connect(_on_field_input)
	_close.theme_type_variation = &"FlatButton"
	_close.tooltip_text = "Leave the value as it is."
	_close.pressed.connect(hide)
	var line := HBoxContainer.new()
	for control: Control in [_title, field, _close]:
		line.add_child(control)
	add_child(line)
	note.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	note.max_lines_visible = 3
	add_child(note)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		_close.icon = get_theme_icon(&"Close", &"EditorIcons")


func open(agent: int, key: String) -> void:
	_agent = agent
	_key = key
	_title.text = key.replace("\n", " ")
	show_value(key, {"text": "", "note": "", "is_writable": false})
	show()
	message_made.emit("read_key", [agent, key])


## Takes the game's answer, as `debug/key_text.gd` reads it.
func show_value(key: String, answer: Dictionary) -> void:
	if key != _key:
		return
	field.text = answer.text
	field.editable = answer.is_writable
	_show_note(answer.note, &"font_color")
	if answer.is_writable and is_visible_in_tree():
		field.edit()
		field.select_all()


func show_outcome(key: String, problem: String) -> void:
	if key == _key:
		_show_note(problem, &"error_color")
		visible = visible and not problem.is_empty()


func _show_note(text: String, color: StringName) -> void:
	note.text = text
	note.visible = not text.is_empty()
	note.add_theme_color_override(&"font_color", get_theme_color(color, &"Editor"))


func _on_submitted(text: String) -> void:
	message_made.emit("write_key", [_agent, _key, text])


func _on_field_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		hide()

@tool
extends LineEdit
## Lies over a row while its node is renamed.

var _then: Callable
var _first: String


func _init() -> void:
	hide()
	text_submitted.connect(_finish.bind(true).unbind(1))
	focus_exited.connect(_finish.bind(true))
	gui_input.connect(_on_input)


## Gives `then` the new name, if it is changed and not cancelled. `hint` shows while it is empty.
func ask(area: Rect2, old: String, hint: String, then: Callable) -> void:
	_then = then
	text = old
	_first = text
	placeholder_text = hint
	size = Vector2(area.size.x, 0.0)
	position = area.position + Vector2(0.0, (area.size.y - size.y) / 2.0)
	show()
	edit()
	select_all()


func _finish(keeps: bool) -> void:
	if not _then or is_menu_visible():
		return
	var then := _then
	_then = Callable()
	if has_focus():
		get_parent_control().grab_focus()
	hide()
	if keeps and text != _first:
		then.call_deferred(text.strip_edges())


func _on_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		accept_event()
		_finish(false)

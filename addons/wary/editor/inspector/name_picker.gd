@tool
extends EditorProperty
## A name that is typed, or chosen from a menu. For a list of names, the menu adds one.

var text := LineEdit.new()
var button := MenuButton.new()
## What the menu says when it has no names.
var empty_text := "No key fits. Type a name, or declare one in a plan."

var _offer: Callable
var _offer_nested: Callable


## Each callable returns lists of names by their titles. Those of `offer_nested` become submenus.
func _init(offer: Callable, offer_nested := Callable(), is_list := false) -> void:
	_offer = offer
	_offer_nested = offer_nested
	var row := HBoxContainer.new()
	row.add_theme_constant_override(&"separation", 0)
	add_child(row)
	text.size_flags_horizontal = SIZE_EXPAND_FILL
	text.visible = not is_list
	text.text_submitted.connect(_choose)
	text.focus_exited.connect(func() -> void: _choose(text.text))
	row.add_child(text)
	add_focusable(text)
	button.flat = false
	button.icon = EditorInterface.get_editor_theme().get_icon(&"GuiOptionArrow", &"EditorIcons")
	button.accessibility_name = "Choose a name"
	button.about_to_popup.connect(_fill)
	button.get_popup().index_pressed.connect(_on_pressed.bind(button.get_popup()))
	row.add_child(button)
	if is_list:
		button.text = "Choose"
		button.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		button.size_flags_horizontal = SIZE_EXPAND_FILL


func _update_property() -> void:
	var value: Variant = _value()
	if text.visible:
		text.text = str(value) if value else ""
		text.tooltip_text = text.text


func _set_read_only(is_locked: bool) -> void:
	text.editable = not is_locked
	button.disabled = is_locked


func _value() -> Variant:
	return get_edited_object().get(get_edited_property())


func _fill() -> void:
	var menu := button.get_popup()
	menu.clear(true)
	var sections: Dictionary = _offer.call()
	for title: String in sections:
		if sections[title]:
			menu.add_separator(title)
			_add_names(menu, sections[title])
	var nested: Dictionary = _offer_nested.call() if _offer_nested else {}
	if nested:
		menu.add_separator("Profile")
	for title: String in nested:
		var submenu := PopupMenu.new()
		_add_names(submenu, nested[title])
		submenu.index_pressed.connect(_on_pressed.bind(submenu))
		menu.add_submenu_node_item(title, submenu)
	if menu.item_count == 0:
		menu.add_item(empty_text)
		menu.set_item_disabled(0, true)


func _add_names(menu: PopupMenu, names: Array) -> void:
	for entry: String in names:
		menu.add_radio_check_item(entry)
		menu.set_item_checked(-1, entry == text.text)


func _on_pressed(index: int, menu: PopupMenu) -> void:
	var chosen := menu.get_item_text(index)
	if text.visible:
		_choose(chosen)
	else:
		var names: Variant = _value().duplicate()
		names.append(chosen)
		emit_changed(get_edited_property(), names)


func _choose(chosen: String) -> void:
	if not get_edited_object():
		return
	var old: Variant = _value()
	text.text = chosen
	if chosen != (str(old) if old else ""):
		emit_changed(
			get_edited_property(),
			type_convert(chosen, TYPE_STRING_NAME if old is StringName else TYPE_STRING)
		)

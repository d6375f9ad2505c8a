@tool
extends HBoxContainer
## Searches the rows of a tree, and steps through the matches.

signal found(place: Place)

const Icons := preload("../common/icons.gd")
const Outline := preload("outline.gd")
const Parts := preload("../common/parts.gd")
const Place := preload("place.gd")
const Summary := preload("../common/summary.gd")

var outline: Outline
var field := LineEdit.new()
var count := Label.new()
var matches: Array[Place] = []


func _ready() -> void:
	hide()
	field.placeholder_text = "Find by name, class, comment, setting or key"
	field.size_flags_horizontal = SIZE_EXPAND_FILL
	field.keep_editing_on_text_submit = true
	field.text_changed.connect(_on_typed.unbind(1))
	field.gui_input.connect(_on_field_input)
	add_child(field)
	add_child(count)
	_add_button(&"MoveUp", "Previous match (Shift+Enter)", step.bind(-1))
	_add_button(&"MoveDown", "Next match (Enter)", step.bind(1))
	_add_button(&"Close", "Close (Escape)", close)


func open() -> void:
	show()
	field.edit()
	field.select_all()
	update()


func close() -> void:
	hide()
	update()
	outline.grab_focus()


## Finds the matches again. A node must have every word that was typed.
func update() -> void:
	var words := field.text.to_lower().split(" ", false) if visible else PackedStringArray()
	matches = []
	if words:
		matches = outline.places.slice(1).filter(_has_all.bind(Array(words)))
	outline.mark_matches(matches)
	var index := matches.find(outline.place_of(outline.get_selected()))
	count.text = "%d of %d" % [index + 1, matches.size()]
	if index < 0:
		count.text = "%d found" % matches.size() if words else ""


## Goes to the match after (1) or before (-1) the selected row, or with 0 stays if that is one.
func step(direction: int) -> void:
	if matches.is_empty():
		return
	var here := outline.places.find(outline.place_of(outline.get_selected()))
	var rows := matches.map(outline.places.find)
	var next := rows.bsearch(here, direction <= 0) + mini(direction, 0)
	found.emit(matches[posmod(next, matches.size())])
	update()


func _has_all(place: Place, words: Array) -> bool:
	if not place.node:
		return false
	var node := place.node
	var texts := [node.get_class(), Summary.title_of(node), Summary.settings_of(node)]
	# A row leaves out settings that are at their defaults, and those name keys too.
	for value: Variant in Parts.values_of(node).values():
		for entry: Variant in value if value is Array else [value]:
			if entry is String or entry is StringName or entry is NodePath:
				texts.append(str(entry))
			elif entry is Script:
				texts.append_array([entry.resource_path.get_file(), entry.get_global_name()])
	var text := "\n".join(texts).to_lower()
	return words.all(text.contains)


func _add_button(icon: StringName, tip: String, action: Callable) -> void:
	var button := Button.new()
	Icons.keep(button, icon)
	button.tooltip_text = tip
	button.theme_type_variation = &"FlatButton"
	button.focus_mode = FOCUS_ACCESSIBILITY
	button.pressed.connect(action)
	add_child(button)


func _on_typed() -> void:
	update()
	step(0)


func _on_field_input(event: InputEvent) -> void:
	if event is not InputEventKey or not event.is_pressed():
		return
	if event.keycode in [KEY_ENTER, KEY_KP_ENTER, KEY_F3]:
		step(-1 if event.shift_pressed else 1)
		field.accept_event()
	elif event.keycode == KEY_ESCAPE:
		field.accept_event()
		close()

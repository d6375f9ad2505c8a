@tool
extends GraphNode
## A state's box: its tree, a row for each transition that leaves it, and a port for a new one.

signal tree_pressed
signal transition_pressed(transition: WaryTransition)
## `transition` is null for the box itself.
signal menu_requested(transition: WaryTransition)

const Classes := preload("../common/classes.gd")
const Model := preload("model.gd")
const Summary := preload("../common/summary.gd")

const WIDTH := 150
const MOST_LETTERS := 32
const NOTES := {Model.ANY: "All but disabled", Model.REST: "patrol or idle"}
## From cool to hot, and far apart for the states that most wires enter.
const HUES := {
	"idle": 0.72,
	"patrol": 0.48,
	"suspicious": 0.29,
	"alerted": 0.16,
	"combat": 0.97,
	"searching": 0.58,
	"fleeing": 0.84,
	Model.REST: 0.4
}

var box: Model.Box
## A button for each of the box's transitions. Its index is also that of its port.
var rows: Array[Button] = []
var tree_button: Button

var _keys: Array[String]


## What must be so for a transition to be taken.
static func describe(transition: WaryTransition) -> String:
	var words := transition.when.map(str)
	if transition.event:
		words.push_front("on " + transition.event)
	for fact: Variant in transition.unless:
		words.append("not %s" % fact)
	if transition.condition:
		var condition := transition.condition
		var settings := "" if condition.resource_name else Summary.settings_of(condition)
		words.append(("%s %s" % [Summary.label_of(condition), settings]).strip_edges())
		if condition.get(&"node_disabled"):
			words.push_front("disabled")
	return ", ".join(words) if words else "always"


## Call it once the node is in the graph, whose theme it needs.
func fill(
	shown: Model.Box, model: Model, problems: Dictionary[Resource, String], can_edit: bool
) -> void:
	box = shown
	title = box.key
	draggable = can_edit
	_keys = model.boxes.keys()
	custom_minimum_size.x = WIDTH * EditorInterface.get_editor_scale()
	gui_input.connect(_on_input.bind(null))
	_tint()
	if box.is_state():
		_add_tree()
	else:
		_add_note(NOTES.get(box.key, "No state has this name"))
	set_slot_enabled_left(0, box.key != Model.ANY)
	set_slot_color_left(0, _colour_of(box.key))
	if box.state in problems:
		_add_problem(problems[box.state])
	for transition: WaryTransition in box.transitions:
		_add_transition(
			transition, model.chart.transitions.find(transition), problems.get(transition, "")
		)
	if can_edit and (box.is_state() or box.key == Model.ANY):
		_add_note("new transition").horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		_add_port(get_theme_color(&"font_placeholder_color", &"Editor"))


func mark(transition: WaryTransition) -> void:
	for index: int in rows.size():
		rows[index].set_pressed_no_signal(box.transitions[index] == transition)


## That of the wires which enter a box, so that the eye can follow one among others.
func _colour_of(key: String) -> Color:
	var hue: float = HUES.get(key, lerpf(0.14, 0.96, fposmod(0.382 * _keys.find(key), 1.0)))
	var is_dark := get_theme_color(&"base_color", &"Editor").get_luminance() < 0.5
	return Color.from_ok_hsl(hue, 0.85, 0.72 if is_dark else 0.52)


func _tint() -> void:
	var colour := get_theme_color(&"accent_color", &"Editor")
	if box.is_own():
		colour = get_theme_color(&"success_color", &"Editor")
	elif not box.is_state():
		colour = get_theme_color(&"font_color" if box.key in NOTES else &"error_color", &"Editor")
	for style: StringName in [&"titlebar", &"titlebar_selected"]:
		var bar := get_theme_stylebox(style).duplicate() as StyleBoxFlat
		if bar:
			bar.bg_color = get_theme_color(&"base_color", &"Editor").lerp(Color(colour, 1.0), 0.28)
			add_theme_stylebox_override(style, bar)


func _add_tree() -> void:
	var text := "stock tree" if box.tree else "no tree"
	if box.state and box.state.tree:
		text = "own tree" if box.tree.is_built_in() else box.tree.resource_path.get_file()
	elif box.parent:
		text = "tree of " + box.parent
	if box.state and box.state.services:
		var count := box.state.services.size()
		text += ", %d service%s" % [count, "" if count == 1 else "s"]
	tree_button = _add_button(text, null)
	tree_button.icon = Classes.icon_of("WaryTree")
	tree_button.tooltip_text = "Open the tree"
	tree_button.disabled = not box.tree
	tree_button.pressed.connect(tree_pressed.emit)


func _add_transition(transition: WaryTransition, order: int, problem: String) -> void:
	var text := describe(transition)
	var brief := text if text.length() <= MOST_LETTERS else text.left(MOST_LETTERS - 1) + "…"
	brief += "  →  " + transition.to
	var row := _add_button(brief if order < 0 else "%d.  %s" % [order + 1, brief], transition)
	row.tooltip_text = ("%s → %s\n%s" % [text, transition.to, problem]).strip_edges()
	row.toggle_mode = true
	row.disabled = order < 0
	row.pressed.connect(transition_pressed.emit.bind(transition))
	rows.append(row)
	_add_port(get_theme_color(&"error_color", &"Editor") if problem else _colour_of(transition.to))
	if problem:
		row.icon = get_theme_icon(&"StatusError", &"EditorIcons")
		_add_problem(problem)


func _add_button(text: String, transition: WaryTransition) -> Button:
	var button := Button.new()
	button.text = text
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.theme_type_variation = &"FlatButton"
	button.focus_mode = FOCUS_ACCESSIBILITY
	button.gui_input.connect(_on_input.bind(transition))
	add_child(button)
	return button


func _add_note(text: String, colour := &"font_placeholder_color") -> Label:
	var label := Label.new()
	label.text = text
	label.add_theme_color_override(&"font_color", get_theme_color(colour, &"Editor"))
	add_child(label)
	return label


func _add_problem(problem: String) -> void:
	var label := _add_note(problem, &"error_color")
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.custom_minimum_size.x = 1.5 * custom_minimum_size.x
	label.tooltip_text = problem
	label.mouse_filter = MOUSE_FILTER_PASS


func _add_port(colour: Color) -> void:
	set_slot_enabled_right(get_child_count() - 1, true)
	set_slot_color_right(get_child_count() - 1, colour)


func _on_input(event: InputEvent, transition: WaryTransition) -> void:
	if (
		event is InputEventMouseButton
		and event.pressed
		and event.button_index == MOUSE_BUTTON_RIGHT
	):
		accept_event()
		menu_requested.emit(transition)

@tool
extends VBoxContainer
## The breakpoints, with buttons to limit and remove them, and a menu that sets them on states.

enum Action { LIMIT, REMOVE }

const Breakpoints := preload("breakpoints.gd")

const MOST_ROWS_IN_VIEW := 4

var states := Button.new()
var menu := PopupMenu.new()
var clear_button := Button.new()
var rows := Tree.new()

var _breakpoints: Breakpoints
# Of the agent that is picked.
var _snapshot := {}
var _tree_ids := []


func _init(breakpoints: Breakpoints) -> void:
	_breakpoints = breakpoints
	breakpoints.changed.connect(_fill)
	states.text = "Break on State"
	states.tooltip_text = "Pause the game when an agent enters a state."
	states.theme_type_variation = &"FlatButton"
	states.alignment = HORIZONTAL_ALIGNMENT_LEFT
	states.size_flags_horizontal = SIZE_EXPAND_FILL
	states.pressed.connect(_open_menu)
	states.add_child(menu)
	menu.index_pressed.connect(_on_state_pressed)
	clear_button.tooltip_text = "Remove all of Wary's breakpoints."
	clear_button.theme_type_variation = &"FlatButton"
	clear_button.pressed.connect(breakpoints.clear)
	var bar := HBoxContainer.new()
	bar.add_child(states)
	bar.add_child(clear_button)
	add_child(bar)
	rows.hide_root = true
	rows.hide_folding = true
	rows.scroll_horizontal_enabled = false
	rows.theme_type_variation = &"TreeSecondary"
	# A Tree cannot be cleared while it handles a click.
	rows.button_clicked.connect(_on_button_clicked, CONNECT_DEFERRED)
	add_child(rows)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		states.icon = _icon(&"GuiOptionArrow")
		states.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		clear_button.icon = _icon(&"Clear")
		_fill()


## Takes the picked agent's latest snapshot, and the ids of the trees that have been seen.
func show_game(snapshot: Dictionary, tree_ids: Array) -> void:
	var is_new: bool = snapshot.get("node") != _snapshot.get("node") or tree_ids != _tree_ids
	_tree_ids = tree_ids
	_snapshot = snapshot
	states.disabled = "state_names" not in snapshot
	if is_new:
		_fill()


func _icon(icon: StringName) -> Texture2D:
	return get_theme_icon(icon, &"EditorIcons")


func _fill() -> void:
	var count := _breakpoints.all.size()
	clear_button.disabled = count == 0
	rows.visible = count > 0
	var height := 28 * mini(count, MOST_ROWS_IN_VIEW) + 12
	rows.custom_minimum_size.y = height * EditorInterface.get_editor_scale()
	rows.clear()
	rows.create_item()
	for point: Dictionary in _breakpoints.all:
		_add_row(point)


func _add_row(point: Dictionary) -> void:
	var row := rows.create_item()
	var who: String = point.agent_name if point.agent else "any agent"
	row.set_metadata(0, point)
	row.set_text(0, "%s (%s)" % [point.title, who] if point.agent else point.title)
	var lines := ["Pauses when %s enters %s." % [who, point.title]]
	if point.tree:
		lines.append(point.place)
	if point.tree and _tree_ids and point.tree not in _tree_ids:
		lines.append("Its tree has not been seen in this run. If you edited that, set it again.")
		row.set_custom_color(0, Color(rows.get_theme_color(&"font_color"), 0.5))
	row.set_tooltip_text(0, "\n".join(lines))
	row.set_icon(0, _icon(&"Breakpoint"))
	row.set_icon_modulate(0, get_theme_color(&"error_color", &"Editor"))
	if point.agent:
		row.add_button(0, _icon(&"PinPressed"), Action.LIMIT, false, "Pause for any agent.")
	else:
		var help := "Pause only for the selected agent."
		row.add_button(0, _icon(&"Pin"), Action.LIMIT, _snapshot.is_empty(), help)
		row.set_button_color(0, 0, Color(Color.WHITE, 0.5))
	row.add_button(0, _icon(&"Close"), Action.REMOVE, false, "Remove this breakpoint.")


# A MenuButton would squeeze it into the little room below.
func _open_menu() -> void:
	menu.clear()
	for state: String in _snapshot.get("state_names", []):
		menu.add_check_item(state.capitalize())
		menu.set_item_metadata(-1, state)
		menu.set_item_checked(-1, not _breakpoints.find(0, state).is_empty())
	menu.reset_size()
	menu.popup(Rect2(states.get_screen_position() - Vector2(0, menu.size.y), menu.size))


func _on_state_pressed(index: int) -> void:
	_breakpoints.toggle(0, menu.get_item_metadata(index), menu.get_item_text(index))


func _on_button_clicked(row: TreeItem, _column: int, action: int, _mouse_button: int) -> void:
	var point: Dictionary = row.get_metadata(0)
	if action == Action.REMOVE:
		_breakpoints.toggle(point.tree, point.place, point.title)
	elif point.agent:
		_breakpoints.limit(point, "", "")
	else:
		_breakpoints.limit(point, _snapshot.node, _snapshot.path.get_file())

@tool
extends Tree
## Shows a `WaryTree`, with each node's name, settings, comment and problems, and can light up
## running branches. It changes nothing, and needs only `show_tree()`.

signal folded

enum RowButton { PROBLEM, DISABLED }

const Classes := preload("../common/classes.gd")
const Folds := preload("folds.gd")
const Place := preload("place.gd")
const Summary := preload("../common/summary.gd")

## Whether a `Subtree` has its tree's nodes below it.
var shows_subtrees := false
## One for each row, from the top. The first is the tree itself.
var places: Array[Place] = []
var folds := Folds.new()
## Whether the problems are only warnings, with which the tree still runs.
var is_warning := false

var _rows: Dictionary[String, TreeItem] = {}
var _problems: Dictionary[String, String] = {}
var _settings: Dictionary[String, String] = {}
var _running: Dictionary[String, bool] = {}
var _drawn_cells: Dictionary[TreeItem, Rect2] = {}
var _shown_cells: Dictionary[TreeItem, Rect2] = {}
var _notes := Control.new()


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	item_collapsed.connect(_on_item_collapsed)
	_notes.mouse_filter = MOUSE_FILTER_IGNORE
	_notes.set_anchors_preset(PRESET_FULL_RECT)
	_notes.draw.connect(_on_notes_draw)
	add_child(_notes, false, INTERNAL_MODE_BACK)


func _draw() -> void:
	_shown_cells = _drawn_cells
	_drawn_cells = {}
	_notes.queue_redraw()


## Shows a tree, or nothing. `problems` has a message for each path that should show one.
func show_tree(tree: WaryTree, title := "Tree", problems: Dictionary[String, String] = {}) -> void:
	clear()
	_rows.clear()
	_settings.clear()
	_running.clear()
	_shown_cells.clear()
	_problems = problems
	places.clear()
	if tree:
		places = Place.list(tree, shows_subtrees)
	for place: Place in places:
		_add_row(place, title)


## Lights up these nodes and all above them, and no others. A path is that of a `Place`, or as the
## engine's messages give it: `root/1/child` or `root:Selector/1:Repeat/child:Wait`.
func highlight(paths: PackedStringArray) -> void:
	for path: String in _running:
		_rows[path].clear_custom_bg_color(0)
	_running.clear()
	var colour := Color(get_theme_color(&"success_color", &"Editor"), 0.18)
	for given: String in paths:
		var path := Place.path_from_engine(given)
		while path and path != "/":
			if path in _rows:
				_running[path] = true
				_rows[path].set_custom_bg_color(0, colour)
			path = path.get_base_dir()


## As `highlight()`, by indices into `places`.
func highlight_indices(indices: PackedInt32Array) -> void:
	var paths := PackedStringArray()
	for index: int in indices:
		if index >= 0 and index < places.size():
			paths.append(places[index].path)
	highlight(paths)


func row_at(path: String) -> TreeItem:
	return _rows.get(path)


func place_of(row: TreeItem) -> Place:
	return row.get_metadata(0) if row else null


func _add_row(place: Place, title: String) -> void:
	var row := create_item(_rows[place.parent.path] if place.parent else null)
	var node := place.node
	_rows[place.path] = row
	_settings[place.path] = Summary.settings_of(node) if node and place.parent else ""
	row.set_cell_mode(0, TreeItem.CELL_MODE_CUSTOM)
	row.set_custom_draw_callback(0, _note_cell)
	row.set_metadata(0, place)
	row.set_text(0, title if not place.parent else Summary.label_of(node) if node else "(empty)")
	var tips: Array = [_problems.get(place.path, ""), _comment_of(place), _describe(place)]
	if node:
		var script: Script = node.get_script()
		row.set_icon(0, Classes.icon_of(node.get_class(), script))
		row.set_icon_max_width(0, get_theme_constant(&"class_icon_size", &"Editor"))
		row.collapsed = folds.is_folded(node)
		tips.append(script.resource_path if script else Classes.help_of(node.get_class()))
	if place.is_left_out:
		tips.push_front(_dim(row, place))
	row.set_tooltip_text(0, "\n".join(tips.filter(func(tip: String) -> bool: return tip != "")))
	if place.path in _problems:
		row.set_custom_color(0, _get_problem_colour())
		var icon := get_theme_icon(
			&"StatusWarning" if is_warning else &"StatusError", &"EditorIcons"
		)
		row.add_button(0, icon, RowButton.PROBLEM, false, _problems[place.path])


## Returns why the node does not run.
func _dim(row: TreeItem, place: Place) -> String:
	row.set_custom_color(0, Color(get_theme_color(&"font_color"), 0.45))
	row.set_icon_modulate(0, Color(Color.WHITE, 0.4))
	if _is_disabled(place):
		var icon := get_theme_icon(&"GuiVisibilityHidden", &"EditorIcons")
		row.add_button(0, icon, RowButton.DISABLED, false, "Disabled. Click to enable.")
		return "Disabled."
	if place.parent.is_left_out:
		return "Left out with the node above it."
	return "Left out, since all that it runs is disabled."


func _is_disabled(place: Place) -> bool:
	return place.node and place.node.get(&"node_disabled")


func _comment_of(place: Place) -> String:
	return place.node.node_comment if place.node and &"node_comment" in place.node else ""


## A node's settings, after its class if a name has taken the place of that.
func _describe(place: Place) -> String:
	if not place.node or not place.parent or not place.node.resource_name.strip_edges():
		return _settings[place.path]
	var words := Summary.title_of(place.node) + Summary.SEPARATOR + _settings[place.path]
	return words.trim_suffix(Summary.SEPARATOR)


# What the tree draws itself lies under the selection's bar, so notes have a layer of their own.
func _note_cell(row: TreeItem, cell: Rect2) -> void:
	_drawn_cells[row] = cell


# A cell has one colour, and a second column would put the settings far from their node.
func _draw_notes(row: TreeItem, cell: Rect2) -> void:
	var place := place_of(row)
	var comment := Summary.one_line(_comment_of(place))
	var strength := 0.6 if place.is_left_out else 1.0
	var font := get_theme_font(&"font")
	var height := get_theme_font_size(&"font_size")
	var pen := cell.position
	pen.x += get_theme_constant(&"class_icon_size", &"Editor") + height * 0.6
	var width := font.get_string_size(row.get_text(0), HORIZONTAL_ALIGNMENT_LEFT, -1, height).x
	if _is_disabled(place):
		var start := Vector2(pen.x - height * 0.2, cell.get_center().y)
		var end := Vector2(minf(start.x + width, cell.end.x), start.y)
		_notes.draw_line(start, end, row.get_custom_color(0), 1.0)
	pen.x += width + height
	for note: Array in [
		[_describe(place), Color(get_theme_color(&"font_color"), 0.65 * strength)],
		[_problems.get(place.path, ""), _get_problem_colour()],
		["# " + comment if comment else "", Color(_get_comment_colour(), strength)],
	]:
		if note[0] and cell.end.x - pen.x > height:
			var line := TextLine.new()
			line.add_string(note[0], font, height)
			line.width = cell.end.x - pen.x
			pen.y = cell.position.y + floorf((cell.size.y - line.get_size().y) / 2.0)
			line.draw(_notes.get_canvas_item(), pen, note[1])
			pen.x += line.get_line_width() + height


func _get_problem_colour() -> Color:
	return get_theme_color(&"warning_color" if is_warning else &"error_color", &"Editor")


func _get_comment_colour() -> Color:
	return get_theme_color(&"success_color", &"Editor").lerp(get_theme_color(&"font_color"), 0.4)


func _on_notes_draw() -> void:
	for row: TreeItem in _shown_cells:
		_draw_notes(row, _shown_cells[row])


func _on_item_collapsed(row: TreeItem) -> void:
	var node := place_of(row).node
	if node and folds.is_folded(node) != row.collapsed:
		folds.set_folded(node, row.collapsed)
		folded.emit()

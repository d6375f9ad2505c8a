@tool
extends Tree
## Shows a `WaryTree`, with each node's settings and problems, and can light up running branches.
## It changes nothing, and needs only `show_tree()`.

const Classes := preload("../common/classes.gd")
const Place := preload("place.gd")
const Summary := preload("../common/summary.gd")

## Whether a `Subtree` has its tree's nodes below it.
var shows_subtrees := false
## One for each row, from the top. The first is the tree itself.
var places: Array[Place] = []

var _rows: Dictionary[String, TreeItem] = {}
var _problems: Dictionary[String, String] = {}
var _settings: Dictionary[String, String] = {}
var _running: Dictionary[String, bool] = {}
var _folded: Dictionary[int, bool] = {}
var _drawn_cells: Dictionary[TreeItem, Rect2] = {}
var _shown_cells: Dictionary[TreeItem, Rect2] = {}
var _notes := Control.new()
var _classes_in_path := RegEx.create_from_string(":\\w+")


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
		var path := _classes_in_path.sub(given, "", true)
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
	row.set_text(0, title if not place.parent else Summary.title_of(node) if node else "(empty)")
	var tips: Array = [_problems.get(place.path, ""), _settings[place.path]]
	if node:
		var script: Script = node.get_script()
		row.set_icon(0, Classes.icon_of(node.get_class(), script))
		row.set_icon_max_width(0, get_theme_constant(&"class_icon_size", &"Editor"))
		row.collapsed = _folded.get(node.get_instance_id(), false)
		tips.append(script.resource_path if script else Classes.help_of(node.get_class()))
	row.set_tooltip_text(0, "\n".join(tips.filter(func(tip: String) -> bool: return tip != "")))
	if place.path in _problems:
		row.set_custom_color(0, get_theme_color(&"error_color", &"Editor"))
		row.add_button(0, get_theme_icon(&"StatusError", &"EditorIcons"), 0, false, tips[0])


# What the tree draws itself lies under the selection's bar, so notes have a layer of their own.
func _note_cell(row: TreeItem, cell: Rect2) -> void:
	_drawn_cells[row] = cell


# A cell has one colour, and a second column would put the settings far from their node.
func _draw_notes(row: TreeItem, cell: Rect2) -> void:
	var path := place_of(row).path
	var font := get_theme_font(&"font")
	var height := get_theme_font_size(&"font_size")
	var pen := cell.position
	pen.x += get_theme_constant(&"class_icon_size", &"Editor") + height * 1.6
	pen.x += font.get_string_size(row.get_text(0), HORIZONTAL_ALIGNMENT_LEFT, -1, height).x
	for note: Array in [
		[_settings[path], Color(get_theme_color(&"font_color"), 0.6)],
		[_problems.get(path, ""), get_theme_color(&"error_color", &"Editor")],
	]:
		if note[0] and cell.end.x - pen.x > height:
			var line := TextLine.new()
			line.add_string(note[0], font, height)
			line.width = cell.end.x - pen.x
			pen.y = cell.position.y + floorf((cell.size.y - line.get_size().y) / 2.0)
			line.draw(_notes.get_canvas_item(), pen, note[1])
			pen.x += line.get_line_width() + height


func _on_notes_draw() -> void:
	for row: TreeItem in _shown_cells:
		_draw_notes(row, _shown_cells[row])


func _on_item_collapsed(row: TreeItem) -> void:
	if place_of(row).node:
		_folded[place_of(row).node.get_instance_id()] = row.collapsed

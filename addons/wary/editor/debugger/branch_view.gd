@tool
extends Tree
## The trees that an agent runs, with the running branch lit. It is built from the game's outline,
## because a tree that was made by a script, or is built in, has no file to show.

enum Column { NODE, SCORE, RUN }

const Breakpoints := preload("breakpoints.gd")
const Classes := preload("../common/classes.gd")
const NodeText := preload("node_text.gd")
const Scores := preload("scores.gd")
const Snapshot := preload("../../debug/snapshot.gd")

const TITLES: PackedStringArray = ["State's tree", "WaryTreeRunner", "Smart object's tree"]
## Of the columns, in unscaled pixels.
const SCORE_WIDTH := 104
const RUN_WIDTH := 124
## Stands for the result of a node that has yet to end its run.
const RUNNING := -1
## The word, icon and theme colour of each result.
const RESULTS: Dictionary[int, Array] = {
	RUNNING: ["Running for", &"Play", &"font_color"],
	Wary.SUCCESS: ["Succeeded after", &"ImportCheck", &"success_color"],
	Wary.FAILURE: ["Failed after", &"ImportFail", &"error_color"],
	Wary.ABORTED: ["Aborted after", &"Stop", &"warning_color"],
}

## The rows that are lit, from the top.
var running: Array[TreeItem] = []

var _breakpoints: Breakpoints
var _ids := []
var _tree_ids := PackedInt64Array()
var _rows: Array[Array] = []


func _init(breakpoints: Breakpoints) -> void:
	_breakpoints = breakpoints
	breakpoints.changed.connect(_mark_breakpoints)
	columns = Column.size()
	hide_root = true
	select_mode = SELECT_ROW
	scroll_horizontal_enabled = false
	size_flags_horizontal = SIZE_EXPAND_FILL
	theme_type_variation = &"TreeSecondary"
	add_theme_constant_override(&"item_margin", _scaled(10))
	set_column_expand(Column.SCORE, false)
	set_column_expand(Column.RUN, false)
	set_column_clip_content(Column.SCORE, true)
	set_column_custom_minimum_width(Column.RUN, _scaled(RUN_WIDTH))
	button_clicked.connect(_toggle_breakpoint.unbind(3))
	item_activated.connect(func() -> void: _toggle_breakpoint(get_selected()))


func _notification(what: int) -> void:
	# Rows keep the colours that they were made with.
	if what == NOTIFICATION_THEME_CHANGED:
		_ids = [null]


func show_snapshot(snapshot: Dictionary, outlines: Dictionary[int, Array]) -> void:
	# Each has an outline's id, and then the indices of its running rows.
	var trees: Array = snapshot.get("trees", [])
	var ids := trees.map(func(tree: PackedInt64Array) -> int: return tree[0])
	var tree_ids: PackedInt64Array = snapshot.get("tree_ids", [])
	if ids != _ids or tree_ids != _tree_ids:
		_ids = ids
		_tree_ids = tree_ids
		_rebuild(ids.map(func(id: int) -> Array: return outlines.get(id, [])))
	var lit: Array[TreeItem] = []
	for lane: int in trees.size():
		var running_rows: PackedInt64Array = trees[lane].slice(1)
		for index: int in _rows[lane].size():
			var row: TreeItem = _rows[lane][index]
			var score: Variant = snapshot.scores[lane].get(index)
			row.set_text(Column.SCORE, "" if score == null else "%.2f" % score)
			_show_run(row, snapshot.runs[lane].get(index, Vector2.ZERO), index in running_rows)
			if index in running_rows:
				lit.append(row)
	if lit != running:
		_light(lit)


static func _scaled(pixels: int) -> int:
	return roundi(pixels * EditorInterface.get_editor_scale())


static func _has_scores(outline: Array) -> bool:
	return outline.any(
		func(node: PackedStringArray) -> bool: return NodeText.type_of(node) == "Score"
	)


func _rebuild(outlines: Array) -> void:
	running.clear()
	_rows.clear()
	clear()
	var score_width := SCORE_WIDTH if outlines.any(_has_scores) else 0
	set_column_custom_minimum_width(Column.SCORE, _scaled(score_width))
	create_item()
	for lane: int in outlines.size():
		_rows.append(_add_outline(lane, outlines[lane]))
	_mark_breakpoints()


func _add_outline(lane: int, outline: Array) -> Array[TreeItem]:
	var rows: Array[TreeItem] = []
	if outline.is_empty():
		return rows
	var heading := create_item()
	heading.set_text(Column.NODE, TITLES[lane])
	heading.set_custom_font(Column.NODE, get_theme_font(&"bold", &"EditorFonts"))
	var colors := Scores.color_choices(outline)
	var by_path: Dictionary[String, TreeItem] = {}
	for node: PackedStringArray in outline:
		var above := node[Snapshot.Row.PATH]
		while above and above not in by_path:
			above = above.left(maxi(above.rfind("/"), 0))
		var row := create_item(by_path.get(above, heading))
		_show_node(row, node)
		row.set_metadata(Column.RUN, _tree_ids[lane])
		row.set_cell_mode(Column.SCORE, TreeItem.CELL_MODE_CUSTOM)
		row.set_text_alignment(Column.SCORE, HORIZONTAL_ALIGNMENT_RIGHT)
		var color: Color = colors.get(rows.size(), Color.GRAY)
		row.set_custom_draw_callback(Column.SCORE, _draw_bar.bind(color))
		by_path[node[Snapshot.Row.PATH]] = row
		rows.append(row)
	return rows


func _show_node(row: TreeItem, node: PackedStringArray) -> void:
	row.set_metadata(Column.NODE, node)
	row.set_text(Column.NODE, NodeText.summarize(node))
	row.set_tooltip_text(Column.NODE, NodeText.describe(node))
	row.set_icon(Column.NODE, Classes.icon_of("Wary" + NodeText.type_of(node)))
	row.set_icon_max_width(Column.NODE, get_theme_constant(&"class_icon_size", &"Editor"))
	if node[Snapshot.Row.DISABLED]:
		var color := Color(get_theme_color(&"font_color"), 0.5)
		row.set_custom_color(Column.NODE, color)
		row.set_custom_color(Column.RUN, color)
		row.set_icon_modulate(Column.NODE, Color(Color.WHITE, 0.4))
		row.set_text(Column.RUN, "disabled")
	else:
		var dot := get_theme_icon(&"Breakpoint", &"EditorIcons")
		row.add_button(Column.RUN, dot, 0, false, "Pause the game when this node is entered.")


# `run` has the last result and the duration.
func _show_run(row: TreeItem, run: Vector2, is_running: bool) -> void:
	if row.get_metadata(Column.NODE)[Snapshot.Row.DISABLED]:
		return
	var look: Array = RESULTS.get(RUNNING if is_running else int(run.x), [])
	var time := NodeText.describe_duration(run.y) if look else ""
	row.set_text(Column.RUN, time)
	row.set_icon(Column.RUN, get_theme_icon(look[1], &"EditorIcons") if look else null)
	row.set_tooltip_text(Column.RUN, "%s %s" % [look[0], time] if look else "No run was recorded.")
	if look:
		row.set_custom_color(Column.RUN, get_theme_color(look[2], &"Editor"))


func _light(lit: Array[TreeItem]) -> void:
	for row: TreeItem in running:
		for column: int in columns:
			row.clear_custom_bg_color(column)
	running = lit
	var color := Color(get_theme_color(&"success_color", &"Editor"), 0.18)
	for row: TreeItem in running:
		for column: int in columns:
			row.set_custom_bg_color(column, color)
	_fold_idle_subtrees()
	if running:
		scroll_to_item(running[-1])


func _draw_bar(row: TreeItem, cell: Rect2, color: Color) -> void:
	if row.get_text(Column.SCORE):
		var size := Vector2(cell.size.x - _scaled(48), _scaled(8))
		var corner := Vector2(cell.position.x + _scaled(2), cell.get_center().y - size.y / 2.0)
		draw_rect(Rect2(corner, size), Color(get_theme_color(&"font_color"), 0.15))
		size.x *= clampf(row.get_text(Column.SCORE).to_float(), 0.0, 1.0)
		draw_rect(Rect2(corner, size), color)


func _has_breakpoint(row: TreeItem) -> bool:
	var path: String = row.get_metadata(Column.NODE)[Snapshot.Row.PATH]
	return not _breakpoints.find(row.get_metadata(Column.RUN), path).is_empty()


func _mark_breakpoints() -> void:
	var on := get_theme_color(&"error_color", &"Editor")
	var off := Color(get_theme_color(&"font_color"), 0.15)
	for rows: Array in _rows:
		for row: TreeItem in rows:
			if row.get_button_count(Column.RUN) > 0:
				row.set_button_color(Column.RUN, 0, on if _has_breakpoint(row) else off)


func _toggle_breakpoint(row: TreeItem) -> void:
	if row and row.get_button_count(Column.RUN) > 0:
		var node: PackedStringArray = row.get_metadata(Column.NODE)
		_breakpoints.toggle(
			row.get_metadata(Column.RUN), node[Snapshot.Row.PATH], NodeText.title_of(node)
		)


# The stock trees are taller than the panel.
func _fold_idle_subtrees() -> void:
	for rows: Array in _rows:
		for row: TreeItem in rows:
			if NodeText.type_of(row.get_metadata(Column.NODE)) == "Subtree":
				row.collapsed = row not in running
		for row: TreeItem in rows:
			if _has_breakpoint(row):
				row.get_parent().uncollapse_tree()

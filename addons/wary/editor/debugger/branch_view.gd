@tool
extends Tree
## The trees that an agent runs, with the running branch lit. It is built from the game's outline,
## because a tree that was made by a script, or is built in, has no file to show.

const Classes := preload("../common/classes.gd")
const Scores := preload("scores.gd")

const TITLES: PackedStringArray = ["State's tree", "WaryTreeRunner", "Smart object's tree"]
## Of the column of scores, in unscaled pixels.
const SCORE_WIDTH := 104

## The rows that are lit, from the top.
var running: Array[TreeItem] = []

var _ids := []
var _rows: Array[Array] = []


func _init() -> void:
	hide_root = true
	scroll_horizontal_enabled = false
	size_flags_horizontal = SIZE_EXPAND_FILL
	theme_type_variation = &"TreeSecondary"
	add_theme_constant_override(&"item_margin", roundi(10 * EditorInterface.get_editor_scale()))


## Each of `trees` has an outline's id, and then the indices of its running rows.
func show_trees(trees: Array, outlines: Dictionary[int, Array]) -> void:
	var ids := trees.map(func(tree: PackedInt64Array) -> int: return tree[0])
	if ids != _ids:
		_ids = ids
		running.clear()
		_rows.clear()
		clear()
		_make_columns(ids.any(func(id: int) -> bool: return _has_scores(outlines.get(id, []))))
		create_item()
		for lane: int in ids.size():
			_rows.append(_add_outline(TITLES[lane], outlines.get(ids[lane], [])))
	var lit: Array[TreeItem] = []
	for lane: int in trees.size():
		for index: int in trees[lane].slice(1):
			if index < _rows[lane].size():
				lit.append(_rows[lane][index])
	if lit == running:
		return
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


## For each of the trees that are shown, the scores by the indices of their rows.
func show_scores(scores: Array) -> void:
	for lane: int in scores.size() if columns > 1 else 0:
		for index: int in scores[lane]:
			if index < _rows[lane].size():
				_rows[lane][index].set_text(1, "%.2f" % scores[lane][index])


static func _has_scores(outline: Array) -> bool:
	return outline.any(func(node: PackedStringArray) -> bool: return node[0].ends_with(":Score"))


func _make_columns(has_scores: bool) -> void:
	columns = 2 if has_scores else 1
	if has_scores:
		set_column_expand(1, false)
		set_column_custom_minimum_width(1, roundi(SCORE_WIDTH * EditorInterface.get_editor_scale()))


func _draw_bar(row: TreeItem, cell: Rect2, color: Color) -> void:
	if row.get_text(1):
		var unit := EditorInterface.get_editor_scale()
		var size := Vector2(cell.size.x - 48.0 * unit, 8.0 * unit)
		var corner := Vector2(cell.position.x + 2.0 * unit, cell.get_center().y - size.y / 2.0)
		draw_rect(Rect2(corner, size), Color(get_theme_color(&"font_color"), 0.15))
		size.x *= clampf(row.get_text(1).to_float(), 0.0, 1.0)
		draw_rect(Rect2(corner, size), color)


func _add_outline(title: String, outline: Array) -> Array[TreeItem]:
	var rows: Array[TreeItem] = []
	if outline.is_empty():
		return rows
	var heading := create_item()
	heading.set_text(0, title)
	heading.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
	var colors := Scores.color_choices(outline)
	var by_path: Dictionary[String, TreeItem] = {}
	for node: PackedStringArray in outline:
		var above := node[0]
		while above and above not in by_path:
			above = above.left(maxi(above.rfind("/"), 0))
		var row := create_item(by_path.get(above, heading))
		var type := node[0].get_slice(":", node[0].count(":"))
		row.set_text(0, "%s   %s" % [type, node[1]] if node[1] else type)
		row.set_metadata(0, type)
		row.set_icon(0, Classes.icon_of("Wary" + type))
		row.set_icon_max_width(0, get_theme_constant(&"class_icon_size", &"Editor"))
		if columns > 1:
			row.set_cell_mode(1, TreeItem.CELL_MODE_CUSTOM)
			row.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
			row.set_custom_draw_callback(1, _draw_bar.bind(colors.get(rows.size(), Color.GRAY)))
		by_path[node[0]] = row
		rows.append(row)
	return rows


# The stock trees are taller than the panel.
func _fold_idle_subtrees() -> void:
	for rows: Array in _rows:
		for row: TreeItem in rows:
			if row.get_metadata(0) == "Subtree":
				row.collapsed = row not in running

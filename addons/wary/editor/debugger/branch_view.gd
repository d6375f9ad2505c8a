@tool
extends Tree
## The trees that an agent runs, with the running branch lit. It is built from the game's outline,
## because a tree that was made by a script, or is built in, has no file to show.

const Classes := preload("../common/classes.gd")

const TITLES: PackedStringArray = ["State's tree", "WaryTreeRunner"]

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
		row.clear_custom_bg_color(0)
	running = lit
	for row: TreeItem in running:
		row.set_custom_bg_color(0, Color(get_theme_color(&"success_color", &"Editor"), 0.18))
	_fold_idle_subtrees()
	if running:
		scroll_to_item(running[-1])


func _add_outline(title: String, outline: Array) -> Array[TreeItem]:
	var rows: Array[TreeItem] = []
	if outline.is_empty():
		return rows
	var heading := create_item()
	heading.set_text(0, title)
	heading.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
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
		by_path[node[0]] = row
		rows.append(row)
	return rows


# The stock trees are taller than the panel.
func _fold_idle_subtrees() -> void:
	for rows: Array in _rows:
		for row: TreeItem in rows:
			if row.get_metadata(0) == "Subtree":
				row.collapsed = row not in running

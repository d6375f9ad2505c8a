@tool
extends "res://support/editing.gd"
## The base of the tests of the tree editor.


func _ready():
	panel = tool("tree").panel


func open_root(root: String) -> WaryTree:
	return await open(write("tree.ron", "(root: %s)" % root))


func check_root(root: String, message := "") -> void:
	var expected := WaryTree.from_ron("(root: %s)" % root)
	check_eq(panel.document.resource.to_ron(), expected.to_ron(), message)


func row(path: String) -> TreeItem:
	return panel.outline.row_at(path)


func select(...paths) -> void:
	panel.outline.grab_focus()
	panel.outline.deselect_all()
	panel.outline.set_selected(row(paths[0]), 0)
	for path in paths:
		row(path).select(0)
	await ticks(1)


## Types in the palette and presses Enter.
func add(search: String) -> void:
	panel.palette.search.text = search
	panel.palette.search.text_changed.emit(search)
	panel.palette.search.text_submitted.emit(search)
	panel.palette.search.clear()
	await ticks(1)


## A point of a row, from 0 at its top to 1 at its bottom.
func point(path: String, share := 0.5) -> Vector2:
	var area: Rect2 = panel.outline.get_item_area_rect(row(path))
	return area.position + area.size * Vector2(0.5, share)


## Returns whether the drop was taken.
func drop(data, path: String, share: float) -> bool:
	var is_taken: bool = panel.outline._can_drop_data(point(path, share), data)
	if is_taken:
		panel.outline._drop_data(point(path, share), data)
	await ticks(1)
	return is_taken


func drag(from: Array, to: String, share: float) -> bool:
	await select.callv(from)
	return await drop(panel.outline._get_drag_data(point(from[0])), to, share)

@tool
extends VBoxContainer
## The searchable list of what can be added to a tree, with help for the selected entry.

signal chosen(kind: Kind)

const Classes := preload("../common/classes.gd")
const Icons := preload("../common/icons.gd")
const Kind := preload("kind.gd")

var search := LineEdit.new()
var list := Tree.new()
var help := RichTextLabel.new()

var _kinds: Array[Kind] = []
var _folded: Dictionary[String, bool] = {}


func _ready() -> void:
	var unit := EditorInterface.get_editor_scale()
	custom_minimum_size.x = 230 * unit
	search.placeholder_text = "Search nodes"
	search.clear_button_enabled = true
	Icons.keep(search, &"Search", &"right_icon")
	search.text_changed.connect(_fill.unbind(1))
	search.text_submitted.connect(_choose.unbind(1))
	search.gui_input.connect(_on_search_input)
	list.hide_root = true
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.theme_type_variation = &"TreeSecondary"
	list.size_flags_vertical = SIZE_EXPAND_FILL
	list.item_selected.connect(_show_help)
	list.item_activated.connect(_choose)
	list.item_collapsed.connect(_on_group_folded)
	list.set_drag_forwarding(_drag_kind, Callable(), Callable())
	help.bbcode_enabled = true
	help.custom_minimum_size.y = 68 * unit
	for control: Control in [search, list, help]:
		add_child(control)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_on_files_changed)
	visibility_changed.connect(_update)


func get_kinds() -> Array[Kind]:
	if _kinds.is_empty():
		_kinds = Kind.list()
	return _kinds


func _on_files_changed() -> void:
	_kinds = []
	_update.call_deferred()


func _update() -> void:
	if is_visible_in_tree():
		_fill()


func _fill() -> void:
	list.clear()
	var root := list.create_item()
	var best: TreeItem
	var best_rank := 0
	for role: String in Classes.ROLES:
		var group: TreeItem = null
		for kind: Kind in get_kinds():
			var rank := _rank(kind)
			if kind.role != role or rank == 0:
				continue
			if not group:
				group = _add_group(root, role + "s")
			var row := group.create_child()
			row.set_text(0, kind.title)
			row.set_icon(0, kind.get_icon())
			row.set_icon_max_width(0, get_theme_constant(&"class_icon_size", &"Editor"))
			row.set_tooltip_text(0, kind.help)
			row.set_metadata(0, kind)
			if search.text and rank > best_rank:
				best = row
				best_rank = rank
	if best:
		_select(best)
	_show_help()


func _add_group(root: TreeItem, title: String) -> TreeItem:
	var group := root.create_child()
	group.set_text(0, title)
	group.set_selectable(0, false)
	group.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
	group.collapsed = not search.text and _folded.get(title, false)
	return group


## How well a kind answers the search. 0 is not at all.
func _rank(kind: Kind) -> int:
	var wanted := search.text.to_lower().replace(" ", "").replace("_", "")
	var title := kind.title.to_lower().replace(" ", "")
	if not wanted or title == wanted:
		return 4
	if wanted in title:
		return 3 if title.begins_with(wanted) else 2
	return int(kind.help.containsn(search.text.strip_edges()))


func _select(row: TreeItem) -> void:
	row.select(0)
	list.scroll_to_item(row)


func _selected() -> Kind:
	return list.get_selected().get_metadata(0) if list.get_selected() else null


func _show_help() -> void:
	var text := "Double-click a node to add it, or drag it into the tree."
	if _selected():
		text = _selected().help
	elif list.get_root().get_child_count() == 0:
		text = "No node matches. Try another word."
	var names := RegEx.create_from_string("`([^`]*)`")
	help.text = names.sub(text.replace("[", "[lb]"), "[b]$1[/b]", true)


func _choose() -> void:
	if _selected():
		chosen.emit(_selected())


func _on_search_input(event: InputEvent) -> void:
	var is_down := event.is_action_pressed(&"ui_down", true)
	if not (is_down or event.is_action_pressed(&"ui_up", true)):
		return
	var row := list.get_selected() if list.get_selected() else list.get_root()
	while row and (row == list.get_selected() or not row.get_metadata(0)):
		row = row.get_next_visible() if is_down else row.get_prev_visible()
	if row:
		_select(row)
	search.accept_event()


func _on_group_folded(group: TreeItem) -> void:
	if not search.text:
		_folded[group.get_text(0)] = group.collapsed


func _drag_kind(at: Vector2) -> Variant:
	var row := list.get_item_at_position(at)
	if not row or not row.get_metadata(0):
		return null
	var preview := Label.new()
	preview.text = row.get_text(0)
	list.set_drag_preview(preview)
	return {type = "wary_kind", kind = row.get_metadata(0)}

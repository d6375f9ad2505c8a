@tool
extends Tree
## What an agent does, knows and has near it. Rows are reused, so scrolling and folding last.

signal key_chosen(key: String)

var duties: TreeItem
var opinions: TreeItem
var crimes: TreeItem
var memory: TreeItem
var passages: TreeItem
var blackboard: TreeItem


func _init() -> void:
	columns = 2
	hide_root = true
	select_mode = SELECT_ROW
	scroll_horizontal_enabled = false
	size_flags_horizontal = SIZE_EXPAND_FILL
	theme_type_variation = &"TreeSecondary"
	item_activated.connect(func() -> void: _choose(get_selected()))
	button_clicked.connect(_choose.unbind(3))
	create_item()
	duties = create_item()
	duties.set_text(0, "Duties")
	opinions = create_item()
	opinions.set_text(0, "Targets nearby")
	crimes = create_item()
	crimes.set_text(0, "Known crimes")
	memory = create_item()
	memory.set_text(0, "Memory")
	passages = create_item()
	passages.set_text(0, "Doors, ladders and lifts")
	blackboard = create_item()
	blackboard.set_text(0, "Blackboard")


func show_snapshot(snapshot: Dictionary) -> void:
	# A lone runner has none.
	memory.visible = snapshot.is_empty() or "memories" in snapshot
	_fill(duties, snapshot.get("duties", []))
	duties.visible = duties.get_child_count() > 0
	_fill_with_sentences(opinions, snapshot.get("opinions", []))
	_fill_with_sentences(crimes, snapshot.get("crimes", []))
	var rows := []
	for trace: Dictionary in snapshot.get("memories", []):
		rows.append([trace.target, "in sight" if trace.in_sight else "out of sight"])
		rows.append(["    last known at", trace.position])
		for field: String in ["awareness", "confidence", "threat"]:
			rows.append(["    " + field, "%.2f" % trace[field]])
	for point: String in snapshot.get("points", []):
		rows.append(["Point of interest", point])
	if snapshot.get("cover"):
		rows.append(["Cover", snapshot.cover])
	_fill(memory, rows)
	_fill(passages, snapshot.get("passages", []))
	passages.visible = passages.get_child_count() > 0
	var keys: Dictionary = snapshot.get("blackboard", {})
	_fill(blackboard, keys.keys().map(func(key: String) -> Array: return [key, keys[key]]))


## Gives each key a button to edit it, or takes those away.
func offer_edits(can_edit: bool) -> void:
	for row: TreeItem in blackboard.get_children():
		if not can_edit:
			row.clear_buttons()
		elif row.get_button_count(1) == 0:
			row.add_button(1, get_theme_icon(&"Edit", &"EditorIcons"), 0, false, "Edit this value.")
			row.set_button_color(1, 0, Color(Color.WHITE, 0.5))


func _choose(row: TreeItem) -> void:
	if row and row.get_button_count(1) > 0:
		key_chosen.emit(row.get_text(0))


func _fill_with_sentences(section: TreeItem, rows: Array) -> void:
	_fill(section, rows)
	section.visible = not rows.is_empty()
	for row: TreeItem in section.get_children():
		row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)


func _fill(section: TreeItem, rows: Array) -> void:
	section.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
	section.set_text(1, "" if rows else "empty")
	while section.get_child_count() > rows.size():
		section.get_child(-1).free()
	while section.get_child_count() < rows.size():
		section.create_child()
	for i: int in rows.size():
		for column: int in 2:
			section.get_child(i).set_text(column, rows[i][column])

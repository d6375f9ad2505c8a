@tool
extends Tree
## An agent's changes of state with their reasons, newest first. Clicking one goes to it.

signal scrubbed(time: float)

const Track := preload("track.gd")

const MOST_ROWS := 200

var _changes: Array[Dictionary] = []


func _init() -> void:
	columns = 2
	hide_root = true
	hide_folding = true
	select_mode = SELECT_ROW
	allow_reselect = true
	scroll_horizontal_enabled = false
	size_flags_vertical = SIZE_EXPAND_FILL
	theme_type_variation = &"TreeSecondary"
	set_column_expand(0, false)
	set_column_custom_minimum_width(0, roundi(64 * EditorInterface.get_editor_scale()))
	item_selected.connect(func() -> void: scrubbed.emit(get_selected().get_metadata(0).time))
	resized.connect(_on_resized)
	create_item()


func show_changes(track: Track, time: float) -> void:
	var changes: Array[Dictionary] = []
	if track:
		changes = track.changes.slice(-MOST_ROWS)
	if changes != _changes:
		_changes = changes
		clear()
		create_item()
		for change: Dictionary in changes:
			_add_row(change)
	var current := track.change_at(time) if track else {}
	for row: TreeItem in get_root().get_children():
		if is_same(row.get_metadata(0), current) and not row.is_selected(0):
			set_block_signals(true)
			row.select(0)
			set_block_signals(false)
			scroll_to_item(row)


func _add_row(change: Dictionary) -> void:
	var row := create_item(get_root(), 0)
	row.set_metadata(0, change)
	row.set_text(0, "%.1f s" % change.time)
	row.set_custom_color(0, Track.color_of(change.state).lerp(get_theme_color(&"font_color"), 0.5))
	row.set_text(1, Track.put_in_words(change))
	row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)


# A Tree wraps its text as it draws, so the first drawing at a new width has the old row heights.
func _on_resized() -> void:
	if is_inside_tree() and not get_tree().process_frame.is_connected(queue_redraw):
		get_tree().process_frame.connect(queue_redraw, CONNECT_ONE_SHOT)

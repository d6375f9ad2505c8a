@tool
extends VBoxContainer
## The agents and lone runners, each with its state at the time shown, and a filter.

signal picked(id: int)
signal filtered

const Recording := preload("recording.gd")
const Track := preload("track.gd")

var filter := LineEdit.new()
var items := ItemList.new()

var _ids: Array[int] = []
var _shown: Array[String] = []
var _order: Array[int] = []
var _sorted_hash := 0
var _swatch := GradientTexture2D.new()


func _init() -> void:
	var editor_scale := EditorInterface.get_editor_scale()
	custom_minimum_size.x = 200 * editor_scale
	size_flags_vertical = SIZE_EXPAND_FILL
	filter.placeholder_text = "Filter by name or state"
	filter.clear_button_enabled = true
	filter.text_changed.connect(filtered.emit.unbind(1))
	add_child(filter)
	items.size_flags_vertical = SIZE_EXPAND_FILL
	items.theme_type_variation = &"ItemListSecondary"
	items.item_selected.connect(func(index: int) -> void: picked.emit(_ids[index]))
	add_child(items)
	_swatch.gradient = Gradient.new()
	_swatch.gradient.colors = [Color.WHITE, Color.WHITE]
	_swatch.width = roundi(10 * editor_scale)
	_swatch.height = _swatch.width


## Touches only the rows that differ, since there may be a thousand.
func show_agents(recording: Recording, time: float, picked_id: int) -> void:
	_sort(recording)
	var words := filter.text.split(" ", false)
	var ids: Array[int] = []
	var changes: Array[Dictionary] = []
	for id: int in _order:
		var track := recording.tracks[id]
		var change := track.change_at(time)
		if change and (words.is_empty() or _has_all(track.path + " " + change.name, words)):
			ids.append(id)
			changes.append(change)
	if ids != _ids:
		_ids = ids
		items.item_count = ids.size()
		items.deselect_all()
		_shown.clear()
		_shown.resize(ids.size())
	for i: int in ids.size():
		var path := recording.tracks[ids[i]].path
		if _shown[i] != path + changes[i].name:
			_shown[i] = path + changes[i].name
			items.set_item_text(i, "%s: %s" % [path.get_file(), changes[i].name])
			items.set_item_tooltip(i, path)
			items.set_item_icon(i, _swatch)
			items.set_item_icon_modulate(i, Track.color_of(changes[i].state))
	if picked_id in ids and not items.is_selected(ids.find(picked_id)):
		items.select(ids.find(picked_id))
		items.ensure_current_is_visible()


## The agent in the top row, or 0.
func get_first() -> int:
	return _ids[0] if _ids else 0


static func _has_all(text: String, words: PackedStringArray) -> bool:
	for word: String in words:
		if not text.containsn(word):
			return false
	return true


func _sort(recording: Recording) -> void:
	var tracks := recording.tracks
	var ids := tracks.keys()
	if ids.hash() != _sorted_hash:
		_sorted_hash = ids.hash()
		_order.assign(ids)
		_order.sort_custom(
			func(a: int, b: int) -> bool:
				return tracks[a].path.naturalcasecmp_to(tracks[b].path) < 0
		)

@tool
extends HSplitContainer
## The debugger's tab: one agent of a recording, now or at a time in the past.

signal message_made(message: String, value: Variant)

const AgentList := preload("agent_list.gd")
const BranchView := preload("branch_view.gd")
const ChangeList := preload("change_list.gd")
const KnowledgeView := preload("knowledge_view.gd")
const Meter := preload("meter.gd")
const Recording := preload("recording.gd")
const Timeline := preload("timeline.gd")
const Track := preload("track.gd")

## A snapshot that is older than this, in seconds, is said to be so.
const STALE := 0.5
## Reports can come in every frame, and a long list is slow to go through.
const REFRESH_INTERVAL := 0.1
## In a tab that is narrower than this, in unscaled pixels, the memory goes over the tree.
const NARROW := 1100.0

var recording := Recording.new()
var agents := AgentList.new()
var timeline := Timeline.new()
var heading := Label.new()
var meter := Meter.new()
var changes := ChangeList.new()
var knowledge := KnowledgeView.new()
var branches := BranchView.new()
var record_button := CheckButton.new()
var live_button := Button.new()

var _status := Label.new()
var _details := SplitContainer.new()
var _picked := 0
var _scrubbed_time := 0.0
var _is_connected := false
var _refresh_in := 0.0


func _init() -> void:
	name = "Wary"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	agents.picked.connect(pick)
	agents.filtered.connect(_invalidate)
	timeline.scrubbed.connect(scrub)
	changes.scrubbed.connect(scrub)
	heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var story := _group(VBoxContainer.new(), [heading, meter, changes])
	story.size_flags_stretch_ratio = 0.75
	knowledge.size_flags_vertical = SIZE_EXPAND_FILL
	branches.size_flags_vertical = SIZE_EXPAND_FILL
	resized.connect(_on_resized)
	var views := _group(HSplitContainer.new(), [story, _group(_details, [knowledge, branches])])
	views.size_flags_vertical = SIZE_EXPAND_FILL
	_group(self, [agents, _group(VBoxContainer.new(), [_make_bar(), timeline, views])])


func _process(delta: float) -> void:
	_refresh_in -= delta
	if _refresh_in <= 0.0 and is_visible_in_tree():
		_refresh_in = INF
		_refresh()


## Drops the recording, since a new one begins.
func restart() -> void:
	recording = Recording.new()
	live_button.button_pressed = true
	pick(_picked)


## Whether the game's reporter is listening.
func set_connected(is_now_connected: bool) -> void:
	_is_connected = is_now_connected
	_send("record", record_button.button_pressed)


func add_report(report: Dictionary) -> void:
	recording.add_report(report)
	_refresh_in = minf(_refresh_in, REFRESH_INTERVAL)


func pick(id: int) -> void:
	_picked = id
	_send("pick", id)


func scrub(time: float) -> void:
	_scrubbed_time = time
	live_button.button_pressed = false
	_invalidate()


## Goes to the picked agent's next change, or with -1 to the one before.
func step(direction: int) -> void:
	var track: Track = recording.tracks.get(_picked)
	if not track:
		return
	var index := Track.index_at(track.changes, get_time() + (0.0 if direction > 0 else -0.001))
	index += maxi(direction, 0)
	if index >= 0 and index < track.changes.size():
		scrub(track.changes[index].time)


## The time that is shown.
func get_time() -> float:
	if live_button.button_pressed:
		return recording.end
	return clampf(_scrubbed_time, recording.start, recording.end)


static func _group(container: Container, children: Array[Control]) -> Container:
	container.size_flags_horizontal = SIZE_EXPAND_FILL
	for child: Control in children:
		container.add_child(child)
	return container


func _make_bar() -> Container:
	var settings := EditorInterface.get_editor_settings()
	record_button.text = "Record"
	record_button.tooltip_text = "While this is off, the debugger costs the game nothing."
	record_button.button_pressed = settings.get_project_metadata("wary", "record", true)
	record_button.toggled.connect(_on_record_toggled)
	var buttons: Array[Control] = [record_button]
	for entry: Array in [[-1, "Previous change"], [1, "Next change"]]:
		var button := Button.new()
		button.text = entry[1]
		button.theme_type_variation = &"FlatButton"
		button.pressed.connect(step.bind(entry[0]))
		buttons.append(button)
	live_button.text = "Live"
	live_button.tooltip_text = "Follow the end of the recording."
	live_button.theme_type_variation = &"FlatButton"
	live_button.toggle_mode = true
	live_button.button_pressed = true
	live_button.pressed.connect(_on_live_pressed)
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_status.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	buttons.append_array([live_button, _status])
	return _group(HBoxContainer.new(), buttons)


func _invalidate() -> void:
	_refresh_in = 0.0


func _send(message: String, value: Variant) -> void:
	if _is_connected:
		message_made.emit(message, value)
	_invalidate()


func _on_resized() -> void:
	var is_narrow := size.x < NARROW * EditorInterface.get_editor_scale()
	if _details.vertical != is_narrow:
		_details.vertical = is_narrow
		_details.split_offset = 0


func _on_record_toggled(is_on: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("wary", "record", is_on)
	_send("record", is_on)


func _on_live_pressed() -> void:
	_scrubbed_time = recording.end
	_invalidate()


func _refresh() -> void:
	var time := get_time()
	agents.show_agents(recording, time, _picked)
	if _picked not in recording.tracks and agents.get_first():
		pick(agents.get_first())
	var track: Track = recording.tracks.get(_picked)
	var change := track.change_at(time) if track else {}
	var snapshot := track.snapshot_at(time) if change.get("state", -1) >= 0 else {}
	var color := Track.color_of(change.get("state", -1))
	heading.text = _describe(track, change, snapshot) if change else ""
	meter.show_level(snapshot.get("level", 0.0), snapshot.get("thresholds", []), color)
	timeline.show_track(recording, track, time)
	changes.show_changes(track, time)
	knowledge.show_snapshot(snapshot)
	branches.show_trees(snapshot.get("trees", []), recording.outlines)
	branches.show_scores(snapshot.get("scores", []))
	_status.text = _describe_status(snapshot)


func _describe(track: Track, change: Dictionary, snapshot: Dictionary) -> String:
	var text := "%s: %s for %.1f s" % [track.path.get_file(), change.name, get_time() - change.time]
	if snapshot:
		text += ", meter %.2f, health %d%%" % [snapshot.level, roundi(snapshot.health * 100)]
		text += ", " + snapshot.condition if snapshot.get("condition") else ""
		text += ", target " + snapshot.target if snapshot.target else ""
	return text


func _describe_status(snapshot: Dictionary) -> String:
	if recording.tracks.is_empty():
		if not record_button.button_pressed:
			return "Recording is off."
		return "Waiting for an agent." if _is_connected else "Run a scene that has an agent."
	var text := "%.1f s of %.1f s" % [get_time(), recording.end]
	if snapshot and get_time() - snapshot.time > STALE:
		text = "Details are from %.1f s.   %s" % [snapshot.time, text]
	return text if _is_connected else "The game has stopped.   " + text

@tool
extends HSplitContainer
## The debugger's tab: one agent of a recording, now or at a time in the past.

signal message_made(message: String, data: Array)

const AgentList := preload("agent_list.gd")
const BranchView := preload("branch_view.gd")
const BreakpointList := preload("breakpoint_list.gd")
const Breakpoints := preload("breakpoints.gd")
const ChangeList := preload("change_list.gd")
const KeyEditor := preload("key_editor.gd")
const KnowledgeView := preload("knowledge_view.gd")
const Meter := preload("meter.gd")
const Recording := preload("recording.gd")
const RunBar := preload("run_bar.gd")
const Timeline := preload("timeline.gd")
const Track := preload("track.gd")

## A snapshot that is older than this, in seconds, is said to be so.
const STALE := 0.5
## Reports can come in every frame, and a long list is slow to go through.
const REFRESH_INTERVAL := 0.1
## In a tab that is less than this many times as wide as high, the changes go over the memory.
const NARROW := 2.2

var recording := Recording.new()
var agents := AgentList.new()
var timeline := Timeline.new()
var heading := Label.new()
var meter := Meter.new()
var changes := ChangeList.new()
var knowledge := KnowledgeView.new()
var key_editor := KeyEditor.new()
var branches: BranchView
var breakpoint_list: BreakpointList
var run_bar := RunBar.new()
var record_button := CheckButton.new()
var live_button := Button.new()
var status := Label.new()

var _breakpoints: Breakpoints
var _story := VBoxContainer.new()
var _details := SplitContainer.new()
var _picked := 0
var _scrubbed_time := 0.0
var _is_connected := false
var _is_paused := false
# Why Wary has paused the game. It is empty if something else has.
var _pause_reason := ""
var _refresh_in := 0.0


func _init(breakpoints: Breakpoints) -> void:
	name = "Wary"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_breakpoints = breakpoints
	breakpoints.changed.connect(_send_breakpoints)
	branches = BranchView.new(breakpoints)
	breakpoint_list = BreakpointList.new(breakpoints)
	run_bar.message_made.connect(_send)
	key_editor.message_made.connect(_send)
	knowledge.key_chosen.connect(func(key: String) -> void: key_editor.open(_picked, key))
	agents.picked.connect(pick)
	agents.filtered.connect(_invalidate)
	timeline.scrubbed.connect(scrub)
	changes.scrubbed.connect(scrub)
	heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	heading.mouse_filter = MOUSE_FILTER_PASS
	_group(_story, [meter, changes])
	var mind := _group(VBoxContainer.new(), [knowledge, key_editor])
	for control: Control in [_story, mind, knowledge]:
		control.size_flags_vertical = SIZE_EXPAND_FILL
	theme_changed.connect(_invalidate)
	resized.connect(_on_resized)
	var views := _group(HSplitContainer.new(), [_group(_details, [_story, mind]), branches])
	views.size_flags_vertical = SIZE_EXPAND_FILL
	var lists := _group(VBoxContainer.new(), [agents, breakpoint_list])
	lists.size_flags_horizontal = SIZE_FILL
	_group(self, [lists, _group(VBoxContainer.new(), [_make_bar(), timeline, heading, views])])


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
	_send_settings()
	set_paused(false)


## Whether the game is held by Godot's debugger, for any reason.
func set_paused(is_now_paused: bool) -> void:
	_is_paused = is_now_paused and _is_connected
	if not is_now_paused:
		_pause_reason = ""
	elif _pause_reason:
		# Godot is about to turn to its Stack Trace tab.
		_bring_forward.call_deferred()
	run_bar.show_state(_is_recording(), _is_paused)
	_invalidate()


## The game is about to pause, with `count` agents at breakpoints. `id` is at that with `title`.
func show_stop(id: int, title: String, count: int) -> void:
	_pause_reason = "Paused"
	live_button.button_pressed = true
	if count > 0:
		_pause_reason = "Paused at " + title
		_pause_reason += " (%d agents)" % count if count > 1 else ""
		agents.filter.clear()
		pick(id)


func add_report(report: Dictionary) -> void:
	recording.add_report(report)
	_refresh_in = minf(_refresh_in, REFRESH_INTERVAL)


func pick(id: int) -> void:
	if id != _picked:
		key_editor.hide()
	_picked = id
	_send("pick", [id])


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
	var buttons: Array[Control] = [record_button, run_bar, VSeparator.new()]
	for entry: Array in [[-1, "Previous change", &"Back"], [1, "Next change", &"Forward"]]:
		var button := Button.new()
		button.tooltip_text = entry[1]
		theme_changed.connect(
			func() -> void: button.icon = get_theme_icon(entry[2], &"EditorIcons")
		)
		button.theme_type_variation = &"FlatButton"
		button.pressed.connect(step.bind(entry[0]))
		buttons.append(button)
	live_button.text = "Live"
	live_button.tooltip_text = "Follow the end of the recording."
	live_button.theme_type_variation = &"FlatButton"
	live_button.toggle_mode = true
	live_button.button_pressed = true
	live_button.pressed.connect(_on_live_pressed)
	status.size_flags_horizontal = SIZE_EXPAND_FILL
	status.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	buttons.append_array([live_button, status])
	return _group(HBoxContainer.new(), buttons)


func _invalidate() -> void:
	_refresh_in = 0.0


func _is_recording() -> bool:
	return _is_connected and record_button.button_pressed


func _bring_forward() -> void:
	show()
	var above := get_parent()
	while above and above is not EditorDock:
		above = above.get_parent()
	if above:
		above.make_visible()


func _send(message: String, data: Array) -> void:
	if _is_connected:
		message_made.emit(message, data)
	_invalidate()


func _send_settings() -> void:
	_send("record", [record_button.button_pressed])
	_send_breakpoints()


func _send_breakpoints() -> void:
	_send("breakpoints", [_breakpoints.all])


func _on_resized() -> void:
	var is_narrow := size.x < NARROW * size.y
	_details.size_flags_stretch_ratio = 0.7 if is_narrow else 1.5
	_story.size_flags_stretch_ratio = 0.6 if is_narrow else 1.3
	if _details.vertical != is_narrow:
		_details.vertical = is_narrow
		_details.split_offset = 0


func _on_record_toggled(is_on: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("wary", "record", is_on)
	_breakpoints.share_with_games()
	_send_settings()
	run_bar.show_state(_is_recording(), _is_paused)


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
	heading.tooltip_text = heading.text
	meter.visible = "level" in snapshot
	meter.show_level(snapshot.get("level", 0.0), snapshot.get("thresholds", []), color)
	timeline.show_track(recording, track, time)
	changes.show_changes(track, time)
	knowledge.show_snapshot(snapshot)
	var can_edit := _is_recording() and live_button.button_pressed and not snapshot.is_empty()
	knowledge.offer_edits(can_edit)
	key_editor.visible = key_editor.visible and can_edit
	branches.show_snapshot(snapshot, recording.outlines)
	breakpoint_list.show_game(track.snapshot_at(INF) if track else {}, recording.tree_ids.keys())
	status.text = _describe_status(snapshot)


func _describe(track: Track, change: Dictionary, snapshot: Dictionary) -> String:
	var text := "%s: %s for %.1f s" % [track.path.get_file(), change.name, get_time() - change.time]
	if "level" in snapshot:
		text += ", meter %.2f, health %d%%" % [snapshot.level, roundi(snapshot.health * 100)]
		text += ", " + snapshot.condition if snapshot.get("condition") else ""
		text += ", target " + snapshot.target if snapshot.target else ""
	return text


func _describe_status(snapshot: Dictionary) -> String:
	if recording.tracks.is_empty():
		if not record_button.button_pressed:
			return "Recording is off."
		return (
			"Waiting for an agent."
			if _is_connected
			else "Run a scene that has an agent or a runner."
		)
	# One tick must show as a change.
	var text := (
		("%.2f s of %.2f s" if _is_paused else "%.1f s of %.1f s") % [get_time(), recording.end]
	)
	if snapshot and get_time() - snapshot.time > STALE:
		text = "Details are from %.1f s.   %s" % [snapshot.time, text]
	if _is_paused:
		return "%s.   %s" % [_pause_reason if _pause_reason else "Paused by Godot's debugger", text]
	return text if _is_connected else "The game has stopped.   " + text

@tool
extends Control
## An agent's states as bands of colour, under a graph of its meter and of any utility scores.
## Dragging picks a time.

signal scrubbed(time: float)

const Recording := preload("recording.gd")
const Scores := preload("scores.gd")
const Track := preload("track.gd")

## A short recording is stretched over no less than this many seconds.
const LEAST_SPAN := 10.0
## In unscaled pixels: its own height, and what scores add.
const HEIGHT := 68.0
const SCORES_HEIGHT := 40.0

## As `Scores.list_lines()` gives them.
var score_lines := []

var _recording := Recording.new()
var _track: Track
var _time := 0.0


func _init() -> void:
	custom_minimum_size.y = HEIGHT * EditorInterface.get_editor_scale()
	focus_mode = FOCUS_ALL
	clip_contents = true
	mouse_default_cursor_shape = CURSOR_HSIZE


func _gui_input(event: InputEvent) -> void:
	# A quick tap's press can come with an empty mask.
	var is_click: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	if is_click or event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		scrubbed.emit(_time_at(event.position.x))
	elif event.is_action_pressed(&"ui_left", true):
		scrubbed.emit(_time - 0.1)
	elif event.is_action_pressed(&"ui_right", true):
		scrubbed.emit(_time + 0.1)
	else:
		return
	accept_event()


func _get_tooltip(at: Vector2) -> String:
	var change := _track.change_at(_time_at(at.x)) if _track else {}
	return Track.put_in_words(change) if change else ""


func _draw() -> void:
	var font := get_theme_font(&"font", &"Label")
	var height := roundi(get_theme_font_size(&"font_size", &"Label") * 0.85)
	var ink := get_theme_color(&"font_color", &"Label")
	var ruler := size.y - height * 1.4
	var bands := ruler - height * 1.5
	draw_rect(Rect2(Vector2.ZERO, size), get_theme_color(&"dark_color_2", &"Editor"))
	var step := 1 if _span() < 20.0 else 5
	for second: int in range(ceili(_recording.start / step) * step, _time_at(size.x) + 1, step):
		var x := _x_of(second)
		draw_line(Vector2(x, 0), Vector2(x, size.y), Color(ink, 0.1))
		var pen := Vector2(x + 3, size.y - height * 0.3)
		draw_string(
			font, pen, "%d s" % second, HORIZONTAL_ALIGNMENT_LEFT, -1, height, Color(ink, 0.6)
		)
	if _track:
		_draw_states(bands, ruler, font, height)
		_draw_meter(bands - 2.0, ink)
		_draw_scores(bands - 2.0)
	var cursor := clampf(_x_of(_time), 1.0, size.x - 1.0)
	var accent := get_theme_color(&"accent_color", &"Editor")
	draw_line(Vector2(cursor, 0), Vector2(cursor, size.y), accent, 3.0)


func show_track(recording: Recording, track: Track, time: float) -> void:
	_recording = recording
	_track = track
	_time = time
	score_lines = Scores.list_lines(track.snapshots, recording.outlines) if track else []
	var height := HEIGHT + (SCORES_HEIGHT if score_lines else 0.0)
	custom_minimum_size.y = height * EditorInterface.get_editor_scale()
	queue_redraw()


func _span() -> float:
	return maxf(_recording.end - _recording.start, LEAST_SPAN)


func _x_of(time: float) -> float:
	return (time - _recording.start) / _span() * size.x


func _time_at(x: float) -> float:
	return _recording.start + x / maxf(size.x, 1.0) * _span()


func _draw_states(top: float, bottom: float, font: Font, height: int) -> void:
	var changes := _track.changes
	for i: int in changes.size():
		if changes[i].state < 0:
			continue
		var left := maxf(_x_of(changes[i].time), 0.0)
		var right := _x_of(changes[i + 1].time if i + 1 < changes.size() else _recording.end)
		var band := Rect2(left, top, maxf(right - left - 1.0, 1.0), bottom - top)
		draw_rect(band, Track.color_of(changes[i].state))
		var text: String = changes[i].name
		if font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, height).x + 6 < band.size.x:
			var pen := Vector2(left + 4, bottom - height * 0.4)
			draw_string(font, pen, text, HORIZONTAL_ALIGNMENT_LEFT, -1, height, Color.BLACK)


func _draw_meter(bottom: float, ink: Color) -> void:
	var points := PackedVector2Array()
	for snapshot: Dictionary in _track.snapshots:
		if "level" in snapshot:
			points.append(Vector2(_x_of(snapshot.time), lerpf(bottom, 3.0, snapshot.level)))
	if points.size() > 1:
		draw_polyline(points, ink, 1.0, true)


func _draw_scores(bottom: float) -> void:
	# A weight can take a score above 1.
	var highest := 1.0
	for line: Dictionary in score_lines:
		for point: Vector2 in line.points:
			highest = maxf(highest, point.y)
	for line: Dictionary in score_lines:
		var points := PackedVector2Array()
		for point: Vector2 in line.points:
			points.append(Vector2(_x_of(point.x), lerpf(bottom, 3.0, point.y / highest)))
		if points.size() > 1:
			draw_polyline(points, line.color, 1.0, true)

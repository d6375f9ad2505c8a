@tool
extends RefCounted
## Draws on a viewport's overlay, in sizes that follow the editor's scale.

const INK := Color(0.06, 0.07, 0.09)
const PAPER := Color(INK, 0.85)
const HANDLE := Color(1.0, 0.45, 0.3)
const DASH := 6.0
## How many lines a caption may move to get clear of others.
const MOST_SHIFTS := 3

var _canvas: Control
var _scale := EditorInterface.get_editor_scale()
var _font := EditorInterface.get_editor_theme().get_font(&"bold", &"EditorFonts")
var _font_size := roundi(12.0 * _scale)
## How far up from the bottom the legends so far reach.
var _legends_height := 0.0
var _captions: Array[Rect2] = []


func _init(canvas: Control) -> void:
	_canvas = canvas


## Fills a polygon all of which can be seen from its first point.
func fan(points: PackedVector2Array, color: Color) -> void:
	var indices := PackedInt32Array()
	for index: int in range(2, points.size()):
		indices.append_array([0, index - 1, index])
	if indices:
		var item := _canvas.get_canvas_item()
		RenderingServer.canvas_item_add_triangle_array(item, indices, points, [color])


func line(points: PackedVector2Array, color: Color, width: float, is_dashed := false) -> void:
	if not is_dashed:
		_canvas.draw_polyline(points, color, width * _scale, true)
		return
	var dashes := PackedVector2Array()
	for index: int in range(1, points.size()):
		var from := points[index - 1]
		var step := points[index] - from
		# A line that passes the camera can be millions of pixels long.
		var count := clampi(roundi(step.length() / (2.0 * DASH * _scale)), 1, 100)
		for dash: int in count:
			dashes.append_array([from + step * dash / count, from + step * (dash + 0.55) / count])
	_canvas.draw_multiline(dashes, color, width * _scale, true)


func arrowhead(tip: Vector2, direction: Vector2, color: Color) -> void:
	var back := direction.normalized() * -11.0 * _scale
	fan([tip, tip + back.rotated(0.45), tip + back * 0.7, tip + back.rotated(-0.45)], color)


func dot(at: Vector2, color: Color, radius: float, text := "") -> void:
	_canvas.draw_circle(at, (radius + 1.0) * _scale, Color(INK, color.a), true, -1.0, true)
	_canvas.draw_circle(at, radius * _scale, color, true, -1.0, true)
	if text:
		_write(at - Vector2(_width_of(text) / 2.0, 0.0), text, INK)


func handle(at: Vector2) -> void:
	dot(at, Color.WHITE, 5.5)
	_canvas.draw_circle(at, 3.5 * _scale, HANDLE, true, -1.0, true)


func padlock(at: Vector2, color: Color) -> void:
	var case := Rect2(at + Vector2(-6, -2) * _scale, Vector2(12, 9) * _scale)
	var shackle := at + Vector2(0, -4) * _scale
	_canvas.draw_circle(at, 11.0 * _scale, PAPER, true, -1.0, true)
	_canvas.draw_arc(shackle, 3.5 * _scale, 0.8 * PI, 2.2 * PI, 12, color, 1.5 * _scale, true)
	_canvas.draw_rect(case, color)
	_canvas.draw_circle(case.get_center(), 1.5 * _scale, INK, true, -1.0, true)


## Text to the right of a point.
func label(at: Vector2, color: Color, text: String) -> void:
	_draw_label(_box_of(text, at + Vector2(12, -9) * _scale), color, text)


## Lines of text above a point. One that would cover an earlier caption goes above that.
func caption(at: Vector2, color: Color, text: String) -> void:
	var rows := text.split("\n")
	rows.reverse()
	at.y -= 8.0 * _scale
	for row: String in rows:
		var box := _box_of(row, at)
		box.position -= box.size * Vector2(0.5, 1.0)
		if box.intersects(Rect2(Vector2.ZERO, _canvas.size)):
			for shift: int in MOST_SHIFTS:
				if _captions.any(box.grow(-1.0).intersects):
					box.position.y -= box.size.y
			_captions.append(box)
			_draw_label(box, color, row)
		at.y = box.position.y


## A row of named colours in the bottom left corner, above any drawn before.
func legend(title: String, entries: Dictionary[String, Color]) -> void:
	var height := 26.0 * _scale
	var gap := 12.0 * _scale
	_legends_height += height + 4.0 * _scale
	var at := Vector2(3.0 * gap, _canvas.size.y - _legends_height - gap / 2.0)
	var width := _width_of(title) + 2.0 * gap
	for text: String in entries:
		width += _width_of(text) + 2.5 * gap
	_canvas.draw_rect(Rect2(at - Vector2(gap, height / 2.0), Vector2(width, height)), PAPER)
	_write(at, title, Color.WHITE)
	at.x += _width_of(title) + gap
	for text: String in entries:
		_canvas.draw_rect(Rect2(at - Vector2(0.0, gap / 2.0), Vector2(gap, gap)), entries[text])
		_write(at + Vector2(1.5 * gap, 0.0), text, Color.LIGHT_GRAY)
		at.x += _width_of(text) + 2.5 * gap


func _box_of(text: String, corner: Vector2) -> Rect2:
	return Rect2(corner, Vector2(8.0 * _scale + _width_of(text), 18.0 * _scale))


func _draw_label(box: Rect2, color: Color, text: String) -> void:
	_canvas.draw_rect(box, PAPER)
	_write(Vector2(box.position.x + 4.0 * _scale, box.get_center().y), text, color)


func _width_of(text: String) -> float:
	return _font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, _font_size).x


func _write(left: Vector2, text: String, color: Color) -> void:
	var baseline := (left + Vector2(0.0, _font_size * 0.36)).round()
	_canvas.draw_string(_font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, _font_size, color)

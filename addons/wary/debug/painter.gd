extends RefCounted
## Draws shapes and text on a canvas item for one frame, keeping texts off each other.

const Lens := preload("lens.gd")
const Sketch := preload("sketch.gd")

const FONT_SIZE := 13
const LINE_HEIGHT := 16.0
const BACKING := Color(0.04, 0.05, 0.08, 0.88)
const INK := Color("e8ecf2")
const MOST_TEXTS := 120

var _item: CanvasItem
var _font := ThemeDB.fallback_font
var _taken: Array[Rect2] = []


func _init(item: CanvasItem) -> void:
	_item = item


func draw_shape(shape: Dictionary, lens: Lens) -> void:
	if shape.form in [Sketch.Form.LINE, Sketch.Form.DASHES]:
		var ends := lens.project_line(shape.points)
		if ends and shape.form == Sketch.Form.LINE:
			_item.draw_multiline(ends, shape.color, shape.size, true)
		elif ends:
			# An end near the camera's plane is far off the screen, and would take endless dashes.
			var dash := maxf(5.0, ends[0].distance_to(ends[1]) / 200.0)
			_item.draw_dashed_line(ends[0], ends[1], shape.color, shape.size, dash)
	elif shape.form == Sketch.Form.FAN:
		var points := PackedVector2Array(shape.points.map(lens.project))
		var rim := Color(shape.color, shape.color.a * 0.15)
		var fade := PackedColorArray([shape.color, rim, rim])
		for i: int in range(1, points.size() - 1):
			if (points[0] + points[i] + points[i + 1]).is_finite():
				_item.draw_primitive([points[0], points[i], points[i + 1]], fade, [])
	elif shape.form != Sketch.Form.CAPTION:
		for point: Variant in shape.points:
			var at := lens.project(point)
			if lens.screen.has_point(at) and at.is_finite():
				draw_mark(shape.form, at, shape.color, shape.size)


func draw_mark(form: Sketch.Form, at: Vector2, color: Color, size: float) -> void:
	var x := Vector2(size, 0)
	var y := Vector2(0, size)
	match form:
		Sketch.Form.DOT:
			_item.draw_circle(at, size, color)
		Sketch.Form.RING:
			_item.draw_circle(at, size, color, false, 1.5, true)
		Sketch.Form.SQUARE:
			_item.draw_rect(Rect2(at - x - y, (x + y) * 2.0), color)
		Sketch.Form.CROSS:
			_item.draw_multiline([at - x - y, at + x + y, at - x + y, at + x - y], color, 1.5, true)
		Sketch.Form.DIAMOND:
			_item.draw_polyline([at - x, at - y, at + x, at + y, at - x], color, 2.0, true)
		Sketch.Form.FAN:
			_item.draw_primitive([at - x, at + x - y, at + x + y], [color], [])
		_:
			_item.draw_line(at - x, at + x, color, 2.0)


## Writes beside a mark, unless other text is there.
func draw_caption(text: String, at: Vector2, color: Color) -> void:
	_write_caption(text, Rect2(at + Vector2(9, -LINE_HEIGHT / 2.0), measure([text])), color)


## Writes by a line, on whichever side has room.
func draw_line_caption(text: String, ends: PackedVector2Array, color: Color) -> void:
	var box := Rect2(ends[0], Vector2.ZERO).expand(ends[1])
	var size := measure([text])
	var middle := box.get_center() - size / 2.0
	var reach := (box.size + size) / 2.0 + Vector2(10, 8)
	var sides: Array[Vector2] = [Vector2.DOWN, Vector2.UP, Vector2.RIGHT, Vector2.LEFT]
	if box.size.y > box.size.x:
		sides.reverse()
	for side: Vector2 in sides:
		var area := Rect2(middle + side * reach, size)
		if _item.get_viewport_rect().encloses(area) and _write_caption(text, area, color):
			return


## Draws lines of text on a card above a point, over a meter if `thresholds` has any.
func draw_card(
	lines: PackedStringArray, at: Vector2, color: Color, level: float, thresholds: Array
) -> void:
	var size := measure(lines) + Vector2(10, 11 if thresholds else 4)
	var area := Rect2((at - Vector2(size.x / 2.0, size.y + 28.0)).round(), size)
	var screen := _item.get_viewport_rect()
	area.position = area.position.min(screen.end - size).max(screen.position)
	var tries := 4 if thresholds else 1
	while not claim(area):
		tries -= 1
		if tries == 0:
			return
		area.position.y -= size.y + 2.0
	_item.draw_line(at, Vector2(area.get_center().x, area.end.y), Color(color, 0.7))
	_item.draw_rect(area, BACKING)
	for i: int in lines.size():
		write(lines[i], area.position + Vector2(5, 2 + i * LINE_HEIGHT), INK if i else _lift(color))
	if thresholds:
		var bar := Rect2(area.position.x + 5, area.end.y - 7, size.x - 10, 4)
		_item.draw_rect(bar, Color(INK, 0.2))
		_item.draw_rect(Rect2(bar.position, bar.size * Vector2(level, 1)), color)
		for threshold: float in thresholds:
			var x := bar.size.x * minf(threshold, 1.0) - 1.0
			_item.draw_rect(Rect2(bar.position + Vector2(x, -1), Vector2(1, 6)), INK)


func write(text: String, corner: Vector2, color: Color) -> void:
	var pen := (corner + Vector2(0, FONT_SIZE - 0.5)).round()
	_item.draw_string(_font, pen, text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE, color)


func measure(lines: PackedStringArray) -> Vector2:
	var width := 0.0
	for line: String in lines:
		width = maxf(width, _font.get_string_size(line, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE).x)
	return Vector2(width, lines.size() * LINE_HEIGHT)


## Reserves room for text, if it is free.
func claim(area: Rect2) -> bool:
	if _taken.size() >= MOST_TEXTS or _taken.any(area.intersects):
		return false
	_taken.append(area)
	return true


func _write_caption(text: String, area: Rect2, color: Color) -> bool:
	if not claim(area):
		return false
	_item.draw_rect(area.grow_individual(2, 0, 2, 0), Color(BACKING, 0.7 * color.a))
	write(text, area.position, _lift(color))
	return true


# Pure red and blue are hard to read on the dark backing.
static func _lift(color: Color) -> Color:
	return color.lightened(0.3)

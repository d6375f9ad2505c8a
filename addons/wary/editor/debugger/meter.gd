@tool
extends Control
## An agent's meter, with its three thresholds marked.

const NAMES: PackedStringArray = ["Suspicious", "Alerted", "Combat"]

var level := 0.0

var _thresholds := PackedFloat32Array()
var _color: Color


func _init() -> void:
	custom_minimum_size.y = 28 * EditorInterface.get_editor_scale()


func _draw() -> void:
	if _thresholds.is_empty():
		return
	var font := get_theme_font(&"font", &"Label")
	var height := roundi(get_theme_font_size(&"font_size", &"Label") * 0.85)
	var ink := get_theme_color(&"font_color", &"Label")
	var bar := Vector2(size.x, size.y * 0.35)
	draw_rect(Rect2(Vector2.ZERO, bar), Color(ink, 0.15))
	draw_rect(Rect2(Vector2.ZERO, bar * Vector2(level, 1)), _color)
	var left := 0.0
	for i: int in _thresholds.size():
		var x := minf(_thresholds[i], 1.0) * (size.x - 1.0)
		draw_line(Vector2(x, 0), Vector2(x, size.y), ink)
		var text := "%s %s" % [NAMES[i], String.num(_thresholds[i], 2)]
		var room := x - left - 4.0
		if font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, height).x > room:
			text = String.num(_thresholds[i], 2)
		if room > height:
			var pen := Vector2(left, size.y - 3)
			draw_string(font, pen, text, HORIZONTAL_ALIGNMENT_RIGHT, room, height, Color(ink, 0.7))
		left = x


func show_level(new_level: float, thresholds: PackedFloat32Array, color: Color) -> void:
	level = new_level
	_thresholds = thresholds
	_color = color
	queue_redraw()

@tool
@icon("../icons/status_indicator.svg")
class_name WaryStatusIndicator
extends Control
## Shows the player's status by a word, a color and a shape, and the disguise that it wears.
##
## With no [member target] it finds this peer's own player. It draws nothing while there is none,
## and redraws only when something changes. Its texts and the disguise's name are translated, and
## the theme's [Label] font is used.

const _PlayerFinder := preload("player_finder.gd")
const _BACKGROUND := Color(0.05, 0.06, 0.11, 0.9)
const _DISGUISE_COLOR := Color(0.86, 0.88, 0.94)
const _DISGUISE_SCALE := 0.75

## The body that has the [WaryTarget3D] or [WaryTarget2D], or that node itself. With none, or once
## it is freed, this peer's own player.
@export var target: Node:
	set(value):
		target = value
		_attach()
## The color of each status. With none, the defaults.
@export var palette: WaryPalette:
	set(value):
		if palette:
			palette.changed.disconnect(queue_redraw)
		palette = value
		if palette:
			palette.changed.connect(queue_redraw)
		queue_redraw()
## Whether the name of the disguise is written under the status.
@export var show_disguise: bool = true:
	set(value):
		show_disguise = value
		_refresh()
## The size of the status's word. Everything else is in proportion.
@export_range(8, 64, 1, "or_greater", "suffix:px") var font_size: int = 20:
	set(value):
		if value >= 4 and value <= 256:
			font_size = value
			_refresh()
		else:
			var text := 'WaryStatusIndicator "%s": font_size is %s, and is ignored. Give 4 to 256.'
			push_error(text % [name, value])

@export_group("Texts")
## The word for [constant Wary.STATUS_UNNOTICED], beside a ring.
@export var unnoticed_text: String = "Unnoticed":
	set(value):
		unnoticed_text = value
		_refresh()
## The word for [constant Wary.STATUS_TRESPASSING], beside a barred square.
@export var trespassing_text: String = "Trespassing":
	set(value):
		trespassing_text = value
		_refresh()
## The word for [constant Wary.STATUS_SUSPICIOUS], beside an eye.
@export var suspicious_text: String = "Suspicious":
	set(value):
		suspicious_text = value
		_refresh()
## The word for [constant Wary.STATUS_COMPROMISED], beside a warning triangle.
@export var compromised_text: String = "Compromised":
	set(value):
		compromised_text = value
		_refresh()
## The word for [constant Wary.STATUS_HUNTED], beside a crosshair.
@export var hunted_text: String = "Hunted":
	set(value):
		hunted_text = value
		_refresh()

var _shown: Node
var _finder: _PlayerFinder
var _warned_id: int = 0
var _default_palette := WaryPalette.new()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


# A script that extends this one may replace _enter_tree(), but not _notification().
func _notification(what: int) -> void:
	if what == NOTIFICATION_POST_ENTER_TREE:
		_attach()
	elif what == NOTIFICATION_TRANSLATION_CHANGED or what == NOTIFICATION_THEME_CHANGED:
		_refresh()


func _get_configuration_warnings() -> PackedStringArray:
	if is_instance_valid(target) and _find_under(target) == null:
		var text := 'Its target "%s" has no WaryTarget3D or WaryTarget2D. Add one, or clear target.'
		return [text % target.name]
	return []


# It has room for every word, so that a change of status moves nothing else in the HUD.
func _get_minimum_size() -> Vector2:
	var width: float = _measure(get_disguise_text(), _get_disguise_size())
	for text: String in _get_texts():
		width = maxf(width, _measure(atr(text), font_size))
	return Vector2(width + font_size * 3.2, font_size * (2.8 if show_disguise else 2.2)).ceil()


func _draw() -> void:
	if get_shown_target() == null and not Engine.is_editor_hint():
		return
	var color: Color = get_color()
	var plate := StyleBoxFlat.new()
	plate.bg_color = _BACKGROUND
	plate.set_corner_radius_all(roundi(font_size * 0.4))
	draw_style_box(plate, Rect2(Vector2.ZERO, size))
	var centre := Vector2(font_size * 1.3, size.y / 2.0)
	_draw_symbol(get_status(), centre, font_size * 0.75, color)

	var disguise: String = get_disguise_text()
	var start := Vector2(font_size * 2.5, centre.y)
	if disguise:
		_write(
			disguise, start + Vector2.DOWN * font_size * 0.6, _get_disguise_size(), _DISGUISE_COLOR
		)
		start.y -= font_size * 0.5
	_write(get_status_text(), start, font_size, color)


## Returns the [WaryTarget3D] or [WaryTarget2D] whose status is shown, or null.
func get_shown_target() -> Node:
	return _shown if is_instance_valid(_shown) and _shown.is_inside_tree() else null


## Returns the [code]Wary.STATUS_…[/code] constant that is shown. With no target it is Unnoticed.
func get_status() -> int:
	return _shown.get_status() if get_shown_target() else Wary.STATUS_UNNOTICED


## Returns the status's word, translated.
func get_status_text() -> String:
	return atr(_get_texts()[get_status()])


## Returns the disguise's name, translated. It is empty if none is worn or shown.
func get_disguise_text() -> String:
	return atr(_shown.disguise) if show_disguise and get_shown_target() else ""


## Returns the color of the word and the shape.
func get_color() -> Color:
	return (palette if palette else _default_palette).get_status_color(get_status())


## Draws the shape of a [code]Wary.STATUS_…[/code] constant. Override it for a look of your own.
func _draw_symbol(status: int, centre: Vector2, radius: float, color: Color) -> void:
	var fit := Transform2D(0.0, Vector2.ONE * radius, 0.0, centre)
	var width: float = radius * 0.13
	var stroke := func(points: PackedVector2Array) -> void:
		draw_polyline(fit * points, color, width, true)
	var spot := func(place: Vector2, share: float) -> void:
		draw_circle(fit * place, radius * share, color, true, -1.0, true)
	match status:
		Wary.STATUS_UNNOTICED:
			draw_circle(centre, radius * 0.75, color, false, width, true)
		Wary.STATUS_TRESPASSING:
			draw_rect(fit * Rect2(-0.75, -0.75, 1.5, 1.5), color, false, width, true)
			stroke.call([Vector2(-0.75, 0.75), Vector2(0.75, -0.75)])
		Wary.STATUS_SUSPICIOUS:
			for side: float in [-0.6, 0.6]:
				var lid := PackedVector2Array()
				for step: int in range(-8, 9):
					lid.append(Vector2(step / 8.0, side * (1.0 - step * step / 64.0)))
				stroke.call(lid)
			spot.call(Vector2.ZERO, 0.28)
		Wary.STATUS_COMPROMISED:
			var foot := Vector2(0.0, 0.75)
			stroke.call([foot, Vector2(-0.92, 0.75), Vector2(0.0, -0.8), Vector2(0.92, 0.75), foot])
			stroke.call([Vector2(0.0, -0.25), Vector2(0.0, 0.22)])
			spot.call(Vector2(0.0, 0.46), 0.08)
		Wary.STATUS_HUNTED:
			draw_circle(centre, radius * 0.7, color, false, width, true)
			for way: Vector2 in [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]:
				stroke.call([way * 0.4, way * 1.05])
			spot.call(Vector2.ZERO, 0.12)


# The place is the middle of the text's left edge.
func _write(text: String, place: Vector2, text_size: int, color: Color) -> void:
	var font: Font = get_theme_font(&"font", &"Label")
	place.y += (font.get_ascent(text_size) - font.get_descent(text_size)) / 2.0
	draw_string(font, place.round(), text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, text_size, color)


func _measure(text: String, text_size: int) -> float:
	var font: Font = get_theme_font(&"font", &"Label")
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, text_size).x


func _get_disguise_size() -> int:
	return roundi(font_size * _DISGUISE_SCALE)


# In the order of the constants.
func _get_texts() -> PackedStringArray:
	return [unnoticed_text, trespassing_text, suspicious_text, compromised_text, hunted_text]


func _find_under(node: Node) -> Node:
	if node is WaryTarget3D or node is WaryTarget2D:
		return node
	var type: String = "WaryTarget2D" if node is Node2D else "WaryTarget3D"
	return node.find_children("*", type, true, false).pop_front()


func _attach() -> void:
	if not is_inside_tree():
		return
	var has_target: bool = is_instance_valid(target)
	if has_target or _finder == null:
		_show(_find_under(target) if has_target else null)
	if has_target:
		_watch_target()
	if Engine.is_editor_hint():
		update_configuration_warnings()
		return
	if has_target and _finder:
		_finder.found.disconnect(_show)
		_finder.queue_free()
		_finder = null
	elif not has_target and _finder == null:
		_finder = _PlayerFinder.new()
		_finder.found.connect(_show)
		add_child(_finder, false, INTERNAL_MODE_BACK)
	if has_target and _shown == null:
		_warn_if_empty.call_deferred()


# The body may be freed, or be given its target node later.
func _watch_target() -> void:
	for change: Signal in [target.tree_exited, target.child_order_changed]:
		if not change.is_connected(_attach):
			change.connect(_attach, CONNECT_DEFERRED)


func _warn_if_empty() -> void:
	if is_inside_tree() and is_instance_valid(target) and _warned_id != target.get_instance_id():
		for warning: String in _get_configuration_warnings():
			_warned_id = target.get_instance_id()
			push_warning('WaryStatusIndicator "%s": %s' % [name, warning])


func _show(next: Node) -> void:
	if is_instance_valid(_shown):
		for change: Signal in _get_changes(_shown):
			change.disconnect(_refresh)
	_shown = next
	if next:
		for change: Signal in _get_changes(next):
			change.connect(_refresh)
	_refresh()


func _get_changes(node: Node) -> Array[Signal]:
	return [node.status_changed, node.disguise_changed, node.tree_entered, node.tree_exited]


func _refresh(..._arguments: Array) -> void:
	update_minimum_size()
	queue_redraw()

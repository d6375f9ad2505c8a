@tool
extends RefCounted
## Where the boxes go. A chart stores no positions: those that the user has chosen are kept with the
## editor's own notes on the project.

const Model := preload("model.gd")

## From calm to alarmed.
const COLUMNS := [
	[Model.ANY],
	["idle", "patrol"],
	["suspicious", "alerted"],
	["combat", "searching"],
	["fleeing", "disabled"],
	[Model.REST],
]
const LEAST_WIDTH := 940.0
const GAP := Vector2(64, 36)
## The room that a frame takes round a state and those nested under it.
const FRAME := Vector2(28, 56)
const SECTION := "wary_chart_positions"

var _model: Model
var _sizes: Dictionary[String, Vector2]
var _positions: Dictionary[String, Vector2] = {}
var _unit := EditorInterface.get_editor_scale()


static func recall(chart: WaryStateChart) -> Dictionary:
	var settings := EditorInterface.get_editor_settings()
	return (
		settings.get_project_metadata(SECTION, chart.resource_path, {})
		if chart.resource_path
		else {}
	)


static func remember(chart: WaryStateChart, chosen: Dictionary) -> void:
	if chart.resource_path and chosen != recall(chart):
		EditorInterface.get_editor_settings().set_project_metadata(
			SECTION, chart.resource_path, chosen
		)


## A position for each box of these sizes. Those in `chosen` move only to make room.
func arrange(
	model: Model, sizes: Dictionary[String, Vector2], chosen: Dictionary
) -> Dictionary[String, Vector2]:
	_model = model
	_sizes = sizes
	var unplaced := model.children_of("").map(func(box: Model.Box) -> String: return box.key)
	var columns := COLUMNS.map(func(column: Array) -> Array: return column.filter(_is_used))
	var bounds := Rect2()
	var drop := 0.0
	for column: Array in columns.filter(func(keys: Array) -> bool: return not keys.is_empty()):
		var is_lone := column.size() == 1 and _model.children_of(column[0]).is_empty()
		var left := bounds.end.x + GAP.x * _unit if bounds.has_area() else 0.0
		var pen := Vector2(left, drop if is_lone else 0.0)
		for key: String in column:
			bounds = bounds.merge(_place(key, pen))
			pen.y = _place(key, pen).end.y + GAP.y * _unit
			unplaced.erase(key)
		# Every other lone box is lower, so that wires which skip it pass above it.
		drop = 0.0 if drop else _sizes[column[0]].y + GAP.y * _unit
	_shelve(unplaced, bounds)
	if chosen:
		_fit_round(chosen)
	return _positions


## Whether a box has wires or nested states.
func _is_used(key: String) -> bool:
	for box: Model.Box in _model.boxes.values():
		if box.parent == key:
			return true
		for transition: WaryTransition in box.transitions:
			if key in [box.key, String(transition.to)]:
				return true
	return false


## Puts boxes in rows below the rest.
func _shelve(keys: Array, bounds: Rect2) -> void:
	var width := maxf(bounds.size.x, LEAST_WIDTH * _unit)
	var gap := GAP.y * _unit
	var pen := Vector2(0.0, bounds.end.y + gap)
	for key: String in keys:
		if _place(key, pen).end.x > width:
			pen = Vector2(0.0, bounds.end.y + gap / 2.0)
		var taken := _place(key, pen)
		bounds = bounds.merge(taken)
		pen.x = taken.end.x + gap


## Nested states stand below their parent, indented. Returns the room that they all take.
func _place(key: String, corner: Vector2) -> Rect2:
	var children := _model.children_of(key)
	var inset := FRAME * _unit if children else Vector2.ZERO
	_positions[key] = corner + inset
	var taken := Rect2(corner, inset + _sizes[key])
	for child: Model.Box in children:
		var pen := Vector2(_positions[key].x + inset.x, taken.end.y + GAP.y * _unit)
		taken = taken.merge(_place(child.key, pen))
	return taken.grow_individual(0.0, 0.0, inset.x, inset.x)


func _fit_round(chosen: Dictionary) -> void:
	var automatic := _positions.duplicate()
	for key: String in _positions:
		var parent := _model.boxes[key].parent
		var offset: Vector2 = _positions[parent] - automatic[parent] if parent else Vector2.ZERO
		_positions[key] = chosen.get(key, automatic[key] + offset)
	var keys := _positions.keys()
	keys.sort_custom(func(a: String, b: String) -> bool: return _positions[a] < _positions[b])
	var taken: Array[Rect2] = []
	for key: String in keys:
		var area := Rect2(_positions[key], _sizes[key])
		while taken.any(area.intersects):
			var push := taken[taken.find_custom(area.intersects)].end - area.position
			area.position[push.min_axis_index()] += minf(push.x, push.y) + GAP.y * _unit
		_positions[key] = area.position
		taken.append(area)

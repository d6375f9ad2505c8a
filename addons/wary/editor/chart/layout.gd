@tool
extends RefCounted
## Where the boxes go. A chart stores no positions: those that the user has chosen are kept with the
## editor's own notes on the project.

const Model := preload("model.gd")

## From calm to alarmed.
const COLUMNS := [
	["idle", "patrol"],
	["suspicious", "alerted"],
	["combat", "searching"],
	["fleeing", "disabled"],
	[Model.ANY, Model.REST],
]
const GAP := Vector2(70, 24)
## The room that a frame takes round a state and those nested under it.
const FRAME := Vector2(16, 44)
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


## A position for each box of these sizes. Those in `chosen` stay, and the rest keep clear of them.
func arrange(
	model: Model, sizes: Dictionary[String, Vector2], chosen: Dictionary
) -> Dictionary[String, Vector2]:
	_model = model
	_sizes = sizes
	var strays := model.children_of("").map(func(box: Model.Box) -> String: return box.key)
	for column: Array in COLUMNS:
		strays = strays.filter(func(key: String) -> bool: return key not in column)
	var left := 0.0
	for column: Array in COLUMNS + [strays]:
		var pen := Vector2(left, 0.0)
		for key: String in column:
			var taken := _place(key, pen)
			pen.y = taken.end.y + GAP.y * _unit
			left = maxf(left, taken.end.x + GAP.x * _unit)
	if chosen:
		_fit_round(chosen)
	return _positions


## Nested states stand in a column to the right of their parent.
func _place(key: String, corner: Vector2) -> Rect2:
	var children := _model.children_of(key)
	var inset := FRAME * _unit if children else Vector2.ZERO
	_positions[key] = corner + inset
	var taken := Rect2(corner, inset + _sizes[key])
	var pen := Vector2(taken.end.x + GAP.x * _unit, _positions[key].y)
	for child: Model.Box in children:
		var below := _place(child.key, pen)
		pen.y = below.end.y + GAP.y * _unit
		taken = taken.merge(below)
	return taken.grow_individual(0.0, 0.0, inset.x, inset.x)


func _fit_round(chosen: Dictionary) -> void:
	var taken: Array[Rect2] = []
	var automatic := _positions.duplicate()
	for key: String in _positions:
		if key in chosen:
			_positions[key] = chosen[key]
			taken.append(Rect2(chosen[key], _sizes[key]))
	for key: String in _positions:
		if key in chosen:
			continue
		var parent := _model.boxes[key].parent
		if parent:
			_positions[key] += _positions[parent] - automatic[parent]
		while taken.any(Rect2(_positions[key], _sizes[key]).grow(8.0).intersects):
			_positions[key].y += GAP.y * _unit
		taken.append(Rect2(_positions[key], _sizes[key]))

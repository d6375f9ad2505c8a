@tool
extends RefCounted
## Where the boxes go, with room between them for wires.

const Lanes := preload("lanes.gd")
const Model := preload("model.gd")
const Router := preload("router.gd")

## From calm to alarmed.
const COLUMNS := [
	[Model.ANY],
	["idle", "patrol"],
	["suspicious", "alerted"],
	["combat", "searching"],
	["fleeing", "disabled", Model.REST],
]
const LEAST_WIDTH := 940.0
## Nested states start another column below this.
const MOST_HEIGHT := 620.0
const GAP := 48.0
## The room that a frame takes round a state and those nested under it.
const FRAME := Vector2(44, 48)
## A stored position beyond this is a mistake, and too coarse to draw.
const FARTHEST := 100000.0

var _model: Model
var _sizes: Dictionary[String, Vector2]
var _positions: Dictionary[String, Vector2] = {}
var _unit := EditorInterface.get_editor_scale()
var _gap := GAP * _unit


## The positions that a chart stores, in this editor's pixels.
static func read(chart: WaryStateChart) -> Dictionary:
	var positions := {}
	for key: Variant in chart.layout:
		var stored: Variant = chart.layout[key]
		if stored is Vector2 and stored.length() < FARTHEST:
			positions[str(key)] = (stored * EditorInterface.get_editor_scale()).round()
	return positions


## Positions as a chart stores them, which is the same at any scale of the editor.
static func to_stored(positions: Dictionary) -> Dictionary:
	var stored := {}
	for key: String in positions:
		stored[key] = (positions[key] / EditorInterface.get_editor_scale()).round()
	return stored


## A position for each box of these sizes. Those in `chosen` move only to make room.
func arrange(
	model: Model, sizes: Dictionary[String, Vector2], chosen: Dictionary
) -> Dictionary[String, Vector2]:
	_model = model
	_sizes = sizes
	var unplaced := _keys_under("")
	var columns: Array[Rect2] = []
	var before := []
	var right := 0.0
	for listed: Array in COLUMNS:
		var keys := listed.filter(_is_used)
		if keys.is_empty():
			continue
		var column := Rect2(right + _channel(before, keys) if columns else 0.0, 0.0, 0.0, 0.0)
		for key: String in keys:
			var lanes := Vector2(0.0, _count_lanes(before, []) if column.has_area() else 0)
			column = column.merge(_place(key, _below(column) + lanes * Lanes.PITCH * _unit / 2.0))
			unplaced.erase(key)
		columns.append(column)
		right = column.end.x
		before = keys
	_shelve(unplaced, columns)
	if chosen:
		_take(chosen)
		_separate("")
	for key: String in _positions:
		_positions[key] = _positions[key].round()
	return _positions


func _keys_under(key: String) -> Array:
	return _model.children_of(key).map(func(box: Model.Box) -> String: return box.key)


## Whether a box has wires or nested states.
func _is_used(key: String) -> bool:
	for box: Model.Box in _model.boxes.values():
		if box.parent == key:
			return true
		for transition: WaryTransition in box.transitions:
			if key in [box.key, String(transition.to)]:
				return true
	return false


func _channel(left: Array, right: Array) -> float:
	return _gap + _count_lanes(left, right) * Lanes.PITCH * _unit


## Between two columns runs a wire for each state that the one leads to or the other has.
func _count_lanes(left: Array, right: Array) -> int:
	var targets := {}
	for box: Model.Box in _model.boxes.values():
		var is_left := left.any(func(key: String) -> bool: return _model.is_within(box.key, key))
		for transition: WaryTransition in box.transitions:
			if is_left or String(transition.to) in right:
				targets[transition.to] = true
	return targets.size()


func _below(column: Rect2) -> Vector2:
	return Vector2(column.position.x, column.end.y + (_gap if column.has_area() else 0.0))


## Puts boxes under short columns where they fit, and otherwise in rows below everything.
func _shelve(keys: Array, columns: Array[Rect2]) -> void:
	var bounds := Rect2()
	for column: Rect2 in columns:
		bounds = bounds.merge(column)
	var bottom := bounds.end.y + _gap
	var shelved := []
	for key: String in keys:
		var fits := func(column: Rect2) -> bool:
			var area := _place(key, _below(column))
			return area.end.y <= bottom and area.end.x <= column.end.x
		var index := columns.rfind_custom(fits)
		if index < 0:
			shelved.append(key)
		else:
			columns[index] = columns[index].merge(_place(key, _below(columns[index])))
			bounds = bounds.merge(columns[index])
	var width := maxf(bounds.size.x, LEAST_WIDTH * _unit)
	var pen := _below(bounds)
	for key: String in shelved:
		if _place(key, pen).end.x > width:
			pen = _below(bounds)
		bounds = bounds.merge(_place(key, pen))
		pen.x += _area_of(key).size.x + _gap


## Nested states stand below their parent, and then beside it. Returns the room that they all take.
func _place(key: String, corner: Vector2) -> Rect2:
	var children := _keys_under(key)
	_positions[key] = corner + (FRAME * _unit if children else Vector2.ZERO)
	var column := Rect2(_positions[key], _sizes[key])
	var stacked := []
	for child: String in children:
		var area := _place(child, _below(column))
		if stacked and area.end.y - column.position.y > MOST_HEIGHT * _unit:
			var left := column.end.x + _channel(stacked, [child])
			column = Rect2(left, column.position.y, 0.0, 0.0)
			area = Rect2(column.position, area.size)
			_move(child, column.position - _area_of(child).position)
			stacked = []
		column = column.merge(area)
		stacked.append(child)
	return _area_of(key)


## A box, or the frame round it and those nested under it.
func _area_of(key: String) -> Rect2:
	var area := Rect2(_positions[key], _sizes[key])
	var children := _keys_under(key)
	for child: String in children:
		area = area.merge(_area_of(child))
	var inset := FRAME * _unit if children else Vector2.ZERO
	return area.grow_individual(inset.x, inset.y, inset.x, inset.x)


func _move(key: String, by: Vector2) -> void:
	for other: String in _positions:
		if _model.is_within(other, key):
			_positions[other] += by


## A nested box that has no position of its own goes with its parent.
func _take(chosen: Dictionary, parent := "") -> void:
	for key: String in _keys_under(parent):
		_move(key, chosen.get(key, _positions[key]) - _positions[key])
		_take(chosen, key)


## Pushes apart what is nested under a state, or with no key under none, until wires can pass.
func _separate(parent: String) -> void:
	var keys := _keys_under(parent)
	var areas := {}
	for key: String in keys:
		_separate(key)
		areas[key] = _area_of(key)
	keys.sort_custom(
		func(a: String, b: String) -> bool: return areas[a].position < areas[b].position
	)
	var taken: Array[Rect2] = []
	if parent:
		taken.append(Rect2(_positions[parent], _sizes[parent]))
	var least := 2.0 * (Router.CLEARANCE + 1.0) * _unit
	for key: String in keys:
		var area: Rect2 = areas[key]
		while taken.any(area.grow(least).intersects):
			var push := taken[taken.find_custom(area.grow(least).intersects)].end - area.position
			var axis := push.min_axis_index()
			area.position[axis] += push[axis] + (_gap if axis == Vector2.AXIS_Y else 2.0 * _gap)
		_move(key, area.position - areas[key].position)
		taken.append(area)

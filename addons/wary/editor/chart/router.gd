@tool
extends RefCounted
## Finds level and upright paths for wires between boxes. A wire leaves a box on its right and
## enters one on its left. Wires to the same port join.

const Lanes := preload("lanes.gd")

## How far from a box a path keeps. Boxes must be over twice this apart.
const CLEARANCE := 16.0
## The length that a path will add to save a corner.
const CORNER_COST := 60.0
## How much dearer a new line is than one that a wire to the same port has taken.
const NEW_LINE_COST := 1.6

## Its points are where the lines cross, once for level travel and once above that for upright.
var _search := AStar3D.new()
var _xs: PackedFloat32Array
var _ys: PackedFloat32Array
var _unit: float
var _boxes: Array[Rect2]
var _kept_clear: Array[Rect2] = []


class Wire:
	var from: Vector2
	var to: Vector2
	## The indices of the boxes that those ports are on.
	var source: int
	var target: int
	## From port to port. The first and last stretches are level.
	var corners: PackedVector2Array


func _init(boxes: Array[Rect2], unit: float) -> void:
	_boxes = boxes
	_unit = unit
	for box: Rect2 in boxes:
		_kept_clear.append(box.grow(CLEARANCE * unit))


## Gives each wire its corners.
func route(wires: Array[Wire]) -> void:
	_lay_grid(wires)
	var by_target: Dictionary[int, Array] = {}
	for wire: Wire in wires:
		by_target.get_or_add(wire.target, []).append(wire)
	for bundle: Array in by_target.values():
		_route_bundle(bundle)
	for axis: int in [Vector2.AXIS_X, Vector2.AXIS_Y]:
		Lanes.new(_boxes, axis, _unit).spread(wires)


func _lay_grid(wires: Array[Wire]) -> void:
	for area: Rect2 in _kept_clear:
		for corner: Vector2 in [area.position, area.end]:
			_add_line(_xs, corner.x)
			_add_line(_ys, corner.y)
	for wire: Wire in wires:
		_add_line(_ys, wire.from.y)
		_add_line(_ys, wire.to.y)
	var closed := _find_closed()
	var row := 2 * _xs.size()
	var id := 0
	_search.reserve_space(closed.size() + 1)
	for y: float in _ys:
		for x: float in _xs:
			_search.add_point(id, Vector3(x, y, 0.0), NEW_LINE_COST)
			_search.add_point(id + 1, Vector3(x, y, CORNER_COST * _unit), NEW_LINE_COST)
			_search.connect_points(id, id + 1)
			if id % row and not closed[id]:
				_search.connect_points(id, id - 2)
			if id >= row and not closed[id + 1]:
				_search.connect_points(id + 1, id + 1 - row)
			id += 2


## For each point, whether a box is on the step to it from the left or from above.
func _find_closed() -> PackedByteArray:
	var closed := PackedByteArray()
	closed.resize(2 * _xs.size() * _ys.size())
	for area: Rect2 in _kept_clear:
		var right := _xs.bsearch(area.end.x)
		var bottom := _ys.bsearch(area.end.y)
		for row: int in range(_ys.bsearch(area.position.y) + 1, bottom + 1):
			for column: int in range(_xs.bsearch(area.position.x) + 1, right + 1):
				var id := 2 * (row * _xs.size() + column)
				closed[id] |= int(row < bottom)
				closed[id + 1] |= int(column < right)
	return closed


func _route_bundle(wires: Array) -> void:
	# The longest goes first, and the others join it on its way.
	wires.sort_custom(
		func(a: Wire, b: Wire) -> bool: return a.from.distance_to(a.to) > b.from.distance_to(b.to)
	)
	var taken := PackedInt64Array()
	for wire: Wire in wires:
		var path := _search.get_id_path(
			_id_at(_kept_clear[wire.source].end.x, wire.from.y),
			_id_at(_kept_clear[wire.target].position.x, wire.to.y)
		)
		wire.corners = [wire.from]
		for step: int in path.size():
			_search.set_point_weight_scale(path[step], 1.0)
			if step and path[step] % 2 != path[step - 1] % 2:
				var point := _search.get_point_position(path[step])
				wire.corners.append(Vector2(point.x, point.y))
		wire.corners.append(wire.to)
		taken.append_array(path)
	for id: int in taken:
		_search.set_point_weight_scale(id, NEW_LINE_COST)


func _id_at(x: float, y: float) -> int:
	return 2 * (_ys.bsearch(y) * _xs.size() + _xs.bsearch(x))


func _add_line(lines: PackedFloat32Array, at: float) -> void:
	if not lines.has(at):
		lines.insert(lines.bsearch(at), at)

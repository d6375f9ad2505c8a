@tool
extends RefCounted
## Moves wires that lie on one line apart, along one axis, as far as the boxes allow.

## The distance between neighbouring wires, where there is room.
const PITCH := 11.0
## The least distance from a wire to a box.
const MARGIN := 9.0

var _boxes: Array[Rect2]
## The axis along which stretches move, and that along which they run.
var _across: int
var _along: int
var _unit: float


## Stretches that lie on each other and lead to the same box, and so move as one.
class Trunk:
	var target: int
	var at: float
	var start: float
	var end: float
	## Whether it touches a port.
	var is_fixed: bool
	## Each is a wire, and the index of the corner at which its stretch starts.
	var stretches: Array[Array]


func _init(boxes: Array[Rect2], axis: int, unit: float) -> void:
	_boxes = boxes
	_across = axis
	_along = 1 - axis
	_unit = unit


## Changes the corners of these wires of `router.gd`.
func spread(wires: Array) -> void:
	var trunks := _find_trunks(wires)
	var placed := trunks.filter(func(trunk: Trunk) -> bool: return trunk.is_fixed)
	var loose := trunks.filter(func(trunk: Trunk) -> bool: return not trunk.is_fixed)
	# Short ones take the inner lanes, so that long ones go round them and not through.
	loose.sort_custom(func(a: Trunk, b: Trunk) -> bool: return a.end - a.start < b.end - b.start)
	for trunk: Trunk in loose:
		trunk.at = _choose_lane(trunk, placed)
		placed.append(trunk)
		for stretch: Array in trunk.stretches:
			for corner: int in [stretch[1], stretch[1] + 1]:
				stretch[0].corners[corner][_across] = trunk.at


func _find_trunks(wires: Array) -> Array[Trunk]:
	var pieces: Array[Trunk] = []
	for wire: RefCounted in wires:
		var corners: PackedVector2Array = wire.corners
		for index: int in range(_along, corners.size() - 1, 2):
			var piece := Trunk.new()
			piece.target = wire.target
			piece.at = corners[index][_across]
			piece.start = minf(corners[index][_along], corners[index + 1][_along])
			piece.end = maxf(corners[index][_along], corners[index + 1][_along])
			piece.is_fixed = index == 0 or index == corners.size() - 2
			piece.stretches = [[wire, index]]
			pieces.append(piece)
	pieces.sort_custom(func(a: Trunk, b: Trunk) -> bool: return a.start < b.start)
	var trunks: Array[Trunk] = []
	var last_on_line: Dictionary[Vector2, Trunk] = {}
	for piece: Trunk in pieces:
		var line := Vector2(piece.target, piece.at)
		var last: Trunk = last_on_line.get(line)
		if last and piece.start <= last.end:
			last.end = maxf(last.end, piece.end)
			last.is_fixed = last.is_fixed or piece.is_fixed
			last.stretches.append_array(piece.stretches)
		else:
			last_on_line[line] = piece
			trunks.append(piece)
	return trunks


## The nearest place that is clear of other trunks, or in a crowd the clearest.
func _choose_lane(trunk: Trunk, placed: Array) -> float:
	var room := _find_room(trunk)
	var pitch := PITCH * _unit
	var taken := PackedFloat32Array()
	for other: Trunk in placed:
		var is_beside := other.start < trunk.end + pitch and trunk.start < other.end + pitch
		if is_beside and other.at > room.x - pitch and other.at < room.y + pitch:
			taken.append(other.at)
	taken.sort()
	var choices := PackedFloat32Array([trunk.at])
	for index: int in taken.size():
		choices.append_array([taken[index] - pitch, taken[index] + pitch])
		choices.append((taken[index] + taken[index - 1]) / 2.0)
	var best := trunk.at
	var best_merit := Vector2(-INF, 0.0)
	for choice: float in choices:
		var at := clampf(choice, room.x, room.y)
		var gap := pitch
		for other: float in taken:
			gap = minf(gap, absf(other - at))
		var merit := Vector2(snappedf(gap, 0.25), -absf(at - trunk.at))
		if merit > best_merit:
			best = at
			best_merit = merit
	return best


## The least and the most that a trunk's place can be.
func _find_room(trunk: Trunk) -> Vector2:
	var room := Vector2(-INF, INF)
	for box: Rect2 in _boxes:
		var area := box.grow(MARGIN * _unit)
		if area.position[_along] < trunk.end and trunk.start < area.end[_along]:
			if area.get_center()[_across] < trunk.at:
				room.x = maxf(room.x, area.end[_across])
			else:
				room.y = minf(room.y, area.position[_across])
	return room

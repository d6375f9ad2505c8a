extends RefCounted
## Stairs, ramps, ladders and lifts.
## Each meets its upper floor over its own origin, and goes down along +Z.

const Dice := preload("dice.gd")
const Feature := preload("feature.gd")
const Ladder := preload("ladder.gd")
const Lift := preload("lift.gd")
const Obstacle := preload("obstacle.gd")

## The floor that is kept clear at the bottom.
const APPROACH := 1.6

var _dice: Dice
var _is_low: bool


func _init(dice: Dice, is_low: bool) -> void:
	_dice = dice
	_is_low = is_low


func any(height: float) -> Feature:
	var kinds := [_straight, _straight, _l_shaped, _ramp]
	return _dice.pick(kinds + [_spiral, _spiral] if height > 2.0 else kinds).call(height)


## Straight stairs or a ramp, with a loose obstacle across the foot.
func blocked(height: float) -> Feature:
	var flight: Feature = _dice.pick([_straight, _ramp]).call(height)
	var size := Vector2(flight.parameters.width, 1.0)
	var prop := Obstacle.new(_dice, _dice.pick(["static crate", "obstacle with vertices"]), size)
	prop.place.origin.z = flight.footprints[-1][2].y - APPROACH + 0.6
	flight.props.append(prop)
	return flight


func ladder(height: float) -> Feature:
	var made := Feature.new("foot of a ladder", "boxes")
	made.parameters.width = 1.6
	var lean: float = _dice.pick([0.0, 0.0, _dice.between(0.2, 0.8)])
	made.props.append(Ladder.new(_dice, Vector3(0, height, -lean)))
	made.props[0].place.origin.z = lean + 0.05
	_claim(made, lean + APPROACH, Transform3D())
	return made


func lift(height: float) -> Feature:
	var made := Feature.new("foot of a lift", "boxes")
	var size := Vector2(_dice.between(1.4, 3.0), _dice.between(1.4, 2.4))
	var lip := _dice.between(0.0, 0.1)
	var prop := Lift.new(_dice, Rect2(-size / 2, size), Vector3.UP * (height - lip))
	prop.place.origin = Vector3(0, lip, size.y / 2 + 0.05)
	prop.is_baked = _dice.chance(0.5)
	made.parameters.width = size.x
	made.props.append(prop)
	_claim(made, size.y + APPROACH, Transform3D())
	return made


func _straight(height: float) -> Feature:
	var stairs := _stairs("straight stairs", height)
	var tops := _tops(stairs, height)
	_claim(stairs, APPROACH, _run(stairs, tops, Transform3D()))
	return stairs


func _l_shaped(height: float) -> Feature:
	var stairs := _stairs("L-shaped stairs", height)
	var tops := _tops(stairs, height)
	var width: float = stairs.parameters.width
	var landing := _dice.randi_range(0, tops.size() - 1)
	var frame := _run(stairs, tops.slice(0, landing), Transform3D())
	_tread(stairs, Rect2(-width / 2, 0, width, width), tops[landing], frame)
	_claim(stairs, width, frame)
	frame = frame.translated_local(Vector3.BACK * width / 2)
	frame = frame.rotated_local(Vector3.UP, _dice.pick([-1, 1]) * PI / 2)
	frame = frame.translated_local(Vector3.BACK * width / 2)
	_claim(stairs, APPROACH, _run(stairs, tops.slice(landing + 1), frame))
	return stairs


func _spiral(height: float) -> Feature:
	var stairs := _stairs("spiral stairs", height)
	var tops := _tops(stairs, height)
	var width: float = stairs.parameters.width
	var inner := _dice.between(0.2, 1.0)
	var outer := inner + width
	# Short of a whole turn, so that it never passes over itself.
	var turn := minf(stairs.parameters.tread / (inner + width / 2), 4.4 / tops.size())
	stairs.parameters.tread = snappedf(turn * (inner + width / 2), 0.001)
	stairs.parameters.inner_radius = inner
	stairs.parameters.erase("rails")
	var hand: float = _dice.pick([-1, 1])
	var axis := Vector2(-hand * (inner + width / 2), outer)
	_tread(stairs, Rect2(-width / 2, 0, width, outer), height, Transform3D())
	for i in tops.size():
		var near := Vector2(hand, 0).rotated(hand * turn * i)
		var far := near.rotated(hand * (turn + stairs.parameters.nosing / outer))
		var outline := [near * inner, near * outer, far * outer, far * inner]
		outline = outline.map(func(point): return axis + point)
		stairs.column(outline, _underside(stairs, tops[i]), tops[i])
	var post := range(8).map(func(i): return axis + Vector2.from_angle(TAU * i / 8) * inner)
	stairs.column(post, -Feature.SINK, height + 1.0)
	var area := Rect2(axis - Vector2.ONE * outer, Vector2.ONE * 2 * outer)
	stairs.footprints.append(Feature.corners(area))
	return stairs


func _ramp(height: float) -> Feature:
	var ramp := Feature.new("ramp", _dice.pick(Feature.COLLISIONS))
	var degrees := _dice.between(35, 44.9) if _dice.chance(0.35) else _dice.between(8, 35)
	var lip := _dice.between(0.03, 0.25) if _dice.chance(0.4) else 0.0
	var top := height - (_dice.between(0.02, 0.15) if _dice.chance(0.25) else 0.0)
	var width := _dice.between(1.6, 3.5)
	var is_slab := (_is_low or height < 1.2) and _dice.chance(0.5)
	var run := (top - lip) / tan(deg_to_rad(degrees))
	ramp.parameters = {degrees = degrees, lip = lip, top_lip = snappedf(height - top, 0.001)}
	ramp.parameters.merge({height = height, width = width, slab = is_slab})
	var side := [Vector2(0, top), Vector2(run, lip), Vector2(run, -Feature.SINK)]
	side.append(Vector2(0, top - 0.2 if is_slab else -Feature.SINK))
	ramp.prism(side, width, Transform3D(Basis(Vector3.UP, -PI / 2)))
	_claim(ramp, run + APPROACH, Transform3D())
	return ramp


func _stairs(title: String, height: float) -> Feature:
	var stairs := Feature.new(title, _dice.pick(Feature.COLLISIONS))
	# The bake always joins 0.25 m, and up to twice that where its cells happen to fall well.
	var rises: Array = _dice.pick([[0.05, 0.14], [0.14, 0.2], [0.2, 0.25], [0.25, 0.45]])
	var count := maxi(ceili(height / _dice.between(rises[0], rises[1])), 2)
	stairs.parameters = {
		height = height,
		rise = snappedf(height / count, 0.001),
		tread = _dice.between(0.2, 0.35) if _dice.chance(0.6) else _dice.between(0.35, 1.0),
		width = _dice.between(1.6, 3.0),
		nosing = _dice.between(0.02, 0.06) if _dice.chance(0.35) else 0.0,
		uneven = _dice.between(0.1, 0.3) if _dice.chance(0.25) else 0.0,
		open_risers = _dice.chance(0.3),
		rails = _dice.chance(0.3),
	}
	return stairs


## The heights of the treads, from the top down.
func _tops(stairs: Feature, height: float) -> Array:
	var count := roundi(height / stairs.parameters.rise)
	var tops := []
	for i in range(count - 1, 0, -1):
		tops.append((i + stairs.parameters.uneven * _dice.between(-1, 1)) * height / count)
	return tops


## Adds treads along the frame's Z, and returns the frame at their end.
func _run(stairs: Feature, tops: Array, frame: Transform3D) -> Transform3D:
	var width: float = stairs.parameters.width
	var length := 0.0
	for top in tops:
		var depth: float = stairs.parameters.tread
		depth *= 1.0 + stairs.parameters.uneven * _dice.between(-1, 1)
		_tread(stairs, Rect2(-width / 2, length, width, depth), top, frame)
		length += depth
	if tops and stairs.parameters.rails:
		var side := [Vector2(0, tops[0] + 1), Vector2(length, tops[-1] + 1)]
		side += [Vector2(length, -Feature.SINK), Vector2(0, -Feature.SINK)]
		for x in [-width / 2 - 0.04, width / 2 + 0.04]:
			var rail := Transform3D(Basis(Vector3.UP, -PI / 2), Vector3.RIGHT * x)
			stairs.prism(side, 0.08, frame * rail)
	if tops:
		_claim(stairs, length, frame)
	return frame.translated_local(Vector3.BACK * length)


func _tread(stairs: Feature, area: Rect2, top: float, frame: Transform3D) -> void:
	var nosing: float = stairs.parameters.nosing
	var bottom := _underside(stairs, top)
	if nosing:
		stairs.block(area.grow_side(SIDE_BOTTOM, nosing), top - 0.04, top, frame)
	if not nosing or bottom < top - 0.05:
		stairs.block(area, bottom, top - 0.04 if nosing else top, frame)


## Unless the level is for short bodies, no tread hangs where the bake has headroom and they do not.
func _underside(stairs: Feature, top: float) -> float:
	var may_hang := _is_low or top < 1.2 or top > 2.4
	return top - 0.04 if stairs.parameters.open_risers and may_hang else -Feature.SINK


func _claim(flight: Feature, length: float, frame: Transform3D) -> void:
	var width: float = flight.parameters.width
	var outline := PackedVector2Array()
	for corner in Feature.corners(Rect2(-width / 2, 0, width, length)):
		var point := frame * Vector3(corner.x, 0, corner.y)
		outline.append(Vector2(point.x, point.z))
	flight.footprints.append(outline)

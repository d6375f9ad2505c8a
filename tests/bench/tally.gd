extends RefCounted
## Counts what a side's guards do. It is polled in the same way for every side.

## Two guards in one square of this side overlap.
const SQUARE := 0.4
const PIXELS_PER_METRE := 32.0

## One for each guard.
var bodies: Array[Node] = []
## Whether distance counts as work.
var walks := true
## Given a guard's index, whether it sees an intruder with its own eyes. It may be left unset.
var sees: Callable

var _places := PackedVector2Array()
var _metres := 0.0
var _witnesses := {}
var _overlaps := 0


## Measures distance from where the guards are now.
func start():
	_places = bodies.map(_place_of)


func poll():
	var squares := {}
	for i in bodies.size():
		var at := _place_of(bodies[i])
		_metres += at.distance_to(_places[i])
		_places[i] = at
		squares[(at / SQUARE).floor()] = true
		if sees and i not in _witnesses and sees.call(i):
			_witnesses[i] = true
	_overlaps += bodies.size() - squares.size()


## The amount of each kind of work.
func work() -> Dictionary:
	var amounts := {}
	if walks:
		amounts["metres walked"] = _metres
	if sees:
		amounts["guards saw an intruder"] = float(_witnesses.size())
	return amounts


func _place_of(body: Node) -> Vector2:
	if body is Node2D:
		return body.position / PIXELS_PER_METRE
	return Vector2(body.position.x, body.position.z)


func _to_string() -> String:
	var parts := work().keys().map(func(what): return "%d %s" % [work()[what], what])
	if walks:
		parts.append("%d overlaps" % _overlaps)
	return ", ".join(parts)

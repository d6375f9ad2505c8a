extends RefCounted
## Counts what a side's guards do. It is polled in the same way for every side.

## Two guards in one square of this side overlap.
const SQUARE := 0.4

## One for each guard.
var bodies: Array[Node3D] = []
## Whether distance counts as work.
var walks := true
## Given a guard's index, whether it sees an intruder with its own eyes. It may be left unset.
var sees: Callable

var _places := PackedVector3Array()
var _metres := 0.0
var _witnesses := {}
var _overlaps := 0


## Measures distance from where the guards are now.
func start():
	_places = bodies.map(func(body): return body.position)


func poll():
	var squares := {}
	for i in bodies.size():
		var at := bodies[i].position
		_metres += Vector2(at.x - _places[i].x, at.z - _places[i].z).length()
		_places[i] = at
		squares[(Vector2(at.x, at.z) / SQUARE).floor()] = true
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


func _to_string() -> String:
	var parts := work().keys().map(func(what): return "%d %s" % [work()[what], what])
	if walks:
		parts.append("%d overlaps" % _overlaps)
	return ", ".join(parts)

extends "flat_site.gd"
## A generated 2D course that is seen from the side, its bodies and its errands.
## Its graph has only walking links, so that no step is avoided by a jump.

const ERRANDS := 12
const OBSTACLES := 8
const HIGHEST_RISE := 0.4
## In metres, with Y down, as the course's points are.
const BOTTOM := 12.0

var _dice: Dice
## The end of the course so far.
var _end := Vector2.ZERO
## The middle of each level stretch, in pixels.
var _stops: Array[Vector2] = []
var _graphs: Array[WaryWaypointGraph2D] = []


func _init(of_seed: int) -> void:
	name = "side_on"
	level_seed = of_seed
	_dice = Dice.new(level_seed, name)


func build() -> void:
	_level_stretch()
	for i in OBSTACLES:
		var way: float = _dice.pick([-1, 1]) if absf(_end.y) < 4 else -signf(_end.y)
		_dice.pick([_stairs, _stairs, _kerb, _slope]).call(way)
		_level_stretch()
	for copy in COPIES:
		var graph := WaryWaypointGraph2D.new()
		graph.step_height = HIGHEST_RISE
		graph.link_kinds = 1
		for stop in _stops:
			var waypoint := WaryWaypoint2D.new()
			waypoint.position = stop + Vector2.UP * 0.1 * SCALE
			graph.add_child(waypoint, true)
		_add_copy(copy).add_child(graph)
		_graphs.append(graph)
	await _ticks(8)


func parties() -> Array[Array]:
	var made: Array[Array] = []
	for number in ERRANDS:
		var span := _dice.randi_range(1, 4)
		var first := _dice.randi_range(0, OBSTACLES - span)
		var way := _stops.slice(first, first + span + 1)
		if _dice.chance(0.5):
			way.reverse()
		var errand := Errand.new()
		errand.number = number
		errand.figure = Figure.new(_dice, true)
		errand.start = way[0] + Vector2.UP
		errand.goal = way[-1] + Vector2.RIGHT * _dice.between(-0.2, 0.2) * SCALE
		errand.finish = errand.goal
		errand.length = _length_of(way) / SCALE
		made.append([errand])
	return made


func spawn(errand: Errand, copy: int) -> Node:
	var agent := super(errand, copy)
	agent.waypoint_graph = _graphs[copy]
	return agent


func is_at_goal(errand: Errand, feet) -> bool:
	var offset: Vector2 = (feet - errand.finish).abs() / SCALE
	return offset.x <= NEAR and offset.y <= NEAR


func is_out_of_level(feet) -> bool:
	return feet.y > BOTTOM * SCALE


func _level_stretch() -> void:
	var length := _dice.between(1.6, 3.0)
	_stops.append((_end + Vector2.RIGHT * length / 2) * SCALE)
	_add("floor", _collision(), [_tread(length)])


func _stairs(way: float) -> void:
	var rise := _dice.between(0.05, HIGHEST_RISE - 0.005)
	# No steeper than the graph's `max_slope`, and short enough for its `link_range`.
	var tread := _dice.between(maxf(rise, 0.2), 0.8)
	var treads := []
	for i in mini(_dice.randi_range(2, 10), floori(3.5 / tread)):
		_end.y += way * rise
		treads.append(_tread(tread))
	_end.y += way * rise
	_add("stairs, rise %.3f m, tread %.3f m" % [rise, tread], _collision(), treads)


func _kerb(way: float) -> void:
	var rise := _dice.between(0.03, HIGHEST_RISE - 0.005)
	var length := _dice.between(0.15, 2.0)
	var is_sill := _dice.chance(0.5)
	_end.y += -rise if is_sill else way * rise
	var title := "%s, rise %.3f m, %.2f m long" % ["sill" if is_sill else "kerb", rise, length]
	_add(title, _collision(), [_tread(length)])
	_end.y += rise if is_sill else 0.0


func _slope(way: float) -> void:
	var degrees := _dice.between(8, 44)
	var lip := _dice.between(0.03, 0.15) if _dice.chance(0.4) else 0.0
	var run := _dice.between(1.0, 3.0)
	# The lip is at the low end.
	var from := _end + Vector2.UP * (lip if way < 0 else 0.0)
	var to := from + Vector2(run, way * run * tan(deg_to_rad(degrees)))
	var outline := [from, to, Vector2(to.x, BOTTOM), Vector2(from.x, BOTTOM)]
	var title := "slope of %.1f°, lip %.3f m" % [degrees, lip]
	_add(title, _dice.pick(["polygons", "segments"]), [outline])
	_end = to + Vector2.DOWN * (lip if way > 0 else 0.0)


func _tread(length: float) -> PackedVector2Array:
	var outline := Feature.corners(Rect2(_end, Vector2(length, BOTTOM - _end.y)))
	_end.x += length
	return outline


func _collision() -> String:
	return _dice.pick(["rectangles", "polygons", "segments"])

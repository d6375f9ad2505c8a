extends "flat_site.gd"
## A generated 2D course that is seen from the side, its bodies and its errands.
## Its graph has only walking links, so that no step is avoided by a jump.
## It runs one way, so every errand is possible unless a locked door is between its ends.

const Ladder := preload("ladder.gd")
const Lift := preload("lift.gd")
const Obstacle := preload("obstacle.gd")

const ERRANDS := 12
const OBSTACLES := 8
## The floor on each side of a prop.
const APRON := 2.0
const HIGHEST_RISE := 0.4
## In metres, with Y down, as the course's points are.
const BOTTOM := 12.0

var _dice: Dice
## The end of the course so far.
var _end := Vector2.ZERO
## The middle of each level stretch, in pixels.
var _stops: Array[Vector2] = []
## Waypoints beside those, in pixels.
var _waypoints: Array[Vector2] = []
## For each part with a prop, the index of the stop before it, and the group of its errands.
var _groups := {}
## The locked doors that have no way round, by the same index.
var _locks := {}
var _graphs: Array[WaryWaypointGraph2D] = []


func _init(of_seed: int) -> void:
	name = "side_on"
	level_seed = of_seed
	_dice = Dice.new(level_seed, name)


func build() -> void:
	_level_stretch()
	var parts := range(OBSTACLES).map(
		func(_i): return _dice.pick([_stairs, _stairs, _kerb, _slope])
	)
	for part in [_door.bind(false), _door.bind(true), _ladder, _lift, _low_crate, _overpass]:
		parts.insert(_dice.randi_range(0, parts.size()), part)
	for part in parts:
		part.call(_dice.pick([-1, 1]) if absf(_end.y) < 4 else -signf(_end.y))
		_level_stretch()
	for copy in COPIES:
		var graph := WaryWaypointGraph2D.new()
		graph.step_height = HIGHEST_RISE
		graph.link_kinds = 1
		for stop in _stops + _waypoints:
			var waypoint := WaryWaypoint2D.new()
			waypoint.position = stop + Vector2.UP * 0.1 * SCALE
			graph.add_child(waypoint, true)
		_add_copy(copy).add_child(graph)
		_graphs.append(graph)
	await _ticks(8)
	for graph in _graphs:
		_add_props(graph.get_parent(), false)
	await _ticks(2)


func parties() -> Array[Array]:
	var made: Array[Array] = []
	for number in ERRANDS:
		var span := _dice.randi_range(1, 4)
		var first := _dice.randi_range(0, _stops.size() - 1 - span)
		made.append([_lone(first, first + span, _keys(number))])
	for first in _groups:
		made.append([_lone(first, first + 1, [_locks[first].key] if first in _locks else [])])
		made[-1][0].group = _groups[first]
	for first in _locks:
		made.append([_lone(first, first + 1, [])])
	return made


## Each two swap places. There is room for two at a stop.
func crowd() -> Array:
	var places := []
	for stop in _stops:
		places.append_array([stop + Vector2.LEFT * 0.4 * SCALE, stop + Vector2.RIGHT * 0.4 * SCALE])
	var party := []
	for attempt in 100 * CROWD:
		var ends := [_dice.pick(places), _dice.pick(places)]
		var there := _errand(ends[0], ends[1], Figure.new(null, true), [])
		var is_between := func(first):
			return (ends[0].x < _middle(first)) != (ends[1].x < _middle(first))
		if there.is_locked_out or there.length > 30 or not _groups.keys().any(is_between):
			continue
		party.append_array([there, _errand(ends[1], ends[0], there.figure, [])])
		places = places.filter(func(place): return place not in ends)
		if party.size() == CROWD:
			break
	return party


func spawn(errand: Errand, copy: int) -> Node:
	var agent := super(errand, copy)
	agent.waypoint_graph = _graphs[copy]
	return agent


func is_at_goal(errand: Errand, feet) -> bool:
	var offset: Vector2 = (feet - errand.finish).abs() / SCALE
	return offset.x <= NEAR and offset.y <= NEAR


func is_out_of_level(feet) -> bool:
	return feet.y > BOTTOM * SCALE


## Between two stops, in either direction.
func _lone(first: int, last: int, keys: Array) -> Errand:
	var ends := [_stops[first], _stops[last]]
	if _dice.chance(0.5):
		ends.reverse()
	var goal: Vector2 = ends[1] + Vector2.RIGHT * _dice.between(-0.2, 0.2) * SCALE
	return _errand(ends[0], goal, Figure.new(_dice, true), keys)


func _errand(from: Vector2, to: Vector2, of_figure: Figure, keys: Array) -> Errand:
	var errand := Errand.new()
	errand.figure = of_figure
	errand.keys = keys
	errand.start = from + Vector2.UP
	errand.goal = to
	errand.finish = to
	var is_between := func(x): return (from.x < x) != (to.x < x)
	var way := [from, to] + (_stops + _waypoints).filter(func(stop): return is_between.call(stop.x))
	way.sort()
	errand.length = _length_of(way) / SCALE
	for first in _locks:
		if is_between.call(_middle(first)) and _locks[first].is_locked_for(errand):
			errand.is_locked_out = true
	return errand


## The X of the part that follows a stop.
func _middle(first: int) -> float:
	return (_stops[first].x + _stops[first + 1].x) / 2


func _apron() -> void:
	_waypoints.append((_end + Vector2.RIGHT * APRON / 2) * SCALE)
	_add("floor", _collision(), [_tread(APRON)])


func _place(prop: Prop, at: Vector2, group: String, turn := 0.0) -> void:
	prop.place = Prop.upright(Transform2D(turn, at))
	props.append(prop)
	_groups[_stops.size() - 1] = group


## It slides up into a wall.
func _door(_way: float, is_locked: bool) -> void:
	_apron()
	var height := _dice.between(2.0, 2.6)
	var door := Door.new(_dice, height, 0.3, INF, is_locked)
	_place(door, _end + Vector2.UP * height, "through doors", PI / 2)
	var wall := Rect2(_end + Vector2(-0.15, -height - 4), Vector2(0.3, 4))
	_add("wall over a door", _collision(), [Feature.corners(wall)])
	if is_locked:
		_locks[_stops.size() - 1] = door
	_apron()


func _ladder(way: float) -> void:
	_apron()
	var height := _dice.between(2.0, 4.0)
	var foot := _end + Vector2(way * 0.05, height if way > 0 else 0.0)
	_place(Ladder.new(_dice, Vector3.FORWARD * height), foot, "by ladder")
	_end.y += way * height
	_apron()


## Its deck rests in a pit at the foot of a cliff.
func _lift(way: float) -> void:
	_apron()
	var height := _dice.between(2.0, 4.0)
	var width := _dice.between(1.4, 3.0)
	var lift := Lift.new(
		_dice, Rect2(-width / 2, 0, width, Lift.THICKNESS), Vector3.FORWARD * height
	)
	lift.is_baked = _dice.chance(0.5)
	var level := _end.y + way * height
	_end.y = maxf(_end.y, level)
	_place(lift, _end + Vector2.RIGHT * (width / 2 + 0.05), "by lift")
	_end.y += Lift.THICKNESS
	_add("pit of a lift", _collision(), [_tread(width + 0.1)])
	_end.y = level
	_apron()


## Low enough to step on.
func _low_crate(_way: float) -> void:
	_apron()
	var size := Vector2(_dice.between(0.4, 1.2), _dice.between(0.1, HIGHEST_RISE - 0.05))
	_obstacle(_dice.pick(["static crate", "rigid crate"]), size)
	_apron()


## A tall obstacle, and a bridge over it with a ladder at each end.
func _overpass(_way: float) -> void:
	_apron()
	var height := _dice.between(2.6, 3.5)
	var bridge := Rect2(_end + Vector2.UP * height, Vector2(2 * APRON, 0.2))
	_add("bridge", _collision(), [Feature.corners(bridge)])
	for x in [-0.05, bridge.size.x + 0.05]:
		_place(Ladder.new(_dice, Vector3.FORWARD * height), _end + Vector2.RIGHT * x, "by ladder")
	_waypoints.append(Vector2(bridge.get_center().x, bridge.position.y) * SCALE)
	_apron()
	var kind: String = _dice.pick(Obstacle.SOLIDS + ["obstacle with vertices"])
	_obstacle(kind, Vector2(_dice.between(0.6, 0.9), _dice.between(1.2, 2.0)))
	_apron()
	_apron()


func _obstacle(kind: String, size: Vector2) -> void:
	var prop := Obstacle.new(_dice, kind, size)
	prop.is_side_on = true
	if kind not in Obstacle.SOLIDS:
		# Into the floor, so that feet on it are inside.
		size.y -= 0.2
	_place(prop, _end + Vector2.UP * size.y / 2, "past obstacles")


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

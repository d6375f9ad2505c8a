extends "mesh_site.gd"
## A generated 3D level, its bodies and its errands.

const Layout := preload("layout.gd")
const Missions := preload("missions.gd")

const LONE_ERRANDS := 24
## Of default guards that share a level. Each two swap places, so that they meet on the way.
const PAIRS := 2

var _layout: Layout


func _init(of_seed: int) -> void:
	name = "3d"
	level_seed = of_seed


func build() -> void:
	_layout = Layout.new(level_seed)
	props = _layout.props
	venues = _layout.venues
	var level := _add_copy()
	# CSG makes its shapes at the end of the frame.
	await _ticks(2)
	await _wait_for(func(): return not _has_copy(level), "the last level's mesh to go")
	var mesh := _bake(level)
	_survey(mesh)
	_oracle = Oracle.new(_bake(level, props) if props else mesh, props, venues)
	var region: NavigationRegion3D
	for copy in COPIES:
		region = NavigationRegion3D.new()
		region.navigation_mesh = mesh
		var holder := _add_copy(origin(copy)) if copy else level
		holder.add_child(region)
		_add_props(holder, false)
	await _ticks(4)
	await _wait_for(_is_on_map.bind(region), "the server's map")
	await _wait_for(_oracle.is_ready, "the oracle's map")
	await _wait_for(_has_copy.bind(level), "Wary's copy of the mesh")


func parties() -> Array[Array]:
	var made: Array[Array] = []
	for number in LONE_ERRANDS:
		var dice := Dice.new(level_seed, "errand", number)
		made.append(
			[_errand(dice, figure(dice), dice.pick([-INF, 0.7, 2.5, 2.5, 5.0]), _keys(number))]
		)
	if not _layout.is_low:
		made.append(_sharers())
	for errand in Missions.new(self).lone():
		made.append([errand])
	return made


func crowd() -> Array:
	return [] if _layout.is_low else Missions.new(self).crowd()


func figure(dice: Dice) -> RefCounted:
	var is_default := not dice or (not _layout.is_low and dice.chance(0.4))
	return Figure.new(null if is_default else dice, 1.45 if _layout.is_low else 1.8)


func describe(place) -> String:
	return _layout.describe(place)


func _is_in_play(place: Vector3) -> bool:
	return Layout.HOMES.any(func(home): return _oracle.path(_oracle.nearest(home), place))


func _add_copy(at := Vector3.ZERO) -> Node3D:
	var level := Node3D.new()
	level.position = at
	for feature in _layout.features:
		level.add_child(feature.instantiate())
	_add_props(level, true)
	add_child(level)
	return level


func _sharers() -> Array:
	var dice := Dice.new(level_seed, "sharers")
	var party := []
	for pair in PAIRS:
		var there := _errand(dice, Figure.new(), 2.5, [], party)
		var back := Errand.new()
		back.figure = there.figure
		back.start = there.finish
		back.goal = NavigationServer3D.map_get_closest_point(_map, there.start)
		back.finish = there.start
		party.append(there)
		if _oracle.judge(back, there.goal, back.goal) and is_at_goal(back, back.goal):
			party.append(back)
	for errand in party:
		errand.group = "sharing a level"
	return party

extends "flat_site.gd"
## A generated 2D level that is seen from above, its bodies and its errands.

const ERRANDS := 18
## In metres.
const AREA := Rect2(-13, -13, 26, 26)

var _dice: Dice


func _init(of_seed: int) -> void:
	name = "top_down"
	level_seed = of_seed
	_dice = Dice.new(level_seed, name)


func build() -> void:
	for i in 5:
		_doorway()
		_rock()
		_rock()
	for i in 3:
		_tiles()
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = Figure.REACH
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(Feature.corners(_in_pixels()))
	for feature in _features:
		for outline in feature.outlines:
			# Outlines that wind opposite ways would cancel where they overlap.
			assert(not Geometry2D.is_polygon_clockwise(outline))
			geometry.add_obstruction_outline(outline)
	NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	var levels := range(COPIES).map(_add_copy)
	await _wait_for(func(): return not _has_copy(levels[0]), "the last level's mesh to go")
	for level in levels:
		var region := NavigationRegion2D.new()
		region.navigation_polygon = mesh
		level.add_child(region)
	await _ticks(4)
	await _wait_for(_has_copy.bind(levels[0]), "Wary's copy of the mesh")


func parties() -> Array[Array]:
	var map := get_viewport().world_2d.navigation_map
	var made: Array[Array] = []
	for attempt in 100 * ERRANDS:
		var errand := Errand.new()
		errand.start = _dice.point_in(_in_pixels())
		errand.goal = _dice.point_in(_in_pixels())
		errand.finish = errand.goal
		var path := NavigationServer2D.map_get_path(map, errand.start, errand.goal, true)
		# A straight way meets nothing.
		if path.size() < 3 or path[0].distance_to(errand.start) > 0.1:
			continue
		if path[-1].distance_to(errand.goal) < 0.1:
			errand.number = made.size()
			errand.figure = Figure.new(_dice, false)
			errand.length = _length_of(path) / SCALE
			made.append([errand])
		if made.size() == ERRANDS:
			break
	return made


func is_at_goal(errand: Errand, feet) -> bool:
	return feet.distance_to(errand.finish) <= NEAR * SCALE


func is_out_of_level(feet) -> bool:
	return not _in_pixels().grow(SCALE).has_point(feet)


## Whether Wary has its own copy of a mesh.
func _has_copy(level: Node2D) -> bool:
	return not Wary.find_path_2d(level, Vector2.ZERO, Vector2.ONE).is_empty()


func _in_pixels() -> Rect2:
	return Rect2(AREA.position * SCALE, AREA.size * SCALE)


func _anywhere() -> Transform2D:
	return Transform2D(_dice.angle(), _dice.point_in(AREA.grow(-2)))


func _doorway() -> void:
	var width := _dice.between(1.05, 1.6)
	var size := Vector2(_dice.between(2, 6), _dice.between(0.1, 0.6))
	var sides := [Rect2(Vector2(-size.x, 0), size), Rect2(Vector2(width, 0), size)]
	var title := "doorway %.2f m wide in a wall %.2f m thick" % [width, size.y]
	var collision: String = _dice.pick(["rectangles", "polygons", "segments"])
	_add(title, collision, sides.map(Feature.corners), _anywhere())


## A ragged polygon, which is seldom convex.
func _rock() -> void:
	var corners := _dice.randi_range(3, 9)
	var outline := []
	for i in corners:
		outline.append(Vector2.from_angle(TAU * i / corners) * _dice.between(0.3, 1.8))
	var collision: String = _dice.pick(["polygons", "segments"])
	_add("rock with %d corners" % corners, collision, [outline], _anywhere())


## Squares side by side, with the seams that a tile map has.
func _tiles() -> void:
	var side: float = _dice.pick([0.5, 1.0])
	var cell := (_dice.point_in(AREA) / side).round()
	var cells := {}
	for i in 14:
		cells[cell] = Feature.corners(Rect2(cell * side, Vector2.ONE * side))
		cell += _dice.pick([Vector2.RIGHT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN])
	_add("tiles of %.1f m" % side, _dice.pick(["rectangles", "polygons"]), cells.values())

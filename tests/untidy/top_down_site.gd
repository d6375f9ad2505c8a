extends "flat_site.gd"
## A generated 2D level that is seen from above, its bodies and its errands.

const Ladder := preload("ladder.gd")
const Lift := preload("lift.gd")
const Missions := preload("missions.gd")
const Obstacle := preload("obstacle.gd")
const Oracle := preload("oracle.gd")
const Venue := preload("venue.gd")

const ERRANDS := 18
## In metres.
const AREA := Rect2(-13, -13, 26, 26)
## That and the yard beside it, which has the rooms and the islands.
const WHOLE := Rect2(-13, -13, 56, 26)
const DITCH := 1.0

var _dice: Dice
var _oracle: Oracle
## Ground that has neither mesh nor collision, as polygons in pixels.
var _ditches: Array[PackedVector2Array] = []
## The floor that props need to themselves, likewise.
var _claims: Array[PackedVector2Array] = []


func _init(of_seed: int) -> void:
	name = "top_down"
	level_seed = of_seed
	_dice = Dice.new(level_seed, name)


func build() -> void:
	var meshes := []
	# Godot cannot bake about one layout in a hundred.
	while meshes.is_empty() or meshes.any(func(it): return it.get_polygon_count() == 0):
		_lay_out()
		meshes = [_bake(props.filter(func(prop): return prop.is_baked)), _bake(props)]
	_oracle = Oracle.new(meshes[1], props, venues)
	var levels := range(COPIES).map(_add_copy)
	await _wait_for(func(): return not _has_copy(levels[0]), "the last level's mesh to go")
	for level in levels:
		var region := NavigationRegion2D.new()
		region.navigation_polygon = meshes[0]
		level.add_child(region)
		_add_props(level, false)
	await _ticks(4)
	await _wait_for(_oracle.is_ready, "the oracle's map")
	await _wait_for(_has_copy.bind(levels[0]), "Wary's copy of the mesh")


func parties() -> Array[Array]:
	var made: Array[Array] = []
	for attempt in 100 * ERRANDS:
		var ends := [_dice.point_in(AREA), _dice.point_in(AREA)].map(
			func(it): return Vector3(it.x, 0, it.y)
		)
		var errand := errand_between(ends[0], ends[1], figure(_dice), _keys(made.size()))
		# A straight way meets nothing.
		if errand and errand.length > ends[0].distance_to(ends[1]) + 0.001:
			made.append([errand])
		if made.size() == ERRANDS:
			break
	for errand in Missions.new(self).lone():
		made.append([errand])
	return made


func crowd() -> Array:
	return Missions.new(self).crowd()


func figure(dice: Dice) -> RefCounted:
	return Figure.new(dice, false)


func errand_between(from: Vector3, to: Vector3, of_figure: RefCounted, keys: Array) -> Errand:
	var errand := Errand.new()
	errand.figure = of_figure
	errand.keys = keys
	errand.start = Prop.in_pixels(from)
	errand.goal = Prop.in_pixels(to)
	errand.finish = errand.goal
	return errand if _oracle.judge(errand, errand.start, errand.goal) else null


## A ditch may be crossed only on a ladder or a ferry.
func forbids(errand: Errand, from: Vector3, to: Vector3) -> bool:
	for ditch in _ditches:
		if Geometry2D.is_point_in_polygon(Prop.in_pixels(to), ditch):
			return not props.any(func(prop): return prop.ends and prop.distance_to(to) < 0.3)
	return super(errand, from, to)


func is_at_goal(errand: Errand, feet) -> bool:
	return feet.distance_to(errand.finish) <= NEAR * SCALE


func is_out_of_level(feet) -> bool:
	return not _in_pixels().grow(SCALE).has_point(feet)


## Whether Wary has its own copy of a mesh.
func _has_copy(level: Node2D) -> bool:
	return not Wary.find_path_2d(level, Vector2.ZERO, Vector2.ONE).is_empty()


func _in_pixels() -> Rect2:
	return Rect2(WHOLE.position * SCALE, WHOLE.size * SCALE)


func _lay_out() -> void:
	for list in [_features, _ditches, _claims, props, venues]:
		list.clear()
	var doors := []
	for i in 5:
		doors.append(_doorway())
		_rock()
		_rock()
	for i in 3:
		_tiles()
	for door in doors:
		var reach := maxf(door.clearance.end.y, door.ends[1].z + 0.5)
		var approach := Rect2(0.02, -reach, door.width - 0.04, 2 * reach)
		if _is_free(approach, door.place):
			_claims.append(_outline(approach, door.place))
			props.append(door)
	var is_first_locked := _dice.chance(0.5)
	_room(Vector2(21, -6.5), is_first_locked)
	_room(Vector2(21, 6.5), not is_first_locked)
	_island(Vector2(35, -6.5), false)
	_island(Vector2(35, 6.5), true)
	for i in 6:
		_obstacle()


## A mesh that keeps away from the props in `avoided`. It is empty if the bake fails.
func _bake(avoided: Array) -> NavigationPolygon:
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = Figure.REACH
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(Feature.corners(_in_pixels()))
	var outlines := _solid_outlines() + _ditches
	for prop in avoided:
		for outline in prop.outlines:
			outlines.append(Prop.plan(prop.place).scaled(Vector2.ONE * SCALE) * outline)
	for outline in outlines:
		# Outlines that wind opposite ways would cancel where they overlap.
		assert(not Geometry2D.is_polygon_clockwise(outline))
		geometry.add_obstruction_outline(outline)
	Engine.print_error_messages = false
	NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	Engine.print_error_messages = true
	return mesh


func _solid_outlines() -> Array:
	return _features.reduce(func(all, feature): return all + feature.outlines, [])


## In pixels, of an area in a frame's own metres.
func _outline(area: Rect2, frame: Transform3D) -> PackedVector2Array:
	return Prop.plan(frame).scaled(Vector2.ONE * SCALE) * Feature.corners(area)


func _is_free(area: Rect2, frame: Transform3D) -> bool:
	var outline := _outline(area, frame)
	var meets := func(other): return not Geometry2D.intersect_polygons(outline, other).is_empty()
	return not (_solid_outlines() + _claims).any(meets)


## Turns a venue about until its footprint is free, and returns whether it ever was.
func _settle(venue: Venue, footprint: Rect2, near: Vector2) -> bool:
	for attempt in 30:
		var frame := Transform2D(_dice.angle(), near + _dice.point_in(Rect2(-0.5, -0.5, 1, 1)))
		venue.place = Prop.upright(frame.translated_local(-footprint.get_center()))
		if _is_free(footprint, venue.place):
			_claims.append(_outline(footprint, venue.place))
			venues.append(venue)
			return true
	return false


func _place(prop: Prop, frame: Transform3D) -> void:
	prop.place = frame * prop.place
	props.append(prop)


func _room(near: Vector2, is_locked: bool) -> void:
	var venue: Venue = Venue.room(_dice, is_locked)
	if _settle(venue, venue.footprint(), near):
		var collision: String = _dice.pick(["rectangles", "polygons", "segments"])
		_add("room", collision, venue.walls.map(Feature.corners), Prop.plan(venue.place))
		for prop in venue.props():
			_place(prop, venue.place)


## Ground with a ditch round it, and a ladder or a ferry over the side at +Z.
func _island(near: Vector2, has_ferry: bool) -> void:
	var size := Vector2(_dice.between(4.5, 5.5), _dice.between(4, 4.5))
	var venue := Venue.new(size, "by lift" if has_ferry else "by ladder")
	var span := _dice.between(4, 4.5) if has_ferry else _dice.between(1, 2.5)
	var outer := venue.area.grow_individual(DITCH, DITCH, DITCH, span)
	if not _settle(venue, outer, near):
		return
	for side in [
		outer.grow(-Venue.LAP).grow_side(SIDE_RIGHT, -size.x - DITCH + Venue.LAP),
		outer.grow(-Venue.LAP).grow_side(SIDE_LEFT, -size.x - DITCH + Venue.LAP),
		outer.grow_side(SIDE_BOTTOM, -size.y - span),
		outer.grow_side(SIDE_TOP, -size.y - DITCH),
	]:
		_ditches.append(_outline(side, venue.place))
	var prop: Prop = Ladder.new(_dice, Vector3.FORWARD * span)
	prop.place.origin = Vector3(_dice.between(-1, 1), 0, outer.end.y)
	if has_ferry:
		var deck := Vector2(_dice.between(1.4, 2.4), _dice.between(1.4, 2.0))
		prop = Lift.new(_dice, Rect2(-deck / 2, deck), Vector3.FORWARD * (span - deck.y))
		prop.is_ferry = true
		prop.place.origin.z = outer.end.y - deck.y / 2
	_place(prop, venue.place)


func _obstacle() -> void:
	var prop := Obstacle.any(_dice)
	for attempt in 20:
		var frame := Prop.upright(_anywhere())
		if _is_free(prop.clearance.grow(0.1), frame):
			_claims.append(_outline(prop.clearance, frame))
			_place(prop, frame)
			return


func _anywhere() -> Transform2D:
	return Transform2D(_dice.angle(), _dice.point_in(AREA.grow(-2)))


## Returns a door that would fit it.
func _doorway() -> Door:
	var width := _dice.between(1.05, 1.6)
	var size := Vector2(_dice.between(2, 6), _dice.between(0.1, 0.6))
	var sides := [Rect2(Vector2(-size.x, 0), size), Rect2(Vector2(width, 0), size)]
	var title := "doorway %.2f m wide in a wall %.2f m thick" % [width, size.y]
	var collision: String = _dice.pick(["rectangles", "polygons", "segments"])
	var frame := _anywhere()
	_add(title, collision, sides.map(Feature.corners), frame)
	var door := Door.new(_dice, width, size.y, size.x, _dice.chance(0.25))
	door.place = Prop.upright(frame.translated_local(Vector2.DOWN * size.y / 2))
	return door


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

extends RefCounted
## The plan of one 3D level: ground, a building of two or three storeys, rooms, towers,
## terraces and fittings.

const Dice := preload("dice.gd")
const Feature := preload("feature.gd")
const Fittings := preload("fittings.gd")
const Flights := preload("flights.gd")
const Prop := preload("prop.gd")
const Venue := preload("venue.gd")

const SIDE := 40
const SLAB := 0.25
## Levels with no props. In this one, GodotPhysics throws a cylinder along a ramp.
const BARE_SEEDS := [99]
## Clear places on the ground. Any one of them may be walled off.
const HOMES := [Vector3(-18, 0, -18), Vector3(18, 0, 18), Vector3(18, 0, -18)]

var features: Array[Feature] = []
var props := []
var venues := []
## Whether it has headroom as low as the bake allows, and so is for bodies under 1.5 m.
var is_low: bool

var _has_props: bool
var _dice: Dice
var _flights: Flights
var _fittings: Fittings


class Storey:
	var place: Transform3D
	var area: Rect2
	## The polygons that are in use, on the level's X and Z.
	var taken: Array[PackedVector2Array] = []

	func _init(at: Transform3D, size: Vector2) -> void:
		place = at
		area = Rect2(-size / 2, size)

	func outline() -> PackedVector2Array:
		return Prop.plan(place) * Feature.corners(area)


func _init(level_seed: int) -> void:
	_dice = Dice.new(level_seed, "layout")
	is_low = level_seed % 3 == 0
	_has_props = level_seed not in BARE_SEEDS
	_flights = Flights.new(_dice, is_low)
	_fittings = Fittings.new(_dice, is_low, _has_props)
	var ground := _ground()
	_building(ground)
	if _has_props:
		_room(ground, true)
		_room(ground, false)
		_tower(ground, _flights.ladder, "by ladder")
		_tower(ground, _flights.lift, "by lift")
	for i in 3:
		_terrace(ground)
	_scatter(ground, _fittings.mound, 2)
	_scatter(ground, _fittings.obstacle, 5 if _has_props else 0)
	_furnish(ground, 5)


## The two features that are nearest, since one of them is often only the floor.
func describe(point: Vector3) -> String:
	var ranked := features.slice(1).map(func(it): return [it.distance_to(point), it])
	ranked.sort_custom(func(a, b): return a[0] < b[0])
	var near := ranked.slice(0, 2 if ranked[1][0] < 1.0 else 1)
	return "\n      and ".join(near.map(func(it): return "%s, %.2f m away" % [it[1], it[0]]))


func _ground() -> Storey:
	var storey := Storey.new(Transform3D(), Vector2.ONE * SIDE)
	var ground := Feature.new("ground", _dice.pick(["boxes", "csg", "trimesh", "height map"]))
	if ground.collision in ["boxes", "csg"]:
		ground.block(storey.area, -_dice.between(0.3, 1.0), 0)
	else:
		var depth := _dice.between(0.02, 0.15)
		ground.terrain(SIDE, func(_x, _z): return -_dice.between(0, depth))
	features.append(ground)
	for home in HOMES:
		storey.taken.append(Feature.corners(Rect2(home.x - 1.5, home.z - 1.5, 3, 3)))
	return storey


func _building(ground: Storey) -> void:
	var size := Vector2(_dice.between(11, 15), _dice.between(13, 16))
	var place := Transform3D(Basis(Vector3.UP, _dice.angle()))
	place.origin = Vector3(_dice.between(-3, 3), _dice.between(2.7, 3.3), _dice.between(-3, 3))
	var first := _deck(place, size)
	var beneath := Storey.new(place.translated(Vector3.DOWN * place.origin.y), size)
	_furnish(beneath, 1)
	ground.taken.append(first.outline())
	if _dice.chance(0.7):
		var depth := _dice.between(4, 5)
		var above := Vector3(0, _dice.between(2.7, 3.0), (depth - size.y) / 2)
		var second := _deck(place.translated_local(above), Vector2(size.x, depth))
		first.taken.append(second.outline())
		_join(second, first, 2)
		_furnish(second, 1)
	_join(first, ground, 3)
	if _has_props:
		_join(first, ground, 1, _dice.pick([_flights.ladder, _flights.lift, _flights.blocked]))
		_scatter(first, _fittings.obstacle, 1)
	_furnish(first, 1)


func _deck(place: Transform3D, size: Vector2) -> Storey:
	var storey := Storey.new(place, size)
	var deck := Feature.new("upper floor", _dice.pick(Feature.COLLISIONS))
	deck.place = place
	deck.parameters = {size = size}
	deck.block(storey.area, -SLAB, 0)
	for corner in Feature.corners(storey.area.grow(-0.2)):
		deck.block(Rect2(corner, Vector2.ZERO).grow(0.15), -place.origin.y - Feature.SINK, -SLAB)
	features.append(deck)
	return storey


func _terrace(ground: Storey) -> void:
	var size := Vector2(_dice.between(3, 6), _dice.between(3, 6))
	var height := _dice.between(0.5, 1.8)
	var terrace := Feature.new("terrace", _dice.pick(Feature.COLLISIONS))
	terrace.parameters = {size = size, height = height}
	terrace.block(Rect2(-size / 2, size), -Feature.SINK, height)
	terrace.footprints.append(Feature.corners(Rect2(-size / 2, size)))
	if _drop(terrace, ground):
		_join(Storey.new(terrace.place.translated(Vector3.UP * height), size), ground, 2)


func _room(ground: Storey, is_locked: bool) -> void:
	var venue: Venue = Venue.room(_dice, is_locked)
	var room := _fittings.room(venue)
	if _drop(room, ground, 200):
		venue.place = room.place
		venues.append(venue)


## A floor with no stairs. `make` gives the way up.
func _tower(ground: Storey, make: Callable, group: String) -> void:
	var venue := Venue.new(Vector2(_dice.between(4.5, 6), _dice.between(4.5, 6)), group)
	var height := _dice.between(2.5, 5.0)
	var tower := Feature.new("tower", _dice.pick(Feature.COLLISIONS))
	tower.parameters = {size = venue.area.size, height = height}
	tower.block(venue.area, -Feature.SINK, height)
	tower.footprints.append(Feature.corners(venue.area))
	if _drop(tower, ground, 200):
		venue.place = tower.place.translated(Vector3.UP * height)
		venues.append(venue)
		_join(Storey.new(venue.place, venue.area.size), ground, _dice.pick([1, 1, 2]), make)


## Sets up to `count` flights against the sides of the upper floor.
func _join(upper: Storey, lower: Storey, count: int, make := _flights.any) -> void:
	var height := snappedf(upper.place.origin.y - lower.place.origin.y, 0.001)
	for attempt in 60:
		var flight: Feature = make.call(height)
		var side := _dice.randi_range(0, 3)
		var half := upper.area.size / 2
		var slack: float = maxf(half[side % 2] - flight.parameters.width / 2 - 0.4, 0)
		var edge := Vector3(_dice.between(-slack, slack), -height, half[1 - side % 2])
		flight.place = upper.place.rotated_local(Vector3.UP, side * PI / 2).translated_local(edge)
		var landing := Feature.corners(Rect2(-1, -1.6, 2, 1.6))
		landing = Prop.plan(flight.place) * landing
		if _is_free(landing, upper, -0.01) and _claim(flight, lower, -0.01):
			upper.taken.append(landing)
			count -= 1
			if count == 0:
				return


func _furnish(storey: Storey, amount: int) -> void:
	_scatter(storey, _fittings.doorway, amount)
	_scatter(storey, _fittings.kerb, amount + 1)
	_scatter(storey, _fittings.pillar, 2 * amount)
	_scatter(storey, _fittings.clutter, 3 * amount)


func _scatter(storey: Storey, make: Callable, count: int) -> void:
	for i in count:
		_drop(make.call(), storey)


func _drop(feature: Feature, storey: Storey, attempts := 20) -> bool:
	for attempt in attempts:
		var point := _dice.point_in(storey.area)
		var place := Transform3D(Basis(Vector3.UP, _dice.angle()), Vector3(point.x, 0, point.y))
		feature.place = storey.place * place
		# With a gap, low things never make a way up to where a tall body has no headroom.
		if _claim(feature, storey, 0.6):
			return true
	return false


func _claim(feature: Feature, storey: Storey, gap: float) -> bool:
	var outlines := feature.footprints.map(func(it): return Prop.plan(feature.place) * it)
	for outline in outlines:
		if not _is_free(outline, storey, gap):
			return false
	storey.taken.append_array(outlines)
	if not feature.is_empty():
		features.append(feature)
	for prop in feature.props:
		prop.place = feature.place * prop.place
		props.append(prop)
	return true


func _is_free(outline: PackedVector2Array, storey: Storey, gap: float) -> bool:
	for grown in Geometry2D.offset_polygon(outline, gap, Geometry2D.JOIN_MITER):
		if Geometry2D.clip_polygons(grown, storey.outline()):
			return false
		for other in storey.taken:
			if Geometry2D.intersect_polygons(grown, other):
				return false
	return true

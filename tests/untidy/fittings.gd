extends RefCounted
## What stands about on a floor: kerbs, walls with doors, rooms, pillars, clutter and mounds.

const Dice := preload("dice.gd")
const Door := preload("door.gd")
const Feature := preload("feature.gd")
const Obstacle := preload("obstacle.gd")
const Venue := preload("venue.gd")

var _dice: Dice
var _is_low: bool
var _has_props: bool


func _init(dice: Dice, is_low: bool, has_props: bool) -> void:
	_has_props = has_props
	_dice = dice
	_is_low = is_low


## A pavement, or a strip that is too narrow to stand on.
func kerb() -> Feature:
	var depth := _dice.between(0.1, 0.5) if _dice.chance(0.4) else _dice.between(1.5, 4.0)
	var size := Vector2(_dice.between(3, 9), depth)
	var height := _dice.between(0.03, 0.25) if _dice.chance(0.7) else _dice.between(0.25, 0.48)
	var made := _feature("kerb", size, {height = height})
	made.block(Rect2(-size / 2, size), -Feature.SINK, height)
	return made


func doorway() -> Feature:
	var size := Vector2(_dice.between(5, 11), _dice.between(0.1, 0.5))
	var width := _dice.between(1.3, 2.0)
	var sill := _dice.between(0.02, 0.25) if _dice.chance(0.6) else 0.0
	var lintel := sill + (_dice.between(1.6, 2.0) if _is_low else _dice.between(2.0, 2.15))
	var made := _feature("doorway", size, {width = width, sill = sill, lintel = lintel})
	var wall := Rect2(-size / 2, size)
	var door := Rect2(_dice.between(-1, 1) - width / 2, wall.position.y, width, size.y)
	made.block(wall.grow_side(SIDE_RIGHT, door.position.x - wall.end.x), -Feature.SINK, 2.45)
	made.block(wall.grow_side(SIDE_LEFT, wall.position.x - door.end.x), -Feature.SINK, 2.45)
	made.block(door, lintel, 2.45)
	if sill:
		made.block(door, -Feature.SINK, sill)
	var approach := 1.2
	if _has_props and _dice.chance(0.6):
		var leaf := Door.new(
			_dice, width, size.y, door.position.x - wall.position.x, _dice.chance(0.25)
		)
		leaf.place.origin = Vector3(door.position.x, sill, 0)
		leaf.height = lintel - sill
		made.props.append(leaf)
		approach = maxf(approach, leaf.clearance.end.y - 0.4)
	made.footprints.append(Feature.corners(door.grow_individual(0, approach, 0, approach)))
	return made


func room(venue: Venue) -> Feature:
	var made := _feature("room", venue.area.size, {})
	made.footprints = [Feature.corners(venue.footprint())]
	for wall in venue.walls:
		made.block(wall, -Feature.SINK, 2.45)
	for door in venue.doors:
		var gap := Rect2(door.place.origin.x, door.place.origin.z - 0.06, door.width, 0.12)
		made.block(gap, door.height, 2.45)
	made.props = venue.props()
	return made


func obstacle() -> Feature:
	var prop := Obstacle.any(_dice)
	var made := _feature("floor of an obstacle", prop.clearance.size, {})
	made.props.append(prop)
	return made


func pillar() -> Feature:
	var radius := _dice.between(0.08, 0.6)
	var sides: int = _dice.pick([3, 4, 6, 12])
	var made := _feature("pillar", Vector2.ONE * 2 * radius, {sides = sides})
	var outline := range(sides).map(func(i): return Vector2.from_angle(TAU * i / sides) * radius)
	made.column(outline, -Feature.SINK, 2.45)
	return made


## A crate, or a low slab that may lie askew.
func clutter() -> Feature:
	var size := Vector2(_dice.between(0.25, 1.6), _dice.between(0.25, 1.6))
	var is_slab := _dice.chance(0.5)
	var height := _dice.between(0.04, 0.3) if is_slab else _dice.between(0.3, 1.4)
	var tilt := _dice.between(0, 12) if is_slab else 0.0
	var made := _feature("clutter", size, {height = height, tilt = tilt})
	var frame := Transform3D(Basis(Vector3.RIGHT, deg_to_rad(tilt)))
	made.block(Rect2(-size / 2, size), -Feature.SINK, height, frame)
	return made


func mound() -> Feature:
	var side: int = _dice.pick([6, 8])
	var height := _dice.between(0.4, 1.3)
	var bumps := _dice.between(0.03, 0.18)
	var made := _feature("mound", Vector2.ONE * side, {height = height, bumps = bumps})
	made.collision = _dice.pick(["height map", "trimesh"])
	var height_at := func(x, z):
		var swell := cos(PI * x / side) * cos(PI * z / side)
		return swell * (height + Feature.SINK + _dice.between(-bumps, bumps)) - Feature.SINK
	made.terrain(side, height_at)
	return made


func _feature(title: String, size: Vector2, parameters: Dictionary) -> Feature:
	var made := Feature.new(title, _dice.pick(Feature.COLLISIONS))
	made.parameters = parameters.merged({size = size})
	made.footprints.append(Feature.corners(Rect2(-size / 2, size)))
	return made

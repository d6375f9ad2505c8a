extends RefCounted
## A rectangle of floor, round its origin, that only doors, ladders or lifts lead to.

const Dice := preload("dice.gd")
const Door := preload("door.gd")
const Errand := preload("errand.gd")
const Obstacle := preload("obstacle.gd")

## Walls overlap by this much, since Godot's 2D bake fails on edges that nearly coincide.
const LAP := 0.1

var place := Transform3D()
var area: Rect2
## What the errands that go there are counted as.
var group: String
## A room's walls and doors, in its own space.
var walls: Array[Rect2] = []
var doors: Array[Door] = []
## What stands in front of one of a room's two doors, if anything.
var blockade: Obstacle


func _init(size: Vector2, of_group: String) -> void:
	area = Rect2(-size / 2, size)
	group = of_group


## A room with a door in the wall at -Z, which may be locked, and often another at +Z.
static func room(dice: Dice, is_locked: bool) -> RefCounted:
	var made := new(Vector2(dice.between(5.5, 7), dice.between(6, 7)), "through doors")
	var half: Vector2 = made.area.end
	var wall := dice.between(0.12, 0.4)
	for x in [-half.x - wall, half.x]:
		made.walls.append(Rect2(x, -half.y - wall - LAP, wall, 2 * (half.y + wall + LAP)))
	made._add_door(dice, -half.y - wall / 2, wall, is_locked)
	if dice.chance(0.35):
		made.walls.append(Rect2(-half.x - LAP, half.y, 2 * (half.x + LAP), wall))
		return made
	var back: Door = made._add_door(dice, half.y + wall / 2, wall, is_locked and dice.chance(0.6))
	if back.slides and dice.chance(0.6):
		made.blockade = Obstacle.new(
			dice, dice.pick(Obstacle.SOLIDS.slice(0, 2)), Vector2(2.4, 0.8)
		)
		made.blockade.place = back.place.translated(Vector3(back.width / 2, 0, wall / 2 + 0.5))
		back.ends.clear()
	return made


## A room's doors and its blockade.
func props() -> Array:
	return Array(doors, TYPE_NIL, &"", null) + ([blockade] if blockade else [])


## The floor that a room takes up, with the way to its doors.
func footprint() -> Rect2:
	return area.grow_individual(0.4, 2.2, 0.4, 2.2 if doors.size() > 1 else 0.4)


func has_point(point: Vector3) -> bool:
	var local := point * place
	return absf(local.y) < 1.0 and area.has_point(Vector2(local.x, local.z))


func any_point(dice: Dice) -> Vector3:
	var point := dice.point_in(area.grow(-0.6))
	return place * Vector3(point.x, 0, point.y)


func is_locked_for(errand: Errand) -> bool:
	return not doors.is_empty() and doors.all(func(door): return door.is_locked_for(errand))


func _add_door(dice: Dice, z: float, wall: float, is_locked: bool) -> Door:
	var width := Door.any_width(dice)
	var hinge := dice.between(-0.7, 0.7) - width / 2
	var door := Door.new(dice, width, wall, hinge + area.end.x, is_locked)
	door.place.origin = Vector3(hinge, 0, z)
	door.height = 2.1
	var half := area.end.x + LAP
	walls.append(Rect2(-half, z - wall / 2, hinge + half, wall))
	walls.append(Rect2(hinge + width, z - wall / 2, half - hinge - width, wall))
	doors.append(door)
	return door

extends RefCounted
## Three levels for hide-and-seek, each 48 m square about the origin, as the footprints of walls,
## doors and lockers.

const SIZE := 48.0
const HALF := SIZE / 2
const THICKNESS := 0.4
const DOOR := 2.0
const LOCKERS := 20

var walls: Array[Rect2] = []
## Each is hinged at its lowest corner.
var doors: Array[Rect2] = []
var lockers: Array[Rect2] = []

var _random := RandomNumberGenerator.new()


func _init(layout: String, level_seed: int) -> void:
	_random.seed = level_seed
	for side in [-HALF, HALF]:
		_line(Vector2(side, -HALF), Vector2(side, HALF))
		_line(Vector2(-HALF, side), Vector2(HALF, side))
	call("_" + layout)
	while lockers.size() < LOCKERS:
		_try_locker()


## It stands against a wall, with room to walk round it.
func _try_locker() -> void:
	var at := Vector2(_random.randf_range(-HALF, HALF), _random.randf_range(-HALF, HALF))
	var footprint := Rect2(at, Vector2.ZERO).grow(0.4)
	var others := walls + doors + lockers
	var near := others.filter(footprint.grow(1.8).intersects)
	var is_inside := Rect2().grow(HALF).encloses(footprint)
	if is_inside and near.size() == 1 and near[0] in walls:
		if footprint.grow(0.2).intersects(near[0]) and not footprint.intersects(near[0]):
			lockers.append(footprint)


## Two corridors with a row of rooms behind doors on each side, and one that crosses them.
func _rooms() -> void:
	for corridor in [-12.0, 12.0]:
		for side in [-1.0, 1.0]:
			var front: float = corridor + side * 1.5
			for x in [-24.0, -16.5, -9.0, 1.5, 9.0, 16.5]:
				var door: float = x + _random.randf_range(1.0, 4.5)
				_line(Vector2(x, front), Vector2(door, front))
				doors.append(Rect2(door + THICKNESS / 2, front - 0.05, DOOR - THICKNESS, 0.1))
				_line(Vector2(door + DOOR, front), Vector2(x + 7.5, front))
			for x in [-16.5, -9.0, -1.5, 1.5, 9.0, 16.5]:
				_line(Vector2(x, front), Vector2(x, corridor + side * 12.0))
	for side in [-1.0, 1.0]:
		_line(Vector2(side * 1.5, 0), Vector2(side * HALF, 0))


## Crates and short walls, with room to walk between any two.
func _cover() -> void:
	for attempt in 400:
		var size := Vector2(_random.randf_range(1.0, 6.0), _random.randf_range(0.5, 2.5))
		var at := Vector2(_random.randf_range(-HALF, HALF), _random.randf_range(-HALF, HALF))
		var footprint := Rect2(at, size if attempt % 2 else Vector2(size.y, size.x))
		if not walls.any(footprint.grow(DOOR).intersects):
			walls.append(footprint)


## Passages 4 m wide, with dead ends, some loops and some doors.
func _maze() -> void:
	var opened := {}
	var visited := {Vector2i.ZERO: true}
	var trail := [Vector2i.ZERO]
	while trail:
		var here: Vector2i = trail[-1]
		var steps := [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN].filter(
			func(it): return Rect2i(0, 0, 12, 12).has_point(here + it) and here + it not in visited
		)
		if steps.is_empty():
			trail.pop_back()
			continue
		trail.append(here + steps[_random.randi() % steps.size()])
		visited[trail[-1]] = true
		opened[here + trail[-1]] = true
	for cell: Vector2i in visited:
		var corner := Vector2(cell + Vector2i.ONE) * 4 - Vector2.ONE * HALF
		for step in [Vector2i.RIGHT, Vector2i.DOWN]:
			if cell + step in visited and cell * 2 + step not in opened and _random.randf() > 0.2:
				_line(corner - Vector2(step.y, step.x) * 4, corner)
			elif cell + step in visited and step == Vector2i.DOWN and _random.randf() < 0.15:
				_line(corner + Vector2(-4, 0), corner + Vector2(-3, 0))
				_line(corner + Vector2(-1, 0), corner)
				doors.append(Rect2(corner + Vector2(-2.8, -0.05), Vector2(DOOR - THICKNESS, 0.1)))


func _line(from: Vector2, to: Vector2) -> void:
	walls.append(Rect2(from, to - from).abs().grow(THICKNESS / 2))

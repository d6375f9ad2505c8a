extends RefCounted
## Says what the attacker can hit and what a guard could do, from the engine's servers alone.

const Layout := preload("layout.gd")
const Yard := preload("yard.gd")

## As far as a default guard runs in 8 s, which leaves it 2 s to turn, aim and fire.
const RUN := 36.0
## A default guard's `sight_range`, `melee_range` and `jump_height`.
const SIGHT := 20.0
const REACH := 1.5
const JUMP := 2.0
## The distance between the places that are tried.
const STEP := 0.5
const HEIGHTS := [0.9, 1.35, 1.7, 0.5, 0.15]

var _yard: Yard
var _layout: Layout
var _eye: Vector3


func _init(yard: Yard, layout: Layout) -> void:
	_yard = yard
	_layout = layout
	_eye = layout.post + Vector3.UP * Yard.EYE


## Whether a ray from the attacker's eye meets the body's own shape, however low that is now.
func can_shoot(body: Node, others: Array[RID]) -> bool:
	for point in _points(_yard.where(body), 0.8 * Yard.RADIUS):
		var hit := _yard.ray(_eye, point, _layout.attacker_mask | Yard.CHARACTER, others)
		if hit and hit.collider == body:
			return true
	return false


## Whether the attacker could hit a guard that stood at a place.
func is_exposed(feet: Vector3, half_width := 0.0) -> bool:
	return _points(feet, half_width).any(
		func(point): return _yard.ray(_eye, point, _layout.attacker_mask).is_empty()
	)


## Whether there is a way, however long, from a place to the attacker.
func can_walk_to_attacker(from: Vector3) -> bool:
	var post := _layout.post
	if _yard.view == Yard.View.SIDE_ON:
		return _along(from, INF).any(func(place): return place.distance_to(post) < STEP)
	return _length(from, post) < INF


## How a guard at a place could have hit back or hidden in time. Empty if it could not.
func way_out(from: Vector3, is_melee: bool) -> String:
	var is_side_on := _yard.view == Yard.View.SIDE_ON
	var places := _along(from, RUN) if is_side_on else _on_mesh(from)
	places.sort_custom(func(a, b): return a.distance_to(from) < b.distance_to(from))
	for place in places:
		var hides := not is_exposed(place, Yard.RADIUS + 0.1)
		if (hides or _can_hit_from(place, is_melee)) and _yard.has_room(place, 0.0):
			if is_side_on or _length(from, place) <= RUN:
				return "%s at %.1v" % ["hidden" if hides else "hit back", place]
	return ""


func _can_hit_from(feet: Vector3, is_melee: bool) -> bool:
	var offset := _layout.post - feet
	var level := maxf(Vector2(offset.x, offset.z).length() - 2 * Yard.RADIUS, 0.0)
	var gap := Vector2(level, maxf(absf(offset.y) - Yard.HEIGHT, 0.0)).length()
	if gap > (REACH if is_melee else SIGHT - 1.0) or (_layout.is_dark and offset.length() > REACH):
		return false
	var eye := feet + Vector3.UP * Yard.EYE
	return [_eye, _layout.post + Vector3.UP * Yard.HEIGHT / 2].any(
		func(aim): return _yard.ray(eye, aim, _layout.guard_mask).is_empty()
	)


## Points over the outline of a standing body, as the attacker sees it.
func _points(feet: Vector3, half_width: float) -> Array:
	var aside := (feet - _eye).cross(Vector3.UP).normalized()
	if _yard.view == Yard.View.SIDE_ON or aside == Vector3.ZERO:
		aside = Vector3.RIGHT
	var points := []
	for height in [0.0] if _yard.view == Yard.View.TOP_DOWN else HEIGHTS:
		for side in [0.0, -half_width, half_width] if half_width else [0.0]:
			points.append(feet + Vector3.UP * height + aside * side)
	return points


func _length(from: Vector3, to: Vector3) -> float:
	var way := _yard.path(from, to)
	if not way or absf(way[-1].y - to.y) > 0.7 or (way[-1] - to).slide(Vector3.UP).length() > 0.3:
		return INF
	var length := 0.0
	for index in range(1, way.size()):
		length += way[index].distance_to(way[index - 1])
	return length


## Places on the floor all over the mesh, whether or not there is a way to them.
func _on_mesh(near: Vector3) -> Array:
	var places := {}
	for corners in _yard.triangles:
		var sides := [corners[1] - corners[0], corners[2] - corners[0]]
		var counts := sides.map(func(side): return ceili(side.length() / STEP))
		for i in counts[0] + 1:
			for j in floori(counts[1] * (1.0 - float(i) / counts[0])) + 1:
				var place: Vector3 = (
					corners[0] + sides[0] * i / counts[0] + sides[1] * j / counts[1]
				)
				if place.distance_to(near) <= RUN:
					places[Vector3i((place / STEP).round())] = place
	if _yard.view == Yard.View.TOP_DOWN:
		return places.values()
	# A mesh floats over the floor.
	var floors := places.values().map(
		func(place): return _yard.ray(place, place + Vector3.DOWN, Yard.SOLIDS).get("position")
	)
	return floors.filter(func(place): return place != null)


## From the side: the places within a distance to the left and right, over crates but no gaps.
func _along(from: Vector3, distance: float) -> Array:
	var places := []
	for step in [Vector3.LEFT * STEP / 2, Vector3.RIGHT * STEP / 2]:
		var place := Vector3(from.x, 0, 0)
		var left := distance
		while left > 0.0:
			var over := Vector3(place.x, JUMP, 0)
			var hit := _yard.ray(
				over + step, over + step + Vector3.DOWN * (JUMP + 0.1), Yard.SOLIDS
			)
			if not hit or _yard.ray(over, over + step, Yard.SOLIDS):
				break
			var next := _yard.place_of(hit.position)
			# A climb or a drop takes about as long as running twice its height.
			left -= STEP / 2 + 2.0 * absf(next.y - place.y)
			place = next
			places.append(place)
	return places

extends RefCounted
## Fills a yard from a seed: a floor, a perch for the attacker, and walls and crates.

const Dice := preload("../untidy/dice.gd")
const Storeys := preload("../untidy/layout.gd")
const Yard := preload("yard.gd")

const FLAT_PERCHES := ["open", "island", "glass", "fence", "bars", "bunker", "dark", "far"]
const HIGH_PERCHES := ["roof", "beam", "ledge", "crate", "pit"]
const FLOOR := Rect2(-20, -20, 40, 40)

var perch: String
## Where the attacker stands.
var post: Vector3
var is_dark := false
## The middle of the floor of each sealed room.
var vaults: Array[Vector3] = []
## The layers that stop the attacker's shots.
var attacker_mask := Yard.WALL | Yard.GLASS
## The layers that stop the guards' shots.
var guard_mask := Yard.SOLIDS

var _yard: Yard
var _dice: Dice
## The middle and the radius of each thing that clutter keeps away from.
var _taken := []
## From the side: the waypoints on and beside each crate.
var _waypoints: Array[Vector3] = []
## From the side: the stretch of floor that guards can get about.
var _span := Vector2(FLOOR.position.x, FLOOR.end.x)


static func perches(view: Yard.View) -> Array:
	if view == Yard.View.TOP_DOWN:
		return FLAT_PERCHES
	return FLAT_PERCHES + HIGH_PERCHES + (["storeys"] if view == Yard.View.SOLID else [])


func _init(yard: Yard, dice: Dice, of_perch: String) -> void:
	_yard = yard
	_dice = dice
	perch = of_perch


## Builds and bakes the level, with so many sealed rooms. Await it.
func build(vault_count := 0) -> void:
	if perch == "storeys":
		await _storeys()
		return
	_yard.ground(FLOOR)
	post = _spot(14)
	call("_" + perch)
	for index in vault_count:
		_vault()
	is_dark = perch == "dark" or _dice.chance(0.1)
	for index in _dice.pick([0, 2, 4, 6, 8] if _is_side_on() else [0, 4, 10, 20, 30]):
		_clutter()
	await _yard.ticks(2)
	var waypoints := _waypoints.duplicate()
	for x in range(ceili(_span.x) + 1, floori(_span.y), 2):
		if _is_side_on() and _yard.has_room(Vector3(x, 0, 0)):
			waypoints.append(Vector3(x, 0, 0))
	await _yard.bake(waypoints)


## A place on the guards' ground, which may have no room for one.
func any_place() -> Vector3:
	if perch == "storeys":
		return _on_mesh()
	if _is_side_on():
		return Vector3(_dice.between(_span.x + 1, _span.y - 1), 0, 0)
	return _spot(19)


## Whether a guard belongs at a place. A bake leaves islands inside and on top of solids.
func is_in_play(place: Vector3) -> bool:
	if perch != "storeys":
		return place.distance_to(post) > 3.5 or perch in HIGH_PERCHES
	var way := _yard.path(Storeys.HOMES[0], place)
	return way and way[-1].distance_to(place) < 0.7


func _open() -> void:
	_taken.append([post, 1.0])


func _dark() -> void:
	_open()


func _island() -> void:
	_offshore(_dice.between(4.5, 14), 0.0)


## Beyond `sight_range`: across a wide gap, or at the end of a long pier.
func _far() -> void:
	var gap := _dice.between(22, 34)
	var side := _offshore(gap, 0.0)
	if _dice.chance(0.5):
		var start := side * (FLOOR.end.x + gap / 2) - gap / 2 - 0.5
		_yard.ground(Rect2(start, post.z - 1.5, gap + 1, 3))
		_span[0 if side < 0 else 1] = post.x


func _pit() -> void:
	_offshore(_dice.between(1, 5), -_dice.between(2.5, 6))


func _roof() -> void:
	var size := Vector3(_dice.between(3, 7), _dice.between(2.6, 9), _dice.between(3, 7))
	_yard.box(post, size)
	_block(size.length() / 2 - size.y / 4, size.x / 2)
	post += Vector3(-signf(post.x) * (size.x / 2 - _dice.between(0.35, 1.2)), size.y, 0)


func _beam() -> void:
	post.y = _dice.between(3.5, 8)
	_yard.box(post + Vector3.DOWN * 0.3, Vector3(0.4, 0.3, 12))


func _ledge() -> void:
	var height := _dice.between(3, 6)
	var back := post + Vector3.RIGHT * signf(post.x) * 0.8
	_yard.box(back, Vector3(0.5, height + 3, 9))
	_yard.box(post + Vector3.UP * (height - 0.2), Vector3(1.2, 0.2, 4))
	_block(4.5, 0.0)
	post.y = height


func _crate() -> void:
	var width := _dice.between(1, 5)
	var size := Vector3(width, _dice.between(0.9, 1.9), width)
	_yard.box(post, size)
	_taken.append([post, width * 0.7])
	post.y = size.y
	_waypoints.append(post + Vector3.LEFT * signf(post.x) * (width / 2 - 0.3))


## Glass stops everyone's shots, but has a slit.
func _glass() -> void:
	_pen(Yard.GLASS, _dice.between(0.15, 0.6))


## The attacker shoots through it. Default guards do not, since their bodies mind it.
func _fence() -> void:
	if _is_side_on() or _dice.chance(0.5):
		_pen(Yard.BARS, 0.0)
		return
	var length := _dice.between(8, 36)
	var x := post.x - signf(post.x) * _dice.between(0.6, 3)
	_yard.box(Vector3(x, 0, post.z), Vector3(0.1, 3, length), Yard.BARS)
	_open()


## Everyone shoots through them, since the guards' `shot_mask` says so.
func _bars() -> void:
	guard_mask = attacker_mask
	_pen(Yard.BARS, 0.0)


func _bunker() -> void:
	_pen(Yard.WALL, _dice.between(0.15, 0.6))


## Four sides round the post. That toward the middle of the yard has a slit at the attacker's eye.
func _pen(layer: int, slit: float) -> void:
	var half := _dice.between(0.8, 2.4)
	var ahead := Vector3.LEFT * signf(post.x)
	var front := post + ahead * half
	var side := Vector3(0.1, 3, 2 * half + 0.3)
	_yard.box(post - ahead * half, side, layer)
	if not _is_side_on():
		for way in [Vector3.FORWARD, Vector3.BACK]:
			_yard.box(post + way * half, Vector3(2 * half + 0.3, 3, 0.1), layer)
	if slit == 0.0:
		_yard.box(front, side, layer)
	elif _yard.view == Yard.View.TOP_DOWN:
		for way in [Vector3.FORWARD, Vector3.BACK]:
			_yard.box(front + way * (half + slit) / 2, Vector3(0.1, 3, half), layer)
	else:
		_yard.box(front, Vector3(0.1, Yard.EYE - slit / 2, side.z), layer)
		_yard.box(front + Vector3.UP * (Yard.EYE + slit / 2), Vector3(0.1, 1.3, side.z), layer)
	_block(half * 1.5, half)
	if slit > 0.0:
		post = front - ahead * _dice.between(0.45, half)


## Puts the post on a floor of its own, beyond one end of the yard. Returns the sign of that end.
func _offshore(gap: float, height: float) -> float:
	var side := signf(post.x)
	post = Vector3(side * (FLOOR.end.x + gap + 1), height, post.z)
	_yard.ground(Rect2(post.x - 1.5, post.z - 2, 3, 4), height)
	return side


## Notes a solid round the post that guards cannot cross.
func _block(radius: float, half_width: float) -> void:
	_taken.append([post, half_width if _is_side_on() else maxf(radius, half_width)])
	_span[0 if post.x < 0 else 1] = post.x - signf(post.x) * half_width


## A room 2 m square with no way in, as near to the post as fits. From the side it is overhead.
func _vault() -> void:
	var places := range(40).map(func(_index): return _spot(17))
	var is_free := func(place):
		return _taken.all(func(it): return it[0].distance_to(place) > it[1] + 4)
	places = places.filter(is_free)
	places.sort_custom(func(a, b): return a.distance_to(post) < b.distance_to(post))
	_taken.append([places[0], 2.0])
	var middle: Vector3 = places[0] + Vector3.UP * (4.5 if _is_side_on() else 0.0)
	for way in [-1.15, 1.15]:
		_yard.box(middle + Vector3.RIGHT * way, Vector3(0.3, 2.5, 2.8))
		if not _is_side_on():
			_yard.box(middle + Vector3.BACK * way, Vector3(2.8, 2.5, 0.3))
	for height in [] if _yard.view == Yard.View.TOP_DOWN else [-0.3, 2.5]:
		_yard.box(middle + Vector3.UP * height, Vector3(2.6, 0.3, 2.6))
	vaults.append(middle)


func _clutter() -> void:
	var place := _spot(18)
	var size: Vector3 = (
		_dice
		. pick(
			[
				Vector3(_dice.between(2, 6), _dice.between(2.2, 3.5), 0.4),
				Vector3(_dice.between(1.5, 4), _dice.between(1.1, 1.3), 0.6),
				Vector3(1, 0, 1) * _dice.between(0.9, 2.5) + Vector3.UP * _dice.between(1.1, 4),
			]
		)
	)
	var is_awning := _is_side_on() and _dice.chance(0.3)
	if _is_side_on():
		size = Vector3(_dice.between(0.8, 2), _dice.pick([1.2, 1.9, 1.9]), 1)
	if is_awning:
		size = Vector3(_dice.between(3, 5), 0.2, 1)
	var radius := Vector2(size.x, size.z).length() / 2
	if _taken.any(func(it): return it[0].distance_to(place) < it[1] + radius + 1.5):
		return
	if _is_side_on() and (place.x < _span.x + 3 or place.x > _span.y - 3):
		return
	_taken.append([place, radius])
	_yard.box(place + Vector3.UP * (2.6 if is_awning else 0.0), size, Yard.WALL, _dice.angle())
	if not is_awning:
		_waypoints.append(place + Vector3.UP * size.y)
		for side in [Vector3.LEFT, Vector3.RIGHT]:
			_waypoints.append(place + side * (size.x / 2 + 0.6))


## A level of `tests/untidy/`, with no doors, ladders or lifts. The post is anywhere on its mesh.
func _storeys() -> void:
	var storeys := Storeys.new(_dice.randi_range(1, 1000))
	while storeys.is_low:
		storeys = Storeys.new(_dice.randi_range(1, 1000))
	for feature in storeys.features:
		_yard.level.add_child(feature.instantiate(), true)
	# CSG makes its shapes at the end of the frame.
	await _yard.ticks(2)
	await _yard.bake([])
	var lowest: float = _dice.pick([-INF, 2.0, 2.0])
	for attempt in 500:
		post = _on_mesh()
		if post.y > lowest and _yard.has_room(post):
			return


func _on_mesh() -> Vector3:
	var areas := _yard.triangles.map(func(it): return (it[1] - it[0]).cross(it[2] - it[0]).length())
	var corners := _yard.triangles[_dice.rand_weighted(areas)]
	var point := corners[0].lerp(corners[1].lerp(corners[2], _dice.randf()), sqrt(_dice.randf()))
	var hit := _yard.ray(point + Vector3.UP * 0.3, point + Vector3.DOWN, Yard.SOLIDS)
	return hit.position if hit else _on_mesh()


func _spot(reach: float) -> Vector3:
	var point := _dice.point_in(Rect2(-reach, -reach, 2 * reach, 2 * reach))
	return Vector3(point.x, 0, 0.0 if _is_side_on() else point.y)


func _is_side_on() -> bool:
	return _yard.view == Yard.View.SIDE_ON

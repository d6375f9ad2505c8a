extends RefCounted
## A cover query in plain GDScript: the place that is hidden from a threat and the shortest walk
## away. It tries the nearest places first, and stops when none that is left can do better.

const RINGS := 8
const COUNT := 25
const INNER_RADIUS := 2.0
const RADIUS := 15.0
const LONGEST_PATH := 40.0
const EYE := Vector3(0, 1.6, 0)
## Half the width that must be hidden.
const MARGIN := 0.5
const NAVMESH_HEIGHT := Vector3(0, 0.5, 0)
## How far from the navmesh a sample may be.
const REACH := 1.0

var _map: RID
var _space: PhysicsDirectSpaceState3D
var _ray := PhysicsRayQueryParameters3D.new()
## Nearest first.
var _offsets := PackedVector3Array()


func _init(world: World3D) -> void:
	_map = world.navigation_map
	_space = world.direct_space_state
	_ray.collision_mask = 1
	for ring in range(RINGS - 1, -1, -1):
		var radius := lerpf(RADIUS, INNER_RADIUS, ring / (RINGS - 1.0))
		for step in COUNT:
			var angle := TAU * ((step + 0.5 * (ring % 2)) / COUNT - 0.5)
			_offsets.append(Vector3.FORWARD.rotated(Vector3.UP, angle) * radius)


## Vector3.INF if there is no cover.
func find(from: Vector3, threat: Vector3) -> Vector3:
	var best := Vector3.INF
	var shortest := LONGEST_PATH
	for offset in _offsets:
		if offset.length() - REACH >= shortest:
			break
		var sample := from + offset
		var place := NavigationServer3D.map_get_closest_point(_map, sample + NAVMESH_HEIGHT)
		place -= NAVMESH_HEIGHT
		if place.distance_to(sample) > REACH or from.distance_to(place) >= shortest:
			continue
		if is_hidden(place, threat):
			var length := path_length(from, place)
			if length < shortest:
				best = place
				shortest = length
	return best


## The head, both sides and the legs.
func is_hidden(place: Vector3, threat: Vector3) -> bool:
	var aside := place.direction_to(threat).cross(Vector3.UP) * MARGIN
	_ray.from = threat + EYE
	for part: Vector3 in [EYE, EYE + aside, EYE - aside, EYE * 0.2]:
		_ray.to = place + part
		if _space.intersect_ray(_ray).is_empty():
			return false
	return true


## INF if there is no path.
func path_length(from: Vector3, to: Vector3) -> float:
	var path := NavigationServer3D.map_get_path(_map, from, to, true)
	if path.is_empty() or path[-1].distance_to(to + NAVMESH_HEIGHT) > REACH:
		return INF
	var length := 0.0
	for i in range(1, path.size()):
		length += path[i - 1].distance_to(path[i])
	return length

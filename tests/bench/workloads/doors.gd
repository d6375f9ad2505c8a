extends "res://bench/workload.gd"
## The same walkers go on through every turn, and the changes take turns, so that the machine's
## load falls on all of them. Each change is in the middle of the map, where some walkers pass.

const CELLS := 354
const CELL := 2.0
## The share of every fourth cell that is a hole. That leaves just over 100,000 polygons.
const HOLES := 0.8
## The walkers who go to and fro through each thing that changes. More would hold a door open.
const LOCALS := 3
const ROUNDS := 20
## An even number, so that each turn leaves things as it found them.
const SECONDS_IN_A_TURN := 4
const TARGET := 1.2
## Where each is: in the only short way through a wall.
const GAPS := {
	link = Vector2i(165, 176),
	door = Vector2i(173, 176),
	lock = Vector2i(181, 176),
	obstacle = Vector2i(189, 176),
}
## The cells of wall on each side of those.
const WALL_REACH := 5

var _random := RandomNumberGenerator.new()
var _holder: Node3D
var _agents: Array[WaryAgent3D] = []
var _link := NavigationLink3D.new()
var _door := WaryDoor3D.new()
var _locked_door := WaryDoor3D.new()
var _obstacle := NavigationObstacle3D.new()
var _crossings := {link = 0, door = 0, lock = 0}
var _closings := 0


func _init():
	description = "%d walkers on a large mesh, while one thing changes each second" % GUARDS


func run():
	_random.seed = 1
	_holder = add_holder()
	var polygons := _add_mesh()
	_add_changing_things()
	await ticks(MAP_SYNC_TICKS)
	# As in a new project. Otherwise the engine rebuilds its own map in the tick that a link changes.
	NavigationServer3D.map_set_use_async_iterations(get_viewport().world_3d.navigation_map, true)
	_add_walkers()
	if not await _set_off():
		return
	var changes := {
		calm = func(_is_changed): pass,
		link = func(is_changed): _link.enabled = not is_changed,
		door = _work_door,
		lock = func(is_changed): _locked_door.locked = is_changed,
		obstacle = func(is_changed): _obstacle.position.x += CELL if is_changed else -CELL,
	}
	var times := {}
	var speeds := {}
	for turn in ROUNDS:
		for i in changes.size():
			var side: String = changes.keys()[(turn + i) % changes.size()]
			if side == "lock":
				await _unlock()
			for second in SECONDS_IN_A_TURN:
				var before := _places()
				times.get_or_add(side, []).append_array(await _time_second(changes[side], second))
				speeds.get_or_add(side, []).append(_mean_distance(before))
				_count_work(before)
			_locked_door.locked = true
			await _rest(side == "link")
	print("  %d polygons; %d rounds of %d s" % [polygons, ROUNDS, SECONDS_IN_A_TURN])
	_report_sides(times, speeds)


func _report_sides(times: Dictionary, speeds: Dictionary):
	print("  %-10s %9s %9s %9s %9s" % ["ms a tick", "mean", "p99", "worst", "m/s"])
	for side in times:
		var ms: Array = times[side]
		var figures := [side, mean(ms), percentile(ms, 99), ms.max(), mean(speeds[side])]
		print("  %-10s %9.4f %9.4f %9.4f %9.2f" % figures)
		if not require(mean(speeds[side]) > 1.5, "%s: the walkers stood about" % side):
			return
	print(
		"  crossings: %d of the link, %d of the door, %d of the locked door" % _crossings.values()
	)
	if not require(0 not in _crossings.values(), "the link or a door is on nobody's way"):
		return
	if not require(_closings >= ROUNDS, "the door closed only %d times" % _closings):
		return
	for side in ["link", "door", "lock"]:
		report_at_most("%s against calm" % side, mean(times[side]) / mean(times.calm), TARGET, "x")
	print("  obstacle against calm: %.2fx" % (mean(times.obstacle) / mean(times.calm)))


## The change's own call counts toward the first tick.
func _time_second(change: Callable, second: int) -> Array[float]:
	var start := Time.get_ticks_usec()
	change.call(second % 2 == 0)
	var call_time := milliseconds_since(start)
	var times := await time_ticks(Engine.physics_ticks_per_second)
	times[0] += call_time
	return times


## Lets what the last change set going end, so that it is not charged to the next side.
## The engine's rebuild is on a thread, which these ticks would outrun.
func _rest(is_map_changed: bool):
	var end := Time.get_ticks_msec() + (2000 if is_map_changed else 0)
	await ticks(2 * Engine.physics_ticks_per_second)
	while Time.get_ticks_msec() < end:
		OS.delay_msec(15)
		await ticks(1)


## Waits until walkers use the locked door again, so that its lock is on their paths.
func _unlock():
	_locked_door.locked = false
	var crossings: int = _crossings.lock
	for second in 60:
		var before := _places()
		await ticks(Engine.physics_ticks_per_second)
		_count_work(before)
		if _crossings.lock > crossings:
			return


func _work_door(is_closed: bool):
	if is_closed:
		_door.close()
	else:
		_door.open()


## A grid of squares with holes in it. Returns the number of polygons.
func _add_mesh() -> int:
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for z in CELLS + 1:
		for x in CELLS + 1:
			vertices.append(Vector3(x, 0, z) * CELL)
	mesh.vertices = vertices
	for z in CELLS:
		for x in CELLS:
			var is_odd := x % 2 == 1 and z % 2 == 1
			if (is_odd and _random.randf() < HOLES) or _is_in_wall(Vector2i(x, z)):
				continue
			var i := z * (CELLS + 1) + x
			mesh.add_polygon([i, i + 1, i + CELLS + 2, i + CELLS + 1])
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	# The engine's search for edges to join is quadratic in the holes' edges.
	region.use_edge_connections = false
	_holder.add_child(region)
	return mesh.get_polygon_count()


func _add_changing_things():
	_link.position = _centre(GAPS.link)
	_link.start_position = Vector3.LEFT * 0.75 * CELL
	_link.end_position = Vector3.RIGHT * 0.75 * CELL
	_holder.add_child(_link)
	# One stands open and the other locked, so that no door moves in a calm turn.
	_door.starts_open = true
	_locked_door.locked = true
	_hang(_door, GAPS.door)
	_hang(_locked_door, GAPS.lock)
	_obstacle.radius = 0.4 * CELL
	_obstacle.position = _centre(GAPS.obstacle)
	_holder.add_child(_obstacle)


func _hang(door: WaryDoor3D, cell: Vector2i):
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(0.1, 2.2, CELL)
	collider.position = Vector3(0, 1.1, CELL / 2)
	var leaf := AnimatableBody3D.new()
	leaf.position = _centre(cell) + Vector3.FORWARD * CELL / 2
	leaf.add_child(collider)
	leaf.add_child(door)
	_holder.add_child(leaf)


func _add_walkers():
	for cell in GAPS.values():
		for i in LOCALS:
			var ends := [cell + Vector2i(-7, i / 2 - 1), cell + Vector2i(7, i / 2 - 1)]
			if i % 2:
				ends.reverse()
			_add_walker(ends)
			# They would keep it open, and their paths would never change.
			if cell == GAPS.door:
				_agents[-1].profile = WaryProfile.new()
				_agents[-1].profile.opens_doors = false
	while _agents.size() < GUARDS:
		_add_walker([_any_cell(), _any_cell()])


func _is_in_wall(cell: Vector2i) -> bool:
	for gap in GAPS.values():
		if cell.x == gap.x and absi(cell.y - gap.y) <= WALL_REACH:
			return cell != gap or gap == GAPS.link
	return false


## It goes to and fro between two cells.
func _add_walker(cells: Array):
	var route := WaryPatrolPath3D.new()
	route.wait_time = 0
	route.curve = Curve3D.new()
	for cell in cells:
		route.curve.add_point(_centre(cell))
	_holder.add_child(route)
	var agent := WaryAgent3D.new()
	agent.patrol_path = route
	var body := Node3D.new()
	body.position = _centre(cells[0])
	body.add_child(agent)
	_holder.add_child(body)
	_agents.append(agent)


## Waits until every walker has its first path, which may be 900 m long.
func _set_off() -> bool:
	var starts := _places()
	var has_moved := func(i): return _agents[i].get_parent().position.distance_to(starts[i]) > 0.5
	var waiting := range(GUARDS)
	for second in 120:
		await ticks(Engine.physics_ticks_per_second)
		waiting = waiting.filter(func(i): return not has_moved.call(i))
		if waiting.is_empty():
			break
	await ticks(WARM_UP_TICKS)
	return require(waiting.is_empty(), "some walkers never set off")


## Notes who has gone through a gap since they were at `before`, and whether the door is shut.
func _count_work(before: Array):
	var now := _places()
	for side in _crossings:
		var gap := _centre(GAPS[side])
		for i in GUARDS:
			if (before[i].x < gap.x) != (now[i].x < gap.x) and now[i].distance_to(gap) < 2 * CELL:
				_crossings[side] += 1
	_closings += int(_door.get_open_ratio() == 0.0)


func _places() -> Array:
	return _agents.map(func(agent): return agent.get_parent().position)


func _mean_distance(from: Array) -> float:
	var now := _places()
	return mean(range(GUARDS).map(func(i): return now[i].distance_to(from[i])))


## Never a hole.
func _any_cell() -> Vector2i:
	return 2 * Vector2i(_random.randi() % (CELLS / 2), _random.randi() % (CELLS / 2))


func _centre(cell: Vector2i) -> Vector3:
	return Vector3(cell.x + 0.5, 0, cell.y + 0.5) * CELL

extends "res://bench/workload.gd"
## The same walkers go on through every turn, and the changes take turns, so that the machine's
## load falls on all of them. Each change is in the middle of the map, where some walkers pass.

const CELLS := 354
const CELL := 2.0
## The share of every fourth cell that is a hole. That leaves just over 100,000 polygons.
const HOLES := 0.8
## The walkers who go to and fro through each thing that changes.
const LOCALS := 10
const ROUNDS := 6
## An even number, so that each turn leaves things as it found them.
const SECONDS_IN_A_TURN := 4
const TARGET := 1.2
const LINK_CELL := Vector2i(165, 176)
const DOOR_CELL := Vector2i(173, 176)
const LOCK_CELL := Vector2i(181, 176)
const OBSTACLE_CELL := Vector2i(189, 176)
## The cells of wall on each side of those.
const WALL_REACH := 5

var _random := RandomNumberGenerator.new()
var _holder: Node3D
var _agents: Array[WaryAgent3D] = []
var _link := NavigationLink3D.new()
var _door := WaryDoor3D.new()
var _locked_door := WaryDoor3D.new()
var _obstacle := NavigationObstacle3D.new()
var _uses := {link = 0, door = 0, lock = 0}


func _init():
	description = "%d walkers on a large mesh, while one thing changes each second" % GUARDS


func run():
	_random.seed = 1
	_holder = add_holder()
	var polygons := _add_mesh()
	_add_changing_things()
	await ticks(MAP_SYNC_TICKS)
	_add_walkers()
	if not await _set_off():
		return
	var changes := {
		calm = func(_is_changed): pass,
		link = func(is_changed): _link.enabled = not is_changed,
		door = _work_door,
		lock = func(is_changed): _locked_door.locked = not is_changed,
		obstacle = func(is_changed): _obstacle.position.x += CELL if is_changed else -CELL,
	}
	var times := {}
	var speeds := {}
	for turn in ROUNDS:
		for i in changes.size():
			var side: String = changes.keys()[(turn + i) % changes.size()]
			for second in SECONDS_IN_A_TURN:
				var before := _places()
				times.get_or_add(side, []).append_array(await _time_second(changes[side], second))
				speeds.get_or_add(side, []).append(_mean_distance(before))
			# What the last change set going is not charged to the next side.
			await ticks(Engine.physics_ticks_per_second)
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
	print("  times that walkers took the link or opened a door: %s" % _uses)
	if not require(0 not in _uses.values(), "the link or a door is on nobody's way"):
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


## Each is in the only short way through a wall.
func _add_changing_things():
	_link.position = _centre(LINK_CELL)
	_link.start_position = Vector3.LEFT * 0.75 * CELL
	_link.end_position = Vector3.RIGHT * 0.75 * CELL
	_holder.add_child(_link)
	# One stands open and the other locked, so that no door moves in a calm turn.
	_door.starts_open = true
	_locked_door.locked = true
	_hang(_door, DOOR_CELL, "door")
	_hang(_locked_door, LOCK_CELL, "lock")
	_obstacle.radius = 0.4 * CELL
	_obstacle.position = _centre(OBSTACLE_CELL)
	_holder.add_child(_obstacle)


func _hang(door: WaryDoor3D, cell: Vector2i, side: String):
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(0.1, 2.2, CELL)
	collider.position = Vector3(0, 1.1, CELL / 2)
	var leaf := AnimatableBody3D.new()
	leaf.position = _centre(cell) + Vector3.FORWARD * CELL / 2
	leaf.add_child(collider)
	leaf.add_child(door)
	_holder.add_child(leaf)
	door.opened.connect(func(user): _uses[side] += int(user != null))


func _add_walkers():
	for cell in [LINK_CELL, DOOR_CELL, LOCK_CELL, OBSTACLE_CELL]:
		for i in LOCALS:
			var ends := [cell + Vector2i(-1, i / 2 - 2), cell + Vector2i(1, i / 2 - 2)]
			if i % 2:
				ends.reverse()
			_add_walker(ends)
	while _agents.size() < GUARDS:
		_add_walker([_any_cell(), _any_cell()])


func _is_in_wall(cell: Vector2i) -> bool:
	for gap in [LINK_CELL, DOOR_CELL, LOCK_CELL, OBSTACLE_CELL]:
		if cell.x == gap.x and absi(cell.y - gap.y) <= WALL_REACH:
			return cell != gap or gap == LINK_CELL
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
	agent.link_reached.connect(func(link, _from, _to): _uses.link += int(link == _link))
	var body := Node3D.new()
	body.position = _centre(cells[0])
	body.add_child(agent)
	_holder.add_child(body)
	_agents.append(agent)


## Waits until every walker has its first path, which may be 900 m long.
func _set_off() -> bool:
	var starts := _places()
	var has_moved := func(i): return _agents[i].get_parent().position.distance_to(starts[i]) > 0.5
	var waits := await seconds_until(range(GUARDS), has_moved, 120)
	await ticks(WARM_UP_TICKS)
	return require(INF not in waits, "some walkers never set off")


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

extends "res://bench/workload.gd"
## Both sides are called from GDScript, in alternating batches. No pair of ends is asked twice.

const DISTANCE := 30.0
const BATCHES := 20
const PATHS_PER_BATCH := 250
## More than the navmesh floats above the floor.
const END_TOLERANCE := 1.0


class Finder:
	var find_path: Callable
	var milliseconds := 0.0
	var paths: Array[PackedVector3Array] = []

	func _init(finder: Callable):
		find_path = finder


func _init():
	description = "a path between places %d m apart, against map_get_path" % DISTANCE


func run():
	await enter(Level.new())
	# Wary keeps a copy of the navmesh only in a world that has agents.
	Squad.new(level, 1).add_agents(add_holder())
	await ticks(WARM_UP_TICKS)
	var map := level.get_navigation_map()
	var server := Finder.new(func(a, b): return NavigationServer3D.map_get_path(map, a, b, true))
	var wary := Finder.new(func(a, b): return Wary.find_path_3d(level, a, b))
	for batch in BATCHES:
		var trips := range(PATHS_PER_BATCH).map(func(_i): return _random_trip())
		for side: Finder in [server, wary] if batch % 2 else [wary, server]:
			var start := Time.get_ticks_usec()
			for trip: PackedVector3Array in trips:
				side.paths.append(side.find_path.call(trip[0], trip[1]))
			side.milliseconds += milliseconds_since(start)
		await ticks(1)
	print(
		"  %d paths on %d polygons" % [wary.paths.size(), level.navigation_mesh.get_polygon_count()]
	)
	_print("server", server)
	_print("wary", wary)
	if require(range(wary.paths.size()).all(_end_alike.bind(server, wary)), "paths end apart"):
		report_at_least(
			"speed against the server", server.milliseconds / wary.milliseconds, 10, "x"
		)


## Ends that the server joins, since it searches the whole map for any others.
func _random_trip() -> PackedVector3Array:
	var from := level.random_place()
	var to := level.random_place_around(from, DISTANCE, DISTANCE)
	var path := NavigationServer3D.map_get_path(level.get_navigation_map(), from, to, true)
	return [from, to] if path and path[-1].distance_to(to) < END_TOLERANCE else _random_trip()


func _end_alike(index: int, one: Finder, other: Finder) -> bool:
	var paths := [one.paths[index], other.paths[index]]
	return paths[0] and paths[1] and paths[0][-1].distance_to(paths[1][-1]) < END_TOLERANCE


func _print(title: String, side: Finder):
	var metres := 0.0
	for path in side.paths:
		for i in range(1, path.size()):
			metres += path[i - 1].distance_to(path[i])
	var count := side.paths.size()
	var figures := [title, side.milliseconds * 1000 / count, metres / count]
	print("  %-10s %7.1f microseconds a path, %.2f m long" % figures)

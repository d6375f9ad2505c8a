extends "res://bench/workload.gd"

const ROUNDS := 3


func _init():
	description = "baking 2,000 waypoints against 200 at the same density, with all kinds of link"


func run():
	var graphs := {200: _graph_in(Level.new(0.1), 200), 2000: _graph_in(Level.new(), 2000)}
	var times := {200: [], 2000: []}
	for turn in ROUNDS:
		for count: int in graphs:
			var graph: WaryWaypointGraph3D = graphs[count]
			await enter(graph.get_meta("level"))
			# It is in the tree for no tick, so it never bakes by itself.
			level.add_child(graph)
			var start := Time.get_ticks_usec()
			graph.bake()
			times[count].append(milliseconds_since(start))
			var links := graph.get_links().size()
			level.remove_child(graph)
			require(links > 5 * count, "%d waypoints have too few links" % count)
			if turn == ROUNDS - 1:
				print("  %d waypoints: %d links in %.0f ms" % [count, links, mean(times[count])])
	report_at_most("time against 200", mean(times[2000]) / mean(times[200]), 12.0, "x")
	graphs[200].get_meta("level").free()
	for graph in graphs.values():
		graph.free()


func _graph_in(host: Level, count: int) -> WaryWaypointGraph3D:
	var graph := WaryWaypointGraph3D.new()
	graph.set_meta("level", host)
	for i in count:
		var waypoint := WaryWaypoint3D.new()
		waypoint.position = host.random_place()
		graph.add_child(waypoint)
	return graph

@tool
extends RefCounted
## The last minute of a game, put together from the reports of `debug/recorder.gd`.

const Track := preload("track.gd")

## In seconds of the game's time.
const LENGTH := 60.0

## By the agent's instance id in the game.
var tracks: Dictionary[int, Track] = {}
## Each row of an outline has the texts that `Row` in `debug/snapshot.gd` lists.
var outlines: Dictionary[int, Array] = {}
## The ids of the trees that any snapshot has had.
var tree_ids: Dictionary[int, bool] = {}
var start := 0.0
var end := 0.0

var _trimmed_at := 0.0


func add_report(report: Dictionary) -> void:
	end = report.time
	start = maxf(end - LENGTH, 0.0)
	for id: int in report.outlines:
		outlines[id] = report.outlines[id]
	for entry: Array in report.arrivals:
		var track: Track = tracks.get_or_add(entry[0], Track.new())
		var state: String = entry[3].capitalize()
		track.path = entry[2]
		track.changes.append(
			{"time": entry[1], "name": state, "state": entry[4], "reason": "Began in " + state}
		)
	for entry: Array in report.changes:
		var changes := tracks[entry[0]].changes if entry[0] in tracks else ([] as Array[Dictionary])
		if changes:
			var change := {"time": entry[1], "name": entry[2].capitalize(), "state": entry[3]}
			changes.append(change.merged({"from": changes[-1].name, "reason": entry[4]}))
	for entry: Array in report.snapshots:
		if entry[0] in tracks:
			tracks[entry[0]].add_snapshot(entry[2].merged({"time": entry[1]}))
			for id: int in entry[2].tree_ids:
				tree_ids[id] = true
	for entry: Array in report.departures:
		if entry[0] in tracks:
			var change := {"time": entry[1], "name": "Gone", "state": -1, "reason": "Left the tree"}
			tracks[entry[0]].changes.append(change)
	if start >= _trimmed_at + 1.0:
		_trim()


func _trim() -> void:
	_trimmed_at = start
	for id: int in tracks.keys():
		var track := tracks[id]
		track.forget_before(start)
		if track.changes.size() == 1 and track.changes[0].state < 0:
			tracks.erase(id)

@tool
extends RefCounted
## One agent's recorded past.

const Classes := preload("../common/classes.gd")

static var _palette: Resource

var path: String
## Oldest first, each with `time`, `name`, `state` and `reason`, and `from` if it is a true change.
## The `state` is -1 while the agent is out of the tree.
var changes: Array[Dictionary] = []
## Oldest first, each with its `time`.
var snapshots: Array[Dictionary] = []


static func color_of(state: int) -> Color:
	if state < 0 or state == Wary.STATE_DISABLED:
		return Color.GRAY
	if not _palette:
		# By its path, since a project's first session loads this before any script class is known.
		_palette = load(Classes.in_addon("feedback/palette.gd")).new()
	return _palette.call(&"get_color", state)


## As in "Idle → Combat: bumped into Player".
static func put_in_words(change: Dictionary) -> String:
	if "from" not in change:
		return change.reason
	return "%s → %s: %s" % [change.from, change.name, change.reason]


## The index of the last entry at or before a time, or -1.
static func index_at(entries: Array[Dictionary], time: float) -> int:
	if entries and entries[-1].time <= time:
		return entries.size() - 1
	var is_before := func(a: Dictionary, b: Dictionary) -> bool: return a.time < b.time
	return entries.bsearch_custom({"time": time}, is_before, false) - 1


## The change that was in force, or nothing before the agent came.
func change_at(time: float) -> Dictionary:
	var index := index_at(changes, time)
	return changes[index] if index >= 0 else {}


func snapshot_at(time: float) -> Dictionary:
	var index := index_at(snapshots, time)
	return snapshots[index] if index >= 0 else {}


func add_snapshot(snapshot: Dictionary) -> void:
	# A paused game's clock stands still.
	if snapshots and snapshots[-1].time == snapshot.time:
		snapshots.pop_back()
	snapshots.append(snapshot)
	path = snapshot.path


## Keeps what was in force at that time, and all that is later.
func forget_before(time: float) -> void:
	for entries: Array[Dictionary] in [changes, snapshots]:
		while entries.size() > 1 and entries[1].time <= time:
			entries.pop_front()

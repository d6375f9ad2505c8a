@tool
extends RefCounted
## Words for the entries of a routine, for the debugger and the gizmos.


## As in "22:00–06:30 bed, sleeps".
static func describe(entry: WaryRoutineEntry) -> String:
	var words := PackedStringArray()
	for path: NodePath in [entry.route, entry.post]:
		if path.get_name_count() > 0:
			words.append(path.get_name(path.get_name_count() - 1))
	if entry.activity:
		words.append(entry.activity)
	if entry.sleeps:
		words.append("sleeps")
	var times := "%s–%s" % [_describe_time(entry.start_time), _describe_time(entry.end_time)]
	if is_zero_approx(fmod(entry.end_time - entry.start_time, 24.0)):
		times = "All day:"
	return "%s %s" % [times, ", ".join(words) if words else "own post"]


static func _describe_time(hours: float) -> String:
	var minutes := roundi(hours * 60.0)
	return "%02d:%02d" % [floori(minutes / 60.0), minutes % 60]

extends RefCounted
## Judges whether memory is flat after warm-up, which is the first third of the samples.

## With fewer samples than this, ten minutes' worth, caches are still filling.
const FEWEST := 120
## How far each may rise. Rust's heap shows only in RSS, which is judged without the pages of
## files: the system drops those and reads them again as it likes, which could hide a leak.
const SLACK := {
	"RSS in MiB": INF,
	"RSS without files": 5.0,
	"Godot's heap": 1.0,
	"objects": 150.0,
	"orphans": 30.0,
}

var _samples := []


## 0 where the system does not say.
static func resident_mib(field := "VmRSS") -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with(field):
			return line.to_int() / 1024.0
	var output := [""]
	if OS.get_name() == "macOS":
		OS.execute("ps", ["-o", "rss=", "-p", OS.get_process_id()], output)
	return output[-1].to_int() / 1024.0


## The save that the soak holds is left out of the heap: its size varies by as much as the slack.
func sample(save_size: int):
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var heap := (OS.get_static_memory_usage() - save_size) / 1048576.0
	record([resident_mib(), resident_mib("RssAnon"), heap, objects, orphans])


## Takes the measures in the order of `SLACK`.
func record(measures: PackedFloat32Array):
	_samples.append(measures)


func latest() -> String:
	var figures := Array(_samples[-1]).slice(0, 4)
	return "RSS %.1f MiB, %.1f without files, Godot's heap %.1f, %d objects" % figures


func summary() -> Array:
	if _samples.size() < FEWEST:
		return ["Memory is judged only in a soak of ten minutes or more."]
	var parts := ", ".join(range(SLACK.size()).map(_describe))
	var caveat := [] if _samples[-1][0] else ["RSS cannot be read on this system."]
	return ["After warm-up and at the end: %s." % parts] + caveat


func leaks() -> Array:
	var grows := func(index): return _ends(index)[1] - _ends(index)[0] > SLACK.values()[index]
	var grown := range(SLACK.size()).filter(grows) if _samples.size() >= FEWEST else []
	return grown.map(func(index): return "memory is not flat: " + _describe(index))


func _describe(index: int) -> String:
	return "%s %.1f and %.1f" % ([SLACK.keys()[index]] + _ends(index))


# Medians, since a save or a bake makes a peak.
func _ends(index: int) -> Array:
	var width := _samples.size() / 10
	var median := func(start: int):
		var values := _samples.slice(start, start + width).map(func(it): return it[index])
		values.sort()
		return values[width / 2]
	return [median.call(_samples.size() / 3), median.call(_samples.size() - width)]

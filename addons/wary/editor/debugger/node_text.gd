@tool
extends RefCounted
## Puts a row of an outline into words.

const Snapshot := preload("../../debug/snapshot.gd")


## Its class, without "Wary".
static func type_of(node: PackedStringArray) -> String:
	return node[Snapshot.Row.PATH].get_slice(":", node[Snapshot.Row.PATH].count(":"))


## Its name, or else its class.
static func title_of(node: PackedStringArray) -> String:
	return _flatten(node[Snapshot.Row.NAME]) if node[Snapshot.Row.NAME] else type_of(node)


## One line. The settings come last, since a narrow panel cuts off the end.
static func summarize(node: PackedStringArray) -> String:
	var text := title_of(node)
	if node[Snapshot.Row.COMMENT]:
		text += "   # " + _flatten(node[Snapshot.Row.COMMENT])
	if node[Snapshot.Row.SETTINGS] and not node[Snapshot.Row.DISABLED]:
		text += "   " + _flatten(node[Snapshot.Row.SETTINGS])
	return text


## In full, for a tooltip.
static func describe(node: PackedStringArray) -> String:
	var type := type_of(node)
	var lines := [
		"%s (%s)" % [node[Snapshot.Row.NAME], type] if node[Snapshot.Row.NAME] else type,
		node[Snapshot.Row.SETTINGS],
		node[Snapshot.Row.COMMENT],
		"It is disabled, with all that is under it." if node[Snapshot.Row.DISABLED] else "",
	]
	return "\n".join(lines.filter(func(line: String) -> bool: return line != ""))


static func describe_duration(seconds: float) -> String:
	return "%.*f s" % [2 if seconds < 10.0 else 1 if seconds < 100.0 else 0, seconds]


static func _flatten(text: String) -> String:
	return " ".join(text.replace("\r", "").split("\n", false))

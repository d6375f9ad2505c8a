extends "res://runner/scenario.gd"
## Games depend on each line of `api/public.txt`, so lines are only ever added to it.

const Listing := preload("res://api/listing.gd")
const PROMISED := "res://api/public.txt"
const ACTUAL := "user://public.txt"


func test_nothing_public_is_removed_changed_or_unlisted():
	# The first agent adds the monitors.
	var body := Node3D.new()
	var agent := WaryAgent3D.new()
	agent.movement = Wary.MOVEMENT_NONE
	body.add_child(agent)
	add_child(body)
	await ticks(2)
	var actual := Listing.list()
	var promised := Array(
		FileAccess.get_file_as_string(PROMISED).replace("\r", "").split("\n", false)
	)
	FileAccess.open(ACTUAL, FileAccess.WRITE).store_line("\n".join(actual))
	for line in promised:
		check(line in actual, "this would break games: it is gone or has changed: " + line)
	var added := actual.filter(func(line): return line not in promised)
	var listing := ProjectSettings.globalize_path(ACTUAL)
	check_eq(added, [], "if these are public for good, copy %s over %s" % [listing, PROMISED])

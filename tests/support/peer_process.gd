extends RefCounted
## Runs `peer_main.gd` in another process for as long as this object lives.

## The last that it printed.
var report := {}
var errors := ""

var _process: Dictionary
var _unread := ""


func _init(arguments := []):
	var project := ProjectSettings.globalize_path("res://")
	var command := ["--headless", "--path", project, "--script", "res://support/peer_main.gd", "--"]
	_process = OS.execute_with_pipe(OS.get_executable_path(), command + arguments, false)


func _notification(what: int):
	if what == NOTIFICATION_PREDELETE and OS.is_process_running(_process.pid):
		OS.kill(_process.pid)


func poll() -> void:
	errors += _process.stderr.get_buffer(1 << 16).get_string_from_utf8()
	_unread += _process.stdio.get_buffer(1 << 16).get_string_from_utf8()
	var lines := Array(_unread.split("\n"))
	_unread = lines.pop_back()
	for line in lines:
		if line.begins_with("report "):
			report = Marshalls.base64_to_variant(line.trim_prefix("report ").strip_edges())

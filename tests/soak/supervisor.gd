extends RefCounted
## Plays the soak in an engine of its own, which cannot report its own crash or hang.
## That also keeps its thousands of expected refusals off the screen.

signal said(line: String)

## The player's lines start with one of these.
const DEED := "@deed "
const NEWS := "@news "
const FAULT := "@fault "
const END := "@end"

const REMEMBERED := 24

var player := "res://soak/player.gd"
## The seconds for which the player may do nothing, by the wall clock.
var patience := 120.0
var faults: Array[String] = []
## Has every deed and message. It is kept only after a fault.
var log_file := OS.get_temp_dir().path_join("wary_soak_%d.log" % OS.get_process_id())

var _deeds := []
var _errors := []
var _has_ended := false
var _unread := {stdio = "", stderr = ""}


## Blocks until the soak is over, and returns whether it passed.
func run(arguments: Array) -> bool:
	var project := ProjectSettings.globalize_path("res://")
	var command := ["--headless", "--fixed-fps", "60", "--path", project, "--script", player]
	command += ["--log-file", log_file, "--"]
	var process := OS.execute_with_pipe(OS.get_executable_path(), command + arguments, false)
	var ending := _follow(process) if process else "the engine did not start"
	if ending:
		_fail("%s. Its last deeds and messages:\n  %s" % [ending, "\n  ".join(_deeds + _errors)])
	if faults.is_empty():
		DirAccess.remove_absolute(log_file)
	else:
		said.emit("Every deed and message is in " + log_file)
	return faults.is_empty()


# Returns what was wrong with the way that it ended.
func _follow(process: Dictionary) -> String:
	var heard_at := Time.get_ticks_msec()
	while OS.is_process_running(process.pid):
		if _read(process, "stdio"):
			heard_at = Time.get_ticks_msec()
		elif Time.get_ticks_msec() - heard_at > patience * 1000:
			OS.kill(process.pid)
			return "hang: the engine did nothing for %s s" % patience
		if not _read(process, "stderr"):
			OS.delay_msec(10)
	while _read(process, "stdio") or _read(process, "stderr"):
		pass
	var code := OS.get_process_exit_code(process.pid)
	return "" if _has_ended and code == 0 else "crash: the engine ended with code %d" % code


func _read(process: Dictionary, pipe: String) -> bool:
	var bytes: PackedByteArray = process[pipe].get_buffer(1 << 16)
	var lines := Array((_unread[pipe] + bytes.get_string_from_ascii()).split("\n"))
	_unread[pipe] = lines.pop_back()
	for line in lines:
		_hear(line.strip_edges(false))
	return not bytes.is_empty()


func _hear(line: String):
	if line.begins_with(DEED):
		_remember(_deeds, line.trim_prefix(DEED))
	elif line.begins_with(NEWS):
		said.emit(line.trim_prefix(NEWS))
	elif line.begins_with(FAULT):
		_fail(line.trim_prefix(FAULT))
	elif line == END:
		_has_ended = true
	elif "panicked at" in line or "leaked at exit" in line or "still in use at exit" in line:
		# These pass the player's logger by.
		_fail(line)
	else:
		_remember(_errors, line)


func _remember(lines: Array, line: String):
	lines.append(line)
	if lines.size() > REMEMBERED:
		lines.pop_front()


func _fail(fault: String):
	faults.append(fault)
	said.emit("FAULT " + fault)

extends RefCounted
## The game's side of the editor's debugger. The extension makes one when a debugger is attached.
## Until the editor asks for a recording, it is connected to nothing.

const BreakWatch := preload("break_watch.gd")
const KeyText := preload("key_text.gd")
const Probe := preload("probe.gd")
const Recorder := preload("recorder.gd")

## The environment variable in which the editor leaves its breakpoints for a game that it starts.
## A message would come too late for the first ticks.
const BREAKPOINTS := "WARY_BREAKPOINTS"

var _tree: SceneTree = Engine.get_main_loop()
var _recorder: Recorder
var _watch: BreakWatch
var _picked := 0
var _stops_after_tick := false
var _is_stopped := false
var _inbox: Dictionary[int, Callable] = {}
var _next_message := 0
var _is_reading_inbox := false


func _init() -> void:
	EngineDebugger.register_message_capture(&"wary", _on_message)
	# It starts with the first of Wary's nodes, which may be long after the session did.
	EngineDebugger.send_message("wary:hello", [])
	if OS.has_environment(BREAKPOINTS):
		_set_recording(true)
		_set_breakpoints(Marshalls.base64_to_variant(OS.get_environment(BREAKPOINTS)))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		if EngineDebugger.has_capture(&"wary"):
			EngineDebugger.unregister_message_capture(&"wary")
		if _recorder:
			Probe.watch(false)


# A message can arrive between any two lines of any script, this function's included, so that a
# later one overtakes it. Each therefore starts with its number.
func _on_message(message: String, data: Array) -> bool:
	var work := _find_work(message).bindv(data.slice(1))
	# No deferred call is made while the game is stopped, by Wary or in the middle of a script.
	if message == "resume" and not _is_stopped:
		work.call()
		work = Callable()
	_inbox[data[0]] = work
	if _is_stopped:
		_read_inbox()
	else:
		_read_inbox.call_deferred()
	return true


func _find_work(message: String) -> Callable:
	return {
		"record": _set_recording,
		"breakpoints": _set_breakpoints,
		"pick": _pick,
		"read_key": _read_key,
		"write_key": _write_key,
		"pause": _pause,
		"resume": _resume,
	}[message]


func _read_inbox() -> void:
	if _is_reading_inbox:
		return
	_is_reading_inbox = true
	while _next_message in _inbox:
		if _inbox[_next_message].is_valid():
			_inbox[_next_message].call()
		_inbox.erase(_next_message)
		_next_message += 1
	_is_reading_inbox = false
	if _next_message in _inbox:
		_read_inbox()


func _set_recording(is_on: bool) -> void:
	if is_on == (_recorder != null):
		return
	if is_on:
		Probe.watch(true)
		_recorder = Recorder.new()
		_tree.physics_frame.connect(_on_physics_frame)
		EngineDebugger.send_message("wary:start", [])
	else:
		_set_breakpoints([])
		Probe.watch(false)
		_recorder = null
		_stops_after_tick = false
		_tree.physics_frame.disconnect(_on_physics_frame)


func _set_breakpoints(breakpoints: Array) -> void:
	if not _recorder:
		return
	if _watch:
		_tree.process_frame.disconnect(_on_process_frame)
	_watch = BreakWatch.new(breakpoints)
	if _watch.is_empty():
		_watch = null
	else:
		_tree.process_frame.connect(_on_process_frame)


func _pick(id: int) -> void:
	_picked = id
	if _is_stopped:
		_report_now()


func _pause() -> void:
	_stops_after_tick = true


# Godot drops a "continue" that arrives while a script runs, so the editor waits for this answer.
func _resume(is_step: bool) -> void:
	_stops_after_tick = is_step
	EngineDebugger.send_message("wary:resume", [])


func _read_key(id: int, key: String) -> void:
	EngineDebugger.send_message("wary:key_read", [key, KeyText.read(Probe.find_node(id), key)])


func _write_key(id: int, key: String, text: String) -> void:
	var problem := KeyText.write(Probe.find_node(id), key, text)
	if _is_stopped:
		_report_now()
	EngineDebugger.send_message("wary:key_written", [key, problem])


# Timers go off after every node has been processed.
func _on_physics_frame() -> void:
	_tree.create_timer(0.0, true, true).timeout.connect(_end_tick)


func _on_process_frame() -> void:
	_tree.create_timer(0.0).timeout.connect(_check_for_stop.bind(false))


func _end_tick() -> void:
	if _recorder:
		var delta := 0.0 if _tree.paused else _tree.root.get_physics_process_delta_time()
		var report := _recorder.tick(delta, _picked)
		if report:
			EngineDebugger.send_message("wary:report", [report])
		_check_for_stop(_stops_after_tick)


func _check_for_stop(is_asked: bool) -> void:
	var hits: Dictionary = _watch.take_hits() if _watch else {}
	var is_skipping := EngineDebugger.is_skipping_breakpoints()
	if is_skipping:
		hits.clear()
	if hits.is_empty() and not is_asked:
		return
	_stops_after_tick = false
	_begin_stop.call_deferred(hits)
	# With no script on the stack, the editor opens none. Only an error's break is never skipped.
	EngineDebugger.script_debug.call_deferred(Engine.get_script_language(0), true, is_skipping)
	set_deferred(&"_is_stopped", false)


func _begin_stop(hits: Dictionary) -> void:
	if hits and _picked not in hits:
		_picked = hits.keys()[0]
	_report_now()
	EngineDebugger.send_message("wary:stop", [_picked, hits.get(_picked, ""), hits.size()])
	_is_stopped = true
	_read_inbox()


func _report_now() -> void:
	if _recorder:
		EngineDebugger.send_message("wary:report", [_recorder.report_now(_picked)])

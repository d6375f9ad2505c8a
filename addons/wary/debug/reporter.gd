extends RefCounted
## The game's side of the editor's debugger. The extension makes one when a debugger is attached.
## Until the editor asks for a recording, it is connected to nothing.

const Probe := preload("probe.gd")
const Recorder := preload("recorder.gd")

var _recorder: Recorder
var _picked := 0


func _init() -> void:
	EngineDebugger.register_message_capture(&"wary", _on_message)
	# It starts with the first of Wary's nodes, which may be long after the session did.
	EngineDebugger.send_message("wary:hello", [])


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		if EngineDebugger.has_capture(&"wary"):
			EngineDebugger.unregister_message_capture(&"wary")
		if _recorder:
			Probe.watch(false)


# A message can arrive between any two lines of any script, the recorder's included.
func _on_message(message: String, data: Array) -> bool:
	match message:
		"record":
			_set_recording.call_deferred(data[0])
		"pick":
			_picked = data[0]
		_:
			return false
	return true


func _set_recording(is_on: bool) -> void:
	if is_on == (_recorder != null):
		return
	var tree: SceneTree = Engine.get_main_loop()
	Probe.watch(is_on)
	if is_on:
		_recorder = Recorder.new()
		tree.physics_frame.connect(_on_tick.bind(tree))
		EngineDebugger.send_message("wary:start", [])
	else:
		_recorder = null
		tree.physics_frame.disconnect(_on_tick)


func _on_tick(tree: SceneTree) -> void:
	var delta := 0.0 if tree.paused else tree.root.get_physics_process_delta_time()
	var report := _recorder.tick(delta, _picked)
	if report:
		EngineDebugger.send_message("wary:report", [report])

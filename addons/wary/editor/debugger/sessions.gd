@tool
extends EditorDebuggerPlugin
## Gives each debugging session a panel, and carries messages between it and the game's reporter.

const Breakpoints := preload("breakpoints.gd")
const DebuggerPanel := preload("debugger_panel.gd")

var panels: Dictionary[int, DebuggerPanel] = {}
var breakpoints := Breakpoints.new()

# How many messages each session's reporter has been sent.
var _sent: Dictionary[int, int] = {}


func _setup_session(id: int) -> void:
	var panel := DebuggerPanel.new(breakpoints)
	var session := get_session(id)
	panels[id] = panel
	panel.message_made.connect(_send.bind(id))
	session.started.connect(panel.restart)
	session.stopped.connect(panel.set_connected.bind(false))
	session.breaked.connect(panel.set_paused.bind(true).unbind(1))
	session.continued.connect(panel.set_paused.bind(false))
	session.add_session_tab(panel)


func _has_capture(prefix: String) -> bool:
	return prefix == "wary"


func _capture(message: String, data: Array, id: int) -> bool:
	var panel := panels[id]
	match message:
		"wary:hello":
			_sent[id] = 0
			panel.set_connected(true)
		"wary:start":
			panel.restart()
		"wary:report":
			panel.add_report(data[0])
		"wary:stop":
			panel.show_stop.callv(data)
		"wary:resume":
			get_session(id).send_message("continue", [])
		"wary:key_read":
			panel.key_editor.show_value.callv(data)
		"wary:key_written":
			panel.key_editor.show_outcome.callv(data)
		_:
			return false
	return true


func _send(message: String, data: Array, id: int) -> void:
	if get_session(id).is_active():
		get_session(id).send_message("wary:" + message, [_sent[id]] + data)
		_sent[id] += 1

@tool
extends EditorDebuggerPlugin
## Gives each debugging session a panel, and carries messages between it and the game's reporter.

const DebuggerPanel := preload("debugger_panel.gd")

var panels: Dictionary[int, DebuggerPanel] = {}


func _setup_session(id: int) -> void:
	var panel := DebuggerPanel.new()
	var session := get_session(id)
	panels[id] = panel
	panel.message_made.connect(_send.bind(id))
	session.started.connect(panel.restart)
	session.stopped.connect(panel.set_connected.bind(false))
	session.add_session_tab(panel)


func _has_capture(prefix: String) -> bool:
	return prefix == "wary"


func _capture(message: String, data: Array, id: int) -> bool:
	match message:
		"wary:hello":
			panels[id].set_connected(true)
		"wary:start":
			panels[id].restart()
		"wary:report":
			panels[id].add_report(data[0])
		_:
			return false
	return true


func _send(message: String, value: Variant, id: int) -> void:
	if get_session(id).is_active():
		get_session(id).send_message("wary:" + message, [value])

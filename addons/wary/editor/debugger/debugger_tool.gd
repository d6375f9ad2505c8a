@tool
extends "../tool.gd"
## Adds Wary's tab to the editor's debugger.

const Sessions := preload("sessions.gd")

var sessions := Sessions.new()


func _enter_tree() -> void:
	plugin.add_debugger_plugin(sessions)
	sessions.breakpoints.share_with_games()


func _exit_tree() -> void:
	plugin.remove_debugger_plugin(sessions)
	sessions.breakpoints.hide_from_games()

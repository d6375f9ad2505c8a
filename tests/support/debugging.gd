@tool
extends "res://runner/editor_test.gd"
## The base of the tests that run a game under the editor's debugger.

const GAME := """[gd_scene format=3]
[ext_resource type="Script" path="%s" id="1"]
[node name="Game" type="Node3D"]
script = ExtResource("1")
"""


func play(script := "res://support/watched_game.gd") -> Control:
	var finder := TCPServer.new()
	finder.listen(0, "127.0.0.1")
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("network/debug/remote_host", "127.0.0.1")
	settings.set_setting("network/debug/remote_port", finder.get_local_port())
	finder.stop()
	ProjectSettings.set_setting("editor/run/main_run_args", "--headless")
	var panel: Control = tool("debugger").sessions.panels[0]
	panel.record_button.button_pressed = true
	await ticks(2)
	EditorInterface.play_custom_scene(
		write(script.get_file().get_basename() + ".tscn", GAME % script)
	)
	return panel


func reveal(control: Node) -> void:
	if control is EditorDock:
		control.make_visible()
	elif control is Control:
		reveal(control.get_parent())
		control.show()


func rows(parent: TreeItem) -> Array:
	return parent.get_children().map(func(row): return row.get_text(0) + "=" + row.get_text(1))


func listed(panel: Control) -> Array:
	return range(panel.agents.items.item_count).map(panel.agents.items.get_item_text)

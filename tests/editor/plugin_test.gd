@tool
extends "res://runner/editor_test.gd"


func test_the_tools_start_with_no_plugin_enabled():
	check(Engine.is_editor_hint())
	check_eq(
		Array(ProjectSettings.get_setting("editor_plugins/enabled")), ["res://runner/plugin.cfg"]
	)
	check_eq(plugin().get_script().resource_path, "res://addons/wary/editor/plugin.gd")
	check_eq(plugin().get_child_count(), plugin().TOOLS.size())


func test_tests_can_undo_and_redo():
	var wait := WaryWait.new()
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Wait longer")
	history.add_do_property(wait, &"duration", 5.0)
	history.add_undo_property(wait, &"duration", 1.0)
	history.commit_action()
	await undo()
	check_eq(wait.duration, 1.0)
	await redo()
	check_eq(wait.duration, 5.0)

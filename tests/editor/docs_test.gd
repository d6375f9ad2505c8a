@tool
extends "res://editor/inspector_test.gd"
## The manual's examples for the editor.

const Manual := preload("res://support/manual.gd")


func test_hint_strings_give_pickers():
	var source: String = "extends Node\n" + Manual.find("editor.md: wary_key").code
	var node := Node.new()
	node.set_script(load(write("hinted.gd", source)))
	var names := names_in(await menu_of(node, "goal_key"))
	check("home_location" in names and "has_los" not in names, str(names))
	check("gunshot" in names_in(await menu_of(node, "noise")))
	EditorInterface.inspect_object(null)
	node.free()

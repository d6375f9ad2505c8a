@tool
extends Node
## The base of each tool that `plugin.gd` lists. A tool is a child of the plugin, named after its
## folder. It adds its docks and plugins in `_enter_tree()`, and removes them in `_exit_tree()`.

var plugin: EditorPlugin


## Whether `edit()` should be given this object when the user selects or opens it.
func handles(_object: Object) -> bool:
	return false


## The user has turned to an object that this tool handles, or, with null, away from it.
func edit(_object: Object) -> void:
	pass


## A 3D viewport, or with `is_flat` the 2D one, is drawing what lies over it.
func draw_over(_overlay: Control, _is_flat: bool) -> void:
	pass


## Whether this tool has used an event in a viewport. The 2D one has no camera.
func take_input(_event: InputEvent, _camera: Camera3D) -> bool:
	return false


## The user is saving everything, or running the game.
func save() -> void:
	pass


## The names of what would be lost if the editor closed now.
func list_unsaved() -> PackedStringArray:
	return []

@tool
extends EditorPlugin
## Starts the editor's runner when given a plan. With `--script`, the editor leaks its own tree.


func _ready():
	if OS.get_cmdline_user_args():
		get_tree().set_script(load("res://runner/editor_runner.gd"))
		get_tree().call(&"_initialize")

extends SceneTree
## Loads the files named after `--`, so that the engine logs what is wrong with their scripts.


func _initialize() -> void:
	quit()
	for path: String in OS.get_cmdline_user_args():
		load("res://" + path)

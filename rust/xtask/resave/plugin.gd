@tool
extends EditorPlugin
## Opens and saves each scene that is named after `--`, and quits.


func _ready() -> void:
	await _frames(1)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	# The editor restores its layout in the frames after its first scan.
	await _frames(20)
	for path: String in OS.get_cmdline_user_args():
		EditorInterface.open_scene_from_path(path)
		# Long enough for the gizmos and the warnings to look the scene over.
		await _frames(20)
		if EditorInterface.get_edited_scene_root().scene_file_path != path:
			push_error(path + " did not open")
		EditorInterface.save_scene_as(path, false)
		EditorInterface.close_scene()
		await _frames(1)
	get_tree().quit()


func _frames(count: int) -> void:
	for frame: int in count:
		await get_tree().process_frame

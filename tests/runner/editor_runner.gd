@tool
extends "res://runner/runner.gd"
## Runs the tests of `tests/editor/` as the main loop of a real editor.

const EditorTest := preload("res://runner/editor_test.gd")


func _start_up():
	await process_frame
	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning() or files.get_filesystem().get_subdir_count() == 0:
		await process_frame
	# The editor restores its layout in the frames after its first scan.
	for i in 10:
		await process_frame
	_empty(EditorTest.SCRATCH)
	# The editor ignores news of a file in a folder that it has not scanned.
	files.scan()
	await files.sources_changed


func _path_of(topic: String) -> String:
	return "res://%s_test.gd" % topic


func _clean_up(scenario):
	EditorInterface.inspect_object(null)
	while EditorInterface.get_edited_scene_root() and EditorInterface.close_scene() == OK:
		await process_frame
	EditorInterface.get_editor_undo_redo().clear_history()
	await super(scenario)
	_empty(EditorTest.SCRATCH)


# The editor keeps nodes of its own outside the tree.
func _report_orphans(_old_orphans: Array[int], _verdict: Verdict):
	pass


func _empty(folder: String):
	DirAccess.make_dir_recursive_absolute(folder)
	for inner in DirAccess.get_directories_at(folder):
		_empty(folder.path_join(inner))
		DirAccess.remove_absolute(folder.path_join(inner))
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		# The inspector's history would hand the next test this one's resource.
		if ResourceLoader.has_cached(path):
			ResourceLoader.get_cached_ref(path).resource_path = ""
		DirAccess.remove_absolute(path)
		EditorInterface.get_resource_filesystem().update_file(path)

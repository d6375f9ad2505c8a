@tool
extends "../tool.gd"
## What the editor leaves undone for `.ron` files that are moved, or changed as text.

const Classes := preload("../common/classes.gd")


func _enter_tree() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.resources_reload.connect(_on_files_reloaded, CONNECT_DEFERRED)
	EditorInterface.get_file_system_dock().files_moved.connect(_on_file_moved)


# The dock tells a loader of a move only if the file names another that has moved.
func _on_file_moved(old_path: String, new_path: String) -> void:
	if _is_ron(new_path):
		ClassDB.class_call_static(Classes.SUPPORT, &"note_file_moved", old_path, new_path)


# The editor counts reading a file again as an edit.
func _on_files_reloaded(paths: PackedStringArray) -> void:
	for path: String in paths:
		if _is_ron(path) and ResourceLoader.has_cached(path):
			EditorInterface.set_object_edited(ResourceLoader.get_cached_ref(path), false)


static func _is_ron(path: String) -> bool:
	return path.get_extension().to_lower() == "ron"

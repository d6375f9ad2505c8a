@tool
extends "../tool.gd"
## Keeps the comments of a `.ron` file that was changed as text. The editor counts reading it again
## as an edit, and would write it afresh at the next save.


func _enter_tree() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.resources_reload.connect(_on_files_reloaded, CONNECT_DEFERRED)


func _on_files_reloaded(paths: PackedStringArray) -> void:
	for path: String in paths:
		if path.get_extension().to_lower() == "ron" and ResourceLoader.has_cached(path):
			EditorInterface.set_object_edited(ResourceLoader.get_cached_ref(path), false)

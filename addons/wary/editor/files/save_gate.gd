@tool
extends ResourceFormatSaver
## Stands before the other savers, to stop the saves that must not happen and to learn of the rest.
## The editor has many ways to save, and tells a plugin of none beforehand.

signal passed(resource: Resource)

## Each takes a resource and a path. The second returns a reason not to save, if there is one.
var is_watched: Callable
var find_objection: Callable

var _is_passing := false


func _recognize(_resource: Resource) -> bool:
	return OS.get_thread_caller_id() == OS.get_main_thread_id() and not _is_passing


func _get_recognized_extensions(_resource: Resource) -> PackedStringArray:
	return []


func _recognize_path(resource: Resource, path: String) -> bool:
	return is_watched.call(resource, path)


func _save(resource: Resource, path: String, flags: int) -> Error:
	if find_objection.call(resource, path):
		# After an error, the next saver would be tried, and would write the file.
		return OK
	_is_passing = true
	var error := ResourceSaver.save(resource, path, flags)
	_is_passing = false
	if error == OK:
		passed.emit(resource)
	return error

@tool
extends RefCounted
## A tree or a chart that is open: its edits, its file, and whether the two differ.

const Classes := preload("classes.gd")
const Parts := preload("parts.gd")

const EXTENSIONS: PackedStringArray = ["tres", "ron"]

var resource: Resource
## Whether it was made here, and is in no file or other resource yet.
var is_new := false
## The name of the file that it began as a copy of, without the extension.
var copied_from := ""
## What its file holds, unless that is a scene. Kept so that saving finds these very objects.
var container: Resource

var _saved: Array


func _init(opened: Resource) -> void:
	resource = opened
	note_saved()


## Writes a resource to a file that it then belongs to. Returns what went wrong, if anything.
static func write(written: Resource, path: String) -> String:
	if path.get_extension().to_lower() not in EXTENSIONS and path != written.resource_path:
		return "%s is no .tres or .ron file. End its name with one of those." % path
	for part: Resource in Parts.list(written, true):
		if part != written and part.resource_path == path:
			return "It uses %s, so it cannot replace that file. Choose another name." % path
	var error := ResourceSaver.save(written, path)
	if error == ERR_INVALID_DATA:
		return "RON cannot hold this, as the Output panel explains. Mend it, or save as .tres."
	if error != OK:
		return "%s cannot be written: %s. Choose another place." % [path, error_string(error)]
	if written.resource_path != path:
		written.take_over_path(path)
	Parts.adopt(written)
	for part: Resource in Parts.list(written):
		EditorInterface.set_object_edited(part, false)
	EditorInterface.get_resource_filesystem().update_file(path)
	return ""


func get_file() -> String:
	return Parts.file_of(resource)


func get_title() -> String:
	if not get_file():
		return "Untitled" if is_new else "Built-in"
	return ("Built into " if resource.is_built_in() else "") + get_file().get_file()


## The stock files are compiled into the library, so an edit would change nothing.
func is_stock() -> bool:
	return get_file().begins_with(Classes.in_addon("stock") + "/")


func is_in_scene() -> bool:
	return get_file().get_extension() in ["tscn", "scn"]


func is_edited() -> bool:
	return Parts.fingerprint(resource) != _saved


func note_saved() -> void:
	_saved = Parts.fingerprint(resource)
	container = null
	if get_file():
		is_new = false
		if not is_in_scene() and ResourceLoader.exists(get_file()):
			container = load(get_file())


## Makes one step of the undo history. `values` has a new value for each `[object, property]`.
func commit(action: String, values: Dictionary) -> void:
	var changed := values.keys().filter(
		func(field: Array) -> bool: return field[0].get(field[1]) != values[field]
	)
	if changed.is_empty():
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, resource)
	# New parts have no path yet, and would be taken for the open scene's.
	history.force_fixed_history()
	for field: Array in changed:
		history.add_do_property(field[0], field[1], values[field])
		history.add_undo_property(field[0], field[1], field[0].get(field[1]))
	history.commit_action()
	Parts.adopt(resource)

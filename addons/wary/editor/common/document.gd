@tool
extends RefCounted
## A tree or a chart that is open: its edits, its file, and whether the two differ.

const Classes := preload("classes.gd")
const DiskFile := preload("disk_file.gd")
const Parts := preload("parts.gd")

const EXTENSIONS: PackedStringArray = ["tres", "ron"]
const BROKEN := (
	"%s does not parse, so it was not overwritten. Your edits are still here. "
	+ "Mend the file as the Output panel says, or use Save As."
)

var resource: Resource
## Whether it was made here, and is in no file or other resource yet.
var is_new := false
## The name of the file that it began as a copy of, without the extension.
var copied_from := ""
## What its file holds, unless that is a scene. Kept so that saving finds these very objects.
var container: Resource

var _saved: Dictionary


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
	var error := ERR_FILE_CORRUPT if is_broken_tres(path) else ResourceSaver.save(written, path)
	if error == ERR_FILE_CORRUPT:
		return BROKEN % path
	if error == ERR_INVALID_DATA:
		return "RON cannot hold this, as the Output panel explains. Mend it, or save as .tres."
	if error != OK:
		return "%s cannot be written: %s. Choose another place." % [path, error_string(error)]
	if written.resource_path != path:
		written.take_over_path(path)
	Parts.adopt(written)
	Parts.mark_saved(written)
	EditorInterface.get_resource_filesystem().update_file(path)
	return ""


## Godot's own saver overwrites anything, unlike that for RON.
static func is_broken_tres(path: String) -> bool:
	return path.get_extension().to_lower() == "tres" and DiskFile.is_broken(path)


func get_file() -> String:
	return Parts.file_of(resource)


func get_title() -> String:
	if not get_file():
		return "Untitled" if is_new else "Built-in"
	return ("Built into " if resource.is_built_in() else "") + get_file().get_file()


func is_stock() -> bool:
	return Classes.is_stock(resource)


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
	var differs := func(field: Array) -> bool:
		var old: Variant = field[0].get(field[1])
		return typeof(old) != typeof(values[field]) or old != values[field]
	var changed := values.keys().filter(differs)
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

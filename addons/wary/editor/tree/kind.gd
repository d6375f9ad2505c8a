@tool
extends RefCounted
## Something that can be added to a tree: a built-in class, or a script of the project.

const Classes := preload("../common/classes.gd")
const Kind := preload("kind.gd")
const Summary := preload("../common/summary.gd")

## Scripts that extend each other in a ring are followed no further than this.
const MOST_BASES := 32

var type: String
var source: Script
var role: String
var title: String
var help: String


func _init(of_type: String, of_script: Script = null) -> void:
	type = of_type
	source = of_script
	role = Classes.role_of(type)
	title = Summary.name_of(type, source)
	help = _read_help() if source else Classes.help_of(type)


## The built-in kinds, and then the project's scripts.
static func list() -> Array[Kind]:
	var kinds: Array[Kind] = []
	for listed: String in Classes.ROLES:
		for built_in: String in Classes.with_role(listed):
			if not Classes.needs_script(built_in):
				kinds.append(Kind.new(built_in))
	var bases := {}
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		bases[String(entry["class"])] = String(entry.base)
	_add_scripts(kinds, EditorInterface.get_resource_filesystem().get_filesystem(), bases)
	return kinds


func make() -> Resource:
	var node: Resource = ClassDB.instantiate(type)
	if source:
		node.set_script(source)
	return node


func get_icon() -> Texture2D:
	return Classes.icon_of(type, source)


# The editor has noted what each script extends, so only the fitting ones are loaded.
static func _add_scripts(
	kinds: Array[Kind], folder: EditorFileSystemDirectory, bases: Dictionary
) -> void:
	for index: int in folder.get_file_count():
		var base := _base_of(folder, index)
		for step: int in MOST_BASES:
			base = bases.get(base, base)
		if base.begins_with("Wary") and Classes.needs_script(base):
			var found: Script = load(folder.get_file_path(index))
			if found and found.get_instance_base_type() == base and not found.is_abstract():
				kinds.append(Kind.new(base, found))
	for index: int in folder.get_subdir_count():
		_add_scripts(kinds, folder.get_subdir(index), bases)


# The editor notes nothing for a script that extends a relative path.
static func _base_of(folder: EditorFileSystemDirectory, index: int, depth := 0) -> String:
	var base := folder.get_file_script_class_extends(index)
	if base or folder.get_file_type(index) != &"GDScript" or depth > MOST_BASES:
		return base
	var text := FileAccess.get_file_as_string(folder.get_file_path(index))
	var found := RegEx.create_from_string("extends\\s+[\"']([^\"']+)").search(text)
	var path := folder.get_path().path_join(found.get_string(1)).simplify_path() if found else ""
	if not FileAccess.file_exists(path):
		return ""
	var other := EditorInterface.get_resource_filesystem().get_filesystem_path(path.get_base_dir())
	var other_index := other.find_file_index(path.get_file()) if other else -1
	return _base_of(other, other_index, depth + 1) if other_index >= 0 else ""


## The first paragraph of the script's own documentation, and its path.
func _read_help() -> String:
	var lines := PackedStringArray()
	for line: String in source.source_code.split("\n"):
		if line.begins_with("## "):
			lines.append(line.trim_prefix("## ").strip_edges())
		elif lines or line.get_slice(" ", 0) in ["var", "func", "const", "signal", "@export"]:
			break
	return ("%s\n%s" % [" ".join(lines), source.resource_path]).strip_edges()

@tool
extends RefCounted
## The resources that are saved inside a document.

const Classes := preload("classes.gd")


## The file that a resource is saved in, whether it is all of that file or a part.
static func file_of(resource: Resource) -> String:
	return resource.resource_path.get_slice("::", 0)


## A resource and all that it holds, each once. Those in other files count only `with_files`.
static func list(resource: Resource, with_files := false) -> Array[Resource]:
	var found: Dictionary[Resource, bool] = {resource: true}
	var unvisited := values_of(resource).values()
	while unvisited:
		var value: Variant = unvisited.pop_back()
		if value is Array:
			unvisited.append_array(value)
		elif value is Dictionary:
			unvisited.append_array(value.values())
		elif value is Resource and value is not Script and value not in found:
			if with_files or value.is_built_in():
				found[value] = true
				unvisited.append_array(values_of(value).values())
	return found.keys()


## A copy that shares only other files with the original. `copied` is given each part and its copy.
static func copy(resource: Resource, copied := Callable()) -> Resource:
	var made := resource.duplicate_deep(Resource.DEEP_DUPLICATE_INTERNAL)
	var originals := list(resource)
	var copies := list(made)
	for index: int in originals.size() if originals.size() == copies.size() else 0:
		share_source(originals[index], copies[index])
		if copied:
			copied.call(originals[index], copies[index])
	return made


## Has a part written with the comments and the layout that another was read with from RON.
static func share_source(original: Resource, successor: Resource) -> void:
	ClassDB.class_call_static(Classes.SUPPORT, &"share_source", original, successor)


## Something that changes with any edit, and changes back when that is undone. It names objects by
## their ids, and so keeps none loaded.
static func fingerprint(resource: Resource, with_files := false) -> Dictionary:
	var prints := {}
	for part: Resource in list(resource, with_files):
		prints[part.get_instance_id()] = var_to_bytes(values_of(part))
	return prints


## Something that is the same for two loads of one version of a file.
static func contents_of(resource: Resource) -> PackedByteArray:
	var parts := list(resource)
	var numbers: Dictionary[Resource, int] = {}
	for part: Resource in parts:
		numbers[part] = numbers.size()
	var contents := []
	for part: Resource in parts:
		contents.append([part.get_class(), _numbered(values_of(part), numbers)])
	return var_to_bytes(contents)


static func _numbered(value: Variant, numbers: Dictionary[Resource, int]) -> Variant:
	if value is Dictionary:
		return [value.keys(), _numbered(value.values(), numbers)]
	if value is Array:
		return value.map(func(entry: Variant) -> Variant: return _numbered(entry, numbers))
	return numbers.get(value, value) if value is Resource else value


## Whether a resource would have another fingerprint, if it had these properties of its own.
static func differs_from(prints: Dictionary, resource: Resource, own_values: Dictionary) -> bool:
	for id: int in prints:
		var part: Resource = instance_from_id(id)
		if (
			not part
			or var_to_bytes(own_values if part == resource else values_of(part)) != prints[id]
		):
			return true
	return false


## Keeps the editor from writing a file at the next save, until it is edited again.
static func mark_saved(resource: Resource) -> void:
	for part: Resource in list(resource):
		EditorInterface.set_object_edited(part, false)


## Gives new parts paths in the document's file. By a part's path, the editor tells which history
## an edit in the inspector belongs to, and which file it has changed.
static func adopt(document: Resource) -> void:
	var file := file_of(document)
	if not file:
		return
	for part: Resource in list(document):
		# A part that was reloaded has a path by which the editor does not know it.
		var is_known := (
			file_of(part) == file and ResourceLoader.get_cached_ref(part.resource_path) == part
		)
		if part != document and not is_known:
			part.take_over_path("%s::%d" % [file, absi(part.get_instance_id())])


## What is stored of a resource, by property. The script is first.
static func values_of(resource: Resource) -> Dictionary:
	var values := {&"script": resource.get_script(), &"resource_name": resource.resource_name}
	for field: Dictionary in Classes.fields_of(resource):
		values[StringName(field.name)] = resource.get(field.name)
	for entry: StringName in resource.get_meta_list():
		values[StringName("metadata/" + entry)] = resource.get_meta(entry)
	return values

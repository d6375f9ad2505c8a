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
	var unvisited := _values_of(resource)
	while unvisited:
		var value: Variant = unvisited.pop_back()
		if value is Array:
			unvisited.append_array(value)
		elif value is Dictionary:
			unvisited.append_array(value.values())
		elif value is Resource and value is not Script and value not in found:
			if with_files or value.is_built_in():
				found[value] = true
				unvisited.append_array(_values_of(value))
	return found.keys()


## A copy that shares only other files with the original.
static func copy(resource: Resource) -> Resource:
	return resource.duplicate_deep(Resource.DEEP_DUPLICATE_INTERNAL)


## Something that changes with any edit, and changes back when that is undone.
static func fingerprint(resource: Resource, with_files := false) -> Array:
	return list(resource, with_files).map(_values_of).duplicate(true)


## Gives new parts paths in the document's file. By a part's path, the editor tells which history
## an edit in the inspector belongs to, and which file it has changed.
static func adopt(document: Resource) -> void:
	var file := file_of(document)
	if not file:
		return
	for part: Resource in list(document):
		if part.resource_path.is_empty() or (part.is_built_in() and file_of(part) != file):
			part.take_over_path("%s::%d" % [file, absi(part.get_instance_id())])


static func _values_of(resource: Resource) -> Array:
	var values := [resource.get_script(), resource.resource_name]
	for field: Dictionary in Classes.fields_of(resource):
		values.append(resource.get(field.name))
	return values

@tool
extends RefCounted
## A loaded file, as it was when the disk and the editor last agreed on it.

const Parts := preload("parts.gd")

## Whether the disk has a version that the user has not chosen for or against.
var is_disputed := false
## The file's own properties as of the last edit. A reload replaces these, and leaves the old parts.
var edits: Dictionary

var _resource: WeakRef
var _fingerprint: Dictionary
var _contents: PackedByteArray
var _path: String
var _checksum: String


func _init(resource: Resource) -> void:
	_resource = weakref(resource)
	note_agreed()


## Whether a file is there, and cannot be loaded. The Output panel then says why.
static func is_broken(path: String) -> bool:
	return FileAccess.file_exists(path) and not read(path)


## What a file holds now, as new objects, or null.
static func read(path: String) -> Resource:
	var fresh := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if ResourceLoader.has_cached(path):
		# Loading a `.ron` file takes the paths of the parts that were loaded before.
		Parts.adopt(ResourceLoader.get_cached_ref(path))
	return fresh


func get_resource() -> Resource:
	return _resource.get_ref()


func get_path() -> String:
	return get_resource().resource_path


func note_edit() -> void:
	edits = Parts.values_of(get_resource()).duplicate(true)


## The disk and the editor now hold the same.
func note_agreed() -> void:
	note_edit()
	_fingerprint = Parts.fingerprint(get_resource())
	_contents = Parts.contents_of(get_resource())
	accept_disk()


## What the disk holds now may be overwritten.
func accept_disk() -> void:
	is_disputed = false
	_path = get_path()
	_checksum = FileAccess.get_md5(get_path())


func is_edited() -> bool:
	return Parts.differs_from(_fingerprint, get_resource(), edits)


func has_moved() -> bool:
	return get_path() != _path


## A file that is gone has nothing to lose.
func has_changed_on_disk() -> bool:
	var now := FileAccess.get_md5(get_path())
	return now != "" and (is_disputed or now != _checksum)


## Whether the editor has just reloaded the very version that the edits began from. It does so for
## a file that was only touched, or that is new to its scan.
func has_reloaded_same() -> bool:
	return not has_changed_on_disk() and Parts.contents_of(get_resource()) == _contents


## The changes to `[object, property]` that would give the file these properties.
func list_changes(wanted: Dictionary) -> Dictionary:
	var resource := get_resource()
	var changes := {}
	# The script comes first, since it has properties of its own.
	for property: StringName in wanted.merged(Parts.values_of(resource)):
		var value: Variant = wanted.get(property)
		var is_script := property == &"script"
		if not (is_script and value == resource.get_script()):
			changes[[resource, property]] = value
	return changes


## Puts back the edits that the editor has just reloaded the file over.
func restore_edits() -> void:
	var changes := list_changes(edits.duplicate(true))
	for field: Array in changes:
		field[0].set(field[1], changes[field])
	Parts.adopt(get_resource())

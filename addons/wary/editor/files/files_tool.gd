@tool
extends "../tool.gd"
## Keeps a reload from replacing unsaved edits, and a save from replacing what was changed on disk.

signal saved(path: String)
## A file was read again, and has new parts. If it now holds another class, it has lost its path.
signal reloaded(file: Resource)

const ConflictDialog := preload("conflict_dialog.gd")
const DiskFile := preload("../common/disk_file.gd")
const Document := preload("../common/document.gd")
const Keys := preload("../inspector/keys.gd")
const Parts := preload("../common/parts.gd")
const SaveGate := preload("save_gate.gd")

const DISPUTED := "%s was changed on disk, so it is not saved until you choose which to keep."

var dialog: ConflictDialog

## By the id of the file's resource, which alone keeps its `DiskFile` alive.
var _files: Dictionary[int, WeakRef] = {}
## By id, the file of each resource that an inspector has shown. A reload takes a part's path.
var _homes: Dictionary[int, String] = {}
var _questions: Array[DiskFile] = []
var _gate: WeakRef = weakref(null)
var _lookout := Lookout.new()


## Sees each object that an inspector shows, before it can be edited.
class Lookout:
	extends EditorInspectorPlugin
	signal seen(object: Object)

	func _can_handle(object: Object) -> bool:
		seen.emit(object)
		return false


func _enter_tree() -> void:
	_lookout.seen.connect(watch)
	_lookout.seen.connect(_note_home)
	reloaded.connect(_leave_replaced_part)
	plugin.add_inspector_plugin(_lookout)
	plugin.resource_saved.connect(_on_resource_saved)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_on_edited)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_on_edited)
	var files := EditorInterface.get_resource_filesystem()
	files.resources_reload.connect(_on_files_reloaded)
	files.script_classes_updated.connect(_raise_gate, CONNECT_DEFERRED)
	EditorInterface.get_file_system_dock().files_moved.connect(_on_files_moved.unbind(2))
	_raise_gate()


func _exit_tree() -> void:
	plugin.remove_inspector_plugin(_lookout)
	if _gate.get_ref():
		ResourceSaver.remove_resource_format_saver(_gate.get_ref())


func save() -> void:
	for path: String in list_unsaved():
		var resource := ResourceLoader.get_cached_ref(path)
		if not find_objection(resource, path):
			_write(resource)


## The editor does not quit while a save leaves any of these, so the user gets to answer.
func list_unsaved() -> PackedStringArray:
	var paths := PackedStringArray()
	for file: DiskFile in _list():
		if file.is_edited():
			paths.append(file.get_path())
	return paths


## Starts to look after the files that hold a resource of Wary's and what it uses, or a node's.
func watch(object: Object) -> void:
	if object is Resource and not object.get_class().begins_with("Wary"):
		return
	for document: Resource in Keys.documents_of(object):
		for part: Resource in Parts.list(document, true):
			if (
				part.get_class().begins_with("Wary")
				and (part == document or not part.is_built_in())
			):
				_watch_file(Parts.file_of(part))


## What a save would destroy, if anything. The user is then asked about it.
func find_objection(resource: Resource, path: String) -> String:
	if not _is_watched(resource, path):
		return ""
	var file := _file_of(resource)
	var has_changed := file.has_changed_on_disk()
	var is_broken := DiskFile.is_broken(path) if has_changed else Document.is_broken_tres(path)
	if not has_changed and not is_broken:
		return ""
	_queue_question(file)
	return (Document.BROKEN if is_broken else DISPUTED) % path


func _note_home(object: Object) -> void:
	if object is Resource and Parts.file_of(object):
		_homes[object.get_instance_id()] = Parts.file_of(object)


# An edit to a part that the file no longer holds would be lost.
func _leave_replaced_part(file: Resource) -> void:
	var shown := EditorInterface.get_inspector().get_edited_object()
	if shown and _homes.get(shown.get_instance_id()) == file.resource_path:
		if shown not in Parts.list(file):
			EditorInterface.inspect_object(file, "", true)


func _is_watched(resource: Resource, path: String) -> bool:
	return _file_of(resource) and path == resource.resource_path


func _watch_file(path: String) -> void:
	var resource := ResourceLoader.get_cached_ref(path) if path else null
	if resource and resource is not PackedScene and not _file_of(resource):
		var file := DiskFile.new(resource)
		_files[resource.get_instance_id()] = weakref(file)
		resource.changed.connect(_keep_alive.bind(file))


# Held by a connection, it goes when its resource does, and keeps no file loaded for longer.
func _keep_alive(_file: DiskFile) -> void:
	pass


func _file_of(resource: Resource) -> DiskFile:
	var known: WeakRef = _files.get(resource.get_instance_id()) if resource else null
	return known.get_ref() if known else null


func _list() -> Array[DiskFile]:
	var files: Array[DiskFile] = []
	for id: int in _files.keys():
		if not is_instance_id_valid(id):
			_files.erase(id)
		elif _is_loaded(_files[id].get_ref()):
			files.append(_files[id].get_ref())
	return files


func _is_loaded(file: DiskFile) -> bool:
	return file and file.get_resource() and file.get_path()


# The editor drops every saver that is a script whenever a global class changes.
func _raise_gate() -> void:
	if not _gate.get_ref() and is_inside_tree():
		var gate := SaveGate.new()
		gate.is_watched = _is_watched
		gate.find_objection = find_objection
		gate.passed.connect(_on_saved)
		ResourceSaver.add_resource_format_saver(gate, true)
		_gate = weakref(gate)


func _queue_question(file: DiskFile) -> void:
	if file not in _questions:
		_questions.append(file)
		_ask_next.call_deferred()


func _ask_next() -> void:
	if dialog or _questions.is_empty() or not is_inside_tree():
		return
	var file := _questions[0]
	if _is_loaded(file) and file.is_edited():
		dialog = ConflictDialog.new(file.get_path(), DiskFile.is_broken(file.get_path()))
		# Bound, the resource stays loaded until the answer.
		dialog.edits_chosen.connect(_keep_edits.bind(file.get_resource(), _checksum_of(file)))
		dialog.disk_chosen.connect(_keep_disk.bind(file.get_resource(), true))
		dialog.ask()
		dialog.visibility_changed.connect(_on_answered, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
		return
	if _is_loaded(file):
		_keep_disk(file.get_resource(), false)
	_questions.pop_front()
	_ask_next()


func _on_answered() -> void:
	dialog.queue_free()
	dialog = null
	_questions.pop_front()
	_ask_next()


func _checksum_of(file: DiskFile) -> String:
	return FileAccess.get_md5(file.get_path())


func _keep_edits(resource: Resource, asked_about: String) -> void:
	var file := _file_of(resource)
	if _checksum_of(file) != asked_about:
		# The answer was not about the version that is there now.
		_questions.append(file)
		return
	file.accept_disk()
	_write(resource)


func _write(resource: Resource) -> void:
	var problem := Document.write(resource, resource.resource_path)
	if problem:
		EditorInterface.get_editor_toaster().push_toast(problem, EditorToaster.SEVERITY_ERROR)


func _keep_disk(resource: Resource, can_undo: bool) -> void:
	var file := _file_of(resource)
	var fresh := DiskFile.read(file.get_path())
	if not fresh:
		return
	if fresh.get_class() != resource.get_class():
		# It cannot be put into this object, so the next load must make another.
		resource.resource_path = ""
		reloaded.emit(resource)
		return
	Parts.share_source(fresh, resource)
	var changes := file.list_changes(Parts.values_of(fresh))
	if can_undo:
		Document.new(resource).commit("Keep the File on Disk", changes)
	else:
		for field: Array in changes:
			field[0].set(field[1], changes[field])
	Parts.adopt(resource)
	Parts.mark_saved(resource)
	file.note_agreed()
	reloaded.emit(resource)


func _on_edited() -> void:
	_raise_gate()
	for file: DiskFile in _list():
		file.note_edit()


# Only Save As is news. The gate has seen any other save, and may have stopped it.
func _on_resource_saved(resource: Resource) -> void:
	if not _file_of(resource) or _file_of(resource).has_moved():
		_on_saved(resource)


func _on_saved(resource: Resource) -> void:
	if _file_of(resource):
		_file_of(resource).note_agreed()
	watch(resource)
	saved.emit(resource.resource_path)


# The editor has just reloaded these, or failed to.
func _on_files_reloaded(paths: PackedStringArray) -> void:
	for file: DiskFile in _list():
		if file.get_path() not in paths:
			continue
		if file.is_edited():
			var is_same := file.has_reloaded_same()
			file.restore_edits()
			if not is_same:
				file.is_disputed = true
				_queue_question(file)
		else:
			_keep_disk(file.get_resource(), false)


# The dock goes on to correct the paths in other files, which is no change to dispute.
func _on_files_moved() -> void:
	for file: DiskFile in _list():
		if not file.has_changed_on_disk():
			file.accept_disk.call_deferred()

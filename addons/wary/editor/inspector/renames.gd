@tool
extends EditorInspectorPlugin
## Has what refers to a state or a key follow when that is renamed in the inspector.

## These files are about to be edited, and must stay loaded until they are saved.
signal files_to_edit(files: Array)

const Document := preload("../common/document.gd")
const KeyUses := preload("key_uses.gd")
const Keys := preload("keys.gd")
const NameField := preload("name_field.gd")
const Parts := preload("../common/parts.gd")
const Renaming := preload("../chart/renaming.gd")

## Returns the resources and nodes that are being edited.
var list_roots: Callable
var dialog: ConfirmationDialog


func _can_handle(object: Object) -> bool:
	return object is WaryState or object is WaryKey


func _parse_property(
	object: Object,
	_type: Variant.Type,
	field: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	if field != "name":
		return false
	var editor := NameField.new((_check_state if object is WaryState else _check_key).bind(object))
	if object is WaryKey:
		editor.applied.connect(_offer_to_update, CONNECT_DEFERRED)
	add_property_editor(field, editor)
	return true


## Adds to the inspector's own step of the undo history.
func extend_edit(history: Object, object: Object, property: String, value: Variant) -> void:
	var chart := _holder_of(object, &"states") if object is WaryState else null
	if not chart or property != "name":
		return
	# A part that was added in the inspector has no path yet, and would be taken for the scene's.
	history.force_fixed_history()
	# The revert button and Paste Value go round the field's check.
	if Renaming.check(chart, object, str(value)):
		history.add_do_property(object, property, object.name)
		return
	var changes := Renaming.list_changes(chart, object, str(value))
	for field: Array in changes:
		history.add_do_property(field[0], field[1], changes[field])
		history.add_undo_property(field[0], field[1], field[0].get(field[1]))


func _check_state(name: String, state: WaryState) -> String:
	var chart := _holder_of(state, &"states")
	return Renaming.check(chart, state, name) if chart else ""


func _check_key(name: String, key: WaryKey) -> String:
	if not name:
		return "A key needs a name."
	return "The name `%s` is taken. Use another." % name if _is_declared(key, name) else ""


func _is_declared(key: WaryKey, name: String) -> bool:
	var plan := _holder_of(key, &"keys")
	var has_name := func(other: Variant) -> bool: return other is WaryKey and other.name == name
	return plan and plan.keys.any(has_name)


## The chart or the plan that lists a part.
func _holder_of(part: Resource, field: StringName) -> Resource:
	for root: Object in _roots_for(part):
		for document: Resource in Keys.documents_of(root):
			for holder: Resource in Parts.list(document, true):
				var lists := holder is WaryStateChart or holder is WaryBlackboardPlan
				if lists and field in holder and part in holder.get(field):
					return holder
	return null


func _roots_for(part: Resource) -> Array:
	var roots: Array = list_roots.call()
	if Parts.file_of(part):
		roots.append(ResourceLoader.get_cached_ref(Parts.file_of(part)))
	var scene := EditorInterface.get_edited_scene_root()
	if scene:
		roots.append_array(scene.find_children("*", "", true).filter(_is_ours) + [scene])
	return roots


func _is_ours(node: Node) -> bool:
	return node.get_class().begins_with("Wary")


func _offer_to_update(key: WaryKey, old: String) -> void:
	var plan: WaryBlackboardPlan = _holder_of(key, &"keys")
	if not plan or not old or _is_declared(key, old):
		return
	var roots := _roots_for(key) + KeyUses.load_users(Parts.file_of(plan))
	var changes := KeyUses.new(plan, old, key.name, roots).changes
	if changes.is_empty():
		return
	var counts := {}
	for field: Array in changes:
		var file := _file_of(field[0])
		counts[file] = counts.get(file, 0) + 1
	var lines := ["`%s` is now `%s`. Update its uses?\n" % [old, key.name]]
	for file: String in counts:
		lines.append("%d in %s" % [counts[file], file if file else "what has no file yet"])
	dialog = ConfirmationDialog.new()
	dialog.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	dialog.title = "Rename Key"
	dialog.dialog_text = "\n".join(lines)
	dialog.ok_button_text = "Update"
	dialog.cancel_button_text = "Leave Them"
	dialog.confirmed.connect(_update.bind(plan, changes, counts.keys().map(_loaded)))
	EditorInterface.popup_dialog_centered(dialog)
	dialog.visibility_changed.connect(dialog.queue_free)


func _file_of(object: Object) -> String:
	if object is Resource:
		return Parts.file_of(object)
	return EditorInterface.get_edited_scene_root().scene_file_path


func _loaded(path: String) -> Resource:
	return ResourceLoader.get_cached_ref(path) if path else null


func _update(plan: WaryBlackboardPlan, changes: Dictionary, files: Array) -> void:
	files_to_edit.emit(files.filter(is_instance_valid))
	Document.new(plan).commit("Update Uses of Key", changes)
	var scene := EditorInterface.get_edited_scene_root()
	for field: Array in changes:
		if scene and _file_of(field[0]) == scene.scene_file_path:
			EditorInterface.mark_scene_as_unsaved()

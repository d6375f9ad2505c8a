@tool
extends VBoxContainer
## What the editors share: the open documents, the bar that makes, opens and saves them, and a line
## for messages. An editor extends it, fills `body`, and overrides `_show()`.

const Classes := preload("classes.gd")
const Document := preload("document.gd")
const FileBar := preload("file_bar.gd")
const FilesTool := preload("../files/files_tool.gd")
const Parts := preload("parts.gd")
const Summary := preload("summary.gd")

## The class that it edits.
var type: String
var plugin: EditorPlugin
var files: FilesTool
var documents: Array[Document] = []
## The one that is shown.
var document: Document
var bar := FileBar.new()
var body := MarginContainer.new()
var message := Label.new()

var _welcome := Label.new()
var _dialog: Window
var _is_stale := false
var _shown: Array


func _ready() -> void:
	bar.workbench = self
	_welcome.text = "Double-click a %s file, or make one with New or Copy Stock." % type
	_welcome.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_welcome.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	for label: Label in [_welcome, message]:
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	message.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	message.mouse_filter = MOUSE_FILTER_PASS
	for control: Control in [_welcome, body]:
		control.size_flags_vertical = SIZE_EXPAND_FILL
		control.custom_minimum_size.y = 280 * EditorInterface.get_editor_scale()
	for control: Control in [bar, _welcome, body, message]:
		add_child(control)
	# Unlike `changed`, these also tell of a script's exported variables.
	EditorInterface.get_editor_undo_redo().history_changed.connect(_queue_refresh)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_queue_refresh)
	files.saved.connect(_on_file_agreed.bind(true))
	files.reloaded.connect(_on_file_reloaded)
	plugin.scene_saved.connect(_on_file_agreed.bind(true))
	plugin.scene_closed.connect(_on_scene_closed)
	EditorInterface.get_file_system_dock().files_moved.connect(refresh.unbind(2), CONNECT_DEFERRED)
	visibility_changed.connect(_queue_refresh)
	theme_changed.connect(refresh, CONNECT_DEFERRED)
	refresh()


func open(resource: Resource) -> void:
	document = keep_open(resource)
	refresh()


## Lists a document, without showing it in place of another.
func keep_open(resource: Resource) -> Document:
	for known: Document in documents:
		if known.resource == resource:
			return known
	documents.append(Document.new(resource))
	files.watch(resource)
	_note_agreed(documents.back(), false)
	if not document:
		document = documents.back()
	_queue_refresh()
	return documents.back()


## Opens a blank document, or a copy of `original`.
func open_new(original: Resource = null) -> void:
	open(Parts.copy(original) if original else ClassDB.instantiate(type))
	document.is_new = true
	if original:
		document.copied_from = Parts.file_of(original).get_file().get_basename()
	refresh()
	inspect(document.resource)


func close(closed: Document) -> void:
	documents.erase(closed)
	if document == closed:
		document = documents.back() if documents else null
	refresh()


## Saves the document that is shown, asking for a file if it has none.
func save() -> void:
	if not document.get_file():
		ask_file("Save As", save_as)
	elif document.is_in_scene():
		EditorInterface.open_scene_from_path(document.get_file())
		EditorInterface.save_scene()
	else:
		_write(document.container if document.container else document.resource, document.get_file())


func save_as(path: String) -> void:
	_write(document.resource, path)


## Saves each edited document that has a file. A scene saves its own.
func save_all() -> void:
	for known: Document in documents:
		if known.container and known.is_edited():
			_write(known.container, known.get_file())


func list_unsaved() -> PackedStringArray:
	var titles := PackedStringArray()
	for known: Document in documents:
		if known.container and known.is_edited():
			titles.append(known.get_file())
		elif known.is_new and known.is_edited():
			titles.append("an untitled %s (only Save As can keep it, so cancel first)" % type)
	return titles


func can_edit() -> bool:
	return document and not document.is_stock()


func inspect(part: Resource) -> void:
	if can_edit() and part:
		EditorInterface.inspect_object(part, "", true)


func refresh() -> void:
	_is_stale = false
	_welcome.visible = not document
	body.visible = document != null
	bar.refresh()
	say("")
	# What is hidden has no size, so it is laid out again when it appears.
	_shown = _state() if is_visible_in_tree() else []
	_show()
	if document and document.is_stock():
		say("This stock file is built into Wary. Use Edit a Copy to change it.")
	elif document and document.is_new and document.copied_from and not message.text:
		say("A copy of %s. To use it, save it and assign it in a profile." % document.copied_from)


## Shows a message until the next edit.
func say(text: String, is_error := false) -> void:
	message.text = Summary.one_line(text)
	message.tooltip_text = text
	var colour := &"error_color" if is_error else &"font_placeholder_color"
	message.add_theme_color_override(&"font_color", get_theme_color(colour, &"Editor"))


## Asks for a file to write, and gives its path to `then`.
func ask_file(title: String, then: Callable) -> void:
	var dialog := EditorFileDialog.new()
	dialog.file_mode = FileDialog.FILE_MODE_SAVE_FILE
	dialog.title = title
	# A `.tres` file would drop a `.ron` file's comments.
	var is_ron: bool = document and (document.copied_from or document.get_file().ends_with(".ron"))
	var extension := ".ron" if is_ron else ".tres"
	dialog.filters = ["*.tres;Resource", "*.ron;RON text"]
	if can_edit() and document.get_file():
		dialog.current_dir = document.get_file().get_base_dir()
	dialog.current_file = type.replace("Wary", "New").to_snake_case() + extension
	if document and document.is_new and document.copied_from and then == save_as:
		dialog.current_file = "my_" + document.copied_from + extension
	dialog.file_selected.connect(then)
	add_dialog(dialog)
	dialog.popup_file_dialog()


## Keeps a dialog until the next one takes its place.
func add_dialog(dialog: Window) -> void:
	if _dialog:
		_dialog.hide()
		_dialog.queue_free()
	_dialog = dialog
	add_child(dialog)


## Shows `document` afresh. That may be null.
func _show() -> void:
	pass


## A document was opened or read again, or with `is_saved` written.
func _note_agreed(_agreed: Document, _is_saved: bool) -> void:
	pass


func _write(resource: Resource, path: String) -> void:
	var problem := files.find_objection(resource, path)
	if not problem:
		problem = Document.write(resource, path)
	if problem:
		say(problem, true)
	else:
		# After Save As, the file is a new one to look after.
		plugin.resource_saved.emit(resource)


func _queue_refresh() -> void:
	if not _is_stale:
		_is_stale = true
		_refresh_if_changed.call_deferred()


# Most of the history is about other things.
func _refresh_if_changed() -> void:
	_is_stale = false
	if is_visible_in_tree() and _state() != _shown:
		refresh()
	elif is_visible_in_tree():
		bar.refresh()


func _state() -> Array:
	# Other files count, since a problem in a subtree is one of this document too.
	return [Parts.fingerprint(document.resource, true)] if document else []


func _on_file_agreed(path: String, is_saved: bool) -> void:
	var agreed := documents.filter(func(known: Document) -> bool: return known.get_file() == path)
	for known: Document in agreed:
		known.note_saved()
		_note_agreed(known, is_saved)
	if agreed:
		refresh()


func _on_file_reloaded(file: Resource) -> void:
	for known: Document in documents.duplicate():
		if (
			known.container == file
			and (not file.resource_path or known.resource not in Parts.list(file))
		):
			close(known)
	if file.resource_path:
		_on_file_agreed(file.resource_path, false)


func _on_scene_closed(path: String) -> void:
	for known: Document in documents.duplicate():
		if path and known.get_file() == path:
			close(known)

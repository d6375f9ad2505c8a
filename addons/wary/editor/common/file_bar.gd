@tool
extends HBoxContainer
## The buttons that make, open, save and close an editor's documents, and the list of open ones.

const Classes := preload("classes.gd")
const Document := preload("document.gd")
const Icons := preload("icons.gd")
const Workbench := preload("workbench.gd")

var workbench: Workbench
var list := OptionButton.new()
var stock := MenuButton.new()

var _save: Button
var _save_as: Button
var _close: Button
var _copy: Button


func _ready() -> void:
	add_button("New", &"New", workbench.open_new)
	add_button("Open", &"Load", _on_open_pressed)
	stock.text = "Copy Stock"
	stock.tooltip_text = "Start from a copy of what the stock guard runs."
	Icons.keep(stock, &"Duplicate")
	stock.flat = false
	stock.theme_type_variation = &"FlatMenuButton"
	stock.about_to_popup.connect(_list_stock)
	stock.get_popup().index_pressed.connect(_on_stock_chosen)
	add_child(stock)
	_save = add_button("Save", &"Save", workbench.save)
	_save_as = add_button("Save As", &"", workbench.ask_file.bind("Save As", workbench.save_as))
	list.size_flags_horizontal = SIZE_EXPAND_FILL
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.fit_to_longest_item = false
	list.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	list.item_selected.connect(
		func(index: int) -> void: workbench.open(workbench.documents[index].resource)
	)
	add_child(list)
	_close = add_button("", &"Close", _on_close_pressed)
	_close.tooltip_text = "Close"
	_copy = add_button("Edit a Copy", &"Edit", _on_copy_pressed)


func add_button(text: String, icon: StringName, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	if icon:
		Icons.keep(button, icon)
	button.theme_type_variation = &"FlatButton"
	button.pressed.connect(action)
	add_child(button)
	return button


func refresh() -> void:
	list.clear()
	for document: Document in workbench.documents:
		var mark := " (*)" if document.is_new or document.is_edited() else ""
		list.add_icon_item(Classes.icon_of(workbench.type), document.get_title() + mark)
		list.set_item_tooltip(-1, document.get_file())
	list.select(workbench.documents.find(workbench.document))
	list.disabled = not workbench.document
	_close.disabled = not workbench.document
	_save.disabled = not workbench.can_edit()
	_save_as.disabled = not workbench.can_edit()
	_copy.visible = workbench.document and workbench.document.is_stock()


func _list_stock() -> void:
	var menu := stock.get_popup()
	menu.clear()
	var folder := EditorInterface.get_resource_filesystem().get_filesystem_path(
		Classes.in_addon("stock")
	)
	for index: int in folder.get_file_count() if folder else 0:
		if folder.get_file_type(index) == workbench.type:
			menu.add_item(folder.get_file(index).get_basename().capitalize())
			menu.set_item_metadata(-1, folder.get_file_path(index))


func _on_stock_chosen(index: int) -> void:
	workbench.open_new(load(stock.get_popup().get_item_metadata(index)))


func _on_copy_pressed() -> void:
	workbench.open_new(workbench.document.resource)


func _on_open_pressed() -> void:
	EditorInterface.popup_quick_open(_on_file_chosen, [workbench.type])


func _on_file_chosen(path: String) -> void:
	var resource: Resource = load(path) if path else null
	if resource:
		EditorInterface.edit_resource(resource)


func _on_close_pressed() -> void:
	var document := workbench.document
	if not document.is_edited() or not (document.is_new or document.container):
		workbench.close(document)
		return
	var dialog := ConfirmationDialog.new()
	dialog.dialog_text = "%s has changes that are not saved." % document.get_title()
	# Whatever uses a file shares this resource, so closing it would not take the edits back.
	dialog.ok_button_text = "Discard" if document.is_new else "Save and Close"
	dialog.confirmed.connect(_on_close_confirmed.bind(document))
	workbench.add_dialog(dialog)
	dialog.popup_centered()


func _on_close_confirmed(document: Document) -> void:
	if not document.is_new:
		workbench.save()
	if document.is_new or not document.is_edited():
		workbench.close(document)

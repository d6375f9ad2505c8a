@tool
extends "../common/workbench.gd"
## The tree editor: a palette beside the tree's rows.

const Commands := preload("commands.gd")
const CommentDialog := preload("comment_dialog.gd")
const FindBar := preload("find_bar.gd")
const Kind := preload("kind.gd")
const NodeMenu := preload("node_menu.gd")
const Outline := preload("outline.gd")
const Palette := preload("palette.gd")
const Place := preload("place.gd")
const Problems := preload("problems.gd")

var commands := Commands.new()
var palette := Palette.new()
var outline := Outline.new()
var find_bar := FindBar.new()
var menu := NodeMenu.new()
var problems: Dictionary[String, String] = {}

var _find: Button
## The problems, or with none the warnings.
var _marks: Dictionary[String, String] = {}


func _ready() -> void:
	var split := HSplitContainer.new()
	split.add_child(palette)
	var column := VBoxContainer.new()
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	column.add_child(find_bar)
	column.add_child(outline)
	split.add_child(column)
	body.add_child(split)
	add_child(menu)
	commands.done.connect(_on_command_done)
	commands.refused.connect(say.bind(true))
	commands.succeeded.connect(outline.folds.follow)
	find_bar.outline = outline
	find_bar.found.connect(_on_found)
	palette.chosen.connect(_on_kind_chosen)
	outline.commands = commands
	outline.cell_selected.connect(_on_row_selected, CONNECT_DEFERRED)
	outline.item_activated.connect(_on_row_activated, CONNECT_DEFERRED)
	outline.item_mouse_selected.connect(_on_click)
	outline.empty_clicked.connect(_on_click)
	outline.button_clicked.connect(_on_button_clicked, CONNECT_DEFERRED)
	outline.folded.connect(func() -> void: outline.folds.store(document))
	outline.gui_input.connect(_on_outline_input)
	_find = bar.add_button("", &"Search", find_bar.open)
	_find.tooltip_text = "Find in this tree (Ctrl+F)"
	super()
	bar.move_child(_find, -1)


func _shortcut_input(event: InputEvent) -> void:
	var focus := get_viewport().gui_get_focus_owner()
	if (
		event is InputEventKey
		and event.is_pressed()
		and document
		and focus
		and is_ancestor_of(focus)
	):
		if event.get_keycode_with_modifiers() == NodeMenu.with_command(KEY_F):
			find_bar.open()
			accept_event()
		elif event.keycode == KEY_F3:
			find_bar.step(-1 if event.shift_pressed else 1)
			accept_event()


func ask_comment(node: Resource) -> void:
	var dialog := CommentDialog.new()
	dialog.written.connect(func(text: String) -> void: commands.comment(node, text))
	add_dialog(dialog)
	dialog.ask(Summary.label_of(node), node.node_comment)


func _note_agreed(agreed: Document, is_saved: bool) -> void:
	outline.folds.note_agreed(agreed, is_saved)


func _show() -> void:
	var selected := outline.get_selected_nodes()
	commands.document = document
	outline.is_editable = can_edit()
	palette.visible = can_edit()
	_find.disabled = not document
	if not document:
		outline.show_tree(null)
		return
	problems = Problems.find(Place.list(document.resource))
	outline.is_warning = problems.is_empty()
	_marks = problems if problems else Problems.find_warnings(document.resource)
	outline.show_tree(document.resource, document.get_title(), _marks)
	outline.select_nodes(selected, false)
	find_bar.update()
	if not document.resource.root:
		say("The tree is empty. Add its first node, such as a Sequence or a Selector.")
	elif outline.places[1].is_left_out and not problems:
		say("Every node is disabled, so this tree fails at once.")
	elif problems:
		var count := (
			"1 problem keeps" if problems.size() == 1 else "%d problems keep" % problems.size()
		)
		say(count + " this tree from running.", true)


func _on_command_done(nodes: Array) -> void:
	refresh()
	outline.select_nodes(nodes)
	inspect(nodes.front() if nodes else null)


func _on_kind_chosen(kind: Kind) -> void:
	var where := Commands.Where.AFTER if Input.is_key_pressed(KEY_SHIFT) else Commands.Where.INSIDE
	commands.add([kind.make()], outline.get_target(), where)
	palette.search.select_all()


func _on_row_selected() -> void:
	var place := outline.place_of(outline.get_selected())
	# Rows are also selected again after an edit, which may have been of something else.
	if place and outline.has_focus():
		inspect(place.node)
		if place.path in _marks:
			say(_marks[place.path], not outline.is_warning)


func _on_found(place: Place) -> void:
	outline.select_places([place])
	inspect(place.node)


func _on_button_clicked(row: TreeItem, _column: int, id: int, _mouse_button: int) -> void:
	var place := outline.place_of(row)
	if id == Outline.RowButton.PROBLEM:
		_on_found(place)
		say(_marks[place.path], not outline.is_warning)
	elif can_edit():
		commands.set_disabled([place.node], false)


func _on_row_activated() -> void:
	var place := outline.place_of(outline.get_selected())
	if not place or not place.node:
		return
	if place.node is WarySubtree and place.node.tree:
		EditorInterface.edit_resource(place.node.tree)
	elif place.node.get_script():
		EditorInterface.edit_script(place.node.get_script())
		EditorInterface.set_main_screen_editor("Script")


func _on_click(at: Vector2, button: int) -> void:
	if button == MOUSE_BUTTON_RIGHT:
		menu.fill(self)
		menu.open_at(outline, at)


func _on_outline_input(event: InputEvent) -> void:
	if event is not InputEventKey or not event.is_pressed():
		return
	if event.is_command_or_control_pressed() or event.keycode in [KEY_DELETE, KEY_F2]:
		menu.fill(self)
		if menu.answer(event):
			outline.accept_event()

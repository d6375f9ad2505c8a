@tool
extends "../common/workbench.gd"
## The tree editor: a palette beside the tree's rows.

const Commands := preload("commands.gd")
const Kind := preload("kind.gd")
const NodeMenu := preload("node_menu.gd")
const Outline := preload("outline.gd")
const Palette := preload("palette.gd")
const Place := preload("place.gd")
const Problems := preload("problems.gd")

var commands := Commands.new()
var palette := Palette.new()
var outline := Outline.new()
var menu := NodeMenu.new()
var problems: Dictionary[String, String] = {}


func _ready() -> void:
	var split := HSplitContainer.new()
	split.add_child(palette)
	split.add_child(outline)
	body.add_child(split)
	add_child(menu)
	commands.done.connect(_on_command_done)
	commands.refused.connect(say.bind(true))
	palette.chosen.connect(_on_kind_chosen)
	outline.commands = commands
	outline.cell_selected.connect(_on_row_selected, CONNECT_DEFERRED)
	outline.item_activated.connect(_on_row_activated, CONNECT_DEFERRED)
	outline.item_mouse_selected.connect(_on_click)
	outline.empty_clicked.connect(_on_click)
	outline.button_clicked.connect(_on_problem_clicked.unbind(3))
	outline.gui_input.connect(_on_outline_input)
	super()


func _show() -> void:
	var selected := outline.get_selected_nodes()
	commands.document = document
	outline.is_editable = can_edit()
	palette.visible = can_edit()
	if not document:
		outline.show_tree(null)
		return
	problems = Problems.find(Place.list(document.resource))
	outline.show_tree(document.resource, document.get_title(), problems)
	outline.select_nodes(selected)
	if not document.resource.root:
		say("The tree is empty. Add its first node, such as a Sequence or a Selector.")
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
		if place.path in problems:
			say(problems[place.path], true)


func _on_problem_clicked(row: TreeItem) -> void:
	var place := outline.place_of(row)
	outline.select_nodes([place.node])
	inspect(place.node)
	say(problems[place.path], true)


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
	if event.is_command_or_control_pressed() or event.keycode == KEY_DELETE:
		menu.fill(self)
		if menu.answer(event):
			outline.accept_event()

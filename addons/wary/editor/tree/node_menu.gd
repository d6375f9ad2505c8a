@tool
extends "../common/command_menu.gd"
## The commands for the selected rows of a tree.

const Classes := preload("../common/classes.gd")
const Commands := preload("commands.gd")
const Kind := preload("kind.gd")
const Place := preload("place.gd")
const TreePanel := preload("tree_panel.gd")

const WRAPPERS: PackedStringArray = ["Decorator", "Condition", "Composite"]


func fill(panel: TreePanel) -> void:
	empty()
	var commands := panel.commands
	var places := panel.outline.get_selection()
	var target := panel.outline.get_target()
	var has_any := panel.can_edit() and not places.is_empty()
	var has_one := has_any and places.size() == 1
	var has_nodes := has_any and places.all(_is_node)
	var kinds := panel.palette.get_kinds()

	var find := panel.palette.search.edit
	add_command("Add Node", &"Add", find, panel.can_edit(), with_command(KEY_A))
	var add := func(node: Resource) -> void: commands.add([node], target)
	_add_kinds(add_branch("Add Service", has_one and has_nodes), kinds, "Service", add)
	var wrap := func(node: Resource) -> void: commands.wrap_in(places, node)
	_add_roles(add_branch("Wrap In", has_nodes), kinds, WRAPPERS, wrap)
	var replace := func(node: Resource) -> void: commands.replace(target, node)
	var roles := Classes.ROLES.slice(-1) if target.is_service() else Classes.ROLES.slice(0, -1)
	_add_roles(add_branch("Replace With", has_one), kinds, roles, replace)
	add_command(
		"Unwrap", &"", commands.unwrap.bind(target), has_one and commands.can_unwrap(target)
	)
	add_separator()
	_add_notes(panel)
	add_separator()
	_add_clipboard(panel, places, target)
	add_separator()
	for move: Array in [
		["Move Up", &"MoveUp", -1, KEY_UP], ["Move Down", &"MoveDown", 1, KEY_DOWN]
	]:
		var can_move := has_one and commands.can_shift(target, move[2])
		add_command(
			move[0], move[1], commands.shift.bind(target, move[2]), can_move, with_command(move[3])
		)
	add_separator()
	var extract := func(path: String) -> void: commands.extract(target, path)
	var ask := panel.ask_file.bind("Extract as Subtree", extract)
	add_command("Extract as Subtree…", &"CreateNewSceneFrom", ask, has_one and has_nodes)
	add_command("Find…", &"Search", panel.find_bar.open, true, with_command(KEY_F))
	add_command("Help", &"Help", _open_help.bind(target.node), target.node != null)
	add_separator()
	add_command("Delete", &"Remove", commands.delete.bind(places), has_any, KEY_DELETE)


# These take a row below another selected one too, unlike the commands that move branches.
func _add_notes(panel: TreePanel) -> void:
	var is_node := func(node: Resource) -> bool: return node and node is not WaryTree
	var nodes := panel.outline.get_selected_nodes().filter(is_node) if panel.can_edit() else []
	var place := panel.outline.get_target()
	var has_one := nodes.size() == 1
	add_command("Rename", &"Rename", panel.outline.ask_name.bind(place), has_one, KEY_F2)
	var comment := panel.ask_comment.bind(place.node)
	add_command("Comment…", &"Edit", comment, has_one, KEY_F2 | KEY_MASK_SHIFT)
	var enables := nodes and nodes.all(func(node: Resource) -> bool: return node.node_disabled)
	add_command(
		"Enable" if enables else "Disable",
		&"GuiVisibilityVisible" if enables else &"GuiVisibilityHidden",
		panel.commands.set_disabled.bind(nodes, not enables),
		not nodes.is_empty(),
		with_command(KEY_K)
	)


func _add_clipboard(panel: TreePanel, places: Array[Place], target: Place) -> void:
	var commands := panel.commands
	var can_copy := places.any(func(place: Place) -> bool: return place.node != null)
	var can_cut := can_copy and panel.can_edit()
	var can_paste := panel.can_edit() and not commands.clipboard.is_empty()
	var paste_after := commands.paste.bind(target, Commands.Where.AFTER)
	add_command("Cut", &"ActionCut", commands.cut.bind(places), can_cut, with_command(KEY_X))
	add_command("Copy", &"ActionCopy", commands.copy.bind(places), can_copy, with_command(KEY_C))
	add_command(
		"Paste", &"ActionPaste", commands.paste.bind(target), can_paste, with_command(KEY_V)
	)
	add_command("Paste After", &"", paste_after, can_paste, with_command(KEY_V) | KEY_MASK_SHIFT)
	var duplicate := commands.duplicate.bind(places)
	add_command("Duplicate", &"Duplicate", duplicate, can_cut, with_command(KEY_D))


func _add_roles(
	menu: PopupMenu, kinds: Array[Kind], roles: PackedStringArray, use: Callable
) -> void:
	for role: String in roles:
		_add_kinds(menu.add_branch(role) if roles.size() > 1 else menu, kinds, role, use)


func _add_kinds(menu: PopupMenu, kinds: Array[Kind], role: String, use: Callable) -> void:
	for kind: Kind in kinds:
		if kind.role == role:
			menu.add_command(kind.title, &"", func() -> void: use.call(kind.make()))
			menu.set_item_icon(-1, kind.get_icon())
			menu.set_item_icon_max_width(-1, get_theme_constant(&"class_icon_size", &"Editor"))
			menu.set_item_tooltip(-1, kind.help)


func _is_node(place: Place) -> bool:
	return place.node and not place.is_service()


func _open_help(node: Resource) -> void:
	EditorInterface.get_script_editor().goto_help("class_name:" + node.get_class())

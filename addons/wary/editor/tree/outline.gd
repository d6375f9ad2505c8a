@tool
extends "tree_view.gd"
## The view of a tree in which rows are selected, and things are dragged and dropped.

const Commands := preload("commands.gd")
const Kind := preload("kind.gd")
const NameField := preload("name_field.gd")

var commands: Commands
var is_editable := true
var name_field := NameField.new()


func _ready() -> void:
	select_mode = SELECT_MULTI
	allow_rmb_select = true
	allow_search = false
	add_child(name_field, false, INTERNAL_MODE_BACK)


## The selected places in the order of their rows, without the tree's own or those below another.
func get_selection() -> Array[Place]:
	var found: Array[Place] = []
	for place: Place in places.slice(1):
		if row_at(place.path).is_selected(0) and not (found and place.is_within(found.back())):
			found.append(place)
	return found


func get_selected_nodes() -> Array[Resource]:
	var nodes: Array[Resource] = []
	for place: Place in places:
		if row_at(place.path).is_selected(0):
			nodes.append(place.node)
	return nodes


## Where something new goes: the last selected place, or else the tree.
func get_target() -> Place:
	return get_selection().back() if get_selection() else places[0]


## Selects the first row of each of these nodes, and no others.
func select_nodes(nodes: Array, unfolds := true) -> void:
	var chosen: Array[Place] = []
	var left := nodes.duplicate()
	for place: Place in places:
		if place.node in left:
			chosen.append(place)
			left.erase(place.node)
	select_places(chosen, unfolds)


func select_places(chosen: Array[Place], unfolds := true) -> void:
	deselect_all()
	for place: Place in chosen:
		var row := row_at(place.path)
		if unfolds and row.get_parent():
			row.get_parent().uncollapse_tree()
		if place == chosen[0]:
			set_selected(row, 0)
			scroll_to_item(row)
		row.select(0)


## Tints these rows, and no others.
func mark_matches(matches: Array[Place]) -> void:
	for place: Place in places:
		row_at(place.path).clear_custom_bg_color(0)
	for place: Place in matches:
		var colour := Color(get_theme_color(&"warning_color", &"Editor"), 0.2)
		row_at(place.path).set_custom_bg_color(0, colour)


func ask_name(place: Place) -> void:
	select_places([place])
	var area := get_item_area_rect(row_at(place.path), 0)
	var indent := get_theme_constant(&"item_margin") * (place.path.count("/") + 2)
	area = area.grow_side(SIDE_LEFT, -minf(indent, area.size.x / 2.0))
	var rename := func(typed: String) -> void: commands.rename(place.node, typed)
	name_field.ask(area, place.node.resource_name, Summary.title_of(place.node), rename)


func _get_drag_data(at: Vector2) -> Variant:
	var moved := get_selection()
	if not is_editable or not get_item_at_position(at) or moved.is_empty():
		return null
	if get_viewport().gui_is_dragging():
		var preview := Label.new()
		preview.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		preview.text = row_at(moved[0].path).get_text(0) + (" …" if moved.size() > 1 else "")
		set_drag_preview(preview)
	return {type = "wary_places", places = moved}


func _can_drop_data(at: Vector2, data: Variant) -> bool:
	if not is_editable or data is not Dictionary:
		return false
	drop_mode_flags = DROP_MODE_ON_ITEM | DROP_MODE_INBETWEEN
	var can_drop := _read_drop(at, data).is_valid()
	if not can_drop:
		drop_mode_flags = DROP_MODE_DISABLED
	return can_drop


func _drop_data(at: Vector2, data: Variant) -> void:
	_read_drop(at, data).call()
	drop_mode_flags = DROP_MODE_DISABLED


## The command that a drop would be, or an invalid callable.
func _read_drop(at: Vector2, data: Dictionary) -> Callable:
	var target := place_of(get_item_at_position(at))
	var where := get_drop_section_at_position(at) as Commands.Where
	if not target:
		# Below the rows is the end of the top node's children.
		target = places[mini(1, places.size() - 1)]
		where = Commands.Where.INSIDE
	elif where == Commands.Where.AFTER and _shows_children(target):
		# The line is drawn between a node and its first child.
		target = place_of(row_at(target.path).get_first_child())
		where = Commands.Where.BEFORE
	if data.get("type") == "wary_places":
		var can_move := commands.can_move(data.places, target, where)
		return commands.move.bind(data.places, target, where) if can_move else Callable()
	var node := _make_dropped(data)
	if node and Commands.find_place(target, where, Commands.is_service(node)):
		return commands.add.bind([node], target, where)
	var is_on_node := where == Commands.Where.INSIDE and target.parent and target.node
	if is_on_node and Place.branch_field(node) and not target.is_service():
		var wrapped: Array[Place] = [target]
		return commands.wrap_in.bind(wrapped, node)
	return Callable()


func _shows_children(place: Place) -> bool:
	return row_at(place.path).get_child_count() > 0 and not row_at(place.path).collapsed


## The node for an entry of the palette, a script or another tree's file.
func _make_dropped(data: Dictionary) -> Resource:
	if data.get("type") == "wary_kind":
		return data.kind.make()
	if data.get("type") != "files" or data.files.size() != 1:
		return null
	var path: String = data.files[0]
	var type := EditorInterface.get_resource_filesystem().get_file_type(path)
	if type == "WaryTree" and path != places[0].node.resource_path:
		var subtree := WarySubtree.new()
		subtree.tree = load(path)
		return subtree
	var script: Script = load(path) if ClassDB.is_parent_class(type, "Script") else null
	if script and Classes.role_of(script.get_instance_base_type()) in Classes.ROLES:
		return Kind.new(script.get_instance_base_type(), script).make()
	return null

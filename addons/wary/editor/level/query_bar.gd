@tool
extends HBoxContainer
## Chooses the guard, the query and the target of a preview.

signal changed

const Classes := preload("../common/classes.gd")
const Edit := preload("edit.gd")
const Guard := preload("guard.gd")
const QuerySketch := preload("query_sketch.gd")
const Sightlines := preload("sightlines.gd")
const Space := preload("space.gd")

const STOCK := "stock/queries"
## In metres, how far before the guard the stand-in starts.
const STAND_IN_DISTANCE := 6.0

var guards := OptionButton.new()
var picker := EditorResourcePicker.new()
var stock := MenuButton.new()
var targets := OptionButton.new()
var summary := Label.new()

var _guards: Dictionary[Node, Guard] = {}
## A node of the editor's, and not the scene's.
var _stand_in: Node


func _init() -> void:
	picker.base_type = "WaryQuery"
	picker.custom_minimum_size.x = 170.0 * EditorInterface.get_editor_scale()
	picker.resource_changed.connect(changed.emit.unbind(1))
	picker.resource_selected.connect(_on_query_clicked)
	stock.text = "Stock"
	stock.flat = false
	for file: String in DirAccess.get_files_at(Classes.in_addon(STOCK)):
		if file.get_extension() == "ron":
			stock.get_popup().add_item(file.get_basename().capitalize())
	stock.get_popup().index_pressed.connect(_on_stock_chosen)
	for list: OptionButton in [guards, targets]:
		list.fit_to_longest_item = false
		list.item_selected.connect(changed.emit.unbind(1))
	summary.size_flags_horizontal = SIZE_EXPAND_FILL
	summary.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	summary.mouse_filter = MOUSE_FILTER_PASS
	for part: Variant in ["Guard", guards, "Query", picker, stock, "Target", targets, summary]:
		if part is String:
			add_child(Label.new())
			get_child(-1).text = part
		else:
			add_child(part)


## Lists a scene's guards, and its targets and markers.
func offer(found: Dictionary[Node, Guard], nodes: Array[Node]) -> void:
	_guards = found
	var bodies: Dictionary[int, String] = {}
	for lead: Node in found:
		bodies[lead.get_instance_id()] = found[lead].body.name
	_fill(guards, bodies)
	var places: Dictionary[int, String] = {0: "Stand-in"}
	for node: Node in nodes:
		if Space.is_a(node, "WaryTarget"):
			places[node.get_instance_id()] = node.get_parent().name
		elif Space.is_a(node, "Marker") and Edit.is_saved(node):
			places[node.get_instance_id()] = node.name
	_fill(targets, places)


func choose(lead: Node) -> void:
	guards.select(_guards.keys().find(lead))


func chosen_guard() -> Guard:
	return _guards.get(instance_from_id(guards.get_selected_metadata())) if _guards else null


## Runs the query, if one is chosen.
func preview(uses_light: bool) -> QuerySketch:
	var guard := chosen_guard()
	if not guard or not picker.edited_resource:
		summary.text = "Choose a query." if guard else "The scene has no guard."
		return null
	var target: Node = instance_from_id(targets.get_selected_metadata())
	if not target or Space.is_flat(target) != Space.is_flat(guard.body):
		target = _stand_in_for(guard)
	var sketch := QuerySketch.new(guard.lead, picker.edited_resource, target, uses_light)
	if target == _stand_in:
		sketch.handle("Target", Space.frame_of(target).origin, _drag_stand_in)
	summary.text = sketch.summary
	summary.tooltip_text = sketch.summary
	return sketch


func _fill(list: OptionButton, entries: Dictionary[int, String]) -> void:
	var chosen: Variant = list.get_selected_metadata()
	list.clear()
	for id: int in entries:
		list.add_item(entries[id])
		list.set_item_metadata(-1, id)
	if entries:
		list.select(maxi(entries.keys().find(chosen if chosen else 0), 0))


func _stand_in_for(guard: Guard) -> Node:
	var id := guard.lead.get_instance_id()
	if _stand_in and _stand_in.get_meta(&"guard") == id:
		return _stand_in
	if _stand_in:
		_stand_in.free()
	_stand_in = Node2D.new() as Node if Space.is_flat(guard.body) else Node3D.new()
	_stand_in.top_level = true
	_stand_in.set_meta(&"guard", id)
	add_child(_stand_in)
	var meter := Space.meter(guard.body)
	var ahead := -guard.eye.basis.z.slide(Space.up(guard.body)).normalized() * meter
	var far := guard.eye.origin + ahead * STAND_IN_DISTANCE
	var end := Sightlines.new().reach(guard, far)
	var feet := Space.frame_of(guard.body).origin + end - guard.eye.origin - ahead * 0.6
	_stand_in.position = Space.lower(feet, _stand_in)
	return _stand_in


func _drag_stand_in(point: Vector3, _edit: Edit) -> String:
	_stand_in.position = Space.lower(point, _stand_in)
	return ""


func _on_stock_chosen(index: int) -> void:
	var file := stock.get_popup().get_item_text(index).to_snake_case() + ".ron"
	picker.edited_resource = load(Classes.in_addon(STOCK.path_join(file)))
	changed.emit()


func _on_query_clicked(query: Resource, _inspect: bool) -> void:
	EditorInterface.inspect_object(query, "", true)

@tool
extends GraphEdit
## Draws a chart, and says what the user does to it.

## `transition` is null for the state itself, and `key` is empty for the background.
signal picked(key: String, transition: WaryTransition)
signal menu_requested(key: String, transition: WaryTransition)
signal tree_requested(key: String)
## A wire was dragged to a box, from a transition's port or, with null, from that for a new one.
signal wired(from: String, transition: WaryTransition, to: String)

const Layout := preload("layout.gd")
const Model := preload("model.gd")
const StateNode := preload("state_node.gd")
const Wires := preload("wires.gd")

var nodes: Dictionary[String, StateNode] = {}

var _is_marking := false
var _wires := Wires.new()


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	show_menu = false
	minimap_enabled = false
	snapping_enabled = false
	connection_lines_thickness = 3.0
	grid_pattern = GRID_PATTERN_DOTS
	connection_request.connect(_on_connection_request)
	connection_to_empty.connect(_on_connection_to_empty)
	node_selected.connect(_on_node_selected)
	gui_input.connect(_on_input)
	popup_request.connect(_on_popup_request)


func _get_connection_line(from: Vector2, to: Vector2) -> PackedVector2Array:
	return _wires.get_line(from, to, zoom)


func show_chart(
	model: Model, problems: Dictionary[Resource, String], chosen: Dictionary, can_edit: bool
) -> void:
	empty()
	var sizes: Dictionary[String, Vector2] = {}
	for box: Model.Box in model.boxes.values():
		var node := StateNode.new()
		node.name = str(node.get_instance_id())
		nodes[box.key] = node
		add_child(node)
		node.fill(box, model, problems, can_edit)
		node.tree_pressed.connect(tree_requested.emit.bind(box.key))
		node.transition_pressed.connect(
			func(row: WaryTransition) -> void: picked.emit(box.key, row)
		)
		node.menu_requested.connect(
			func(row: WaryTransition) -> void: menu_requested.emit(box.key, row)
		)
		node.reset_size()
		# Its ports have no places until its rows do, which would be next frame.
		node.notification(Container.NOTIFICATION_SORT_CHILDREN)
		node.resized.connect(_route, CONNECT_DEFERRED)
		sizes[box.key] = node.size
	var positions := Layout.new().arrange(model, sizes, chosen)
	for key: String in nodes:
		nodes[key].position_offset = positions[key]
		var transitions := model.boxes[key].transitions
		for port: int in transitions.size():
			if transitions[port].to in nodes and transitions[port].to != Model.ANY:
				connect_node(nodes[key].name, port, nodes[transitions[port].to].name, 0)
	for box: Model.Box in model.children_of(""):
		_frame(model, box.key)

	_route()


func empty() -> void:
	clear_connections()
	nodes.clear()
	for child: Node in get_children():
		# The graph reorders its children at the end of a frame, so they must stay until then.
		if child is GraphElement:
			child.hide()
			child.queue_free.call_deferred()


## Shows a state, or a transition in every state that has it, as selected.
func mark(key: String, transition: WaryTransition) -> void:
	_is_marking = true
	for node: StateNode in nodes.values():
		if transition or key not in nodes or not nodes[key].selected:
			node.selected = false
		node.mark(transition)
	if key in nodes and not transition:
		nodes[key].selected = true
	for wire: Dictionary in connections:
		var glow := float(
			transition and _transition_at(wire.from_node, wire.from_port) == transition
		)
		set_connection_activity(wire.from_node, wire.from_port, wire.to_node, wire.to_port, glow)
	_is_marking = false


func get_positions() -> Dictionary:
	var positions := {}
	for key: String in nodes:
		positions[key] = nodes[key].position_offset
	return positions


## Zooms and scrolls to show every box.
func fit() -> void:
	var bounds := Rect2(nodes[Model.ANY].position_offset, Vector2.ZERO)
	for child: Node in get_children():
		if child is GraphElement and child.visible:
			bounds = bounds.merge(Rect2(child.position_offset, child.size))
	bounds = bounds.grow(30.0 * EditorInterface.get_editor_scale())
	zoom = clampf(minf(size.x / bounds.size.x, size.y / bounds.size.y), 0.5, 1.0)
	scroll_offset = bounds.position * zoom - ((size - bounds.size * zoom) / 2.0).max(Vector2.ZERO)


func _route() -> void:
	if is_visible_in_tree() and _wires.route(self, nodes.values()):
		# Nothing else has the graph ask for its lines again.
		connection_lines_curvature = connection_lines_curvature


## Frames a state with those nested under it. Returns the frame, or the box if there are none.
func _frame(model: Model, key: String) -> GraphElement:
	if model.children_of(key).is_empty():
		return nodes[key]
	var frame := GraphFrame.new()
	frame.name = nodes[key].name + "Frame"
	frame.title = "Within " + key
	frame.autoshrink_margin = int(Layout.FRAME.x * EditorInterface.get_editor_scale())
	frame.draggable = nodes[key].draggable
	frame.tint_color_enabled = true
	frame.tint_color = Color(get_theme_color(&"accent_color", &"Editor"), 0.08)
	add_child(frame)
	# At its own size, the title would reach down to where wires pass.
	var heading: Label = frame.get_titlebar_hbox().get_child(0)
	heading.add_theme_font_size_override(&"font_size", get_theme_font_size(&"font_size", &"Label"))
	heading.add_theme_color_override(&"font_color", get_theme_color(&"font_color", &"Editor"))
	attach_graph_element_to_frame(nodes[key].name, frame.name)
	for child: Model.Box in model.children_of(key):
		attach_graph_element_to_frame(_frame(model, child.key).name, frame.name)
	return frame


func _box_named(node: StringName) -> Model.Box:
	return (get_node(NodePath(node)) as StateNode).box


func _transition_at(node: StringName, port: int) -> WaryTransition:
	var transitions := _box_named(node).transitions
	return transitions[port] if port < transitions.size() else null


## The state and the transition of the wire at a point.
func _find_wire(at: Vector2) -> Array:
	var wire := get_closest_connection_at_point(at, 6.0)
	if not wire:
		return ["", null]
	return [_box_named(wire.from_node).key, _transition_at(wire.from_node, wire.from_port)]


func _key_at(at: Vector2) -> String:
	for key: String in nodes:
		if nodes[key].get_rect().has_point(at):
			return key
	return ""


func _on_connection_request(from: StringName, port: int, to: StringName, _to_port: int) -> void:
	wired.emit.call_deferred(_box_named(from).key, _transition_at(from, port), _box_named(to).key)


# A whole box is easier to hit than its port.
func _on_connection_to_empty(from: StringName, port: int, at: Vector2) -> void:
	if _key_at(at) and nodes[_key_at(at)].name != from:
		_on_connection_request(from, port, nodes[_key_at(at)].name, 0)


func _on_node_selected(node: Node) -> void:
	if node is StateNode and not _is_marking:
		picked.emit(node.box.key, null)


func _on_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		if not _key_at(event.position):
			var wire := _find_wire(event.position)
			picked.emit(wire[0], wire[1])


func _on_popup_request(at: Vector2) -> void:
	var wire := _find_wire(at)
	menu_requested.emit(wire[0], wire[1])

@tool
extends "../common/workbench.gd"
## The chart editor: a graph of states and transitions.

const ChartMenu := preload("chart_menu.gd")
const Commands := preload("commands.gd")
const Graph := preload("graph.gd")
const Layout := preload("layout.gd")
const Model := preload("model.gd")
const NameDialog := preload("name_dialog.gd")
const Problems := preload("problems.gd")

var commands := Commands.new()
var graph := Graph.new()
var menu := ChartMenu.new()
var model: Model
var problems: Dictionary[Resource, String] = {}
var selected_key := ""
var selected_transition: WaryTransition
var shows_stock: Button

## What the boxes were last laid out for.
var _shape: Array
var _add: Button
var _arrange: Button


func _ready() -> void:
	body.add_child(graph)
	add_child(menu)
	commands.done.connect(_on_command_done)
	commands.refused.connect(say.bind(true))
	graph.picked.connect(select)
	graph.menu_requested.connect(_on_menu_requested)
	graph.tree_requested.connect(open_tree, CONNECT_DEFERRED)
	graph.wired.connect(_on_wired)
	graph.end_node_move.connect(_on_moved, CONNECT_DEFERRED)
	graph.gui_input.connect(_on_graph_input)
	super()
	_add = bar.add_button("Add State", &"Add", ask_new_state)
	_arrange = bar.add_button("Arrange", &"GridLayout", _on_arrange_pressed)
	shows_stock = bar.add_button("Show Stock", &"GuiVisibilityVisible", refresh)
	shows_stock.toggle_mode = true
	shows_stock.tooltip_text = "Show the stock transitions, which are tried after the chart's own."
	refresh()


## Selects a transition as one state has it, or that state, or with neither the chart.
func select(key: String, transition: WaryTransition = null) -> void:
	if transition not in model.chart.transitions:
		transition = null
	selected_key = key
	selected_transition = transition
	graph.mark(key, transition)
	if transition:
		graph.grab_focus()
	var part := transition if transition else _state_for(key)
	inspect(part if part else model.chart)
	if part in problems:
		say(problems[part], true)


func open_tree(key: String) -> void:
	EditorInterface.edit_resource(model.boxes[key].tree)


func ask_new_state() -> void:
	var states := model.boxes.keys().filter(
		func(key: String) -> bool: return model.boxes[key].is_state()
	)
	var dialog := _make_name_dialog("Add State")
	dialog.named.connect(commands.add_state)
	dialog.ask("", commands.check_name, states, selected_key)


func ask_new_name(box: Model.Box) -> void:
	var dialog := _make_name_dialog("Rename State")
	dialog.named.connect(
		func(state: String, _parent: String) -> void: commands.rename_state(box, state)
	)
	dialog.ask(box.state.name, commands.check_name.bind(box.state))


func _show() -> void:
	if not shows_stock:
		return
	_add.disabled = not can_edit()
	_arrange.disabled = not can_edit()
	shows_stock.disabled = not (document and document.resource.stock_transitions)
	if not document:
		model = null
		_shape = []
		graph.empty()
		return
	var chart: WaryStateChart = document.resource
	var is_other := not model or model.chart != chart
	var chosen := Layout.read(chart)
	model = Model.new(chart, shows_stock.button_pressed)
	# Boxes hold still while transitions are edited.
	var nesting := model.boxes.values().map(
		func(box: Model.Box) -> Array: return [box.key, box.parent]
	)
	var shape := [chart, nesting, chosen, shows_stock.button_pressed, is_visible_in_tree()]
	var is_laid_out := shape == _shape
	_shape = shape
	problems = Problems.find(model)
	commands.document = document
	commands.model = model
	graph.show_chart(model, problems, graph.get_positions() if is_laid_out else chosen, can_edit())
	if is_other or selected_key not in model.boxes:
		selected_key = ""
	if not selected_key or selected_transition not in model.boxes[selected_key].transitions:
		selected_key = "" if selected_transition else selected_key
		selected_transition = null
	graph.mark(selected_key, selected_transition)
	if is_other or not (is_laid_out or chosen):
		_fit_soon()
	if problems:
		say("This chart cannot run: " + problems.values()[0], true)
	elif can_edit():
		say("Drag from a state's last port to another state. Right-click for more.")


# The dock and the frames get their sizes in the next frames.
func _fit_soon() -> void:
	for frame: int in 2:
		await get_tree().process_frame
	if model:
		graph.fit()


## One of the eight that the chart does not list gets an entry, which joins it when it is edited.
func _state_for(key: String) -> Resource:
	var box: Model.Box = model.boxes.get(key)
	if not box or not box.is_state():
		return null
	if box.state:
		return box.state
	var draft := WaryState.new()
	draft.name = key
	var join := _on_draft_changed.bind(weakref(draft), model.chart)
	draft.changed.connect(join, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
	return draft


func _on_draft_changed(draft: WeakRef, chart: WaryStateChart) -> void:
	if draft.get_ref():
		open(chart)
		commands.list_state(draft.get_ref())


func _make_name_dialog(title: String) -> NameDialog:
	var dialog := NameDialog.new()
	dialog.title = title
	add_dialog(dialog)
	return dialog


func _on_command_done(part: Resource) -> void:
	refresh()
	if part is WaryTransition:
		var sources: Array = part.from.map(str) if part.from else [Model.ANY]
		select(selected_key if selected_key in sources else sources[0], part)
	else:
		select(part.name if part else "")


func _on_wired(from: String, transition: WaryTransition, to: String) -> void:
	if not can_edit():
		return
	if not transition:
		commands.add_transition(from, to)
	elif transition in model.chart.transitions:
		commands.redirect(transition, to)
	else:
		say("That is a stock transition. Add one of your own, which is tried first.", true)


func _on_menu_requested(key: String, transition: WaryTransition) -> void:
	if can_edit():
		select(key, transition)
		menu.fill(self)
		menu.open_at(graph, graph.get_local_mouse_position())


func _on_graph_input(event: InputEvent) -> void:
	if event is InputEventKey and event.is_pressed() and can_edit():
		menu.fill(self)
		if menu.answer(event):
			graph.accept_event()


func _on_moved() -> void:
	if can_edit():
		commands.place_boxes("Move States", graph.get_positions())
		refresh()


func _on_arrange_pressed() -> void:
	commands.place_boxes("Arrange States", {})
	_shape = []
	refresh()

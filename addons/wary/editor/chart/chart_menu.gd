@tool
extends "../common/command_menu.gd"
## The commands for the selected state or transition of a chart.

const ChartPanel := preload("chart_panel.gd")
const Model := preload("model.gd")


func fill(panel: ChartPanel) -> void:
	empty()
	var box: Model.Box = panel.model.boxes.get(panel.selected_key)
	if panel.selected_transition:
		_add_for_transition(panel, panel.selected_transition)
	elif box and box.is_state():
		_add_for_state(panel, box)
	else:
		add_command("Add State…", &"Add", panel.ask_new_state)


func _add_for_transition(panel: ChartPanel, transition: WaryTransition) -> void:
	var commands := panel.commands
	var order := panel.model.chart.transitions
	var earlier := commands.shift.bind(transition, -1)
	var later := commands.shift.bind(transition, 1)
	add_command("Try Earlier", &"MoveUp", earlier, order[0] != transition, with_command(KEY_UP))
	add_command("Try Later", &"MoveDown", later, order[-1] != transition, with_command(KEY_DOWN))
	add_separator()
	var text := "Delete from " + panel.selected_key if transition.from.size() > 1 else "Delete"
	var delete := commands.delete_transition.bind(transition, panel.selected_key)
	add_command(text, &"Remove", delete, true, KEY_DELETE)


func _add_for_state(panel: ChartPanel, box: Model.Box) -> void:
	var commands := panel.commands
	var lacks_tree := not (box.state and box.state.tree)
	add_command("Add Nested State…", &"Add", panel.ask_new_state)
	add_command("Rename…", &"Rename", panel.ask_new_name.bind(box), box.is_own(), KEY_F2)
	var parents := add_branch("Nest Under", box.is_own())
	for other: Model.Box in panel.model.boxes.values():
		if other.is_state() and not panel.model.is_within(other.key, box.key):
			var nest := commands.nest_state.bind(box, other.key)
			parents.add_command(other.key, &"", nest, other.key != box.parent)
	add_separator()
	add_command("Open Tree", &"Load", panel.open_tree.bind(box.key), box.tree != null)
	add_command("Give It a New Tree", &"New", commands.give_tree.bind(box, false), lacks_tree)
	var copy := commands.give_tree.bind(box, true)
	add_command("Give It a Copy of Its Tree", &"Duplicate", copy, lacks_tree and box.tree)
	add_separator()
	var text := "Delete" if box.is_own() else "Reset to Stock"
	add_command(text, &"Remove", commands.delete_state.bind(box), box.state != null, KEY_DELETE)

@tool
extends "res://support/editing.gd"

const BREAK := """(
	states: [(name: "on_break", parent: "idle"), (name: "asleep", parent: "on_break")],
	transitions: [
		(from: ["idle", "on_break"], to: "asleep", event: "yawn"),
		(from: ["on_break"], to: "rest", event: "whistle"),
		(to: "on_break", event: "tea"),
	],
)"""


func _ready():
	panel = tool("chart").panel


func test_a_chart_is_built_undone_redone_saved_and_reopened():
	panel.open_new()
	tool("chart").dock.make_visible()
	var chart: WaryStateChart = panel.document.resource
	var texts := [chart.to_ron()]
	panel.select("patrol")
	await command(["Add Nested State…"])
	await _answer("resting")
	texts.append(chart.to_ron())
	await command(["Give It a Copy of Its Tree"])
	texts.append(chart.to_ron())
	await _wire("patrol", 0, "resting")
	texts.append(chart.to_ron())
	await edit(inspected(), "event", &"tired")
	texts.append(chart.to_ron())
	check_eq(chart.states[0].parent, "patrol")
	check_eq(_routes(chart), [[["patrol"], &"resting"]])
	check_eq(panel.graph.nodes.patrol.rows[0].text, "1.  on tired, behavior_done  →  resting")
	check_eq(panel.problems, {})
	await check_history(chart, texts)
	for file in ["chart.tres", "chart.ron"]:
		panel.save_as(SCRATCH.path_join(file))
		check_eq(reread(SCRATCH.path_join(file)).to_ron(), texts[-1], file)
		check(not is_marked())


func test_the_graph_has_a_wire_for_each_source_and_frames_nested_states():
	await open(write("break.ron", BREAK))
	var graph: GraphEdit = panel.graph
	check(graph.is_visible_in_tree())
	check_eq(graph.connections.size(), 4)
	var frame := graph.get_element_frame(graph.nodes.asleep.name)
	check_eq(frame.title, "Within on_break")
	check_eq(graph.get_element_frame(frame.name).title, "Within idle")
	panel.shows_stock.button_pressed = true
	panel.refresh()
	check(graph.connections.size() > 40)
	panel.shows_stock.button_pressed = false


func test_transitions_are_selected_redirected_reordered_and_deleted():
	var chart := await open(write("break.ron", BREAK))
	panel.graph.nodes.on_break.rows[0].pressed.emit()
	check_eq(inspected(), chart.transitions[0])
	await press(panel.graph, KEY_DELETE)
	check_eq(_routes(chart)[0], [["idle"], &"asleep"])
	await _wire("on_break", 0, "patrol")
	await command(["Try Earlier"])
	check_eq(_routes(chart)[0], [["on_break"], &"patrol"])
	await command(["Delete"])
	check_eq(_routes(chart), [[["idle"], &"asleep"], [[], &"on_break"]])


func test_renaming_and_deleting_a_state_leave_a_sound_chart():
	var chart := await open(write("break.ron", BREAK))
	var texts := [chart.to_ron()]
	panel.graph.nodes.on_break.selected = true
	check_eq(inspected(), chart.states[0])
	panel.commands.rename_state(panel.model.boxes.on_break, "combat")
	check("is taken" in panel.message.text)
	await command(["Rename…"])
	await _answer("off_duty")
	check_eq(chart.to_ron(), texts[0].replace("on_break", "off_duty"))
	texts.append(chart.to_ron())
	await press(panel.graph, KEY_DELETE)
	check_eq(_routes(chart), [[["idle"], &"asleep"]])
	check_eq([chart.states.size(), chart.states[0].parent], [1, &"idle"])
	check_eq(panel.problems, {})
	await check_history(chart, texts + [chart.to_ron()])


func test_one_of_the_eight_joins_the_chart_only_when_edited():
	var chart := await open(write("empty.ron", "(states: [])"))
	panel.select("searching")
	await ticks(2)
	check_eq([inspected().name, chart.states], [&"searching", []])
	await edit(inspected(), "services", [WaryTrackTarget.new()])
	check_eq(chart.states, [inspected()])


func test_a_states_tree_is_opened_edited_and_saved_with_the_chart():
	var chart := await open(write("break.ron", BREAK))
	panel.select("asleep")
	await command(["Give It a New Tree"])
	panel.graph.nodes.asleep.tree_button.pressed.emit()
	await ticks(2)
	var trees = tool("tree").panel
	check(trees.is_visible_in_tree())
	trees.commands.add([WaryStay.new()], trees.outline.get_target())
	trees.save()
	check(reread(chart.resource_path).states[1].tree.root is WaryStay)
	check(not is_marked())


func test_each_problem_is_on_its_state_or_transition():
	var states := '(name: "lost"), (name: "a", parent: "lost", tree: (root: Invert())), (name: "a")'
	var transitions := '(to: "nowhere", event: "x"), (to: "a", event: "x"), (from: ["a"], to: "idle")'
	var text := "(states: [%s], transitions: [%s])" % [states, transitions]
	var chart := await open(write("bad.ron", text))
	check_eq(panel.problems.size(), 5)
	check("needs a parent" in panel.problems[chart.states[0]])
	check("child is missing" in panel.problems[chart.states[1]])
	check("is taken" in panel.problems[chart.states[2]])
	check("nowhere" in panel.problems[chart.transitions[0]])
	check("always be taken" in panel.graph.nodes.a.rows[0].tooltip_text)


func _routes(chart) -> Array:
	return chart.transitions.map(func(transition): return [transition.from.map(str), transition.to])


## Drags from a port, and lets go over the middle of a box.
func _wire(from: String, port: int, to: String):
	await ticks(3)
	var nodes: Dictionary = panel.graph.nodes
	panel.graph.connection_to_empty.emit(nodes[from].name, port, nodes[to].get_rect().get_center())
	await ticks(2)


func _answer(state: String):
	var dialog = panel.find_children("*", "ConfirmationDialog", false, false).back()
	dialog.field.text = state
	dialog.field.text_changed.emit(state)
	dialog.field.text_submitted.emit(state)
	await ticks(2)

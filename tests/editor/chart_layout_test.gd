@tool
extends "res://support/editing.gd"

const EIGHT := [
	"idle", "patrol", "suspicious", "alerted", "combat", "searching", "fleeing", "disabled"
]
const BREAK := """(
	states: [(name: "on_break", parent: "idle"), (name: "asleep", parent: "on_break")],
	transitions: [
		(from: ["idle", "on_break"], to: "asleep", event: "yawn"),
		(from: ["asleep"], to: "asleep", event: "snore"),
		(to: "on_break", event: "tea"),
	],
)"""


func _ready():
	panel = tool("chart").panel


func _exit_tree():
	panel.shows_stock.button_pressed = false
	super()


func test_the_stock_charts_can_be_read():
	for file in ["chart.ron", "civilian_chart.ron"]:
		await open("res://addons/wary/stock/" + file)
		await _check_clear(file)
		check_eq(_count_shared_stretches(), 0, file + ": wires to different boxes are apart")


func test_nested_states_can_be_read_with_and_without_the_stock_transitions():
	await open(write("break.ron", BREAK))
	for shows in [false, true]:
		panel.shows_stock.button_pressed = shows
		panel.refresh()
		await _check_clear("with stock: %s" % shows)


func test_random_charts_can_be_read_wherever_their_boxes_were_put():
	tool("chart").dock.make_visible()
	for number in 24:
		var random := RandomNumberGenerator.new()
		random.seed = number
		var chart := _make_chart(random, 56 if number == 0 else random.randi_range(0, 14))
		for state in EIGHT + chart.states.map(func(own): return String(own.name)):
			if number % 3 == 1 and random.randf() < 0.8:
				chart.layout[state] = Vector2(random.randf_range(-600, 900), random.randi() % 700)
		panel.shows_stock.button_pressed = number % 2 == 1
		panel.open(chart)
		await _check_clear("seed %d" % number)


func test_boxes_that_grow_make_room():
	var chart := await open(write("break.ron", BREAK))
	for index in 12:
		panel.commands.add_transition("idle", EIGHT[index % 8])
	await edit(chart.transitions[0], "event", &"a_rather_long_name_for_an_event")
	await _check_clear("grown")


func test_dragging_and_arranging_are_edits_of_the_chart():
	for file in ["moved.ron", "moved.tres"]:
		var path := SCRATCH.path_join(file)
		ResourceSaver.save(WaryStateChart.from_ron(BREAK), path)
		var chart := await open(path)
		await ticks(4)
		check_eq([chart.layout, is_marked()], [{}, false], "opening is no edit")
		var start: Vector2 = panel.graph.nodes.combat.position_offset
		panel.graph.nodes.combat.position_offset = Vector2(-500, 40)
		panel.graph.end_node_move.emit()
		await _check_clear("dragged")
		check(is_marked())
		await undo()
		check_eq([panel.graph.nodes.combat.position_offset, is_marked()], [start, false])
		await redo()
		check_eq(panel.graph.nodes.combat.position_offset, Vector2(-500, 40))
		await save()
		check_eq(reread(path).layout.combat, Vector2(-500, 40) / EditorInterface.get_editor_scale())
		panel._arrange.pressed.emit()
		check_eq([chart.layout, panel.graph.nodes.combat.position_offset], [{}, start])
		await undo()
		check_eq(panel.graph.nodes.combat.position_offset, Vector2(-500, 40))


func test_a_bad_layout_is_ignored():
	var chart := await open(write("break.ron", BREAK))
	var bad := {"idle": Vector2(NAN, 0), "combat": "left", "patrol": Vector2(1e30, 0), 3: null}
	await edit(chart, "layout", bad.merged({"gone": Vector2.ZERO}))
	await _check_clear("bad")


func _make_chart(random: RandomNumberGenerator, count: int) -> WaryStateChart:
	var chart := WaryStateChart.new()
	var names := EIGHT.duplicate()
	var pick := func(): return names[random.randi() % names.size()]
	for index in count:
		var state := WaryState.new()
		state.name = "s%d%s" % [index, "_long".repeat(random.randi() % 4)]
		state.parent = pick.call()
		names.append(String(state.name))
		chart.states += [state]
	for index in random.randi_range(count, 2 * count + 6):
		var transition := WaryTransition.new()
		transition.from = range(random.randi() % 3).map(pick.unbind(1))
		transition.to = pick.call() if random.randf() < 0.9 else ["rest", "nowhere"][index % 2]
		transition.event = "e".repeat(random.randi_range(1, 30))
		chart.transitions += [transition]
	return chart


## Each wire as the graph draws it, with the box that it enters.
func _list_wires() -> Array:
	var graph: GraphEdit = panel.graph
	var wires := []
	for wire in graph.connections:
		var source: GraphNode = graph.get_node(NodePath(wire.from_node))
		var target: GraphNode = graph.get_node(NodePath(wire.to_node))
		var from := source.position_offset + source.get_output_port_position(wire.from_port)
		var to := target.position_offset + target.get_input_port_position(wire.to_port)
		var line := graph.get_connection_line(from * graph.zoom, to * graph.zoom)
		line = Transform2D.IDENTITY.scaled(Vector2.ONE / graph.zoom) * line
		if line[0].distance_to(from) + line[-1].distance_to(to) > 1.0:
			check(false, "a wire joins its ports")
		wires.append([target, line])
	return wires


func _check_clear(what: String):
	await ticks(4)
	var graph: GraphEdit = panel.graph
	var faults := []
	var areas := {}
	for element in graph.get_children():
		if element is GraphElement and element.visible:
			areas[element] = Rect2(element.position_offset, element.size)
	for one in areas:
		for other in areas:
			var is_apart: bool = one == other or not areas[one].intersects(areas[other])
			if not (is_apart or _is_in(one, other) or _is_in(other, one)):
				faults.append("%s is over %s" % [one.title, other.title])
	for wire in _list_wires():
		for index in wire[1].size() - 1:
			var stretch := Rect2(wire[1][index], Vector2.ZERO).expand(wire[1][index + 1])
			for box in graph.nodes.values():
				if areas[box].grow(-3.0).intersects(stretch, true):
					faults.append("a wire to %s is over %s" % [wire[0].title, box.title])
	check(areas.size() >= 10 and graph.is_visible_in_tree())
	check_eq(faults.slice(0, 3), [], what)


func _is_in(element: GraphElement, frame: GraphElement) -> bool:
	while element and element != frame:
		element = panel.graph.get_element_frame(element.name)
	return element != null


func _count_shared_stretches() -> int:
	var stretches := []
	for wire in _list_wires():
		for index in wire[1].size() - 1:
			var area := Rect2(wire[1][index], Vector2.ZERO).expand(wire[1][index + 1])
			stretches.append([wire[0], area.grow(1.5)])
	var count := 0
	for one in stretches:
		for other in stretches:
			var shared: Vector2 = one[1].intersection(other[1]).size
			count += int(one[0] != other[0] and maxf(shared.x, shared.y) > 12.0)
	return count

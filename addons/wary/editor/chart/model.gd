@tool
extends RefCounted
## A chart laid over the stock one, as the boxes that show it. A bad chart has boxes too.

const Classes := preload("../common/classes.gd")

const EIGHT: PackedStringArray = [
	"idle", "patrol", "suspicious", "alerted", "combat", "searching", "fleeing", "disabled"
]
## Where the transitions with no `from` start.
const ANY := "(any state)"
const REST := "rest"

var chart: WaryStateChart
## By key, which is the state's name unless that is empty or taken.
var boxes: Dictionary[String, Box] = {}


class Box:
	var key: String
	## The key of the box that it is nested under.
	var parent: String
	## The chart's entry for it. One of the eight may have none.
	var state: WaryState
	## What it runs, which may be its parent's or the stock tree.
	var tree: WaryTree
	## Those that leave it: the chart's own in their order, and then any stock ones.
	var transitions: Array[WaryTransition] = []

	## False for `ANY`, `REST`, and a name that transitions use but no state has.
	func is_state() -> bool:
		return state or key in EIGHT

	func is_own() -> bool:
		return state and key not in EIGHT


func _init(shown: WaryStateChart, with_stock := false) -> void:
	chart = shown
	var stock: WaryStateChart = _load_stock("chart")
	for key: String in EIGHT:
		_box(key).tree = _load_stock(key)
	_box(ANY)
	_box(REST)
	for state: WaryState in get_states():
		var key := String(state.name)
		if key in ["", ANY, REST] or (key in boxes and boxes[key].state):
			key = "%s (states[%d])" % [key, chart.states.rfind(state)]
		_box(key).state = state
	for box: Box in boxes.values():
		_nest(box)
	for box: Box in boxes.values():
		box.tree = _tree_of(box)
	var transitions := get_transitions()
	if with_stock and stock and chart.stock_transitions:
		transitions.append_array(stock.transitions)
	for transition: WaryTransition in transitions:
		for source: Variant in transition.from if transition.from else [ANY]:
			_box(str(source)).transitions.append(transition)
		if transition.to:
			_box(transition.to)


func get_states() -> Array:
	return chart.states.filter(func(entry: Variant) -> bool: return entry is WaryState)


func get_transitions() -> Array:
	return chart.transitions.filter(func(entry: Variant) -> bool: return entry is WaryTransition)


func children_of(key: String) -> Array[Box]:
	return boxes.values().filter(func(box: Box) -> bool: return box.parent == key)


## Whether a box is another, or nested anywhere under it.
func is_within(key: String, other: String) -> bool:
	while key and key != other:
		key = boxes[key].parent
	return key == other


func _box(key: String) -> Box:
	if key not in boxes:
		boxes[key] = Box.new()
		boxes[key].key = key
	return boxes[key]


func _nest(box: Box) -> void:
	var parent := String(box.state.parent) if box.is_own() else ""
	if parent in boxes and boxes[parent].is_state() and not is_within(parent, box.key):
		box.parent = parent


func _tree_of(box: Box) -> WaryTree:
	if box.state and box.state.tree:
		return box.state.tree
	return _tree_of(boxes[box.parent]) if box.parent else box.tree


func _load_stock(file: String) -> Resource:
	var path := Classes.in_addon("stock/%s.ron" % file)
	return load(path) if ResourceLoader.exists(path) else null

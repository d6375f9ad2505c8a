extends RefCounted
## The benchmark's tree of 20 nodes, on WaryTreeRunner. `limboai/tree_side.gd` builds its twin.

const Plan := preload("res://bench/trees/plan.gd")

var _tree := WaryTree.new()


class Counting:
	extends WaryTask

	var _ticks := 0

	func _tick(_context: WaryContext, _delta: float) -> int:
		_ticks += 1
		return Wary.RUNNING if _ticks % Plan.PAUSE_TICKS else Wary.SUCCESS


func _init(kind: Plan.Kind):
	var branches := []
	for key in Plan.CONDITIONS:
		var check := WaryKeyCondition.new()
		check.key = key
		if kind == Plan.Kind.GUARDING:
			check.abort = Wary.ABORT_LOWER_PRIORITY
		branches.append(_sequence([check, _count(Plan.REACTIONS), _pause()]))
	var rest: Resource = Counting.new() if kind == Plan.Kind.SCRIPTED else _pause()
	branches.append(_sequence([_count(Plan.ROUNDS), rest]))
	_tree.root = WaryReactiveSelector.new() if kind == Plan.Kind.POLLING else WarySelector.new()
	_tree.root.children = branches


## Runs the tree on `body`, and returns the node that does.
func add_runner(body: Node) -> Node:
	var runner := WaryTreeRunner.new()
	runner.tree = _tree
	body.add_child(runner)
	return runner


func read(runner: Node, key: StringName):
	return runner.get_blackboard().get_value(key)


func write(runner: Node, key: StringName, value):
	runner.get_blackboard().set_value(key, value)


static func _sequence(children: Array) -> WarySequence:
	var sequence := WarySequence.new()
	sequence.children = children
	return sequence


static func _count(key: StringName) -> WarySetKey:
	var count := WarySetKey.new()
	count.key = key
	count.value = 1
	count.adds = true
	return count


static func _pause() -> WaryWait:
	var wait := WaryWait.new()
	wait.duration = Plan.PAUSE
	return wait

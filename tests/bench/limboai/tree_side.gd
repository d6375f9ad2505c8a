extends RefCounted
## The twin of `trees/wary_side.gd`, on BTPlayer.

const Plan := preload("res://bench/trees/plan.gd")

var _tree := BehaviorTree.new()


class Counting:
	extends BTAction

	var _ticks := 0

	func _tick(_delta: float) -> Status:
		_ticks += 1
		return RUNNING if _ticks % Plan.PAUSE_TICKS else SUCCESS


func _init(kind: Plan.Kind):
	var is_dynamic := kind in [Plan.Kind.GUARDING, Plan.Kind.POLLING]
	var selector: BTTask = BTDynamicSelector.new() if is_dynamic else BTSelector.new()
	for key in Plan.CONDITIONS:
		var check := BTCheckVar.new()
		check.variable = key
		check.value = _constant(true)
		selector.add_child(_sequence([check, _count(Plan.REACTIONS), _pause()]))
	var rest: BTTask = Counting.new() if kind == Plan.Kind.SCRIPTED else _pause()
	selector.add_child(_sequence([_count(Plan.ROUNDS), rest]))
	_tree.set_root_task(selector)


## Runs the tree on `body`, and returns the node that does.
func add_runner(body: Node) -> Node:
	var player := BTPlayer.new()
	player.behavior_tree = _tree
	player.set_scene_root_hint(body)
	body.add_child(player)
	return player


func read(player: Node, key: StringName):
	return player.blackboard.get_var(key)


func write(player: Node, key: StringName, value):
	player.blackboard.set_var(key, value)


static func _sequence(children: Array) -> BTSequence:
	var sequence := BTSequence.new()
	for child in children:
		sequence.add_child(child)
	return sequence


static func _count(key: StringName) -> BTSetVar:
	var count := BTSetVar.new()
	count.variable = key
	count.value = _constant(1)
	count.operation = LimboUtility.OPERATION_ADDITION
	return count


static func _pause() -> BTWait:
	var wait := BTWait.new()
	wait.duration = Plan.PAUSE
	return wait


static func _constant(value) -> BBVariant:
	var constant := BBVariant.new()
	constant.type = typeof(value)
	constant.saved_value = value
	return constant

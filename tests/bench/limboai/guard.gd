extends "res://bench/baseline_guard.gd"
## The baseline with its decisions made by a LimboAI tree. Looking and stepping are inherited, so
## the tree is the only difference; it is updated after each look, and prefers stock tasks.

const Chase := preload("res://bench/limboai/chase.gd")
const Investigate := preload("res://bench/limboai/investigate.gd")
const WalkToNextStop := preload("res://bench/limboai/walk_to_next_stop.gd")

static var _tree: WeakRef = weakref(null)

var _player := BTPlayer.new()
var _blackboard: Blackboard


func _ready() -> void:
	super()
	_player.update_mode = BTPlayer.MANUAL
	_player.behavior_tree = _shared_tree()
	_player.set_scene_root_hint(self)
	add_child(_player)
	_blackboard = _player.blackboard
	_blackboard.set_var(&"stops", points.size())


func _think(elapsed: float) -> void:
	_blackboard.set_var(&"suspicion", _suspicion)
	_player.update(elapsed)


## One resource serves every guard, as a saved tree would.
static func _shared_tree() -> BehaviorTree:
	var tree: BehaviorTree = _tree.get_ref()
	if tree:
		return tree
	var selector := BTDynamicSelector.new()
	selector.add_child(_branch(&"suspicion", 1.0, [Chase.new()]))
	selector.add_child(_branch(&"suspicion", 0.25, [Investigate.new(), _pause()]))
	selector.add_child(_branch(&"stops", 1.0, [WalkToNextStop.new(), _pause()]))
	tree = BehaviorTree.new()
	tree.set_root_task(selector)
	_tree = weakref(tree)
	return tree


## Starts `tasks` if a blackboard variable is at least `least`.
static func _branch(variable: StringName, least: float, tasks: Array[BTTask]) -> BTSequence:
	var check := BTCheckVar.new()
	check.variable = variable
	check.check_type = LimboUtility.CHECK_GREATER_THAN_OR_EQUAL
	check.value = BBVariant.new()
	check.value.type = TYPE_FLOAT
	check.value.saved_value = least
	var sequence := BTSequence.new()
	sequence.add_child(check)
	for task in tasks:
		sequence.add_child(task)
	return sequence


static func _pause() -> BTWait:
	var wait := BTWait.new()
	wait.duration = 2.0
	return wait

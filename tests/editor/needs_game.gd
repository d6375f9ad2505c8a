extends "res://support/objects.gd"
## A game for the debugger's test, in which a guard grows hungry and uses a stove.

const Probe := preload("res://addons/wary/debug/probe.gd")
const NEEDS := """(
	plan: (keys: [(name: "hunger", value_type: Float, value: 0.1)]),
	root: UtilitySelector(children: [
		Score(key: "hunger", child: Sequence(children: [FindObject(tags: ["stove"]), UseObject()])),
		Score(weight: 0.4, child: Stay()),
	]),
)"""


func _ready():
	# In case the editor dies first.
	get_tree().create_timer(60).timeout.connect(get_tree().quit)
	stage = Stage.new(false)
	add_child(stage)
	stage.bake(20)
	var stove := seat(Vector2(1, 0), {tags = ["stove"], duration = 60.0})
	stove.name = "Stove"
	stove.tree = WaryTree.from_ron("(root: Stay())")
	var agent := stage.guard(Vector2.ZERO, {idle_tree = WaryTree.from_ron(NEEDS)})
	while not Probe.is_recording():
		await ticks(1)
	await seconds(1.0)
	agent.get_blackboard().set_value(&"hunger", 0.9)
	while Probe.is_recording():
		await ticks(1)
	get_tree().quit()

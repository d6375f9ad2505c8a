extends "guards.gd"
## A table of the nodes of trees. A runner on a guard who has a target runs each alone.
##
## What nodes have in common, such as `services`, is added to their rows here. So is each `_key`
## twin, with a key that holds the changed value.

const Diary := preload("res://support/probes/diary.gd")

const START := 0.2
const MARK := 'SetKey(key: "marked", value: true)'
const PROBE := 'script: "res://support/probes/%s.gd", properties: {"label": "lit"}'
const CHART := '(transitions: [(to: "fleeing", event: "whistle")])'

var runner: WaryTreeRunner


func list_dimensions() -> Array:
	return ["3D"]


## A row for a node with these fields. `twist` adds to the situation.
func node(kind: String, fields := "", changes := {}, twist := Callable()) -> Row:
	var common := {
		services = func(): return tree("Stay(services: [LowHealth()])").root.services,
		children = func(): return [tree(MARK).root, tree(MARK).root],
		child = func(): return tree(MARK).root,
	}
	return complete(kind, act.bind("%s(%s)" % [kind, fields], twist), changes, common)


func complete(kind: String, situation: Callable, changes: Dictionary, common: Dictionary) -> Row:
	var made := row("Wary" + kind, situation, changes.duplicate())
	for property in common.keys().filter(made.has_property):
		made.changes[property] = common[property]
	return with_keys(made, _give)


## Puts a value in a key that the witness overlooks, and returns the key.
func _give(value) -> StringName:
	var held = value.call() if value is Callable else value
	after(0.1, func(): runner.get_blackboard().set_value(&"given", held))
	return &"given"


func act(root: String, twist := Callable()) -> Resource:
	sighting(Vector2(6, 0), 1.0)
	still()
	agent.profile.chart = WaryStateChart.from_ron(CHART)
	_furnish(agent.get_parent())
	var prop := stage.put(Node3D.new(), Vector2(1, 1), agent.get_parent())
	prop.name = "Prop"
	prop.add_to_group(&"props")
	_furnish(prop)
	runner = attach(WaryTreeRunner.new())
	runner.tree = tree(root)
	runner.active = false
	Diary.lines.clear()
	witness.watch("the scripts' calls", Diary.lines.size)
	after(0.05, agent.report_damage.bind(1, player))
	after(0.1, _fill_keys.bind(prop))
	after(START, _start)
	if twist:
		twist.call()
	return runner.tree.root


func _furnish(node: Node) -> void:
	animate(node)
	for title in ["rang", "knocked"]:
		node.add_user_signal(title)
		node.connect(title, func(...what): witness.note("%s %s" % [node.name, title], what))
	var read_meta := func(key): return [key, node.get_meta(key)]
	witness.watch("%s's metadata" % node.name, func(): return node.get_meta_list().map(read_meta))
	witness.watch("%s's priority" % node.name, node.get_process_priority)


func _fill_keys(prop: Node) -> void:
	var keys := {lit = true, count = 2, zero = 0, patience = 0.1, pair = [1, 2], trio = [1, 2, 3]}
	keys.merge({left = Vector3(0, 0, -4), far = Vector3(0, 0, 20), prop = prop, visible = false})
	for key in keys:
		runner.get_blackboard().set_value(key, keys[key])


func _start() -> void:
	runner.get_blackboard().value_changed.connect(_note_key)
	runner.active = true


func _note_key(key: StringName) -> void:
	# A subtree's private key would only repeat its `parameters`.
	if not key.contains("@"):
		witness.note("key " + key, runner.get_blackboard().get_value(key))

extends "../guards.gd"
## Trees, their runner, plans, blackboards and charts.

const WAIT := 'Wait(duration_key: "patience")'
const PLAN := 'keys: [(name: "patience", value_type: Int, value: 1)]'
const STATES := '(name: "dozing", parent: "idle"), (name: "eating", parent: "idle")'
const TRANSITION := '(from: ["idle"], to: "dozing", event: "yawn")'


func list_dimensions() -> Array:
	return ["3D"]


func list_rows() -> Array:
	return _list_trees() + _list_charts()


func _list_trees() -> Array:
	var plan := ron(WaryBlackboardPlan, PLAN)
	var stay := func(): return tree("Stay()").root
	var running := {tree = ron(WaryTree, "root: Stay()"), active = false, repeat = false}
	return [
		row("WaryTreeRunner", _run, running),
		row("WaryTreeRunner", _run.bind("Wait(duration: 0.2)"), {update_mode = Wary.UPDATE_MANUAL}),
		row("WaryBlackboard", _prioritized, {bindings = {patience = ^"..:process_priority"}}),
		row("WaryTree", func(): return _run().tree, {root = stay, plan = plan}),
		row("WaryBlackboard", _unplanned, {plan = plan, initial_values = {patience = 1}}),
		row("WaryBlackboard", _squad, {squad = &"east wing"}),
		row("WaryBlackboardPlan", _planned, {keys = []}),
		row("WaryKey", func(): return _planned().keys[0], {name = &"other", value = 0}),
		row("WaryKey", _division, {value_type = Wary.VALUE_FLOAT}),
		row("WaryKey", func(): return _squad().plan.keys[0], {shared = false}),
	]


func _list_charts() -> Array:
	var services := func(): return tree("Stay(services: [LowHealth()])").root.services
	var states := func(): return _chart('(name: "dozing", parent: "patrol")').states
	var chart := {states = states, transitions = [], services = services, stock_transitions = false}
	var state := {
		parent = &"searching", tree = ron(WaryTree, "root: LookAround()"), services = services
	}
	var gaze := '(name: "fleeing", tree: (root: LookAround())), ' + STATES
	var transition := {
		from = ["combat"],
		to = &"eating",
		event = &"sneeze",
		when = ["has_route"],
		unless = ["glimpsing"],
		condition = func(): return tree("HasTarget()").root,
	}
	return [
		row("WaryStateChart", _yawn, chart),
		row("WaryState", func(): return _yawn().states[0], state),
		row("WaryState", func(): return _yawn(gaze).states[0], {name = &"idle"}),
		row("WaryTransition", _yawn_at_a_glimpse, transition, {from = ["idle", "suspicious"]}),
		row("WaryTransition", func(): return _pay().transitions[0], {data_key = &"other"}),
		row(
			"WarySendEvent",
			func(): return _pay().states[0].tree.root,
			{data = 2, data_key = &"ai_state"}
		),
	]


func _run(root := WAIT) -> WaryTreeRunner:
	duration = 0.3
	var runner := WaryTreeRunner.new()
	runner.tree = tree(root)
	return attach(runner, attach(Node.new(), stage))


func _unplanned(root := WAIT) -> WaryBlackboard:
	return attach(WaryBlackboard.new(), _run(root).get_parent())


func _prioritized() -> WaryBlackboard:
	var keys := _unplanned()
	keys.get_parent().process_priority = 1
	return keys


func _planned(root := WAIT) -> WaryBlackboardPlan:
	var keys := _unplanned(root)
	keys.plan = ron(WaryBlackboardPlan, PLAN).call()
	return keys.plan


func _division() -> WaryKey:
	return _planned('Expression(expression: "patience / 2", keys: ["patience"])').keys[0]


# One blackboard ends the wait of a tree that reads another.
func _squad() -> WaryBlackboard:
	var boards := [_unplanned('KeyCondition(key: "patience")'), _unplanned("Stay()")]
	for keys in boards:
		keys.plan = ron(WaryBlackboardPlan, PLAN).call()
		keys.plan.keys[0].shared = true
	after(0.1, boards[1].set_value.bind(&"patience", 0))
	return boards[0]


func _chart(states: String) -> WaryStateChart:
	return ron(WaryStateChart, "states: [%s], transitions: [%s]" % [states, TRANSITION]).call()


func _yawn(states := STATES) -> WaryStateChart:
	post(0.6)
	witness.watch("a service's key", func(): return agent.get_blackboard().get_value(&"low_health"))
	agent.profile.chart = _chart(states)
	after(0.2, agent.send_event.bind(&"yawn"))
	noise(0.4, Vector2(3, 0))
	return agent.profile.chart


func _pay() -> WaryStateChart:
	post(0.6)
	witness.watch("the data", func(): return agent.get_blackboard().get_value(&"coins"))
	var paying := '(name: "dozing", parent: "idle", tree: (root: SendEvent(event: "pay", data: 1)))'
	var paid := '(to: "fleeing", event: "pay", data_key: "coins")'
	var fields := "states: [%s], transitions: [%s, %s]" % [paying, paid, TRANSITION]
	agent.profile.chart = ron(WaryStateChart, fields).call()
	after(0.2, agent.send_event.bind(&"yawn"))
	return agent.profile.chart


func _yawn_at_a_glimpse() -> WaryTransition:
	var chart := _yawn()
	admit(AHEAD)
	agent.profile.suspicious_threshold = 0.01
	return chart.transitions[0]

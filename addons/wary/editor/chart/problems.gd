@tool
extends RefCounted
## Finds what is wrong with each state and transition. The compiler stops at a chart's first
## problem, so it is shown the parts one by one.

const Classes := preload("../common/classes.gd")
const Model := preload("model.gd")


## The problems by the state, transition or chart that they are with.
static func find(model: Model) -> Dictionary[Resource, String]:
	var problems: Dictionary[Resource, String] = {}
	if not Classes.find_problem(model.chart):
		return problems
	var own_path := RegEx.create_from_string("^(?:states|transitions)\\[(\\d+)\\](: |/)")
	var trial := WaryStateChart.new()
	trial.stock_transitions = false

	var states := model.get_states()
	trial.states = states.map(_without_tree)
	# A bad state is mended and not left out, or those nested under it would seem bad too.
	for attempt: int in states.size():
		var problem := Classes.find_problem(trial)
		var found := own_path.search(problem)
		if not found:
			break
		var index := found.get_string(1).to_int()
		problems[states[index]] = own_path.sub(problem, "")
		_mend(trial.states, index)
	for state: WaryState in states:
		if state.tree and state not in problems and Classes.find_problem(state.tree):
			problems[state] = "Its tree cannot run: " + Classes.find_problem(state.tree)

	for transition: WaryTransition in model.get_transitions():
		trial.transitions = [transition]
		var problem := Classes.find_problem(trial)
		if problem.begins_with("transitions"):
			problems[transition] = own_path.sub(problem, "")
	if problems.is_empty():
		problems[model.chart] = Classes.find_problem(model.chart)
	return problems


static func _without_tree(state: WaryState) -> WaryState:
	var bare: WaryState = state.duplicate()
	bare.tree = null
	return bare


static func _mend(states: Array, index: int) -> void:
	var state: WaryState = states[index]
	var names := states.slice(0, index).map(func(other: WaryState) -> String: return other.name)
	if String(state.name) in names + ["", Model.REST]:
		state.name = "states[%d]" % index
	state.parent = &"" if state.name in Model.EIGHT else &"idle"
	state.services = []

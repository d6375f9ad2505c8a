@tool
extends RefCounted
## The edits of a chart, each one step of the undo history.

## An edit was made. `part` is the state or transition that it was about, if that remains.
signal done(part: Resource)
signal refused(reason: String)

const Document := preload("../common/document.gd")
const Layout := preload("layout.gd")
const Model := preload("model.gd")
const Parts := preload("../common/parts.gd")
const Renaming := preload("renaming.gd")

var document: Document
var model: Model


## Why a state cannot have this name, if it cannot. With no `state`, it is a new one.
func check_name(name: String, state: WaryState = null) -> String:
	return Renaming.check(model.chart, state, name)


func add_state(name: String, parent: String) -> void:
	if check_name(name):
		refused.emit(check_name(name))
		return
	var state := WaryState.new()
	state.name = name
	state.parent = parent
	list_state(state)


func list_state(state: WaryState) -> void:
	_commit("Add State", {[model.chart, &"states"]: model.chart.states + [state]}, state)


## Renames a state, in all that names it too.
func rename_state(box: Model.Box, name: String) -> void:
	if check_name(name, box.state):
		refused.emit(check_name(name, box.state))
		return
	var values := Renaming.list_changes(model.chart, box.state, name)
	values[[box.state, &"name"]] = StringName(name)
	_commit("Rename State", values, box.state)


func nest_state(box: Model.Box, parent: String) -> void:
	_commit("Nest State", {[box.state, &"parent"]: StringName(parent)}, box.state)


## Removes a state with its transitions, and hands its nested states to its parent. One of the eight
## only loses its own tree and services.
func delete_state(box: Model.Box) -> void:
	var values := {[model.chart, &"states"]: _without(model.chart.states, box.state)}
	if box.is_own():
		for child: Model.Box in model.children_of(box.key):
			values[[child.state, &"parent"]] = box.state.parent
		var kept := model.chart.transitions
		for transition: WaryTransition in model.get_transitions():
			var others := _other_sources(transition, box.key)
			if transition.to == box.key or (transition.from and not others):
				kept = _without(kept, transition)
			else:
				values[[transition, &"from"]] = others
		values[[model.chart, &"transitions"]] = kept
		var layout: Dictionary = model.chart.layout.duplicate()
		layout.erase(box.key)
		values[[model.chart, &"layout"]] = layout
	_commit("Delete State", values, null)


## Gives a state a tree of its own: a blank one, or a copy of what it has run so far.
func give_tree(box: Model.Box, copies: bool) -> void:
	var tree: WaryTree = Parts.copy(box.tree) if copies and box.tree else WaryTree.new()
	var state := box.state if box.state else WaryState.new()
	var values := {[state, &"tree"]: tree}
	if not box.state:
		state.name = box.key
		values[[model.chart, &"states"]] = model.chart.states + [state]
	_commit("Give State a Tree", values, state)


## Adds a transition that is taken when the state's tree ends, until it is told otherwise.
func add_transition(from: String, to: String) -> void:
	if not _can_enter(to):
		return
	var transition := WaryTransition.new()
	transition.from = [] if from == Model.ANY else [from]
	transition.to = to
	transition.when = ["behavior_done"]
	var values := {[model.chart, &"transitions"]: model.chart.transitions + [transition]}
	_commit("Add Transition", values, transition)


func redirect(transition: WaryTransition, to: String) -> void:
	if _can_enter(to):
		_commit("Redirect Transition", {[transition, &"to"]: StringName(to)}, transition)


## Takes a transition from one state. It goes altogether when no other state has it.
func delete_transition(transition: WaryTransition, from: String) -> void:
	var others := _other_sources(transition, from)
	var values := {[transition, &"from"]: others}
	if not others:
		values = {[model.chart, &"transitions"]: _without(model.chart.transitions, transition)}
	_commit("Delete Transition", values, null)


## Has a transition tried one place earlier (-1) or later (1).
func shift(transition: WaryTransition, step: int) -> void:
	var order := _without(model.chart.transitions, transition)
	order.insert(
		clampi(model.chart.transitions.find(transition) + step, 0, order.size()), transition
	)
	_commit("Reorder Transitions", {[model.chart, &"transitions"]: order}, transition)


## Stores where the boxes are. With no positions, they are laid out automatically.
func place_boxes(action: String, positions: Dictionary) -> void:
	document.commit(action, {[model.chart, &"layout"]: Layout.to_stored(positions)})


func _can_enter(key: String) -> bool:
	if key == Model.REST or model.boxes[key].is_state():
		return true
	refused.emit("%s is no state to enter. Drop the wire on a state, or on rest." % key)
	return false


func _other_sources(transition: WaryTransition, key: String) -> Array:
	return transition.from.filter(func(source: Variant) -> bool: return str(source) != key)


func _without(parts: Array, part: Resource) -> Array:
	return parts.filter(func(other: Variant) -> bool: return not is_same(other, part))


func _commit(action: String, values: Dictionary, part: Resource) -> void:
	document.commit(action, values)
	done.emit(part)

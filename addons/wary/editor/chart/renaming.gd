@tool
extends RefCounted
## What it takes to rename a state of a chart.

const Model := preload("model.gd")


## Why a state cannot have this name, if it cannot. With no `state`, it is a new nested one.
static func check(chart: WaryStateChart, state: WaryState, name: String) -> String:
	if not name:
		return "A state needs a name."
	var is_nested := not state or not state.parent.is_empty()
	var is_reserved := name in [Model.ANY, Model.REST] or (is_nested and name in Model.EIGHT)
	if is_reserved or _has_other(chart, state, name):
		return "The name `%s` is taken. Use another." % name
	return ""


## The new value for each `[object, property]` that names the state, other than its own `name`.
static func list_changes(chart: WaryStateChart, state: WaryState, name: String) -> Dictionary:
	var old := String(state.name)
	var values := {}
	# These names still mean something once this state has left them.
	if old in ["", Model.ANY, Model.REST] or old in Model.EIGHT or _has_other(chart, state, old):
		return values
	for other: Variant in chart.states:
		if other is WaryState and other.parent == old:
			values[[other, &"parent"]] = StringName(name)
	for transition: Variant in chart.transitions:
		if transition is not WaryTransition:
			continue
		if transition.to == old:
			values[[transition, &"to"]] = StringName(name)
		if old in transition.from.map(str):
			values[[transition, &"from"]] = transition.from.map(
				func(source: Variant) -> Variant: return name if str(source) == old else source
			)
	if old in chart.layout:
		var layout := {}
		for key: Variant in chart.layout:
			if str(key) != name:
				layout[name if str(key) == old else key] = chart.layout[key]
		values[[chart, &"layout"]] = layout
	return values


static func _has_other(chart: WaryStateChart, state: WaryState, name: String) -> bool:
	return chart.states.any(
		func(other: Variant) -> bool:
			return other is WaryState and other != state and other.name == name
	)

@tool
extends RefCounted
## The project's breakpoints, which all sessions share and the editor remembers.
##
## Each has a `title`, and a `tree` id with the node's path as its `place`. For a state, `tree` is 0
## and `place` is its name. `agent` is the path of the only node that it stops for, or is empty.

signal changed

const Reporter := preload("../../debug/reporter.gd")

var all: Array = []


func _init() -> void:
	all = _settings().get_project_metadata("wary", "breakpoints", []).duplicate(true)


## The breakpoint at a place, or nothing.
func find(tree: int, place: String) -> Dictionary:
	for point: Dictionary in all:
		if point.tree == tree and point.place == place:
			return point
	return {}


func toggle(tree: int, place: String, title: String) -> void:
	if find(tree, place):
		all.erase(find(tree, place))
	else:
		all.append({"tree": tree, "place": place, "title": title, "agent": "", "agent_name": ""})
	_store()


## With an empty path, it stops for every agent again.
func limit(point: Dictionary, agent: String, agent_name: String) -> void:
	point.agent = agent
	point.agent_name = agent_name
	_store()


func clear() -> void:
	all.clear()
	_store()


## Leaves them for the games that the editor starts, unless those are not to be recorded.
func share_with_games() -> void:
	if all and _settings().get_project_metadata("wary", "record", true):
		OS.set_environment(Reporter.BREAKPOINTS, Marshalls.variant_to_base64(all))
	else:
		hide_from_games()


func hide_from_games() -> void:
	OS.unset_environment(Reporter.BREAKPOINTS)


static func _settings() -> EditorSettings:
	return EditorInterface.get_editor_settings()


func _store() -> void:
	_settings().set_project_metadata("wary", "breakpoints", all.duplicate(true))
	share_with_games()
	changed.emit()

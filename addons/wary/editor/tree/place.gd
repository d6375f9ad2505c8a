@tool
extends RefCounted
## A place in a tree, and the node there. One node may stand in several places.

const Place := preload("place.gd")

## The engine refuses a tree that is larger or deeper.
const MOST_NODES := 20000
const MOST_LEVELS := 128

## Null for an empty entry of a list. The first place holds the `WaryTree` itself.
var node: Resource
var parent: Place
## The parent's field that holds it: `root`, `children`, `child` or `services`.
var field: StringName
var index := 0
## As in the engine's messages, without the classes: `root/0/child/services[1]`.
var path := ""
## Whether the compiler leaves it out, because it, a node above or all that it runs is disabled.
var is_left_out := false


## A path as the engine's messages give it, without the classes: `root:Selector/1:Wait` is `root/1`.
static func path_from_engine(given: String) -> String:
	return RegEx.create_from_string(":\\w+").sub(given, "", true)


## Every place, each before those below it. `with_subtrees` goes on into other trees.
static func list(tree: WaryTree, with_subtrees := false) -> Array[Place]:
	var top := Place.new()
	top.node = tree
	var places: Array[Place] = []
	top._gather(places, with_subtrees, 0)
	var verdicts := {}
	for place: Place in places.slice(1):
		place.is_left_out = place.parent.is_left_out or _runs_nothing(place.node, verdicts, 0)
	return places


## The field in which a node keeps the nodes that it runs, if it has one.
static func branch_field(holder: Resource) -> StringName:
	for name: StringName in [&"children", &"child", &"root"]:
		if holder and ClassDB.class_get_property_getter(holder.get_class(), name):
			return name
	return &""


## What a field holds, as a list even if it takes one node.
static func read(holder: Resource, name: StringName) -> Array:
	var value: Variant = holder.get(name) if holder and name else null
	return value if value is Array else [value] if value else []


## A place below this one, whether or not anything is there.
func below(name: StringName, at: int) -> Place:
	var place := Place.new()
	place.parent = self
	place.field = name
	place.index = at
	var step: String = {&"children": str(at), &"services": "services[%d]" % at}.get(name, name)
	place.path = path.path_join(step)
	return place


func is_service() -> bool:
	return field == &"services"


func is_in_list() -> bool:
	return field == &"children" or is_service()


## Whether this place is the other one, or anywhere below it.
func is_within(other: Place) -> bool:
	return other.path == "" or path == other.path or path.begins_with(other.path + "/")


## `verdicts` has the answers so far, and ends the search in a tree that holds itself.
static func _runs_nothing(holder: Variant, verdicts: Dictionary, level: int) -> bool:
	if holder is not Resource or level > MOST_LEVELS:
		return false
	if holder not in verdicts:
		verdicts[holder] = false
		var is_inlined: bool = holder is WarySubtree and not holder.tree_key
		var run := read(holder.tree, &"root") if is_inlined else read(holder, branch_field(holder))
		var is_idle := not run.is_empty() and run.all(_runs_nothing.bind(verdicts, level + 1))
		verdicts[holder] = is_idle or holder.get(&"node_disabled") == true
	return verdicts[holder]


func _gather(places: Array[Place], with_subtrees: bool, level: int) -> void:
	places.append(self)
	if level > MOST_LEVELS or _is_in_itself():
		return
	var fields := {&"services": read(node, &"services")}
	fields[branch_field(node)] = read(node, branch_field(node))
	if with_subtrees and node is WarySubtree:
		fields[&"root"] = read(node.tree, &"root")
	for name: StringName in fields:
		for at: int in fields[name].size():
			if places.size() <= MOST_NODES:
				var place := below(name, at)
				place.node = fields[name][at] if fields[name][at] is Resource else null
				place._gather(places, with_subtrees, level + 1)


func _is_in_itself() -> bool:
	var above := parent
	while above and above.node != node:
		above = above.parent
	return above != null

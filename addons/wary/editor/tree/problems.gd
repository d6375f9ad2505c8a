@tool
extends RefCounted
## Finds what is wrong with each node. The compiler stops at a tree's first problem, so it is shown
## the nodes one by one.

const Classes := preload("../common/classes.gd")
const Place := preload("place.gd")


## The problems by their places' paths. Those of the tree as a whole have the empty path.
static func find(places: Array[Place]) -> Dictionary[String, String]:
	var problems: Dictionary[String, String] = {}
	var tree: WaryTree = places[0].node
	var first := Classes.find_problem(tree)
	if not first:
		return problems
	var trial := WaryTree.new()
	trial.plan = tree.plan
	trial.root = WaryStay.new()
	if Classes.find_problem(trial):
		problems[""] = Classes.find_problem(trial)
		trial.plan = null
	var own_path := RegEx.create_from_string("^root(:\\w+)?(/services\\[0\\](:\\w+)?)?(: |/| )")
	for place: Place in places.slice(1):
		if place.is_left_out:
			continue
		if not place.node:
			problems[place.path] = "Nothing is here. Delete this entry, or replace it."
			continue
		trial.root = _alone(place)
		var problem := Classes.find_problem(trial)
		if problem:
			problems[place.path] = own_path.sub(problem, "")
	if problems.is_empty():
		problems[""] = first
	return problems


## What is probably not meant in a tree that runs, by the places' paths.
static func find_warnings(tree: WaryTree) -> Dictionary[String, String]:
	var found: Dictionary = ClassDB.class_call_static(Classes.SUPPORT, &"find_warnings", tree)
	var warnings: Dictionary[String, String] = {}
	for path: String in found:
		warnings[Place.path_from_engine(path)] = found[path]
	return warnings


## The node with a sound stand-in for each that it holds.
static func _alone(place: Place) -> Resource:
	var stay := WaryStay.new()
	if place.is_service():
		stay.services = [place.node]
		return stay
	var alone := place.node.duplicate()
	var field := Place.branch_field(alone)
	alone.set(&"services", [])
	if field == &"children":
		alone.children = alone.children.map(func(_child: Variant) -> Resource: return stay)
	elif field and alone.get(field):
		alone.set(field, stay)
	return alone

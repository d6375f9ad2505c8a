@tool
extends RefCounted
## An agent, a ready enemy or a lone perception, as it will be in the game.

const Classes := preload("../common/classes.gd")
const Parts := preload("../common/parts.gd")
const Edit := preload("edit.gd")
const Space := preload("space.gd")

var lead: Node
var body: Node
## Its own, or the defaults.
var profile: WaryProfile
## It looks along -Z.
var eye: Transform3D

var _has_profile: bool


## The guard that a node leads, or null.
static func of(node: Node) -> RefCounted:
	if not ["WaryAgent", "WaryEnemy", "WaryPerception"].any(_is_kind.bind(node)):
		return null
	var found: Dictionary = ClassDB.class_call_static(Classes.SUPPORT, &"describe_guard", node)
	if found.get("lead") != node or found.body is not Node3D and found.body is not Node2D:
		return null
	var guard := new()
	guard.lead = node
	guard.body = found.body
	guard._has_profile = found.profile != null
	guard.profile = found.profile if found.profile else WaryProfile.new()
	guard.eye = Space.lift_eye(found.eye)
	return guard


static func _is_kind(type: String, node: Node) -> bool:
	return Space.is_a(node, type)


## The nodes that may hold its profile, the one that counts first.
func holders() -> Array[Node]:
	var nodes: Array[Node] = [lead]
	if body != lead and Space.is_a(body, "WaryEnemy"):
		nodes.push_front(body)
	return nodes


func can_be_tuned() -> bool:
	return _has_profile and Edit.is_own(profile) or holders().any(Edit.is_saved)


## The profile to change. One that is missing, or not the scene's to change, is made first.
func tune(edit: Edit) -> WaryProfile:
	if not (_has_profile and Edit.is_own(profile)):
		profile = Parts.copy(profile)
		_has_profile = true
		edit.put(holders().filter(Edit.is_saved)[0], &"profile", profile)
	return profile

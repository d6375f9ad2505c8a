@tool
extends RefCounted
## Finds the blackboard keys that suit a field.

const Classes := preload("../common/classes.gd")
const Parts := preload("../common/parts.gd")

## Starts the hint of a script's variable that names a key.
const HINT := "wary_key"
## The fields that a node writes, by themselves or after their class.
const OUTPUTS: PackedStringArray = [
	"result_key",
	"item_key",
	"WaryTransition.data_key",
	"in_sight_key",
	"WaryRunQuery.node_key",
	"WaryTrackTarget.distance_key",
	"WaryAttackRange.key",
	"WaryLowHealth.key",
	"WarySetKey.key",
]
## The fields that hold a list of keys.
const LISTS: PackedStringArray = ["WaryExpression.keys", "argument_keys"]
## The types of setting that these fields take. Other fields take numbers, if they want a number.
const SETTINGS: Dictionary[String, Array] = {
	"value_key": [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING_NAME],
	"animation_key": [TYPE_STRING_NAME],
}


## The key fields of a class, each with the `Wary.VALUE_` type that it wants.
static func fields_of(object: Object) -> Dictionary:
	return ClassDB.class_call_static(Classes.SUPPORT, &"list_key_fields", object.get_class())


static func is_listed(fields: PackedStringArray, object: Object, field: String) -> bool:
	return field in fields or "%s.%s" % [object.get_class(), field] in fields


## The names that a field may hold, under the title of where they come from. `roots` are resources
## and nodes that may hold the object.
static func offer(object: Object, field: String, wanted: int, roots: Array) -> Dictionary:
	var declared := {}
	var written := {}
	for part: Resource in _relatives(object, roots):
		if part is WaryKey and part.name:
			declared[String(part.name)] = part.value_type
		var fields := fields_of(part)
		for other: String in fields:
			if is_listed(OUTPUTS, part, other) and part.get(other):
				written[String(part.get(other))] = fields[other]
	var built_in: Dictionary = ClassDB.class_call_static(Classes.SUPPORT, &"list_keys")
	for key: String in declared.keys() + built_in.keys():
		written.erase(key)
	var own := _fitting(built_in, wanted)
	if is_listed(OUTPUTS, object, field):
		own = own.filter(_is_writable)
	return {
		"Plan": _fitting(declared, wanted),
		"Written in This Tree": _fitting(written, wanted),
		"Built In": own,
	}


## The `profile/` names that a field may hold, by the profile's groups.
static func offer_settings(object: Object, field: String, wanted: int) -> Dictionary:
	var types: Array = SETTINGS.get(
		field, [TYPE_INT, TYPE_FLOAT] if wanted == Wary.VALUE_FLOAT else []
	)
	var groups := {}
	if field not in fields_of(object) or is_listed(OUTPUTS, object, field):
		return groups
	var group := "General"
	var own := ClassDB.class_get_property_list(&"WaryProfile", true)
	for setting: Dictionary in own:
		if setting.usage & PROPERTY_USAGE_GROUP:
			group = setting.name
		elif setting.type in types:
			groups.get_or_add(group, []).append("profile/" + setting.name)
	return groups


static func _fitting(keys: Dictionary, wanted: int) -> Array:
	return keys.keys().filter(
		func(key: String) -> bool:
			return ClassDB.class_call_static(Classes.SUPPORT, &"serves_as", keys[key], wanted)
	)


static func _is_writable(key: String) -> bool:
	return not ClassDB.class_call_static(Classes.SUPPORT, &"is_read_only", key)


# The parts of the documents that hold a resource, or of those on a node's body.
static func _relatives(object: Object, roots: Array) -> Array[Resource]:
	var found: Array[Resource] = []
	for root: Object in roots + [object]:
		var parts: Array[Resource] = []
		for document: Resource in documents_of(root):
			parts.append_array(Parts.list(document, true))
		if object is Node and root == object or object is Resource and object in parts:
			found.append_array(parts)
	return found


## A resource itself, or the plans, trees, charts and profiles on a node's body.
static func documents_of(root: Object) -> Array:
	if root is not Node:
		return [root] if root is Resource else []
	var nodes: Array[Node] = [root]
	nodes.append_array(root.get_children())
	if root.owner and root.get_parent():
		nodes.append_array(root.get_parent().get_children())
	var documents := []
	for node: Node in nodes:
		if node.get_class().begins_with("Wary"):
			documents.append_array([&"plan", &"tree", &"chart", &"profile"].map(node.get))
	return documents.filter(func(document: Variant) -> bool: return document is Resource)

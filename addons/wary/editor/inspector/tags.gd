@tool
extends RefCounted
## Finds the tags of the edited scene's smart objects, and the fields that hold them.

const Space := preload("../level/space.gd")

## The field of each class that has a tag, or a list of them.
const FIELDS: Dictionary[String, String] = {
	"WaryRoutineEntry": "activity",
	"WaryProfile": "activities",
	"WaryFindObject": "tags",
	"WarySmartObject3D": "tags",
	"WarySmartObject2D": "tags",
}
const NONE := "No smart object in this scene has a tag to add."


static func is_field(object: Object, field: String) -> bool:
	return FIELDS.get(object.get_class()) == field


## The tags that a field may take, under the title of where they come from.
static func offer(object: Object, field: String) -> Dictionary:
	var root := EditorInterface.get_edited_scene_root()
	var found := {}
	for node: Node in [root] + root.find_children("*", "", true, false) if root else []:
		for tag: String in node.tags if Space.is_a(node, "WarySmartObject") else []:
			found[tag.strip_edges()] = true
	found.erase("")
	found.sort()
	var value: Variant = object.get(field)
	var is_new := func(tag: String) -> bool: return value is StringName or tag not in value
	var built_in := ["alarm", "hiding_place"] if object is WaryFindObject else []
	return {"In This Scene": found.keys().filter(is_new), "Built In": built_in.filter(is_new)}

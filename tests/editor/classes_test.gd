@tool
extends "res://runner/editor_test.gd"
## How Wary's classes look in the editor's dialogs and inspector.


## The classes that have an icon, which another test shows to be the public ones.
func public_classes() -> Array:
	var manifest := ConfigFile.new()
	manifest.load("res://addons/wary/wary.gdextension")
	return Array(manifest.get_section_keys("icons"))


func test_create_node_lists_only_public_classes():
	EditorInterface.popup_create_dialog(func(_type): pass, &"Node")
	await ticks(3)
	var dialogs := get_tree().root.find_children("*", "CreateDialog", true, false)
	var dialog: Window = dialogs.filter(func(it): return it.visible)[0]
	var listed := []
	for tree in dialog.find_children("*", "Tree", true, false):
		var item: TreeItem = tree.get_root()
		while item:
			listed.append(item.get_text(0))
			item = item.get_next_in_tree()
	dialog.hide()
	check("WaryAgent3D" in listed)
	for type in listed.filter(ClassDB.class_exists):
		check(not type.begins_with("Wary") or type in public_classes(), type)


func test_every_number_has_a_range_or_choices():
	for type in public_classes().filter(ClassDB.can_instantiate):
		if (
			not ClassDB.is_parent_class(type, "Node")
			and not ClassDB.is_parent_class(type, "Resource")
		):
			continue
		var object: Object = ClassDB.instantiate(type)
		var own := ClassDB.class_get_property_list(type, true).map(func(it): return it.name)
		for property in object.get_property_list():
			if property.name in own and property.usage & PROPERTY_USAGE_EDITOR:
				var is_number: bool = (
					property.type in [TYPE_INT, TYPE_FLOAT] and property.name != "seed"
				)
				check(
					not is_number or property.hint != PROPERTY_HINT_NONE,
					"%s.%s" % [type, property.name]
				)
		if object is Node:
			object.free()

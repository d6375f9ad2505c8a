extends "res://runner/scenario.gd"
## The tables in `effects/tables/` have every property that the inspector shows, and nothing else.

const Run := preload("res://effects/run.gd")

const TABLES := "res://effects/tables/"
## Every tree node has these, and `tree_notes_test.gd` tries them on every class at once.
const NODE_NOTES := ["node_comment", "node_disabled"]
## A chart hides this from the inspector, which its class's list does not show.
const HIDDEN := ["layout"]


func test_every_property_and_setting_has_a_row():
	var listed := list_entries()
	var shown := list_properties() + list_settings()
	print("%d properties and settings" % shown.size())
	check_eq(shown.filter(func(it): return it not in listed), [], "with no row in " + TABLES)
	check_eq(listed.filter(func(it): return it not in shown), [], "not in the inspector")


func list_entries() -> Array:
	var entries := []
	for file in ResourceLoader.list_directory(TABLES):
		for row in Run.list_rows(load(TABLES + file)):
			for dimension in row.dimensions:
				for property in row.changes:
					entries.append("%s.%s" % [row.get_class_in(dimension), property])
	return entries


func list_properties() -> Array:
	var classes := {}
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			classes[type] = ClassDB.class_get_property_list(type, true)
	for script in ProjectSettings.get_global_class_list():
		if script.path.begins_with("res://addons/wary/"):
			classes[script["class"]] = load(script.path).get_script_property_list()
	var names := []
	for type in classes:
		for property in classes[type]:
			# A button holds no value.
			if (
				property.usage & PROPERTY_USAGE_EDITOR
				and property.name not in NODE_NOTES + HIDDEN
				and property.hint != PROPERTY_HINT_TOOL_BUTTON
			):
				names.append("%s.%s" % [type, property.name])
	return names


func list_settings() -> Array:
	var names := []
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with("wary/"):
			names.append("ProjectSettings." + property.name)
	return names

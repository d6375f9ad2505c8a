@tool
extends "res://runner/editor_test.gd"

const ADDON := "res://addons/wary/"


func test_every_public_class_has_an_icon():
	var manifest := ConfigFile.new()
	manifest.load(ADDON + "wary.gdextension")
	var icons := {}
	for type in ClassDB.get_class_list():
		if type.begins_with("Wary") and ClassDB.is_class_enabled(type) and _is_public(type):
			icons[type] = ADDON + manifest.get_value("icons", type, "")
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with(ADDON):
			icons[entry["class"]] = entry.icon
	check(icons.size() > 100)
	for type in icons:
		var path: String = icons[type]
		check(path.ends_with(".svg") and load(path).get_size() == Vector2(16, 16), type + "'s icon")


func test_icons_follow_the_editors_scale_and_theme():
	for file in DirAccess.get_files_at(ADDON + "icons"):
		if file.ends_with(".svg"):
			var settings := FileAccess.get_file_as_string(ADDON + "icons/" + file + ".import")
			check("scale_with_editor_scale=true" in settings, file)
			check("convert_colors_with_editor_theme=true" in settings, file)


# Scripts can name exactly the classes that are not internal.
func _is_public(type: String) -> bool:
	var script := GDScript.new()
	script.source_code = "extends RefCounted\nvar value: %s" % type
	allow_messages("Could not find type")
	return script.reload() == OK

@tool
extends RefCounted
## What the extension knows of the classes that trees and charts are made of.

const SUPPORT := &"WaryEditorSupport"
## The roles of what a tree's rows hold, in the order that lists show them.
const ROLES: PackedStringArray = ["Composite", "Decorator", "Condition", "Task", "Service"]

static var _known: Dictionary[String, PackedStringArray] = {}
static var _fields: Dictionary[String, Array] = {}
static var _manifest: ConfigFile
static var _icons: Dictionary[String, Texture2D] = {}


## A path in the addon, wherever that has been put.
static func in_addon(path: String) -> String:
	var here: Script = new().get_script()
	return here.resource_path.get_base_dir().path_join("../..").path_join(path).simplify_path()


## The stock files are compiled into the library, so an edit of one would change nothing.
static func is_stock(resource: Resource) -> bool:
	return resource.resource_path.begins_with(in_addon("stock") + "/")


## The classes that have a role.
static func with_role(role: String) -> Array[String]:
	return _all().keys().filter(func(type: String) -> bool: return role_of(type) == role)


## Such as "Task" or "Chart". It is empty for a class that is no part of a document.
static func role_of(type: String) -> String:
	return _all()[type][1] if type in _all() else ""


static func help_of(type: String) -> String:
	return _all()[type][2] if type in _all() else ""


## Whether the class does nothing until a script extends it.
static func needs_script(type: String) -> bool:
	return type.trim_prefix("Wary") in ROLES


## The stored properties of a resource's script, and then those of its own class.
static func fields_of(resource: Resource) -> Array:
	var type := resource.get_class()
	# Only an object's list has the hints, and it is slow to make.
	if type not in _fields:
		var own := ClassDB.class_get_property_list(type, true).map(_name_of)
		var is_own := func(field: Dictionary) -> bool: return field.name in own
		_fields[type] = resource.get_property_list().filter(is_own).filter(_is_stored)
	var script: Script = resource.get_script()
	if not script:
		return _fields[type]
	return Array(script.get_script_property_list()).filter(_is_stored) + _fields[type]


## A script's own icon, or else that of its class.
static func icon_of(type: String, script: Script = null) -> Texture2D:
	if not _manifest:
		_manifest = ConfigFile.new()
		_manifest.load(in_addon("wary.gdextension"))
	var path: String = _manifest.get_value("icons", type, "")
	if script and script.get_global_name():
		for entry: Dictionary in ProjectSettings.get_global_class_list():
			if entry["class"] == script.get_global_name() and ResourceLoader.exists(entry.icon):
				return load(entry.icon)
	if path and path not in _icons and ResourceLoader.exists(in_addon(path)):
		_icons[path] = load(in_addon(path))
	return _icons.get(path)


## The first thing that keeps a tree or a chart from running, in the compiler's words.
static func find_problem(document: Resource) -> String:
	return ClassDB.class_call_static(SUPPORT, &"find_problem", document)


static func _all() -> Dictionary[String, PackedStringArray]:
	if _known.is_empty():
		for entry: PackedStringArray in ClassDB.class_call_static(SUPPORT, &"list_classes"):
			_known[entry[0]] = entry
	return _known


static func _name_of(field: Dictionary) -> String:
	return field.name


static func _is_stored(field: Dictionary) -> bool:
	return field.usage & PROPERTY_USAGE_STORAGE != 0

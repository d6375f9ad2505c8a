extends RefCounted
## Describes the public API as it is now, a line for each thing that a game can depend on.

const ADDON := "res://addons/wary/"
## The editor hides these, and only the addon's own scripts use them.
const INTERNAL := [
	"WaryEditorSightlines",
	"WaryEditorSupport",
	"WaryErrorCounter",
	"WaryHub",
	"WaryLampWatcher3D",
	"WaryProbe",
	"WaryRonLoader",
	"WaryRonSaver",
]
## The methods of scripts that are for users to override.
const OVERRIDDEN := ["_draw_marker"]
const ARRAY_HINTS := [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_TYPE_STRING]
const CHOICE_HINTS := [PROPERTY_HINT_ENUM, PROPERTY_HINT_FLAGS]
const GROUPS := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


static func list() -> Array:
	var lines := []
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and type not in INTERNAL:
			lines += _native(type)
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with(ADDON):
			lines += _scripted(entry["class"], load(entry.path))
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("wary/"):
			lines.append(
				_property("setting ", setting, ProjectSettings.property_get_revert(setting.name))
			)
	for monitor in Performance.get_custom_monitor_names():
		lines.append("monitor %s" % monitor)
	# Scenes refer to these by path.
	for folder in ["profiles/", "stock/", "stock/queries/"]:
		for file in ResourceLoader.list_directory(ADDON + folder):
			if not file.ends_with("/"):
				lines.append("file " + folder + file)
	lines.sort()
	return lines


static func _native(type: String) -> Array:
	var parent := ClassDB.get_parent_class(type)
	var lines := [
		(
			"%s extends %s%s"
			% [type, parent, "" if ClassDB.can_instantiate(type) else ", has no new()"]
		)
	]
	var accessors := []
	var example = (
		ClassDB.instantiate(type) if ClassDB.can_instantiate(type) and type != "Wary" else null
	)
	for property in ClassDB.class_get_property_list(type, true):
		var getter := ClassDB.class_get_property_getter(type, property.name)
		var setter := ClassDB.class_get_property_setter(type, property.name)
		accessors += [getter, setter]
		if property.usage & GROUPS or property.hint == PROPERTY_HINT_TOOL_BUTTON:
			continue
		var line := _property(type + ".", property, example.get(property.name) if example else null)
		if (
			[getter, setter]
			!= [StringName("get_" + property.name), StringName("set_" + property.name)]
		):
			line += ", by %s and %s" % [getter, setter if setter else "no setter"]
		lines.append(line)
	if example is Node:
		example.free()
	for method in ClassDB.class_get_method_list(type, true):
		if StringName(method.name) not in accessors:
			lines.append(_method(type, method))
	for it in ClassDB.class_get_signal_list(type, true):
		lines.append("%s.%s(%s), a signal" % [type, it.name, _arguments(it)])
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		lines.append(
			"%s.%s = %d" % [type, constant, ClassDB.class_get_integer_constant(type, constant)]
		)
	return lines


static func _scripted(type: String, script: Script) -> Array:
	var lines := ["%s extends %s" % [type, script.get_instance_base_type()]]
	# Scenes refer to a script by its path. An inner class has none.
	if script.resource_path:
		lines[0] += ", in " + script.resource_path.trim_prefix(ADDON)
	var is_public := func(it): return it.name in OVERRIDDEN or it.name.left(1) not in "_@"
	var example: Object = script.new()
	for property in script.get_script_property_list().filter(is_public):
		if not property.usage & GROUPS:
			lines.append(_property(type + ".", property, example.get(property.name)))
	if example is Node:
		example.free()
	for method in script.get_script_method_list().filter(is_public):
		lines.append(_method(type, method))
	for it in script.get_script_signal_list():
		lines.append("%s.%s(%s), a signal" % [type, it.name, _arguments(it)])
	var constants := script.get_script_constant_map()
	for constant in constants:
		if constant.begins_with("_"):
			continue
		if constants[constant] is Script:
			lines += _scripted("%s.%s" % [type, constant], constants[constant])
		else:
			lines.append("%s.%s = %s" % [type, constant, _value(constants[constant])])
	return lines


static func _property(prefix: String, property: Dictionary, default) -> String:
	var line := "%s%s: %s = %s" % [prefix, property.name, _type(property), _value(default)]
	if property.hint in CHOICE_HINTS and not property["class_name"]:
		line += ", of " + property.hint_string
	return line if property.usage & PROPERTY_USAGE_STORAGE else line + ", not stored"


static func _method(type: String, method: Dictionary) -> String:
	var line := "%s.%s(%s) -> %s" % [type, method.name, _arguments(method), _type(method["return"])]
	return line + ", static" if method.flags & METHOD_FLAG_STATIC else line


static func _arguments(method: Dictionary) -> String:
	var texts: Array = method.args.map(func(it): return "%s: %s" % [it.name, _type(it)])
	for index in range(-method.default_args.size(), 0):
		texts[index] += " = " + _value(method.default_args[index])
	return ", ".join(texts)


static func _type(info: Dictionary) -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.type == TYPE_ARRAY and info.hint in ARRAY_HINTS:
		var element: String = info.hint_string.split(":")[-1]
		return (
			"Array[%s]"
			% (element if element else type_string(info.hint_string.get_slice("/", 0).to_int()))
		)
	return info["class_name"] if info["class_name"] else type_string(info.type)


static func _value(value) -> String:
	if value is Resource:
		return "a " + value.get_class()
	if value is float:
		# Native properties have single precision.
		return String.num(value, 5)
	if value is Array:
		return "[%s]" % ", ".join(value.map(_value))
	return var_to_str(value).replace("\n", " ")

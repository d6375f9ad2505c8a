extends RefCounted
## Lists the public methods and setters, as the engine has them.

const INTERNAL := [
	"WaryEditorPlugin",
	"WaryEditorSightlines",
	"WaryEditorSupport",
	"WaryErrorCounter",
	"WaryHub",
	"WaryLampWatcher2D",
	"WaryLampWatcher3D",
	"WaryProbe",
	"WaryRonLoader",
	"WaryRonSaver",
]


## A method, or a property to set.
class Entry:
	var kind: String
	var title: String
	var is_property: bool
	var parameters: Array
	var optional := 0
	var has_result := false
	var calls := 0

	func _to_string():
		return "%s.%s%s" % [kind, title, "=" if is_property else "()"]


## By class.
var entries := {}

var _scripts := {}


func _init():
	var kinds := Array(ClassDB.get_class_list())
	kinds = kinds.filter(func(kind): return kind.begins_with("Wary") and kind not in INTERNAL)
	kinds.sort()
	for kind in kinds:
		var methods := ClassDB.class_get_method_list(kind, true)
		_add(kind, methods, ClassDB.class_get_property_list(kind, true))
	for listed in ProjectSettings.get_global_class_list():
		if listed.path.begins_with("res://addons/wary/"):
			var script: Script = load(listed.path)
			_scripts[String(listed.class)] = script
			_add(listed.class, script.get_script_method_list(), script.get_script_property_list())


static func kind_of(object: Object) -> String:
	var script: Script = object.get_script()
	return script.get_global_name() if script and script.get_global_name() else object.get_class()


## Null for a class that only Wary can make.
func instantiate(kind: String) -> Object:
	if kind in _scripts:
		return _scripts[kind].new()
	return ClassDB.instantiate(kind) if ClassDB.can_instantiate(kind) else null


func all() -> Array:
	return entries.values().reduce(func(so_far, more): return so_far + more, [])


func _add(kind: String, methods: Array, properties: Array):
	entries[kind] = []
	for member in methods + properties:
		var is_property: bool = "args" not in member
		if member.name[0] in "_@" or (is_property and not _is_settable(kind, member)):
			continue
		var entry := Entry.new()
		entry.kind = kind
		entry.title = member.name
		entry.is_property = is_property
		entry.parameters = [member] if is_property else member.args
		entry.optional = member.get("default_args", []).size()
		entry.has_result = not is_property and member.return.type != TYPE_NIL
		entries[kind].append(entry)
	entries[kind].sort_custom(func(a, b): return str(a) < str(b))


func _is_settable(kind: String, property: Dictionary) -> bool:
	if kind in _scripts:
		return property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE
	return not ClassDB.class_get_property_setter(kind, property.name).is_empty()

extends RefCounted
## Compiles calls as a statically typed script makes them. They skip the engine's checks of
## arguments, and so reach the extension by another way than `callv()` does.

var _scripts := {}


## All are compiled now, or they would look like a slow leak.
func _init(entries: Dictionary):
	for kind in entries:
		var functions := []
		for entry in entries[kind]:
			for omitted in entry.optional + 1:
				functions.append(_source(entry, entry.parameters.size() - omitted))
		_scripts[kind] = GDScript.new()
		_scripts[kind].source_code = "\n".join(["extends RefCounted"] + functions)
		_scripts[kind].reload()


## A typed variable cannot be given a freed object.
static func can_pass(values: Array) -> bool:
	return not values.any(_is_freed)


## Whether the binding may refuse the call before Wary sees it.
static func may_not_fit(values: Array) -> bool:
	var is_wide := func(value): return typeof(value) == TYPE_INT and (value < 0 or value >> 31)
	var has_items := func(value): return typeof(value) == TYPE_ARRAY and not value.is_empty()
	return not can_pass(values) or values.any(is_wide) or values.any(has_items)


static func _is_freed(value) -> bool:
	return typeof(value) == TYPE_OBJECT and str(value) == "<Freed Object>"


## A function of the subject and an array of `count` arguments.
func thunk(entry: RefCounted, count: int) -> Callable:
	return Callable(_scripts[entry.kind], _name(entry, count))


func _name(entry: RefCounted, count: int) -> String:
	return "%s_%s_%d" % ["assign" if entry.is_property else "call", entry.title, count]


func _source(entry: RefCounted, count: int) -> String:
	var lines := ["static func %s(subject: %s, values: Array):" % [_name(entry, count), entry.kind]]
	var names := []
	for index in count:
		names.append("value%d" % index)
		lines.append("var %s: %s = values[%d]" % [names[-1], _type(entry.parameters[index]), index])
	var form := "subject.%s = %s" if entry.is_property else "subject.%s(%s)"
	lines.append(("return " if entry.has_result else "") + form % [entry.title, ", ".join(names)])
	return "\n\t".join(lines)


func _type(parameter: Dictionary) -> String:
	if parameter.type == TYPE_OBJECT:
		return "Resource" if "," in parameter.class_name else parameter.class_name
	return type_string(parameter.type) if parameter.type else "Variant"

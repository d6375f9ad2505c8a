@tool
extends RefCounted
## Puts a node and its settings into a few words.

const Classes := preload("classes.gd")

const SEPARATOR := "  ·  "
const COMPARISONS: PackedStringArray = ["", "is set", "==", "!=", "<", "<=", ">", ">="]
## What the title says, or rows of their own.
const SHOWN_ELSEWHERE: PackedStringArray = [
	"children", "child", "services", "negate", "node_comment", "node_disabled"
]
## Fields whose values need no label.
const PLAIN: PackedStringArray = [
	"key",
	"tree",
	"query",
	"event",
	"message",
	"expression",
	"method",
	"signal_name",
	"animation",
	"tags"
]


static func name_of(type: String, script: Script = null) -> String:
	if not script or script.is_built_in():
		return type.trim_prefix("Wary").capitalize()
	var own_name := String(script.get_global_name())
	return (own_name if own_name else script.resource_path.get_file().get_basename()).capitalize()


static func title_of(node: Resource) -> String:
	var title := name_of(node.get_class(), node.get_script())
	return "Not " + title if node.get(&"negate") else title


## What the user calls a node: its name, or else its title.
static func label_of(node: Resource) -> String:
	return one_line(node.resource_name) if node.resource_name.strip_edges() else title_of(node)


static func one_line(text: String) -> String:
	return " ".join(text.replace("\r", "\n").replace("\t", " ").split("\n", false))


## A node's main setting, and those that are not at their defaults.
static func settings_of(node: Resource) -> String:
	var words := PackedStringArray()
	var said := SHOWN_ELSEWHERE.duplicate()
	if node is WaryKeyCondition or node is WarySetKey:
		words.append(_formula(node))
		said.append_array(["key", "comparison", "value", "value_key", "adds"])
	var is_main := words.is_empty()
	for field: Dictionary in Classes.fields_of(node):
		if field.name in said:
			continue
		var twin: Variant = node.get(field.name + "_key")
		said.append(field.name + "_key")
		words.append("%s ← %s" % [_label(field), twin] if twin else _setting(node, field, is_main))
		is_main = false
	return SEPARATOR.join(Array(words).filter(func(word: String) -> bool: return word != ""))


static func _setting(node: Resource, field: Dictionary, is_main: bool) -> String:
	var value: Variant = node.get(field.name)
	var default: Variant = ClassDB.class_get_property_default_value(node.get_class(), field.name)
	if node is WaryForceResult:
		return "success" if value else "failure"
	var is_default: bool = typeof(value) == typeof(default) and value == default
	if is_default and (not is_main or value is NodePath or field.name == "interval"):
		return ""
	if not value and (is_default or default == null):
		return ""
	if value is bool:
		return _label(field) if value else "not " + _label(field)
	var text := _text(value)
	if field.hint == PROPERTY_HINT_ENUM and value is int:
		var choices: PackedStringArray = field.hint_string.split(",")
		if value in range(choices.size()) and ":" not in field.hint_string:
			text = choices[value].to_lower()
	elif "suffix:" in field.hint_string and value is float:
		text = "%s %s" % [text, field.hint_string.get_slice("suffix:", 1).get_slice(",", 0)]
		text = text.replace(" °", "°")
	var is_plain: bool = field.name in PLAIN or (is_main and field.name == "duration")
	return (text if is_plain else "%s %s" % [_label(field), text]).strip_edges()


static func _formula(node: Resource) -> String:
	var value: String = node.value_key if node.value_key else _text(node.value, true)
	if not node.key:
		return ""
	if node is WarySetKey:
		return "%s %s %s" % [node.key, "+=" if node.adds else "=", value]
	var relation := COMPARISONS[clampi(node.comparison, 0, COMPARISONS.size() - 1)]
	var has_value: bool = node.comparison >= Wary.COMPARE_EQUAL
	return ("%s %s %s" % [node.key, relation, value if has_value else ""]).strip_edges()


static func _label(field: Dictionary) -> String:
	return field.name.replace("_", " ")


static func _text(value: Variant, quotes := false) -> String:
	if value is Curve and value.is_built_in():
		return "of %d point%s" % [value.point_count, "" if value.point_count == 1 else "s"]
	if value is Resource:
		return "built-in" if value.is_built_in() else value.resource_path.get_file()
	if value is float:
		return String.num(value, 3).trim_suffix(".0")
	if value is Array:
		return "[%s]" % ", ".join(value.map(_text))
	if quotes and (value is String or value is StringName):
		return '"%s"' % value
	return "null" if value == null else str(value).replace("\n", " ")

extends RefCounted
## Reads and writes an agent's keys as text, in the syntax of `var_to_str()`.

const Probe := preload("probe.gd")

const GONE := "It has left the scene tree."
const MOST_VALUES := 256
const MOST_LETTERS := 4096
const OBJECT_TYPES: Array[int] = [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]
const QUOTED := r'(?s)"(?:[^"\\]|\\.)*+"'
## `str_to_var()` would make objects and load scripts for these words. A comment could hide them.
const FORBIDDEN := "Object|Resource|Callable|Signal|RID|[;#]"


## Gives the value's `text`, a `note` for the user, and whether it `is_writable`.
static func read(agent: Node, key: String) -> Dictionary:
	var found := Probe.inspect(agent) if agent else {}
	var problem := _find_problem(found, key)
	if problem:
		return {"text": "", "note": problem, "is_writable": false}
	var value: Variant = found["keys"][key]
	var text := _put_on_one_line(var_to_str(value)) if _is_plain(value) else ""
	if text.is_empty() or text.length() > MOST_LETTERS:
		var note := "It holds an object, or is too long to edit. You can replace it."
		return {"text": "", "note": note, "is_writable": true}
	return {"text": text, "note": "", "is_writable": true}


## Returns why the text was refused, or nothing.
static func write(agent: Node, key: String, text: String) -> String:
	if not agent:
		return GONE
	var bare := RegEx.create_from_string(QUOTED).sub(text, "", true)
	if RegEx.create_from_string(FORBIDDEN).search(bare):
		return "Only plain values can be typed, not objects. Put text in double quotes."
	# On its own, a mistake would be read as null, and whatever follows a value would be ignored.
	var values: Variant = str_to_var("[%s, 0]" % text)
	if values is not Array or values.size() != 2:
		return 'This is not a value such as 2.5, true, "text", null or Vector3(1, 0, 2).'
	return Probe.set_key(agent, key, values[0])


static func _find_problem(found: Dictionary, key: String) -> String:
	if found.is_empty():
		return GONE
	if key not in found["keys"]:
		return "It has no such key now."
	return "This key is read-only." if key in found.read_only_keys else ""


# The count is limited because an array can hold itself.
static func _is_plain(value: Variant) -> bool:
	var values := [value]
	var index := 0
	while index < values.size() and values.size() <= MOST_VALUES:
		var type := typeof(values[index])
		if type in OBJECT_TYPES:
			return false
		if type == TYPE_ARRAY:
			values.append_array(values[index])
		elif type == TYPE_DICTIONARY:
			values.append_array(values[index].keys() + values[index].values())
		index += 1
	return index == values.size()


static func _put_on_one_line(text: String) -> String:
	var line := ""
	var end := 0
	for quoted: RegExMatch in RegEx.create_from_string(QUOTED).search_all(text):
		line += text.substr(end, quoted.get_start() - end)
		line += quoted.get_string().replace("\n", "\\n").replace("\t", "\\t").replace("\r", "\\r")
		end = quoted.get_end()
	return (line + text.substr(end)).replace("\n", " ")

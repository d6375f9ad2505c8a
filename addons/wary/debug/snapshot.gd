extends RefCounted
## Turns an agent into plain data of a bounded size, which is safe to send to the editor.

## The places in a row of an outline. DISABLED is empty for a node that is not.
enum Row { PATH, SETTINGS, NAME, COMMENT, DISABLED }

const ObjectText := preload("object_text.gd")
const PassageText := preload("passage_text.gd")
const Probe := preload("probe.gd")
const SocialText := preload("social_text.gd")

const MOST_KEYS := 128
const MOST_MEMORIES := 16
const MOST_ITEMS := 8
const MOST_DEPTH := 2
const MOST_LETTERS := 160
const MOST_COMMENT_LETTERS := 1000

## The outlines that no earlier snapshot had, by id. Whoever sends them empties this.
var new_outlines: Dictionary[int, Array] = {}

var _known_outlines: Dictionary[int, bool] = {}


## Any value as one short line. It runs none of the game's code, as `str()` of an object might.
static func describe(value: Variant, depth := 0) -> String:
	var type := typeof(value)
	var text: String
	if type == TYPE_OBJECT:
		text = _describe_object(value) if is_instance_valid(value) else "(freed)"
	elif type >= TYPE_DICTIONARY:
		text = _describe_items(value, depth)
	elif type == TYPE_NIL:
		text = "null"
	elif type == TYPE_FLOAT:
		text = String.num(value, 2)
	elif type in [TYPE_VECTOR2, TYPE_VECTOR3] and value.is_finite():
		var parts: Array = [value.x, value.y] + ([value.z] if type == TYPE_VECTOR3 else [])
		text = "(%s)" % ", ".join(parts.map(func(part: float) -> String: return "%.1f" % part))
	elif type in [TYPE_STRING, TYPE_STRING_NAME]:
		text = '"%s"' % String(value).left(MOST_LETTERS).json_escape()
	else:
		text = type_string(type) if type in [TYPE_CALLABLE, TYPE_SIGNAL] else str(value)
	return text if text.length() <= MOST_LETTERS else text.left(MOST_LETTERS - 1) + "…"


## What keeps an agent from steering or from firing, how it stands and what it uses, or nothing.
static func describe_condition(found: Dictionary) -> String:
	if found.is_unconscious:
		return "unconscious"
	var words: Array[String] = [
		_describe_hindrance(found),
		"crouching" if found.is_crouching else "",
		"reloading" if found.is_reloading else "",
		"line of fire blocked" if _is_fire_blocked(found) else "",
	]
	words.append_array(ObjectText.list_conditions(found))
	words.append_array(SocialText.list_conditions(found))
	return ", ".join(words.filter(func(word: String) -> bool: return word != ""))


## The path to list an agent or a runner by: its parent's, unless it is a runner with a name.
static func guess_path(agent: Node) -> String:
	var is_named := agent is WaryTreeRunner and not agent.name.contains("WaryTreeRunner")
	return str((agent if is_named else agent.get_parent()).get_path())


## Takes an agent or a lone tree runner.
func take(agent: Node) -> Dictionary:
	var found := Probe.inspect(agent)
	if found.is_empty():
		return {}
	var keys: Dictionary[String, String] = {}
	for key: Variant in found["keys"].keys().slice(0, MOST_KEYS):
		keys[str(key).left(MOST_LETTERS)] = describe(found["keys"][key])
	var trees := [found.tree, found.runner_tree, found.object_tree]
	var snapshot := {
		"path": guess_path(agent),
		"node": str(agent.get_path()),
		"blackboard": keys,
		"trees": trees.map(_shorten),
		"tree_ids": PackedInt64Array([found.tree_id, found.runner_tree_id, found.object_tree_id]),
		"scores": trees.map(_list_scores),
		"runs": trees.map(_list_runs),
	}
	if agent is not WaryTreeRunner:
		snapshot.merge(_describe_agent(agent, found), true)
	return snapshot


static func _describe_agent(agent: Node, found: Dictionary) -> Dictionary:
	var body: Node = found.body
	# Before the memories are turned into text.
	var condition := describe_condition(found)
	var memories: Array[Dictionary] = []
	for memory: Dictionary in found.memories.slice(0, MOST_MEMORIES):
		memory.target = describe(memory.target)
		memory.position = describe(memory.position)
		memories.append(memory)
	return {
		"path": str((body if body and body.is_inside_tree() else agent).get_path()),
		"state_names": found.state_names,
		"level": found.level,
		"thresholds": found.thresholds,
		"health": found.health,
		"condition": condition.left(MOST_LETTERS),
		"target": describe(found.target) if found.target else "",
		"memories": memories,
		"points": Array(found.points).slice(0, MOST_MEMORIES).map(describe),
		"cover": "" if found.cover == null else describe(found.cover),
		"passages": found.passages.map(_describe_passage),
		"duties": (ObjectText.list_duties(found) + SocialText.list_duties(found)).map(_cut),
		"opinions": SocialText.list_opinions(found).map(_cut),
		"crimes": SocialText.list_crimes(found).map(_cut),
	}


static func _describe_hindrance(found: Dictionary) -> String:
	if found.stun > 0.0:
		return "stunned for %.1f s" % found.stun
	var use := PassageText.describe_use(found)
	if use:
		return use
	return "falling or thrown" if found.is_thrown else ""


# A target that is out of sight gives no line of fire either, but the memory already tells of that.
static func _is_fire_blocked(found: Dictionary) -> bool:
	if found.state != Wary.STATE_COMBAT or found.has_line_of_fire:
		return false
	return found.memories.any(
		func(memory: Dictionary) -> bool: return memory.in_sight and memory.target == found.target
	)


static func _describe_passage(passage: Dictionary) -> PackedStringArray:
	var title := "%s, %.0f m" % [PassageText.name_of(passage).left(MOST_LETTERS), passage.distance]
	return [title, PassageText.describe(passage).left(MOST_LETTERS)]


static func _cut(row: PackedStringArray) -> PackedStringArray:
	return [row[0].left(MOST_LETTERS), row[1].left(MOST_LETTERS)]


# By the index of each row that has one.
static func _list_scores(rows: Array) -> Dictionary:
	var scores := {}
	for index: int in rows.size():
		if "score" in rows[index]:
			scores[index] = rows[index].score
	return scores


# The last result and the duration, by the index of each row that has run.
static func _list_runs(rows: Array) -> Dictionary:
	var runs := {}
	for index: int in rows.size():
		var row: Dictionary = rows[index]
		if row.running or row.result:
			runs[index] = Vector2(row.result, row.duration)
	return runs


static func _describe_object(object: Object) -> String:
	if object is Node and object.name:
		return object.name
	if object is Resource and object.resource_path:
		return object.resource_path.get_file()
	return object.get_class()


# The depth is limited because an array can hold itself.
static func _describe_items(items: Variant, depth: int) -> String:
	var words := PackedStringArray()
	for item: Variant in items:
		if words.size() == MOST_ITEMS or depth == MOST_DEPTH:
			words.append("… %d in all" % items.size())
			break
		var word := describe(item, depth + 1)
		if items is Dictionary:
			word += ": " + describe(items.get(item), depth + 1)
		words.append(word)
	return ("{%s}" if items is Dictionary else "[%s]") % ", ".join(words)


# Gives an outline's id, and then the indices of its running rows.
func _shorten(rows: Array) -> PackedInt64Array:
	var outline: Array[PackedStringArray] = []
	var running := PackedInt64Array()
	for row: Dictionary in rows:
		if row.running:
			running.append(outline.size())
		var texts: PackedStringArray = [
			row.path,
			row.settings.left(MOST_LETTERS),
			row.name.left(MOST_LETTERS),
			row.comment.left(MOST_COMMENT_LETTERS),
			"disabled" if row.disabled else "",
		]
		outline.append(texts)
	var id := outline.hash()
	if id not in _known_outlines:
		_known_outlines[id] = true
		new_outlines[id] = outline
	return PackedInt64Array([id]) + running

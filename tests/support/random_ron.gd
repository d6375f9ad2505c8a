extends RefCounted
## Makes the text of a random tree in a random layout, and random edits to it once it is loaded.
## Node 7 is named "n7", and its comments say "c7_" and a number, or "lead7;" if they precede it.

const TEXTS := ["plain", 'a "b" \\', "// no comment", "/* nor */ [b]this[/b]", "two\nlines", "é)],"]
const SPACES := [" ", "", "  ", "\t", "\u00a0"]

var random := RandomNumberGenerator.new()
## By the name of their node.
var comments := {}
var _count := 0
var _unit: String


func _init(seed_value: int) -> void:
	random.seed = seed_value
	_unit = pick(["    ", "  ", "\t"])


func pick(choices: Array):
	return choices[random.randi() % choices.size()]


func make_file() -> PackedByteArray:
	var fields := [["root", _node.bind(3)]]
	if random.randf() < 0.5:
		fields.push_front(["version", "1"])
	var header: String = pick(["", "#![enable(implicit_some)]\n", "\n"]) + _line("", "")
	var text := header + _group("", pick(["(", "Tree("]), fields, ")", "")
	text += pick(["", "\n"]) if random.randf() < 0.7 else " // " + _comment("")
	text = text.replace("\n", pick(["\n", "\n", "\r\n"]))
	match random.randi() % 6:
		0:
			return PackedByteArray([0xFF, 0xFE]) + text.to_utf16_buffer()
		1:
			return PackedByteArray([0xEF, 0xBB, 0xBF]) + text.to_utf8_buffer()
	return text.to_utf8_buffer()


static func list_nodes(node: Resource) -> Array:
	var nodes := [node]
	for child in _children(node):
		nodes += list_nodes(child)
	return nodes


func edit(tree: WaryTree) -> void:
	var nodes := list_nodes(tree.root)
	var node = pick(nodes)
	var lists := nodes.filter(func(it): return "children" in it and it not in list_nodes(node))
	match random.randi() % 8:
		0 when node != tree.root:
			_replace(tree, node, null)
		1 when lists:
			_replace(tree, node, null)
			_insert(pick(lists), node)
		2 when lists:
			_insert(pick(lists), pick([WaryWait, WaryStay, WarySequence]).new())
		3:
			var wrapper = pick([WaryInvert, WarySelector]).new()
			_replace(tree, node, wrapper)
			wrapper.set("child", node)
			wrapper.set("children", [node])
		4 when _children(node):
			_replace(tree, node, pick(_children(node)))
		5:
			node.node_comment = pick(TEXTS + [""])
			node.set_meta("note", pick(TEXTS))
		_:
			node.set("duration", pick([1.0, 0.1, 7.0]))
			node.set("weights", pick([[], [2.0], [3.0, 1.0, 2.0]]))
			node.set("value", pick([null, 3, pick(TEXTS), Vector2(1, 5), [2, 4], {b = 2, c = [1]}]))


static func _children(node: Resource) -> Array:
	if "children" in node:
		return node.children
	return [node.child] if node.get("child") else []


func _insert(parent: Resource, node: Resource) -> void:
	parent.children.insert(random.randi_range(0, parent.children.size()), node)


func _replace(tree: WaryTree, old: Resource, new: Resource) -> void:
	for parent in list_nodes(tree.root):
		if parent.get("child") == old:
			parent.child = new
		elif "children" in parent and old in parent.children:
			parent.children[parent.children.find(old)] = new
			parent.children.erase(null)
	if tree.root == old:
		tree.root = new


func _comment(owner: String, is_lead := false) -> String:
	_count += 1
	var text := "c%s_%d;" % [owner, _count] + ("lead%s;" % owner if is_lead else "")
	text += pick(["", ' "', " ),", " it's // é"])
	comments.get_or_add(owner, []).append(text)
	return text


func _block(owner: String, is_lead := false) -> String:
	if random.randf() > 0.2:
		return ""
	return pick(["/* %s */", "/*%s /* in */*/ ", "/* %s\n   more */"]) % _comment(owner, is_lead)


func _line(owner: String, indent: String, is_lead := false) -> String:
	return "// %s\n%s" % [_comment(owner, is_lead), indent] if random.randf() < 0.4 else ""


# An item is a name, which may be empty, and a text or a function that makes one.
func _group(owner: String, open: String, items: Array, close: String, indent: String) -> String:
	var is_in_lines := random.randf() < 0.6
	var inner := indent + _unit if is_in_lines else indent
	var text := open
	if is_in_lines and random.randf() < 0.2:
		text += " // " + _comment(owner)
	for index in items.size():
		var value = items[index][1]
		var is_node: bool = value is Callable and value.get_method() == &"_node"
		_count += 1
		var own := "n%d" % _count if is_node else owner
		if is_in_lines:
			text += pick(["\n", "\n", "\n\n"]) + inner + _line(own, inner, is_node)
		text += _block(own, is_node)
		if items[index][0]:
			text += pick(["%s", "%s", '"%s"']) % items[index][0] + _block(own) + ":" + pick(SPACES)
		value = value.call(own, inner) if value is Callable else value
		var is_axis: bool = not items[index][0] and close == ")"
		text += value if is_axis else pick(["%s", "%s", "%s", "Some( %s )"]) % value
		if index + 1 < items.size() or random.randf() < 0.5:
			text += _block(own) + "," + ("" if is_in_lines else pick(SPACES))
		if is_in_lines and random.randf() < 0.3:
			text += " // " + _comment(own)
	return text + ("\n" + indent + _line(owner, indent) if is_in_lines else "") + close


func _list(owner: String, indent: String, values: Array) -> String:
	return _group(owner, "[", values.map(func(it): return ["", it]), "]", indent)


func _dictionary(owner: String, indent: String) -> String:
	return _group(owner, "{", [["a", "1"], ["b", _list.bind(["2", "3.50"])]], "}", indent)


func _position(owner: String, indent: String) -> String:
	return _group(owner, "(", [["", "1"], ["", "2e0"]], ")", indent)


func _node(own: String, indent: String, depth: int) -> String:
	var kind: String = pick(["Wait", "SetKey", "Invert", "RandomSelector", "Sequence", "Sequence"])
	var fields := []
	match kind if depth > 0 else pick(["Wait", "SetKey"]):
		"Wait":
			kind = "Wait"
			fields = pick([[], [["duration", pick(["2", "0x10", "1_0.50", "1"])]]])
		"SetKey":
			kind = "SetKey"
			var values := ['r#"a // b"#', '"x\ny"', _dictionary, _position, _list.bind(["4", "2"])]
			fields = [["value", pick(values)], ["key", '"k"']]
		"Invert":
			fields = [["child", _node.bind(depth - 1)]]
		_:
			var children := range(random.randi() % 4).map(
				func(_index): return _node.bind(depth - 1)
			)
			fields = [["children", _list.bind(children)]]
			if kind == "RandomSelector":
				fields.insert(random.randi() % 2, ["weights", _list.bind(["1", "2"])])
	fields.push_front(["resource_name", '"%s"' % own])
	return _group(own, pick(["", "Wary"]) + kind + pick(["(", " ("]), fields, ")", indent)

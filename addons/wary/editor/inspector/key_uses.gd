@tool
extends RefCounted
## Works out how the users of a plan must change when one of its keys is renamed.

const Classes := preload("../common/classes.gd")
const Keys := preload("keys.gd")
const Parts := preload("../common/parts.gd")

## The new value for each `[object, property]`.
var changes := {}

var _plan: WaryBlackboardPlan
var _old: String
var _new: String
var _visited: Dictionary[Resource, bool] = {}
# A string, or a word that is no member of something.
var _words := RegEx.create_from_string("\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|\\.?\\w+")


## `roots` are the resources and nodes to look in.
func _init(plan: WaryBlackboardPlan, old: String, new_name: String, roots: Array) -> void:
	_plan = plan
	_old = old
	_new = new_name
	var parts := {}
	for root: Object in roots:
		if root is WaryBlackboard and root.plan == plan:
			_visit_body(root)
		for document: Resource in Keys.documents_of(root):
			for part: Resource in Parts.list(document, true):
				parts[part] = true
	for part: Resource in parts:
		if _has_plan(part) or part is WaryStateChart and _trees_of(part).any(_has_plan):
			_visit(part)
	# What a tree hands to a subtree goes by the subtree's name for it.
	for part: Resource in parts:
		if part is WarySubtree and part.tree in _visited and _has_plan(part.tree):
			_rename_entry(part, &"parameters")
			_rename_entry(part, &"bindings")


## The project's files that hold or use a file, however indirectly, loaded.
static func load_users(path: String) -> Array:
	var needs := {}
	_list_needs(EditorInterface.get_resource_filesystem().get_filesystem(), needs)
	var users := [path] if path else []
	for used: String in users:
		for other: String in needs:
			if used in needs[other] and other not in users:
				users.append(other)
	return users.filter(func(user: String) -> bool: return user in needs).map(ResourceLoader.load)


static func _list_needs(folder: EditorFileSystemDirectory, needs: Dictionary) -> void:
	for index: int in folder.get_file_count():
		if folder.get_file_type(index) in [&"WaryTree", &"WaryStateChart", &"WaryProfile"]:
			var path := folder.get_file_path(index)
			needs[path] = Array(ResourceLoader.get_dependencies(path)).map(_path_in)
	for index: int in folder.get_subdir_count():
		_list_needs(folder.get_subdir(index), needs)


# A dependency is a path, or a UID and then the path that it had.
static func _path_in(dependency: String) -> String:
	var first := dependency.get_slice("::", 0)
	if not first.begins_with("uid://"):
		return first
	var id := ResourceUID.text_to_id(first)
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else dependency.get_slice("::", 2)


func _has_plan(part: Variant) -> bool:
	return part is WaryTree and part.plan == _plan


func _trees_of(holder: Resource) -> Array:
	return Parts.list(holder, true).filter(func(part: Resource) -> bool: return part is WaryTree)


func _visit_body(blackboard: WaryBlackboard) -> void:
	for field: StringName in [&"initial_values", &"bindings"]:
		_rename_entry(blackboard, field)
	for document: Resource in Keys.documents_of(blackboard):
		_visit(document)


## Renames the key in a part, and in all below it that shares its keys.
func _visit(part: Variant) -> void:
	if part is Array:
		for entry: Variant in part:
			_visit(entry)
	if part is not Resource or part is Script or part in _visited or Classes.is_stock(part):
		return
	_visited[part] = true
	for field: String in _key_fields_of(part):
		_rename_in(part, field)
	if part is WaryExpression and _old in part.keys.map(str):
		_rename_in_expression(part)
	if part is WaryLog and "{%s}" % _old in part.message:
		changes[[part, &"message"]] = part.message.replace("{%s}" % _old, "{%s}" % _new)
	var values := Parts.values_of(part)
	if part is WarySubtree:
		values.erase(&"tree")
		_visit_subtree(part)
	_visit(values.values())


func _visit_subtree(node: WarySubtree) -> void:
	var bindings := node.bindings.duplicate()
	for inner: Variant in bindings:
		if str(bindings[inner]) == _old:
			bindings[inner] = type_convert(_new, typeof(bindings[inner]))
	if node.tree and _old not in bindings and _old not in node.parameters:
		if _has_plan(node.tree) or Parts.file_of(node.tree) in ["", Parts.file_of(node)]:
			_visit(node.tree)
		elif Parts.list(node.tree, true).any(_names_key):
			# Other trees may run that file too, so it keeps its name for the key.
			bindings[_old] = _new
	if bindings != node.bindings:
		changes[[node, &"bindings"]] = bindings


func _key_fields_of(part: Resource) -> Array:
	var fields := Keys.fields_of(part).keys()
	for field: Dictionary in Classes.fields_of(part):
		var is_key: bool = field.hint_string.begins_with(Keys.HINT)
		if (is_key or Keys.is_listed(Keys.LISTS, part, field.name)) and field.name not in fields:
			fields.append(field.name)
	return fields


func _names_key(part: Resource) -> bool:
	var names: Array = part.bindings.values() if part is WarySubtree else []
	for field: String in _key_fields_of(part):
		var value: Variant = part.get(field)
		names.append_array(value if value is Array else [value])
	return _old in names.map(str) or part is WaryLog and "{%s}" % _old in part.message


func _rename_in(part: Resource, field: String) -> void:
	var value: Variant = part.get(field)
	if value is Array and _old in value.map(str):
		var renamed: Array = value.duplicate()
		for index: int in renamed.size():
			if str(renamed[index]) == _old:
				renamed[index] = type_convert(_new, typeof(renamed[index]))
		changes[[part, StringName(field)]] = renamed
	elif value is not Array and str(value) == _old:
		changes[[part, StringName(field)]] = type_convert(_new, typeof(value))


func _rename_in_expression(node: WaryExpression) -> void:
	var text := node.expression
	var words := _words.search_all(text)
	words.reverse()
	for word: RegExMatch in words:
		if word.get_string() == _old:
			text = text.left(word.get_start()) + _new + text.substr(word.get_end())
	if text != node.expression:
		changes[[node, &"expression"]] = text


func _rename_entry(holder: Object, field: StringName) -> void:
	var entries: Dictionary = changes.get([holder, field], holder.get(field))
	if _old in entries:
		var renamed := entries.duplicate()
		renamed.clear()
		for key: Variant in entries:
			renamed[type_convert(_new, typeof(key)) if str(key) == _old else key] = entries[key]
		changes[[holder, field]] = renamed

extends "res://support/trees.gd"
## `to_ron()` and `from_ron()` lose nothing.

const NOT_IN_RON := ["WaryVariant", "WaryAnimationMap", "WaryRoutine", "WaryRoutineEntry"]
const Settings := preload("res://support/probes/settings.gd")
const TREE := preload("res://fixtures/tree.tres")
const VALUES := {
	amount = 2.0,
	tint = Color(0.1, 0.2, 0.3, 0.4),
	offset = Vector2(1, -2.5),
	place = Vector3(0.1, 2, 3),
	tag = &'a "b"\n страж',
	path = ^"../Arm:position",
	by_number = {1: "a", 2: [Vector2i.ONE]},
	other = TREE,
}

var _met := {}


func stored(resource: Resource) -> Array:
	var own := func(it): return it.usage & PROPERTY_USAGE_STORAGE
	return ClassDB.class_get_property_list(resource.get_class(), true).filter(own)


## Sets every property off its default. The first slot for a class is the one that holds it.
func vary(type: String) -> Resource:
	_met[type] = true
	var made: Resource = ClassDB.instantiate(type)
	for property in stored(made):
		for shown in made.get_property_list():
			if shown.name == property.name:
				made.set(shown.name, other_value(shown, made.get(shown.name)))
		check(not is_same(made.get(property.name), ClassDB.instantiate(type).get(property.name)))
	return made


func other_value(property: Dictionary, usual):
	var classes := Array(property.hint_string.get_slice(":", 1).split(","))
	match property.type:
		TYPE_OBJECT when property.hint_string == "Curve":
			var curve := Curve.new()
			curve.max_value = 2
			curve.add_point(Vector2(0.125, 1.5), 0.5, -2)
			curve.add_point(Vector2(0.75, 0.25), 3, 1)
			return curve
		TYPE_OBJECT:
			var types := Array(property.hint_string.split(","))
			var unmet := types.filter(func(it): return it not in _met and it.ends_with("Generator"))
			var type: String = unmet[0] if unmet else types[0]
			return ClassDB.instantiate(type) if type in _met else vary(type)
		TYPE_ARRAY when classes[0].begins_with("Wary"):
			var items := [ClassDB.instantiate(classes[0])]
			for type in classes:
				if type not in _met:
					items.append(vary(type))
			return items
		TYPE_ARRAY:
			var items := {weights = [0.5, 2.0], arguments = [1, "a", Color.RED, null, [2.0]]}
			return items.get(property.name, ["a", "b"])
	var numbers := {TYPE_BOOL: not usual, TYPE_FLOAT: 0.375, TYPE_NIL: Vector2.ONE}
	numbers[TYPE_INT] = 1 if usual is int and usual == 2 else 2
	numbers[TYPE_DICTIONARY] = {"a": 1, "b": Vector3.UP}
	numbers[TYPE_PACKED_STRING_ARRAY] = PackedStringArray(["a", "b"])
	return numbers.get(property.type, "other")


func check_same(copy, original, path: String) -> void:
	if original is Curve and copy is Curve:
		check_eq(copy._data, original._data, path)
	elif original is Resource and copy is Resource and not original.resource_path:
		check_eq(copy.get_class(), original.get_class(), path)
		for property in stored(original):
			var field: String = property.name
			check_same(copy.get(field), original.get(field), path + "/" + field)
	elif original is Array and copy.size() == original.size():
		for i in original.size():
			check_same(copy[i], original[i], "%s/%d" % [path, i])
	else:
		check_eq(var_to_str(copy), var_to_str(original), path)


func test_every_property_of_every_class():
	var original := vary("WaryProfile")
	original.turn_speed = 90.5
	check_same(WaryProfile.from_ron(original.to_ron()), original, "")
	# A query holds one generator, so each of the others needs a query of its own.
	var types := Array(ClassDB.get_inheriters_from_class("Resource"))
	for generator in types.filter(func(it): return it.match("Wary*Generator")):
		var query := vary("WaryQuery")
		check_same(WaryQuery.from_ron(query.to_ron()), query, "")
	for type in types:
		if type.begins_with("Wary") and not type.match("*?D") and type not in NOT_IN_RON:
			check(type in _met, type)


func test_the_exported_values_of_a_script():
	var original := WaryTree.new()
	var task := Settings.new()
	original.root = task
	for key in VALUES:
		task.set(key, VALUES[key])
	task.numbers = [1.0, 0.1]
	task.tags = [&"a"]
	task.places = [Vector3.ONE]
	task.prices = {"key": 3}
	task.others = [TREE]
	var copy := WaryTree.from_ron(original.to_ron()).root
	for key in VALUES.keys() + ["numbers", "tags", "places", "prices", "others"]:
		check_eq(var_to_str(copy.get(key)), var_to_str(task.get(key)), key)


func test_values_of_any_type():
	var original := tree('SetKey(key: "k")')
	for value in [1, 1.0, 0.1, 1 << 62, INF, "", &"name", Transform3D(), {"x": 1}, TREE, [[]], {}]:
		original.root.value = value
		var copy = WaryTree.from_ron(original.to_ron()).root.value
		check_eq(copy, value)
		check(typeof(copy) == typeof(value) or value is StringName, var_to_str(value))


func test_what_ron_cannot_hold_is_reported():
	var original := tree('SetKey(key: "k")')
	original.root.value = Curve.new()
	expect_message(["root:SetKey/value", "no file of its own"])
	check_eq(original.to_ron(), "")
	expect_message(["WaryProfile.from_ron()", "line 1", "`sight_range`"])
	check_eq(WaryProfile.from_ron("(sight_rang: 1)"), null)


func test_a_script_that_does_not_fit_is_refused():
	var text := '(root: %s(script: "res://support/probes/settings.gd", properties: {"amount": %s}))'
	expect_message(["`amount` cannot be long"])
	check_eq(WaryTree.from_ron(text % ["Task", '"long"']), null)
	expect_message(["extends WaryTask. Write Task(...)"])
	check_eq(WaryTree.from_ron(text % ["Condition", 2]), null)

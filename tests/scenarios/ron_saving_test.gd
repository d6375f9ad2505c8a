extends "res://support/trees.gd"
## Saving a `.ron` file changes only what was edited, and loses nothing.

const RandomRon := preload("res://support/random_ron.gd")
const Elite := preload("res://support/probes/elite.gd")
const PATROL := """// Walks, and rests.
(
  root: Sequence(children: [
    // First.
    Wait(duration: 2), // Short.

    /* Second. */ Face(key: "goal"),
    Stay,
  ]),
)
"""


class OwnLoader:
	extends ResourceFormatLoader

	func _get_recognized_extensions() -> PackedStringArray:
		return ["ron"]

	func _handles_type(_type: StringName) -> bool:
		return true

	func _load(_path: String, _original: String, _threads: bool, _cache: int) -> Variant:
		return Gradient.new()


func fresh(path: String) -> Resource:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func saved(resource: Resource, path: String) -> String:
	check_eq(ResourceSaver.save(resource, path), OK)
	var bytes := FileAccess.get_file_as_bytes(path)
	return bytes.get_string_from_utf16() if bytes[0] == 0xFF else bytes.get_string_from_utf8()


func test_random_edits_to_random_files_read_back_with_their_comments():
	var path := scratch("random.ron")
	var lead := RegEx.create_from_string('(?s)lead(n\\d+);(?=.*?"(n\\d+)")')
	for seed_value in 300:
		var random := RandomRon.new(seed_value)
		var bytes := random.make_file()
		FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
		var edited: WaryTree = fresh(path)
		var original := saved(edited, scratch("copy.ron"))
		var about := "seed %d\n%s" % [seed_value, original]
		check(FileAccess.get_file_as_bytes(scratch("copy.ron")) == bytes, about)
		for round in 3:
			for edit in 1 + seed_value % 4:
				random.edit(edited)
			var text := saved(edited, path)
			var names := RandomRon.list_nodes(edited.root).map(func(it): return it.resource_name)
			var lost := []
			for owner in random.comments:
				for comment in random.comments[owner]:
					if text.count(comment) != int(not owner or owner in names):
						lost.append(comment)
			lost += lead.search_all(text).filter(func(it): return it.strings[1] != it.strings[2])
			if lost or not is_same_resource(fresh(path), edited):
				check(false, "%s became\n%s\nwith these astray: %s" % [about, text, lost])
				return
			check_eq(FileAccess.get_file_as_bytes(path)[0] == 0xFF, bytes[0] == 0xFF, about)
			check_eq(text.count("\r\n"), text.count("\n") if "\r" in original else 0, about)


func is_same_resource(a, b) -> bool:
	if a is Array and b is Array:
		return (
			a.size() == b.size()
			and range(a.size()).all(func(i): return is_same_resource(a[i], b[i]))
		)
	if not (a is Resource and b is Resource):
		return typeof(a) == typeof(b) and a == b
	var stored := {}
	for property in a.get_property_list() + b.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			stored[property.name] = true
	var is_same_at := func(field): return is_same_resource(a.get(field), b.get(field))
	return a.get_class() == b.get_class() and stored.keys().all(is_same_at)


func test_every_stock_file_is_saved_as_it_was():
	var copies := {}
	for folder in ["stock", "stock/queries"]:
		var files := Array(DirAccess.get_files_at("res://addons/wary/" + folder))
		for file in files.filter(func(it): return it.ends_with(".ron")):
			var text := FileAccess.get_file_as_string("res://addons/wary/%s/%s" % [folder, file])
			copies[write(folder.path_join(file), text)] = text
	check(copies.size() > 30)
	for path in copies:
		check_eq(saved(fresh(path), path), copies[path], path)


func test_an_edit_changes_only_its_own_text():
	var path := write("patrol.ron", PATROL)
	var patrol: WaryTree = fresh(path)
	patrol.root.children[0].duration = 3.5
	patrol.root.children[2].resource_name = "Rest"
	var expected := PATROL.replace("n: 2", "n: 3.5").replace("Stay", 'Stay(resource_name: "Rest")')
	check_eq(saved(patrol, path), expected)


func test_comments_move_with_their_node_and_come_back_with_it():
	var path := write("patrol.ron", PATROL)
	var patrol: WaryTree = fresh(path)
	var children: Array = patrol.root.children
	var wrapper := WaryInvert.new()
	wrapper.child = children[0]
	patrol.root.children = [children[1], wrapper]
	var expected := """// Walks, and rests.
(
  root: Sequence(children: [
    /* Second. */ Face(key: "goal"),
    Invert(
      // First.
      child: Wait(duration: 2), // Short.
    ),
  ]),
)
"""
	check_eq(saved(patrol, path), expected)
	patrol.root.children = [children[1]]
	check("First" not in saved(patrol, path))
	patrol.root.children = children
	check_eq(saved(patrol, path), PATROL.replace("Short.\n\n", "Short.\n"))


func test_a_resource_made_afresh_keeps_the_comments_of_the_file_it_replaces():
	var path := write("patrol.ron", PATROL)
	var other := WaryTree.from_ron(PATROL.replace("n: 2", "n: 4"))
	check_eq(saved(other, path), PATROL.replace("n: 2", "n: 4.0"))


func test_values_that_the_engine_converts_and_a_scripts_defaults_are_not_edits():
	var text := """(root: Score(curve: [[0,0], /* top */ [1,1]], child: Task(
	script: "%ssettings.gd",
	properties: (amount: 2, path: "A/B", tint: {"@variant": "Color(1,0,0,1)"}),
)))"""
	var path := write("typed.ron", text % PROBES)
	var typed: WaryTree = fresh(path)
	check_eq(saved(typed, path), text % PROBES)
	typed.root.child.tag = &"new"
	check_eq(saved(typed, path), (text % PROBES).replace('"}),', '"}, "tag": "new"),'))


func test_relative_paths_stay_relative_and_lead_to_the_same_files():
	var idle := load(write("ai/idle.ron", "(root: Stay)"))
	var other := load(write("ai/more/other.ron", "(root: Wait)"))
	var path := write(
		"ai/guard.ron", '(idle_tree: "./idle.ron", /* As is. */ patrol_tree: "idle.ron")'
	)
	var guard: WaryProfile = fresh(path)
	guard.patrol_tree = other
	check_eq(
		saved(guard, path), '(idle_tree: "./idle.ron", /* As is. */ patrol_tree: "more/other.ron")'
	)
	check_eq(
		saved(guard, scratch("ai/more/copy.ron")),
		'(idle_tree: "../idle.ron", /* As is. */ patrol_tree: "other.ron")'
	)
	check_eq(fresh(scratch("ai/more/copy.ron")).idle_tree, idle)
	guard.combat_tree = other
	check('combat_tree: "more/other.ron"' in saved(guard, path))


func test_a_script_its_variables_a_name_and_metadata_are_kept():
	var elite := Elite.new()
	elite.loot = 7
	elite.resource_name = '"Elite" [b]\n// ),'
	elite.resource_local_to_scene = true
	elite.set_meta("tint", Color.RED)
	elite.idle_tree = tree("Wait")
	elite.idle_tree.root.set_meta("_hidden", {a = [1]})
	elite.idle_tree.root.resource_name = "Nap"
	saved(elite, scratch("elite.ron"))
	for back in [fresh(scratch("elite.ron")), WaryProfile.from_ron(elite.to_ron())]:
		check_eq(
			[back.get_script(), back.loot, back.resource_name], [Elite, 7, elite.resource_name]
		)
		check(is_same_resource(back, elite))


func test_each_kind_of_file_is_known_by_a_name_alone():
	for kind in [WaryProfile, WaryTree, WaryBlackboardPlan, WaryStateChart, WaryQuery]:
		var named = kind.new()
		named.resource_name = "Named"
		saved(named, scratch("named.ron"))
		var back := fresh(scratch("named.ron"))
		check_eq([back.get_class(), back.resource_name], [named.get_class(), "Named"])


func test_a_node_in_a_file_of_its_own_stays_there():
	ResourceSaver.save(WaryWait.new(), scratch("wait.tres"))
	var linked := WaryTree.new()
	linked.root = load(scratch("wait.tres"))
	saved(linked, scratch("linked.ron"))
	check_eq(fresh(scratch("linked.ron")).root, linked.root)


func test_a_changed_file_reloads_a_scripts_variables_and_the_name():
	var text := '(resource_name: "%s", script: "%selite.gd", properties: {"loot": %d})'
	var elite := load(write("elite.ron", text % ["Old", PROBES, 2]))
	run("Stay")
	write("elite.ron", text % ["Newer", PROBES, 3])
	await seconds(0.5)
	check_eq([elite.resource_name, elite.loot], ["Newer", 3])


func test_what_cannot_be_written_fails_the_save_and_leaves_the_file():
	var path := write("guard.ron", "(sight_range: 9) // Mine.")
	var unsaved_script := GDScript.new()
	unsaved_script.source_code = "extends WaryProfile"
	unsaved_script.reload()
	var spoilers := {
		"portrait holds an object": func(it): it.portrait = Gradient.new(),
		"metadata owner holds an object": func(it): it.set_meta("owner", self),
		"script has no file": func(it): it.set_script(unsaved_script),
		"`duration` must be between": _give_negative_wait,
	}
	for problem in spoilers:
		var elite := Elite.new()
		spoilers[problem].call(elite)
		expect_message(["guard.ron was not saved", problem])
		check_eq(ResourceSaver.save(elite, path) == OK, false, problem)
		check_eq(FileAccess.get_file_as_string(path), "(sight_range: 9) // Mine.")


func _give_negative_wait(profile: WaryProfile) -> void:
	profile.idle_tree = tree("Wait")
	profile.idle_tree.root.duration = -1.0


func test_a_file_that_does_not_parse_is_not_overwritten():
	var path := write("patrol.ron", PATROL)
	var patrol := fresh(path)
	var spoilt := {"line 11": PATROL + "<<<<<<< HEAD", "`items`": "(items: [(price: 3)])"}
	for problem in spoilt:
		var text: String = spoilt[problem]
		write("patrol.ron", text)
		expect_message(["patrol.ron was not saved", problem])
		check_eq(ResourceSaver.save(patrol, path), ERR_FILE_CORRUPT)
		check_eq(FileAccess.get_file_as_string(path), text)
	write("patrol.ron", "\n")
	check_eq(saved(patrol, path), PATROL)


func test_a_games_own_files_are_left_to_its_loader():
	var loader := OwnLoader.new()
	ResourceLoader.add_resource_format_loader(loader)
	for text in ["(items: [(price: 3)])", "[1, 2]", "Orc(sight_range: 3)", "(faction: Orcs)", ""]:
		check(fresh(write("own.ron", text)) is Gradient, text)
	check(fresh(write("ours.ron", PATROL)) is WaryTree)
	expect_message(["Did you mean `Wait`?"])
	fresh(write("misspelt.ron", PATROL.replace("Wait", "Wiat")))
	ResourceLoader.remove_resource_format_loader(loader)

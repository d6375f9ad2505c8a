@tool
extends "res://support/tree_editing.gd"

const ODD := '[b]"a" \\ %s {0} [/url] \'*/ //'
const BRANCHES := """Selector(children: [
	Sequence(children: [Wait(node_comment: "Catch breath"), SetKey(key: "ammo", value: 6)]),
	Sequence(children: [Invert(child: MoveTo()), Stay(resource_name: "Out of ammo")]),
])"""


func _exit_tree():
	panel.find_bar.close()
	for document in panel.documents:
		for place in panel.Place.list(document.resource):
			panel.outline.folds.set_folded(place.node, false)
		panel.outline.folds.store(document)
	super()


func test_a_node_is_named_commented_on_and_disabled_in_undoable_steps():
	var tree := await open_root(BRANCHES)
	var texts := [tree.to_ron()]
	await select("root/0")
	await hit(KEY_F2)
	await type("Reload")
	await hit(KEY_ENTER)
	texts.append(tree.to_ron())
	check_eq(row("root/0").get_text(0), "Reload")
	check("Sequence" in row("root/0").get_tooltip_text(0))
	await hit(KEY_F2)
	await type("Mistake")
	await hit(KEY_ESCAPE)
	await hit(KEY_F2, KEY_MASK_SHIFT)
	await _comment("Two\nlines")
	texts.append(tree.to_ron())
	check(row("root/0").get_tooltip_text(0).begins_with("Two\nlines"))
	await select("root/0", "root/0/1", "root/1/1")
	await hit(KEY_K, KEY_MASK_CTRL)
	texts.append(tree.to_ron())
	check_eq(_left_out(), ["root/0", "root/0/0", "root/0/1", "root/1/1"])
	await command(["Enable"])
	check_eq(tree.to_ron(), texts[2])
	await check_history(tree, texts + [tree.to_ron()])


func test_what_is_left_out_is_dimmed_and_is_no_problem():
	var off := "SetKey(node_disabled: true)"
	var idle := 'Invert(child: Sequence(children: [%s], services: [LowHealth(key: "")]))' % off
	await open_root("Sequence(children: [%s, Subtree(tree: (root: %s)), SetKey()])" % [idle, off])
	check_eq(panel.problems.keys(), ["root/2"])
	check_eq(_left_out().size(), 5)
	check("all that it runs is disabled" in row("root/1").get_tooltip_text(0))
	var disabled := row("root/0/child/0")
	panel.outline.button_clicked.emit(disabled, 0, disabled.get_button_id(0, 0), MOUSE_BUTTON_LEFT)
	await ticks(2)
	check_eq([_left_out(), panel.problems.size()], [["root/1"], 3])


func test_names_and_comments_stay_text():
	var tree := await open_root("Sequence(children: [Wait()])")
	panel.commands.rename(tree.root, ODD + "\nnext")
	await command(["Comment…"])
	check_eq(panel._dialog.title, "Comment on " + ODD + " next")
	await _comment(ODD + "\n\tmore")
	check_eq(row("root").get_text(0), ODD + " next")
	check(row("root").get_tooltip_text(0).begins_with(ODD + "\n\tmore"))
	for shower in [panel.outline, panel.message, panel.menu, panel._dialog]:
		check(not shower.can_auto_translate(), str(shower))
	for file in ["odd.ron", "odd.tres"]:
		panel.save_as(SCRATCH.path_join(file))
		var root: Resource = reread(SCRATCH.path_join(file)).root
		check_eq([root.resource_name, root.node_comment], [ODD + "\nnext", ODD + "\n\tmore"])


func test_copies_and_replacements_keep_what_was_noted():
	var notes := 'resource_name: "Rest", node_comment: "Why", node_disabled: true'
	var tree := await open_root("Sequence(children: [Wait(%s)])" % notes)
	await edit(tree.root.children[0], "metadata/author", "Kim")
	check(is_marked(), "metadata is an edit")
	await select("root/0")
	await command(["Duplicate"])
	await command(["Copy"])
	await command(["Paste After"])
	await command(["Replace With", "Task", "Stay"])
	check_eq(tree.root.children.size(), 3)
	for node in tree.root.children:
		var noted := [node.resource_name, node.node_comment, node.node_disabled]
		check_eq(noted + [node.get_meta("author")], ["Rest", "Why", true, "Kim"])


func test_search_finds_names_classes_comments_settings_and_keys():
	await open_root(BRANCHES)
	var cases := {
		"out OF": ["root/1/1"],
		"stay": ["root/1/1"],
		"WaryInvert": ["root/1/0"],
		"breath": ["root/0/0"],
		"= 6": ["root/0/1"],
		"target_location": ["root/1/0/child"],
		"ammo": ["root/0/1", "root/1/1"],
		"[*(": [],
	}
	for words in cases:
		await select("root")
		await hit(KEY_F, KEY_MASK_CTRL)
		await type(words)
		check_eq(panel.find_bar.matches.map(func(place): return place.path), cases[words], words)
	await hit(KEY_ESCAPE)
	check(not panel.find_bar.visible and panel.outline.has_focus())


func test_search_steps_round_and_unfolds():
	var tree := await open_root(BRANCHES)
	row("root/1").collapsed = true
	panel.palette.search.grab_focus()
	await hit(KEY_F, KEY_MASK_CTRL)
	await type("ammo")
	check_eq([panel.find_bar.count.text, row("root/1").collapsed], ["1 of 2", true])
	await hit(KEY_ENTER)
	check_eq([inspected(), row("root/1").collapsed], [tree.root.children[1].children[1], false])
	await hit(KEY_ENTER)
	check_eq(panel.find_bar.count.text, "1 of 2")
	await hit(KEY_ENTER, KEY_MASK_SHIFT)
	check_eq(panel.find_bar.count.text, "2 of 2")
	await edit(tree.root.children[0].children[1], "key", &"shots")
	check_eq(panel.find_bar.count.text, "1 of 1")


func test_folding_follows_its_node():
	await open_root(BRANCHES)
	row("root/1").collapsed = true
	await select("root/1")
	await command(["Move Up"])
	check_eq(_folded(), ["root/0"])
	await command(["Cut"])
	await command(["Paste"])
	await command(["Replace With", "Composite", "Selector"])
	await command(["Wrap In", "Decorator", "Invert"])
	check_eq(_folded(), ["root/1/child"])
	for step in 4:
		await undo()
	check_eq(_folded(), ["root/0"])


func test_folding_is_remembered_for_the_file_as_it_is_saved():
	for file in ["folds.ron", "folds.tres"]:
		var path := SCRATCH.path_join(file)
		ResourceSaver.save(WaryTree.from_ron("(root: %s)" % BRANCHES), path)
		await open(path)
		await select("root/1")
		await command(["Move Up"])
		row("root/0").collapsed = true
		await _open_afresh(path)
		check_eq(_folded(), ["root/1"], "the move was not saved")
		check(not is_marked())
		await select("root/1")
		await command(["Move Up"])
		panel.save()
		await _open_afresh(path)
		check_eq(_folded(), ["root/0"])
		row("root/0").collapsed = false


func test_a_scripted_composite_is_in_the_palette_and_takes_children():
	write("take_turns.gd", "extends WaryComposite\n")
	var tree := await open_root("Wait()")
	await ticks(5)
	await select("root")
	await command(["Wrap In", "Composite", "Take Turns"])
	await add("stay")
	check_eq([tree.root.get_class(), tree.root.children.size()], ["WaryComposite", 2])
	check(
		panel.palette.get_kinds().all(func(kind): return kind.source or kind.title != "Composite")
	)


## As after a restart: no object or memory of the old one is left.
func _open_afresh(path: String):
	panel.document.resource.resource_path = ""
	panel.close(panel.document)
	panel.outline.folds._folded.clear()
	panel.outline.folds._addresses.clear()
	await open(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).resource_path)


func _comment(text: String):
	panel._dialog.field.text = text
	panel._dialog.get_ok_button().pressed.emit()
	await ticks(2)


func _paths_where(holds: Callable) -> Array:
	return panel.outline.places.map(func(place): return place.path).filter(holds)


func _left_out() -> Array:
	return _paths_where(func(path): return row(path).get_icon_modulate(0).a < 1.0)


func _folded() -> Array:
	return _paths_where(func(path): return row(path).collapsed)

@tool
extends "res://support/tree_editing.gd"


func test_the_unsaved_mark_follows_edits_undo_and_saving():
	var tree := await open_root("Wait()")
	check(not is_marked())
	await edit(tree.root, "duration", 2.0)
	check(is_marked())
	check("tree.ron" in plugin()._get_unsaved_status(""))
	await undo()
	check(not is_marked())
	await redo()
	await save()
	check(not is_marked())
	check_eq(plugin()._get_unsaved_status(""), "")
	check_eq(reread(tree.resource_path).root.duration, 2.0)


func test_a_file_that_was_only_looked_at_keeps_its_comments():
	var path := write("kept.ron", "// Mine.\n(root: Wait(duration: 2))")
	await open(path)
	await select("root")
	await save()
	check(FileAccess.get_file_as_string(path).begins_with("// Mine."))


func test_a_stock_tree_is_edited_only_as_a_copy():
	var stock := await open("res://addons/wary/stock/combat.ron")
	var text: String = stock.to_ron()
	await select("root/0")
	await press(panel.outline, KEY_DELETE)
	var menu: PopupMenu = panel.bar.stock.get_popup()
	panel.bar.stock.about_to_popup.emit()
	menu.index_pressed.emit(range(menu.item_count).map(menu.get_item_text).find("Combat"))
	check_eq(panel.document.resource.to_ron(), text)
	check_eq(panel.bar.list.text, "Untitled (*)")
	check_eq(panel.problems, {})
	await select("root/0")
	await command(["Delete"])
	check(panel.document.resource.to_ron() != text)
	check_eq(stock.to_ron(), text)


func test_a_tree_inside_another_file_is_saved_with_it():
	var path := write("guard.ron", "(sight_range: 9, idle_tree: (root: Wait()))")
	EditorInterface.edit_resource(load(path).idle_tree)
	await add("face")
	check_eq(panel.bar.list.text, "Built into guard.ron (*)")
	panel.save()
	check(not is_marked())
	check_eq([reread(path).sight_range, reread(path).idle_tree.root.children.size()], [9.0, 2])


func test_a_tree_inside_a_scene_is_saved_and_closed_with_it():
	var runner := WaryTreeRunner.new()
	runner.name = "Runner"
	runner.tree = WaryTree.from_ron("(root: Wait())")
	var scene := PackedScene.new()
	scene.pack(runner)
	runner.free()
	var path := SCRATCH + "/runner.tscn"
	ResourceSaver.save(scene, path)
	scene = null
	EditorInterface.open_scene_from_path(path)
	await ticks(5)
	EditorInterface.edit_resource(EditorInterface.get_edited_scene_root().tree)
	await add("face")
	check(is_marked())
	# A headless editor cannot draw the scene's thumbnail.
	allow_messages('Parameter "t" is null')
	panel.save()
	await ticks(2)
	check("WaryFace" in FileAccess.get_file_as_string(path))
	check(not is_marked())
	EditorInterface.close_scene()
	await ticks(2)
	check_eq(panel.documents, [])


func test_a_save_that_cannot_be_done_says_why_and_keeps_the_mark():
	var other := write("other.ron", "(root: Stay())")
	await open_root('Subtree(tree: "other.ron")')
	await add("wait")
	panel.save_as(other)
	check("cannot replace" in panel.message.text)
	panel.save_as(SCRATCH + "/tree.txt")
	check("no .tres or .ron" in panel.message.text)
	expect_message(["Cannot save file"])
	panel.save_as(SCRATCH + "/missing/tree.tres")
	check("cannot be written" in panel.message.text)
	check_eq(panel.bar.list.text, "tree.ron (*)")


func test_a_file_changed_as_text_is_shown_anew():
	var tree := await open(write("text.ron", "(root: Wait())"))
	# The editor tells files apart by whole seconds.
	OS.delay_msec(1100)
	FileAccess.open(tree.resource_path, FileAccess.WRITE).store_string(
		'// Mine.\n(root: Face(key: "a"))'
	)
	EditorInterface.get_resource_filesystem().scan_sources()
	await wait_for(func(): return row("root").get_text(0) == "Face", "the new text is shown")
	check(not is_marked())
	await save()
	check(FileAccess.get_file_as_string(tree.resource_path).begins_with("// Mine."))

@tool
extends "res://support/tree_editing.gd"

const THREE := "Sequence(children: [Wait(), Face(), Selector(children: [Stay()])])"


func test_a_tree_is_built_undone_redone_saved_and_reopened():
	panel.open_new()
	tool("tree").dock.make_visible()
	var tree: WaryTree = panel.document.resource
	var texts := [tree.to_ron()]
	for search in ["selector", "can see", "move to", "track"]:
		await add(search)
		texts.append(tree.to_ron())
	await select("root/0")
	await command(["Wrap In", "Decorator", "Cooldown"])
	texts.append(tree.to_ron())
	await edit(inspected(), "duration", 4.0)
	texts.append(tree.to_ron())
	await add("wait")
	texts.append(tree.to_ron())
	var move := "MoveTo(services: [TrackTarget()])"
	check_root(
		"Selector(children: [Cooldown(duration: 4, child: CanSee(child: %s)), Wait()])" % move
	)
	await check_history(tree, texts)
	for file in ["built.tres", "built.ron", "again.tres"]:
		panel.save_as(SCRATCH.path_join(file))
		check_eq(reread(SCRATCH.path_join(file)).to_ron(), texts[-1], file)
		check_eq(panel.bar.list.text, file)


func test_the_selected_node_is_in_the_inspector():
	var tree := await open_root(THREE)
	check(panel.is_visible_in_tree())
	await select("root/1")
	check_eq(inspected(), tree.root.children[1])
	await select("")
	check_eq(inspected(), tree)


func test_a_node_added_beside_a_lone_one_makes_a_sequence():
	await open_root("Wait()")
	await add("face")
	check_root("Sequence(children: [Wait(), Face()])")


func test_a_service_needs_a_node():
	await open_root("Wait()")
	await add("low health")
	check_root("Wait()")
	check("Select the node" in panel.message.text)


func test_pasted_and_duplicated_nodes_are_copies():
	var tree := await open_root(THREE)
	await select("root/0", "root/1")
	await press(panel.outline, KEY_C, true)
	await select("root/2")
	await press(panel.outline, KEY_V, true)
	tree.root.children[0].duration = 9.0
	var selector := "Selector(children: [Stay(), Wait(), Face()])"
	check_root("Sequence(children: [Wait(duration: 9), Face(), %s])" % selector)
	await select("root/2")
	await press(panel.outline, KEY_D, true)
	tree.root.children[2].children[1].duration = 9.0
	await select("root/0", "root/2")
	await press(panel.outline, KEY_DELETE)
	check_root("Sequence(children: [Face(), %s])" % selector)
	await command(["Paste"])
	check(tree.root.children[2] != tree.root.children[1].children[1], "each paste is a new copy")
	check(tree.root.children[2] not in panel.commands.clipboard)


func test_a_branch_is_cut_from_one_tree_and_pasted_in_another():
	await open_root(THREE)
	await select("root/2")
	await command(["Cut"])
	check_root("Sequence(children: [Wait(), Face()])")
	panel.open_new()
	await command(["Paste"])
	check_root("Selector(children: [Stay()])")


func test_dragging_reorders_and_reparents():
	var tree := await open_root(THREE)
	var texts := [tree.to_ron()]
	await drag(["root/0"], "root/1", 0.9)
	check_root("Sequence(children: [Face(), Wait(), Selector(children: [Stay()])])")
	texts.append(tree.to_ron())
	await drag(["root/0", "root/1"], "root/2", 0.5)
	check_root("Sequence(children: [Selector(children: [Stay(), Face(), Wait()])])")
	texts.append(tree.to_ron())
	await drag(["root/0/2"], "root/0", 0.1)
	check_root("Sequence(children: [Wait(), Selector(children: [Stay(), Face()])])")
	await check_history(tree, texts + [tree.to_ron()])


func test_a_branch_cannot_be_dropped_in_itself_or_in_a_task():
	await open_root(THREE)
	check(not await drag(["root/2"], "root/2/0", 0.9))
	check(not await drag(["root/2"], "root/0", 0.5))
	check_root(THREE)


func test_weights_follow_their_children():
	await open_root("RandomSelector(weights: [5, 7], children: [Wait(), Face(), Stay()])")
	await select("root/0")
	await command(["Move Down"])
	check_root("RandomSelector(weights: [7, 5, 1], children: [Face(), Wait(), Stay()])")
	await command(["Delete"])
	check_root("RandomSelector(weights: [7, 1], children: [Face(), Stay()])")


func test_replacing_keeps_children_and_settings_and_unwrapping_keeps_children():
	await open_root("Delay(duration: 3, child: Sequence(children: [Wait(), Face()]))")
	await select("root/child")
	await command(["Replace With", "Task", "Stay"])
	check("takes no children" in panel.message.text)
	await command(["Replace With", "Composite", "Parallel"])
	await select("root")
	await command(["Replace With", "Decorator", "Time Limit"])
	check_root("TimeLimit(duration: 3, child: Parallel(children: [Wait(), Face()]))")
	await command(["Unwrap"])
	check_root("Parallel(children: [Wait(), Face()])")


func test_a_branch_is_extracted_as_a_subtree():
	var tree := await open_root(THREE)
	await select("root/2")
	panel.commands.extract(panel.outline.get_target(), tree.resource_path)
	check("another name" in panel.message.text)
	var path := SCRATCH + "/branch.ron"
	panel.commands.extract(panel.outline.get_target(), path)
	check_root('Sequence(children: [Wait(), Face(), Subtree(tree: "%s")])' % path)
	check_eq(reread(path).root.children[0].get_class(), "WaryStay")
	panel.outline.item_activated.emit()
	await ticks(2)
	check_eq(panel.document.get_file(), path)
	await undo()
	check_eq(tree.root.children[2].get_class(), "WarySelector")


func test_a_file_of_a_tree_is_dropped_as_a_subtree():
	var other := write("other.ron", "(root: Stay())")
	await open_root("Sequence(children: [Wait()])")
	check(await drop({type = "files", files = [other]}, "root/0", 0.1))
	check_root('Sequence(children: [Subtree(tree: "%s"), Wait()])' % other)

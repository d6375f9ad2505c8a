@tool
extends "res://support/tree_editing.gd"

const TreeView := preload("res://addons/wary/editor/tree/tree_view.gd")


func test_every_problem_is_on_its_own_node():
	var nodes := 'Invert(), Wait(), SetKey(services: [LowHealth(key: "")]), Face(key: "alert_level")'
	var tree := await open_root("Sequence(children: [%s])" % nodes)
	check_eq(panel.problems.keys(), ["root/0", "root/2", "root/2/services[0]", "root/3"])
	check(row("root/0").get_tooltip_text(0).begins_with("child is missing."))
	check(row("root/2/services[0]").get_tooltip_text(0).begins_with("key is empty."))
	check_eq(row("root/1").get_button_count(0), 0)
	check_eq(row("root/2").get_button_count(0), 1)
	await edit(tree.root.children[2], "key", &"ammo")
	check_eq(row("root/2").get_button_count(0), 0)


func test_a_tree_that_holds_itself_or_nothing_is_shown():
	var tree := await open_root("Sequence(children: [Wait()])")
	await edit(tree.root, "children", [tree.root])
	check("contains itself" in panel.problems[""])
	await edit(tree.root, "children", [null])
	check_eq(panel.problems.keys(), ["root/0"])
	await select("root/0")
	await command(["Replace With", "Task", "Stay"])
	check_root("Sequence(children: [Stay()])")


func test_rows_summarise_their_settings():
	var cases := {
		"Wait(duration: 2.5)": "2.5 s",
		'Wait(duration_key: "patience")': "duration ← patience",
		'MoveTo(key: "goal", speed: 3)': "goal  ·  speed 3 m/s",
		'KeyCondition(key: "ammo", comparison: Less, value: 2, abort: Both)':
		"ammo < 2  ·  abort both",
		'SetKey(key: "mood", value: "calm")': 'mood = "calm"',
		"Stay()": "",
	}
	await open_root("Sequence(children: [%s, CanSee(negate: true)])" % ", ".join(cases.keys()))
	for index in cases.size():
		check_eq(panel.outline._settings["root/%d" % index], cases.values()[index])
	check_eq(row("root/%d" % cases.size()).get_text(0), "Not Can See")


func test_each_built_in_node_is_in_the_palette_with_help_and_can_be_added():
	await open_root("Sequence(children: [Wait()])")
	var kinds: Array = panel.palette.get_kinds().filter(func(kind): return not kind.source)
	check(kinds.size() > 50)
	for kind in kinds:
		check(kind.help and kind.get_icon(), kind.type)
		await select("root")
		await add(kind.title)
		check_eq(inspected().get_class(), kind.type)
		await undo()


func test_the_projects_scripts_are_in_the_palette():
	var source := "extends WaryTask\n## Fills the gun.\n\n@export var rounds := 6\n"
	var path := write("reload_gun.gd", source)
	write("quick_reload.gd", 'extends "reload_gun.gd"\n')
	write("is_night.gd", "class_name NightCheck\nextends WaryCondition\n")
	write("is_midnight.gd", "extends NightCheck\n")
	write("base_sniff.gd", "@abstract\nextends WaryService\n")
	var tree := await open_root("Sequence(children: [Wait()])")
	await ticks(5)
	var found := {}
	for kind in panel.palette.get_kinds():
		if kind.source and kind.source.resource_path.begins_with(SCRATCH):
			found[kind.title] = kind.role
	var conditions := {"Night Check": "Condition", "Is Midnight": "Condition"}
	check_eq(found, conditions.merged({"Reload Gun": "Task", "Quick Reload": "Task"}))
	await add("fills the gun")
	await edit(inspected(), "rounds", 3)
	check_eq(panel.outline._settings["root/1"], "rounds 3")
	await command(["Duplicate"])
	var task := 'Task(script: "%s", properties: {"rounds": 3})' % path
	check_root("Sequence(children: [Wait(), %s, %s])" % [task, task])
	check_eq(panel.problems, {})
	panel.save()
	check_eq(reread(tree.resource_path).root.children[2].rounds, 3)


func test_the_view_lights_up_a_running_branch():
	var view := TreeView.new()
	view.shows_subtrees = true
	add_child(view)
	var subtree := "Subtree(tree: (root: Repeat(child: Wait())))"
	view.show_tree(WaryTree.from_ron("(root: Selector(children: [Stay(), %s]))" % subtree))
	var lit := func():
		var is_lit := func(place): return view.row_at(place.path).get_custom_bg_color(0).g > 0.0
		return view.places.filter(is_lit).map(func(place): return place.path)
	view.highlight(["root:Selector/1:Subtree/root:Repeat"])
	check_eq(lit.call(), ["root", "root/1", "root/1/root"])
	view.highlight_indices([2, 99])
	check_eq(lit.call(), ["root", "root/0"])


func test_a_likely_mistake_is_a_warning_on_its_row():
	var tree := await open_root(
		'Sequence(children: [MoveTo(key: "stimulus_locaton"), HasTarget(abort: Self)])'
	)
	check("`stimulus_location`" in row("root/0").get_tooltip_text(0))
	check("abort" in row("root/1").get_button_tooltip_text(0, 0))
	check_eq(panel.problems, {})
	await edit(tree.root.children[0], "key", &"stimulus_location")
	check_eq(row("root/0").get_button_count(0), 0)
	await undo()
	check_eq(row("root/0").get_button_count(0), 1)

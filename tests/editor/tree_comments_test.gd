@tool
extends "res://support/tree_editing.gd"

const TEXT := """// Header.
(
    root: Sequence(children: [
        // About waiting.
        Wait(duration: 2), // Two seconds.
        /* About the branch. */
        Selector(children: [
            // About facing.
            Face(key: "a"),
        ]),
        // About staying.
        Stay(),
    ]),
)
"""
const COMMENTS := [
	"// Header.",
	"// About waiting.",
	"// Two seconds.",
	"/* About the branch. */",
	"// About facing.",
	"// About staying.",
]


func test_comments_stay_with_their_nodes_through_each_command():
	var edits := [
		["root/0", [["Move Down"]]],
		["root/1", [["Move Up"]]],
		["root/0", [["Wrap In", "Decorator", "Invert"]]],
		["root/1", [["Wrap In", "Composite", "Sequence"]]],
		["root/0", [["Cut"], ["Paste"]]],
		["root/1", [["Cut"], ["Paste"]]],
		["root/1", [["Replace With", "Composite", "Sequence"]]],
		["root/0", [["Replace With", "Task", "Face"]]],
		["root/2", [["Disable"]]],
	]
	for index in edits.size():
		var tree := await open(write("tree%d.ron" % index, TEXT))
		await select(edits[index][0])
		for texts in edits[index][1]:
			await command(texts)
		await save()
		var saved := FileAccess.get_file_as_string(tree.resource_path)
		check(saved != TEXT and not is_marked())
		check_eq(COMMENTS.filter(func(text): return saved.count(text) != 1), [], saved)
		check_eq(reread(tree.resource_path).to_ron(), tree.to_ron())
		check(RegEx.create_from_string("About facing.\\s+Face").search(saved) != null, saved)
		if index < 6:
			var waiting := RegEx.create_from_string("About waiting.\\s+(child: )?Wait")
			check(waiting.search(saved) != null, saved)


func test_comments_go_with_copies_into_other_files():
	await open(write("tree.ron", TEXT))
	await select("root/1")
	panel.commands.extract(panel.outline.get_target(), SCRATCH + "/branch.ron")
	check("// About facing." in FileAccess.get_file_as_string(SCRATCH + "/branch.ron"))
	await undo()
	panel.save_as(SCRATCH + "/again.ron")
	check_eq(FileAccess.get_file_as_string(SCRATCH + "/again.ron"), TEXT)
	panel.open_new(panel.document.resource)
	panel.save_as(SCRATCH + "/copy.ron")
	check_eq(FileAccess.get_file_as_string(SCRATCH + "/copy.ron"), TEXT)


func test_a_copy_of_a_stock_tree_has_its_comments_and_finds_its_subtrees():
	var stock := "res://addons/wary/stock/combat.ron"
	panel.open_new(load(stock))
	panel.save_as(SCRATCH + "/mine.ron")
	var saved := FileAccess.get_file_as_string(SCRATCH + "/mine.ron")
	check_eq(saved.count("// "), FileAccess.get_file_as_string(stock).count("// "))
	check_eq(reread(SCRATCH + "/mine.ron").to_ron(), load(stock).to_ron())


func test_comments_that_were_changed_on_disk_are_the_ones_that_are_saved():
	var tree := await open(write("tree.ron", TEXT))
	var changed := TEXT.replace("Header", "Title").replace("About", "On")
	FileAccess.open(tree.resource_path, FileAccess.WRITE).store_string(changed)
	EditorInterface.get_resource_filesystem().resources_reload.emit([tree.resource_path])
	await edit(tree.root.children[1].children[0], "key", &"b")
	await save()
	check_eq(FileAccess.get_file_as_string(tree.resource_path), changed.replace('"a"', '"b"'))

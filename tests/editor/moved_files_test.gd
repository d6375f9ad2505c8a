@tool
extends "res://support/editing.gd"
## Moving files in the FileSystem dock.

const GUARD := '// Mine.\n(idle_tree: "%s", /* Here. */ patrol_tree: "%s")\n'
const TREE := '(root: Task(script: "%s", metadata: {"plan": {"@resource": "%s"}}))'


func at(file: String) -> String:
	return SCRATCH + "/" + file


func text_of(file: String) -> String:
	return FileAccess.get_file_as_string(at(file))


func set_up() -> void:
	DirAccess.make_dir_recursive_absolute(at("ai"))
	DirAccess.make_dir_recursive_absolute(at("other"))
	EditorInterface.get_resource_filesystem().scan()
	await settle()
	write("ai/task.gd", "extends WaryTask\n")
	write("ai/plan.ron", "(keys: [])")
	write("ai/idle.ron", TREE % ["task.gd", "plan.ron"])
	write("guard.ron", GUARD % ["ai/idle.ron", at("ai/idle.ron")])


func settle() -> void:
	await ticks(5)
	var files := EditorInterface.get_resource_filesystem()
	await wait_for(func(): return not files.is_scanning(), "the editor has scanned its files")
	await ticks(5)


## Chooses from the dock's menu for a file or a folder, and returns the dialog that this opens.
func choose(path: String, command: String, dialog_class: String) -> Window:
	var dock := EditorInterface.get_file_system_dock()
	dock.navigate_to_path(at(path))
	await ticks(2)
	var files: Tree = dock.find_children("*", "Tree", true, false).filter(_is_file_tree)[0]
	var menu: PopupMenu = _open_menu(dock, files)
	for index in menu.item_count:
		if menu.get_item_text(index).begins_with(command):
			menu.id_pressed.emit(menu.get_item_id(index))
	menu.hide()
	var dialog: Window = dock.find_children("*", dialog_class, true, false)[0]
	dialog.hide()
	return dialog


func move(path: String, folder: String) -> void:
	var dialog := await choose(path, "Move/Duplicate", "EditorDirDialog")
	dialog.emit_signal(&"move_pressed", at(folder))
	await settle()


func _is_file_tree(files: Tree) -> bool:
	return files.get_selected() and str(files.get_selected().get_metadata(0)).begins_with("res:")


func _open_menu(dock: Node, files: Tree) -> PopupMenu:
	files.item_mouse_selected.emit(Vector2.ZERO, MOUSE_BUTTON_RIGHT)
	return dock.find_children("*", "PopupMenu", true, false).filter(func(it): return it.visible)[0]


func test_the_dock_lists_the_files_that_name_one():
	await set_up()
	for file in ["ai/plan.ron", "ai/task.gd"]:
		var dialog := await choose(file, "View Owners", "DependencyEditorOwners")
		var list: ItemList = dialog.find_children("*", "ItemList", true, false)[0]
		check_eq(range(list.item_count).map(list.get_item_text), [at("ai/idle.ron")], file)


func test_moving_a_file_updates_those_that_name_it_and_its_own_relative_paths():
	await set_up()
	await move("ai/idle.ron", "other")
	check_eq(text_of("guard.ron"), GUARD % ["other/idle.ron", at("other/idle.ron")])
	check_eq(text_of("other/idle.ron"), TREE % ["../ai/task.gd", "../ai/plan.ron"])
	await move("ai/task.gd", "other")
	await move("ai/plan.ron", "")
	check_eq(text_of("other/idle.ron"), TREE % ["task.gd", "../plan.ron"])
	check(reread(at("guard.ron")).idle_tree.root is WaryTask)


func test_moving_a_folder_leaves_the_paths_within_it():
	await set_up()
	# Godot says this here for each file in the folder, the script too.
	allow_messages("unique_ids.has")
	await move("ai/", "other")
	check_eq(text_of("guard.ron"), GUARD % ["other/ai/idle.ron", at("other/ai/idle.ron")])
	check_eq(text_of("other/ai/idle.ron"), TREE % ["task.gd", "plan.ron"])

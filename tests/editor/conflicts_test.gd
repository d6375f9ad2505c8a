@tool
extends "res://support/tree_editing.gd"

## A file's class and text, the path from it to a number, and what that is on disk at first.
const KINDS := [
	["WaryTree", "(root: Wait(duration: 11))", "root", "duration"],
	["WaryStateChart", "(services: [LowHealth(interval: 11)])", "services", "interval"],
	["WaryBlackboardPlan", '(keys: [(name: "a", value: 11.0)])', "keys", "value"],
	["WaryQuery", "(claim_radius: 11)", "", "claim_radius"],
	["WaryProfile", "(sight_range: 11)", "", "sight_range"],
]

var _case: Array = KINDS[0]
var _file: Resource


func _exit_tree():
	if tool("files").dialog:
		tool("files").dialog.hide()
	super()


func test_a_reload_over_edits_asks_and_either_version_can_be_kept():
	for extension in ["ron", "tres"]:
		for kind in KINDS:
			await _open_and_edit(kind, extension)
			_change_on_disk("11", "33")
			await _notice()
			check_eq(_versions(), [22.0, 33.0], _file.resource_path)
			await _answer("Keep the File on Disk")
			check_eq(_versions(), [33.0, 33.0])
			await undo()
			check_eq(_versions(), [22.0, 33.0])
			_change_on_disk("33", "44")
			await _notice()
			await _answer("Keep My Edits")
			check_eq(_versions(), [22.0, 22.0])
			check_eq(plugin()._get_unsaved_status(""), "")


func test_saving_before_the_editor_has_noticed_loses_neither():
	for extension in ["ron", "tres"]:
		for kind in KINDS:
			await _open_and_edit(kind, extension)
			_change_on_disk("11", "33")
			await save()
			await _answer("Decide Later")
			check_eq(_versions(), [22.0, 33.0], _file.resource_path)
			check(_file.resource_path in plugin()._get_unsaved_status(""))
			await save()
			await _answer("Keep My Edits")
			check_eq(_versions(), [22.0, 22.0])


func test_a_part_that_was_read_again_is_saved_when_edited():
	await _open_and_edit(KINDS[2], "tres")
	_change_on_disk("11", "33")
	await _notice()
	await _answer("Keep the File on Disk")
	await edit(_file.keys[0], "value", 44.0)
	await save()
	check_eq(_versions(), [44.0, 44.0])


func test_the_panels_save_button_asks_too_even_after_a_scan_of_classes():
	write("some_class.gd", "class_name SomeClass\nextends Node\n")
	await _open_and_edit(KINDS[0], "tres")
	_change_on_disk("11", "33")
	panel.save()
	check("changed on disk" in panel.message.text)
	await _answer("Decide Later")
	write("other_class.gd", "class_name OtherClass\nextends Node\n")
	await ticks(5)
	ResourceSaver.save(_file)
	await _answer("Decide Later")
	check_eq([_versions(), is_marked()], [[22.0, 33.0], true])
	panel.save_as(SCRATCH + "/mine.tres")
	check_eq([_versions(), is_marked()], [[22.0, 22.0], false])
	check_eq(plugin()._get_unsaved_status(""), "")


func test_an_answer_is_only_about_the_version_that_was_asked_about():
	await _open_and_edit(KINDS[0], "ron")
	_change_on_disk("11", "33")
	await _notice()
	_change_on_disk("33", "44")
	await _answer("Keep My Edits")
	check_eq(_versions(), [22.0, 44.0])
	await _answer("Keep the File on Disk")
	check_eq([_versions(), is_marked()], [[44.0, 44.0], false])


func test_nothing_is_asked_when_nothing_would_be_lost():
	await _open_and_edit(KINDS[0], "ron")
	OS.delay_msec(1100)
	_change_on_disk("11", "11")
	await _notice()
	check_eq([_versions(), is_marked()], [[22.0, 11.0], true], "only touched")
	await undo()
	_change_on_disk("11", "33")
	await save()
	check_eq([_versions(), is_marked()], [[33.0, 33.0], false], "the edit was undone")
	check(not tool("files").dialog)


func test_edits_to_a_file_that_was_only_touched_are_still_saved():
	await _open_and_edit(KINDS[4], "ron")
	OS.delay_msec(1100)
	_change_on_disk("11", "11")
	await _notice()
	await save()
	check_eq(_versions(), [22.0, 22.0])


func test_a_file_that_does_not_parse_is_not_overwritten():
	for fragment in ["scratch/", "Failed loading", "Parse Error", "error != OK"]:
		allow_messages(fragment)
	for extension in ["ron", "tres"]:
		await _open_and_edit(KINDS[0], extension)
		var path := _file.resource_path
		_change_on_disk("11", "<<<<<<< HEAD")
		var broken := FileAccess.get_file_as_string(path)
		await _notice()
		check("does not parse" in tool("files").dialog.dialog_text)
		await _answer("OK")
		await save()
		await _answer("OK")
		panel.save()
		check("does not parse" in panel.message.text and is_marked())
		await _answer("OK")
		panel.save_as(SCRATCH.path_join("other." + extension))
		check_eq(_versions(), [22.0, 22.0])
		panel.save_as(path)
		check("does not parse" in panel.message.text)
		check_eq(FileAccess.get_file_as_string(path), broken)


func test_quitting_asks_about_what_was_edited_only_in_the_inspector():
	await _open_and_edit(KINDS[4], "ron")
	_change_on_disk("11", "33")
	# As Save & Quit does.
	plugin()._save_external_data()
	check(_file.resource_path in plugin()._get_unsaved_status(""))
	await _answer("Keep My Edits")
	check_eq([_versions(), plugin()._get_unsaved_status("")], [[22.0, 22.0], ""])


func _open_and_edit(kind: Array, extension: String):
	_case = kind
	# The inspector's history keeps the parts of an earlier test's file loaded.
	var path := SCRATCH.path_join("%s%d.%s" % [kind[0], Time.get_ticks_usec(), extension])
	ResourceSaver.save(ClassDB.class_call_static(kind[0], "from_ron", kind[1]), path)
	_file = await open(path)
	await edit(_part_of(_file), kind[3], 22.0)


func _part_of(file: Resource) -> Resource:
	var part = file.get(_case[2]) if _case[2] else file
	return part[0] if part is Array else part


## The number in the editor, and on disk.
func _versions() -> Array:
	var on_disk: Resource = tool("files").DiskFile.read(_file.resource_path)
	return [_file, on_disk].map(func(file): return _part_of(file).get(_case[3]))


func _change_on_disk(old: String, new: String):
	var text := FileAccess.get_file_as_string(_file.resource_path)
	text = RegEx.create_from_string("(?<= )%s\\b" % old).sub(text, new)
	FileAccess.open(_file.resource_path, FileAccess.WRITE).store_string(text)


## What a scan does, without the wait for the clock to show another second.
func _notice():
	EditorInterface.get_resource_filesystem().resources_reload.emit([_file.resource_path])
	await ticks(3)


func _answer(text: String):
	await ticks(2)
	var dialog = tool("files").dialog
	check(dialog and dialog.visible, "the user is asked about " + _file.resource_path)
	for button in dialog.find_children("*", "Button", true, false) if dialog else []:
		if button.text == text and button.visible:
			button.pressed.emit()
	await ticks(3)


func test_the_inspector_leaves_a_node_that_a_reload_has_replaced():
	_file = await open_root("Wait(duration: 11)")
	await select("root")
	check_eq(inspected(), _file.root)
	_change_on_disk("11", "33")
	await _notice()
	check_eq([inspected(), _file.root.duration], [_file, 33.0])


func test_a_scan_that_reports_an_unchanged_file_asks_nothing():
	for kind in KINDS:
		await _open_and_edit(kind, "ron")
		await _notice()
		check(not tool("files").dialog)
		await save()
		check_eq(_versions(), [22.0, 22.0])

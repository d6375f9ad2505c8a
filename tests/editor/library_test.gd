@tool
extends "res://support/levels.gd"


func test_the_editor_survives_a_new_library():
	await in_both(
		func():
			stage.bake(20.0)
			var path: Node = stage.route([Vector2(-4, 0), Vector2(4, 0)])
			stage.guard(Vector2.ZERO, {sight_range = 8.0}).patrol_path = path
			await open()
			await select(first("WaryAgent"))
			_replace_library()
			# The editor looks for new libraries when its window regains the focus.
			get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
			await ticks(30)
			await drag("Sight Range", Vector2(6, 0))
			await edit(first("WaryPatrolPath"), "position", stage.at(Vector2(1, 0)))
			await save()
			check("sight_range = 6.0" in FileAccess.get_file_as_string(scene.scene_file_path))
			check_eq(first("WaryAgent").patrol_path, first("WaryPatrolPath"))
	)


# As a build does: a new file takes the old one's name.
func _replace_library() -> void:
	var manifest := ConfigFile.new()
	manifest.load("res://addons/wary/wary.gdextension")
	for key in manifest.get_section_keys("libraries"):
		if Array(key.split(".")).all(OS.has_feature):
			var path := "res://addons/wary/" + str(manifest.get_value("libraries", key))
			# Files' times are compared in whole seconds.
			OS.delay_msec(1100)
			check_eq(DirAccess.copy_absolute(path, path + ".new"), OK)
			check_eq(DirAccess.rename_absolute(path, path + ".old"), OK)
			check_eq(DirAccess.rename_absolute(path + ".new", path), OK)
			DirAccess.remove_absolute(path + ".old")

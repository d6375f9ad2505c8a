extends "res://support/save_stages.gd"
## Saves in files, and their size.

var path := "user://save_files_%d.save" % OS.get_process_id()


func _exit_tree():
	DirAccess.remove_absolute(path)


func test_a_save_that_fails_keeps_the_old_file():
	var story := func():
		stage.bake()
		var body := place(enemy(), Vector2.ZERO)
		for health in [70, 60]:
			body.get_health().health = health
			check_eq(Wary.save_to_file(stage, path), OK)
		var good := FileAccess.get_file_as_bytes(path)
		check_eq(good, Wary.save_state(stage))
		check(not FileAccess.file_exists(path + ".tmp"))
		body.get_health().health = 50

		allow_messages("any older save there is kept")
		DirAccess.make_dir_absolute(path + ".tmp")
		check(Wary.save_to_file(stage, path) != OK, "the temporary file cannot be made")
		DirAccess.remove_absolute(path + ".tmp")
		check(Wary.save_to_file(stage, path + ".missing/slot.save") != OK, "there is no folder")

		allow_messages("entering or leaving the tree")
		var errors := []
		var on_exit := func(): errors.append(Wary.save_to_file(stage, path))
		stage.tree_exiting.connect(on_exit, CONNECT_ONE_SHOT)
		remove_child(stage)
		add_child(stage)
		check_eq(errors, [ERR_UNAVAILABLE])
		check_eq(FileAccess.get_file_as_bytes(path), good)
		check_eq(Wary.load_from_file(stage, path), OK)
		check_eq(body.get_health().health, 60.0)
	await both(story)


func test_a_bad_file_is_refused_by_its_name():
	await restart(false)
	place(enemy(), Vector2.ZERO)
	check_eq(Wary.load_from_file(stage, path), ERR_FILE_NOT_FOUND)
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(Wary.save_state(stage).slice(0, -1))
	file.flush()
	expect_message([path, "changes nothing", "cut short"])
	check_eq(Wary.load_from_file(stage, path), ERR_FILE_CORRUPT)
	file.resize(65 << 20)
	file.close()
	expect_message([path, "over 64 MiB"])
	check_eq(Wary.load_from_file(stage, path), ERR_OUT_OF_MEMORY)


func test_a_save_of_one_patrolling_guard_is_at_most_a_kibibyte():
	var story := func():
		stage.wall(Rect2(3.3, -6.1, 2, 9))
		stage.bake()
		var body := place(enemy(), Vector2(0.37, 1.21))
		body.patrol_path = stage.route([Vector2(0.37, 1.21), Vector2(9.3, -2.7), Vector2(4.1, 8.9)])
		var largest := 0
		for tick in 1500:
			await ticks(1)
			largest = maxi(largest, Wary.save_state(stage).size())
		check_eq(body.get_agent().get_state(), Wary.STATE_PATROL)
		check(largest <= 1024, "%d bytes" % largest)
	await both(story)

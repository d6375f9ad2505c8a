extends SceneTree
## Runs the workload named after `--`.

const Workload := preload("res://bench/workload.gd")


func _initialize():
	var title := OS.get_cmdline_user_args()[0]
	var workload: Workload = load("res://bench/workloads/%s.gd" % title).new()
	print("%s: %s" % [title, workload.description])
	print("  %s; Godot %s" % [OS.get_processor_name(), Engine.get_version_info().string])
	root.add_child(workload)
	await physics_frame
	await workload.run()
	quit()

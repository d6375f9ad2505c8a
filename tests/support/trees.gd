extends "res://support/set.gd"
## A scenario with builders for trees. In their RON, `<name>` is a script task that keeps a diary.

const Diary := preload("res://support/probes/diary.gd")
const PROBES := "res://support/probes/"

var diary := Diary.lines
## By diary line, such as "a tick": a function of the context. Its result is the script's.
var cues := Diary.cues
var _folder := ""


func _notification(what):
	if what == NOTIFICATION_EXIT_TREE:
		cues.clear()
	if what == NOTIFICATION_ENTER_TREE:
		diary.clear()
	if what == NOTIFICATION_PREDELETE and _folder:
		_remove(_folder)


## The RON of a Task, Condition, Decorator or Service that keeps the diary.
func probe(kind: String, label: String, fields := "") -> String:
	var parts := [kind, PROBES, kind.to_lower(), label, fields]
	return '%s(script: "%s%s.gd", properties: {"label": "%s"}, %s)' % parts


func expand(ron: String) -> String:
	return RegEx.create_from_string("<(\\w+)>").sub(ron, probe("Task", "$1"), true)


func tree(root: String) -> WaryTree:
	return WaryTree.from_ron(expand("(root: %s)" % root))


func chart(fields: String) -> WaryStateChart:
	return WaryStateChart.from_ron(expand("(%s)" % fields))


## Runs a tree, or the RON of its root, once: on `body`, or else on a new plain node.
func run(what, keys := {}, body: Node = null) -> WaryTreeRunner:
	var runner := WaryTreeRunner.new()
	runner.tree = tree(what) if what is String else what
	runner.repeat = false
	if not body:
		body = Node.new()
		add_child(body)
	body.add_child(runner)
	for key in keys:
		runner.get_blackboard().set_value(key, keys[key])
	return runner


## How a runner's tree next ends.
func ending(runner: WaryTreeRunner, timeout := 1.0) -> int:
	var ends := record(runner.finished)
	await until(func(): return not ends.is_empty(), timeout)
	return ends[0][0] if ends else Wary.RUNNING


func check_ends(runner: WaryTreeRunner, status: int, after := 0.0, tolerance := 0.04) -> void:
	var start := Engine.get_physics_frames()
	var text := runner.tree.to_ron()
	check_eq(await ending(runner, after + tolerance + 1), status, text)
	var taken := float(Engine.get_physics_frames() - start) / Engine.physics_ticks_per_second
	check_near(taken, after, tolerance, text)


## The diary without its ticks and checks.
func story() -> Array:
	return diary.filter(func(line): return not line.ends_with("tick") and not "check" in line)


## A path in a folder that is this test's own, and goes with it.
func scratch(file: String) -> String:
	if not _folder:
		_folder = "user://test_%d_%d" % [OS.get_process_id(), get_instance_id()]
		DirAccess.make_dir_absolute(_folder)
	return _folder.path_join(file)


func write(file: String, text: String) -> String:
	DirAccess.make_dir_recursive_absolute(scratch(file).get_base_dir())
	FileAccess.open(scratch(file), FileAccess.WRITE).store_string(expand(text))
	return scratch(file)


static func _remove(folder: String) -> void:
	for inner in DirAccess.get_directories_at(folder):
		_remove(folder.path_join(inner))
	for file in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(file))
	DirAccess.remove_absolute(folder)

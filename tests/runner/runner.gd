@tool
extends SceneTree
## Runs the tests that a plan file lists, one `<topic>::<method>` a line. For `cargo xtask test`
## it marks each test's start, failures and end, so that a crash or hang has an owner.

const Scenario := preload("res://runner/scenario.gd")
const Verdict := preload("res://runner/verdict.gd")

## Half an hour of simulated time, which a test that awaits in vain uses up in moments.
const FRAME_LIMIT := 30 * 60 * 60

var _ticks_per_second := Engine.physics_ticks_per_second


func _initialize():
	await _start_up()
	var plan := FileAccess.get_file_as_string("res://" + OS.get_cmdline_user_args()[0])
	for test in plan.split("\n", false):
		# Tests start, as they resume, just before a tick: `ticks(1)` is then exactly one tick.
		await physics_frame
		print("@runner start")
		await _run(test.get_slice("::", 0), test.get_slice("::", 1))
		print("@runner end")
	quit()


func _start_up():
	pass


func _path_of(topic: String) -> String:
	return "res://scenarios/%s_test.gd" % topic


func _run(topic: String, method: String):
	var path := _path_of(topic)
	var verdict := Verdict.new(path)
	var old_orphans := Node.get_orphan_node_ids()
	OS.add_logger(verdict)
	var script: GDScript = load(path)
	var scenario = script.new() if script and script.can_instantiate() else null
	if scenario is Scenario:
		await _play(scenario, method, verdict)
	else:
		verdict.fail("the script does not compile, does not extend scenario.gd, or needs @tool")
	await _clean_up(scenario)
	_report_orphans(old_orphans, verdict)
	OS.remove_logger(verdict)
	for failure in verdict.conclude():
		print("@runner ", failure.replace("\n", " "))


func _play(scenario: Scenario, method: String, verdict: Verdict):
	scenario._verdict = verdict
	# Guards are seeded from their paths, which must not depend on the tests that ran before.
	scenario.name = "Scenario"
	root.add_child(scenario)
	_call(scenario, method, verdict)
	var deadline := Engine.get_process_frames() + FRAME_LIMIT
	while not verdict.finished and not verdict.script_failed:
		if Engine.get_process_frames() > deadline:
			verdict.fail("still waiting after half an hour of simulated time")
			return
		await process_frame


func _call(scenario: Scenario, method: String, verdict: Verdict):
	await scenario.call(method)
	verdict.finished = true


func _clean_up(scenario):
	if is_instance_valid(scenario) and scenario is Node:
		scenario.queue_free()
	paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = _ticks_per_second
	# Deferred frees, and errors from ticking on without the nodes, belong to this test.
	for i in 2:
		await physics_frame
		await process_frame


func _report_orphans(old_orphans: Array[int], verdict: Verdict):
	for id in Node.get_orphan_node_ids():
		var node: Node = instance_from_id(id)
		if node and id not in old_orphans and not node.get_parent():
			verdict.fail("leaked the orphan node %s" % node)
			node.free()

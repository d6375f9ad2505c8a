extends "res://support/set.gd"
## The game that the editor's debugger is tested on. It plays once the editor is recording.

const Probe := preload("res://addons/wary/debug/probe.gd")


func _ready():
	# In case the editor dies first.
	get_tree().create_timer(60).timeout.connect(get_tree().quit)
	var agent := fixed_guard()
	agent.get_parent().name = "Sentry"
	fixed_guard(Vector3(90, 0, 0)).get_parent().name = "Cook"
	var ladder := WaryLadder3D.new()
	ladder.name = "Rungs"
	ladder.position = Vector3(4, 0, 0)
	ladder.enabled = false
	add_child(ladder)
	agent.get_blackboard().set_value(&"mood", "bored")
	while not Probe.is_recording():
		await ticks(1)
	await seconds(0.5)
	agent.get_blackboard().set_value(&"mood", self)
	player(Vector3(0, 0, -9)).name = "Thief"
	while Probe.is_recording():
		await ticks(1)
	get_tree().quit()

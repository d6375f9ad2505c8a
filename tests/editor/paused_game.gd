extends "res://support/set.gd"
## A game for the debugger's tools. Tests give it orders by editing the lamp's keys.

const Probe := preload("res://addons/wary/debug/probe.gd")
const ODD := '[b]"%s" {0}\n[/b] \\ %'
const CHART := '(states: [(name: "on_break", parent: "idle", tree: (root: Stay()))])'
const BLINK := """(
	plan: (keys: [(name: "watts", value_type: Int, value: 40)]),
	root: Sequence(children: [
		Selector(children: [KeyCondition(key: "broken"), Wait(duration: 0.5)]),
		Log(message: "left out"),
		Selector(children: [
			KeyCondition(key: "lit", abort: LowerPriority, child: SetKey(key: "seen", value: true)),
			Stay(),
		]),
		Stay(),
	]),
)"""

var agents: Array[WaryAgent3D] = []
var lamp := WaryTreeRunner.new()
var keys: WaryBlackboard


func _ready():
	# In case the editor dies first.
	get_tree().create_timer(90).timeout.connect(get_tree().quit)
	process_mode = PROCESS_MODE_ALWAYS
	for title in ["Cook", "Sentry"]:
		agents.append(
			fixed_guard(Vector3(agents.size() * 90, 0, 0), {chart = WaryStateChart.from_ron(CHART)})
		)
		agents[-1].get_parent().name = title
		agents[-1].state_entered.connect(_note_tick.unbind(1))
	lamp.tree = WaryTree.from_ron(BLINK)
	var steps: Array = lamp.tree.root.children
	steps[0].resource_name = ODD
	steps[0].node_comment = "Why " + ODD
	steps[1].node_disabled = true
	var body := Node3D.new()
	body.name = "Lamp"
	body.add_child(lamp)
	add_child(body)
	keys = lamp.get_blackboard()
	var values := {"order": "", "lit": false, "busy": false, "ticks": 0, "friend": self, ODD: ODD}
	for key in values:
		keys.set_value(key, values[key])
	keys.value_changed.connect(_on_value_changed)
	if not Probe.is_recording():
		while not Probe.is_recording():
			await ticks(1)
		lamp.restart()


func _physics_process(_delta):
	_obey("")
	keys.set_value(&"ticks", Engine.get_physics_frames())
	keys.set_value(&"paused", get_tree().paused)


func _process(_delta):
	keys.set_value(&"frames", Engine.get_process_frames())
	_obey("idle ")
	# Godot then takes most messages in the middle of a script, and hands them over in reverse.
	var busy_until := Time.get_ticks_msec() + (100 if keys.get_value(&"busy") else 0)
	while Time.get_ticks_msec() < busy_until:
		pass


func _obey(prefix: String):
	var order: String = keys.get_value(&"order")
	if order == prefix + "pause":
		get_tree().paused = true
	elif order == prefix + "break":
		for agent in agents:
			agent.enter_state(&"on_break")
	elif order == prefix + "off":
		agents[1].active = false
		_note_tick()
	elif order == prefix + "update":
		lamp.update_mode = Wary.UPDATE_MANUAL
		lamp.update(0.0)
		_note_tick()
	else:
		return
	keys.set_value(&"order", "")


func _on_value_changed(key):
	if key == &"seen":
		_note_tick()


func _note_tick():
	keys.set_value(&"entered_in", Engine.get_physics_frames())
	keys.set_value(&"entered_in_frame", Engine.get_process_frames())

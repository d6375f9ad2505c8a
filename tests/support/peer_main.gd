extends SceneTree
## A process that is a server, or a client of the port after `--`. It prints what it sees.

const Lan := preload("res://support/lan.gd")
const Outpost := preload("res://support/outpost.gd")
const TickCount := preload("res://support/probes/tick_count.gd")

## It ends by itself, in case the test that started it has crashed.
const LIFETIME_MSEC := 58000

var _level := Outpost.new(false)
var _report := {rays = 0.0, path_queries = 0.0, states = [], is_still = false}


func _initialize():
	Engine.max_fps = 60
	await physics_frame
	var port := OS.get_cmdline_user_args()
	var peer := Lan.new_client(port[0].to_int()) if port else Lan.new_server()
	get_multiplayer().multiplayer_peer = peer
	_report.port = peer.host.get_local_port()
	_build()
	if not port:
		_direct(_level.admit(1))
	else:
		# In plain view of any guard that looked.
		_level.admit(1, Vector2(6, 0))
	while Time.get_ticks_msec() < LIFETIME_MSEC:
		await create_timer(0.1).timeout
		_print_report()
	quit()


func _build():
	root.add_child(_level)
	var counting := WaryTree.new()
	counting.root = TickCount.new()
	_level.post(Vector2(-20, 20), {idle_tree = counting})
	for index in 5:
		var start := Vector2(0, 2 * index - 4) if index < 4 else Vector2(-25, -25)
		var agent := _level.post(start, {attack_style = index % 3, reinforcement_range = 10.0})
		agent.get_node("../Replicator").share_targets = true
		agent.patrol_path = _level.route([start, start + Vector2(3, 0)])
		agent.state_changed.connect(func(_old, state): _report.states.append([index, state]))


func _direct(thief: Node):
	await get_multiplayer().peer_connected
	await create_timer(2).timeout
	thief.position = _level.at(Vector2(8, 0))
	_level.agents[1].get_node("../Health").apply_damage(10, thief)
	await get_multiplayer().peer_connected
	_level.agents[2].get_node("../Health").apply_damage(500, thief)
	thief.position = _level.at(Vector2(12, 5))
	await create_timer(3).timeout
	_level.process_mode = Node.PROCESS_MODE_DISABLED
	_report.is_still = true


func _print_report():
	for monitor in ["rays", "path_queries"]:
		_report[monitor] = maxf(_report[monitor], Performance.get_custom_monitor("wary/" + monitor))
	_report.tree_ticks = TickCount.ticks
	_report.minds = _level.agents.map(_level.summary)
	_report.places = _level.agents.map(_level.where)
	print("report ", Marshalls.variant_to_base64(_report))

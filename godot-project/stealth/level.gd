class_name Level
extends Node3D
## The rules of the heist: lift the key, take the gem from the strongroom, get back to the van.
##
## Nothing here tells an enemy what to do. The level listens to their signals and to the
## alarms', and sends one event that their charts may take up.

## Emitted once, when the player gets away with the gem or is caught.
signal finished(won: bool)

enum Progress { NOTHING, KEY, GEM, AWAY }

## As it is in the locked doors' [code]key[/code], and in one profile's [code]door_keys[/code].
const KEY_NAME: String = "warden"
const AUTOPLAY_SCENE: String = "res://stealth/autoplay/autoplay.tscn"
const GUEST_SCRIPT: String = "res://stealth/autoplay/guest.gd"

var _key_carrier: WaryAgent3D
var _progress: Progress = Progress.NOTHING
var _is_over: bool = false

@onready var _hud: Hud = $Hud
@onready var _key: Area3D = $Key
@onready var _gem_case: Area3D = $GemCase
@onready var _camera_agent: WaryAgent3D = $Enemies/SecurityCamera/WaryAgent3D
@onready var _bells: Array[AlarmBell] = [$AlarmBell, $Guardroom/AlarmBell]
@onready var _takedowns: Array[Node] = $Enemies.find_children("*", "Takedown")


func _ready() -> void:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		# The camera can only call for help.
		if agent != _camera_agent:
			agent.attack_requested.connect(_on_attack_requested)
		if KEY_NAME in agent.profile.door_keys:
			_key_carrier = agent
	_key.reparent(_key_carrier.get_parent())
	_key.transform = Transform3D.IDENTITY
	for bell: AlarmBell in _bells:
		bell.alarm.phase_changed.connect(_on_alarm_phase_changed.unbind(2))
		bell.alarm.raised.connect(_on_alarm_raised.unbind(1))

	if "--autoplay" in OS.get_cmdline_user_args():
		var autoplay: PackedScene = load(AUTOPLAY_SCENE)
		add_child(autoplay.instantiate())
	elif "--autoplay-guest" in OS.get_cmdline_user_args():
		var guest: GDScript = load(GUEST_SCRIPT)
		add_child(guest.new())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()


## Returns whether the thieves have the key to the locked doors.
func has_key() -> bool:
	return _progress >= Progress.KEY


## Returns the state of the heist and the lamps, and who carries whom, for a save or for the
## other player.
func capture() -> Dictionary:
	var lamps: Array = _get_lamps().map(func(lamp: Lamp) -> bool: return lamp.is_lit())
	var carriers: Array = _takedowns.map(
		func(guard: Takedown) -> String: return guard.carrier.name if guard.carrier else &""
	)
	return {"progress": _progress, "is_over": _is_over, "lamps": lamps, "carriers": carriers}


## Takes on a state that [method capture] returned.
func restore(state: Dictionary) -> void:
	_set_progress(state["progress"], state["is_over"])
	var lamps: Array[Node] = _get_lamps()
	for index: int in lamps.size():
		(lamps[index] as Lamp).set_lit(state["lamps"][index])
	# All who change hands go down first, since a player has room for only one.
	var carriers: Array = state["carriers"].map(get_node_or_null)
	for index: int in _takedowns.size():
		if _takedowns[index].carrier != carriers[index]:
			_takedowns[index].set_carrier(null)
	for index: int in _takedowns.size():
		_takedowns[index].set_carrier(carriers[index])


func _on_attack_requested(_target: Node, _attack: WaryAttack3D) -> void:
	_advance(_progress, true)


func _on_alarm_phase_changed() -> void:
	var is_raised: bool = _bells.any(func(bell: AlarmBell) -> bool: return bell.is_raised())
	get_tree().call_group(&"alarm_lamps", &"set_lit", is_raised)


func _on_alarm_raised() -> void:
	get_tree().call_group(&"agents", &"send_event", &"beacons_lit")


func _on_key_body_entered(_body: Node3D) -> void:
	# A pocket cannot be picked while its owner is after you.
	if _progress == Progress.NOTHING and _key_carrier.get_target() == null:
		_advance(Progress.KEY)


func _on_gem_case_body_entered(_body: Node3D) -> void:
	if _progress == Progress.KEY:
		_advance(Progress.GEM)


func _on_getaway_body_entered(_body: Node3D) -> void:
	if _progress == Progress.GEM:
		_advance(Progress.AWAY, true)


## With two players, the host alone judges.
func _advance(progress: Progress, ends: bool = false) -> void:
	if _is_over or not is_multiplayer_authority():
		return
	_set_progress(progress, ends)
	if ends:
		finished.emit(progress == Progress.AWAY)


func _set_progress(progress: Progress, is_over: bool) -> void:
	_progress = progress
	_is_over = is_over
	_key.visible = not has_key()
	# Without it, he goes round by the store.
	_key_carrier.profile.door_keys = [] if has_key() else [KEY_NAME]
	(_gem_case.get_node(^"Gem") as Node3D).visible = progress < Progress.GEM
	for player: Node in get_tree().get_nodes_in_group(&"player"):
		player.process_mode = PROCESS_MODE_DISABLED if is_over else PROCESS_MODE_INHERIT
	_hud.show_progress(progress)
	if is_over:
		_hud.show_result(progress == Progress.AWAY)


func _get_lamps() -> Array[Node]:
	return $Lamps.find_children("*", "Lamp")

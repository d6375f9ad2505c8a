class_name Level
extends Node3D
## The rules of the heist: lift the key, take the gem, get back to the van.
##
## Nothing here tells an enemy what to do. The level listens to their signals, reads their
## blackboards, and sends one event that their charts may take up.

## Emitted once, when the player gets away with the gem or is caught.
signal finished(won: bool)

const AUTOPLAY_SCENE: String = "res://stealth/autoplay/autoplay.tscn"

var _key_carrier: WaryAgent3D
var _has_key: bool = false
var _has_gem: bool = false
var _is_over: bool = false

@onready var _player: Player = $Player
@onready var _hud: Hud = $Hud
@onready var _key: Area3D = $Key
@onready var _gem_case: Area3D = $GemCase
@onready var _camera_agent: WaryAgent3D = $Enemies/SecurityCamera/WaryAgent3D


func _ready() -> void:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		# The camera can only call for help.
		if agent != _camera_agent:
			agent.attack_requested.connect(_on_attack_requested)
		# Set in the inspector, in the Initial Values of one guard's WaryBlackboard.
		if agent.get_blackboard().has_value(&"carries_key"):
			_key_carrier = agent
	_key.reparent(_key_carrier.get_parent())
	_key.transform = Transform3D.IDENTITY
	_camera_agent.get_blackboard().value_changed.connect(_on_camera_value_changed)

	if "--autoplay" in OS.get_cmdline_user_args():
		var autoplay: PackedScene = load(AUTOPLAY_SCENE)
		add_child(autoplay.instantiate())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()


func _on_attack_requested(_target: Node, _attack: WaryAttack3D) -> void:
	_finish(false)


func _on_camera_value_changed(key: StringName) -> void:
	if key == &"has_los":
		var sees_player: bool = _camera_agent.get_blackboard().get_value(key)
		get_tree().call_group(&"alarm_lamps", &"set_lit", sees_player)
		if sees_player:
			get_tree().call_group(&"agents", &"send_event", &"beacons_lit")


func _on_key_body_entered(_body: Node3D) -> void:
	# A pocket cannot be picked while its owner is after you.
	if _key_carrier.get_target() != null:
		return
	_has_key = true
	_key.queue_free()
	_hud.complete_objective()


func _on_gem_case_body_entered(_body: Node3D) -> void:
	if _has_key and not _has_gem:
		_has_gem = true
		(_gem_case.get_node(^"Gem") as Node3D).hide()
		_hud.complete_objective()


func _on_getaway_body_entered(_body: Node3D) -> void:
	if _has_gem:
		_hud.complete_objective()
		_finish(true)


func _finish(won: bool) -> void:
	if _is_over:
		return
	_is_over = true
	_player.process_mode = Node.PROCESS_MODE_DISABLED
	_hud.show_result(won)
	finished.emit(won)

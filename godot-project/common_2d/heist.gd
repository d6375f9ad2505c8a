class_name Heist
extends Node2D
## The rules of both 2D samples: take the jewel, and reach the exit without being caught.
##
## Nothing here tells an enemy what to do.

## Emitted once, when the player gets away with the jewel or is caught.
signal finished(won: bool)

var _has_jewel: bool = false
var _is_over: bool = false

@onready var player: CharacterBody2D = %Player
@onready var _jewel: Area2D = %Jewel
@onready var _hud: HeistHud = $Hud


func _ready() -> void:
	for agent: WaryAgent2D in get_tree().get_nodes_in_group(&"agents"):
		agent.attack_requested.connect(_finish.bind(false).unbind(2))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()


func _on_jewel_body_entered(_body: Node2D) -> void:
	_has_jewel = true
	_jewel.queue_free()
	_hud.complete_objective()


func _on_exit_body_entered(_body: Node2D) -> void:
	if _has_jewel:
		_hud.complete_objective()
		_finish(true)


func _finish(won: bool) -> void:
	if _is_over:
		return
	_is_over = true
	# The exit reports a body in the middle of a physics step, when none may be disabled.
	player.set_deferred(&"process_mode", Node.PROCESS_MODE_DISABLED)
	_hud.show_result(won)
	finished.emit(won)

class_name Party
extends Node3D
## The rules of the party: take the statuette from the study, and get back to the van.
##
## Nothing here tells a guest or a guard what to do. Their profiles, the zones and the smart
## objects decide that.

## Emitted once, when the player gets away with the statuette or is caught.
signal finished(won: bool)

enum Progress { NOTHING, WAITER, GUARD, STATUETTE, AWAY }

var _progress: Progress = Progress.NOTHING
var _is_over: bool = false

@onready var player: PartyPlayer = $Player
@onready var _hud: PartyHud = $Hud


func _ready() -> void:
	player.target.disguise_changed.connect(_on_disguise_changed)
	for agent: WaryAgent3D in $Guards.find_children("*", "WaryAgent3D"):
		agent.attack_requested.connect(_finish.bind(false).unbind(2))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()


func _on_disguise_changed(disguise: StringName) -> void:
	if disguise == &"waiter":
		_advance(Progress.WAITER)
	elif disguise == &"guard":
		_advance(Progress.GUARD)


func _on_statuette_taken() -> void:
	_advance(Progress.STATUETTE)


func _on_getaway_body_entered(_body: Node3D) -> void:
	if _progress == Progress.STATUETTE:
		_advance(Progress.AWAY)
		_finish(true)


## The disguises are only a means, so their steps may be skipped.
func _advance(progress: Progress) -> void:
	if progress > _progress:
		_progress = progress
		_hud.show_progress(progress)


func _finish(won: bool) -> void:
	if _is_over:
		return
	_is_over = true
	player.velocity = Vector3.ZERO
	player.process_mode = PROCESS_MODE_DISABLED
	_hud.show_result(won)
	finished.emit(won)

class_name HeistHud
extends CanvasLayer
## The objectives, the light gem, and the state of the most alarmed enemy, in 2D or in 3D.

## The states that the status names, from the least to the most dangerous.
const DANGER: Array[int] = [
	Wary.STATE_SUSPICIOUS,
	Wary.STATE_SEARCHING,
	Wary.STATE_FLEEING,
	Wary.STATE_ALERTED,
	Wary.STATE_COMBAT
]

## The thief.
@export var player: Node

var _completed: int = 0

@onready var _objectives: Control = %Objectives
@onready var _target: Node = player.get_node("WaryTarget2D" if player is Node2D else "WaryTarget3D")
@onready var _gem: LightGem = %LightGem
@onready var _light: Label = %Light
@onready var _status: Label = %Status
@onready var _result: Control = %Result
@onready var _verdict: Label = %Verdict


func _ready() -> void:
	(%DetectionMeter as WaryDetectionMeter).player = player


func _process(delta: float) -> void:
	var danger: int = -1
	for agent: Node in get_tree().get_nodes_in_group(&"agents"):
		danger = maxi(danger, DANGER.find(agent.get_state()))
	_status.text = "Unnoticed" if danger < 0 else StateStyle.NAMES[DANGER[danger]]
	_status.modulate = StateStyle.color_of(Wary.STATE_IDLE if danger < 0 else DANGER[danger])

	_gem.level = move_toward(_gem.level, _target.get_light_level(), 4.0 * delta)
	_light.text = (
		"In shadow" if _gem.level < 0.3 else "Half lit" if _gem.level < 0.6 else "In the light"
	)


## Dims the current objective and highlights the next.
func complete_objective() -> void:
	_completed += 1
	for objective: Label in _objectives.get_children():
		objective.theme_type_variation = &"Current" if objective.get_index() == _completed else &""
		objective.modulate.a = 0.35 if objective.get_index() < _completed else 1.0


## Shows the closing banner.
func show_result(won: bool) -> void:
	_verdict.text = "You got away with it" if won else "Caught!"
	_verdict.modulate = (
		StateStyle.color_of(Wary.STATE_IDLE) if won else StateStyle.color_of(Wary.STATE_COMBAT)
	)
	_result.show()

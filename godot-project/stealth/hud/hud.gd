class_name Hud
extends CanvasLayer
## The objectives, the controls, the light gem, and the state of the most alarmed enemy.

## The states that the status names, from the least to the most dangerous.
const DANGER: Array[int] = [
	Wary.STATE_SUSPICIOUS,
	Wary.STATE_SEARCHING,
	Wary.STATE_FLEEING,
	Wary.STATE_ALERTED,
	Wary.STATE_COMBAT
]

## The thief.
@export var player: Player

var _completed: int = 0

@onready var _objectives: Control = %Objectives
@onready var _target: WaryTarget3D = player.get_node(^"WaryTarget3D")
@onready var _hands: Hands = player.get_node(^"Hands")
@onready var _gem: LightGem = %LightGem
@onready var _light: Label = %Light
@onready var _prompt: Label = %Prompt
@onready var _status: Label = %Status
@onready var _result: Control = %Result
@onready var _verdict: Label = %Verdict


func _ready() -> void:
	(%DetectionMeter as WaryDetectionMeter).player = player


func _process(delta: float) -> void:
	var danger: int = -1
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		danger = maxi(danger, DANGER.find(agent.get_state()))
	_status.text = "Unnoticed" if danger < 0 else StateStyle.NAMES[DANGER[danger]]
	_status.modulate = StateStyle.color_of(Wary.STATE_IDLE if danger < 0 else DANGER[danger])

	_gem.level = move_toward(_gem.level, _target.get_light_level(), 4.0 * delta)
	_light.text = (
		"In shadow" if _gem.level < 0.3 else "Half lit" if _gem.level < 0.6 else "In the light"
	)

	_prompt.visible = not _hands.prompt.is_empty() and not _result.visible
	_prompt.text = "E:  " + _hands.prompt
	_prompt.reset_size()
	var feet: Vector2 = get_viewport().get_camera_3d().unproject_position(player.global_position)
	_prompt.global_position = feet + Vector2(-_prompt.size.x / 2.0, 24.0)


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

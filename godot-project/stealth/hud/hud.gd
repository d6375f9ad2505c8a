class_name Hud
extends CanvasLayer
## The objectives, the controls, and a meter that follows the most alarmed enemy.

## The states that the meter names, from the least to the most dangerous.
const DANGER: Array[int] = [
	Wary.STATE_SUSPICIOUS,
	Wary.STATE_SEARCHING,
	Wary.STATE_FLEEING,
	Wary.STATE_ALERTED,
	Wary.STATE_COMBAT
]

var _completed: int = 0

@onready var _objectives: Control = %Objectives
@onready var _meter: ProgressBar = %Meter
@onready var _status: Label = %Status
@onready var _result: Control = %Result
@onready var _verdict: Label = %Verdict


func _process(_delta: float) -> void:
	var level: float = 0.0
	var danger: int = -1
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		level = maxf(level, agent.get_alert().get_level())
		danger = maxi(danger, DANGER.find(agent.get_state()))

	var color: Color = StateStyle.CALM if danger < 0 else StateStyle.color_of(DANGER[danger])
	_status.text = "Unnoticed" if danger < 0 else StateStyle.NAMES[DANGER[danger]]
	_status.modulate = color
	_meter.value = level
	(_meter.get_theme_stylebox(&"fill") as StyleBoxFlat).bg_color = color


## Dims the current objective and highlights the next.
func complete_objective() -> void:
	_completed += 1
	for objective: Label in _objectives.get_children():
		objective.theme_type_variation = &"Current" if objective.get_index() == _completed else &""
		objective.modulate.a = 0.35 if objective.get_index() < _completed else 1.0


## Shows the closing banner.
func show_result(won: bool) -> void:
	_verdict.text = "You got away with it" if won else "Caught!"
	_verdict.modulate = StateStyle.CALM if won else StateStyle.color_of(Wary.STATE_COMBAT)
	_result.show()

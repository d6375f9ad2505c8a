class_name PartyHud
extends CanvasLayer
## The objectives and the prompt. The status and the meters are the addon's nodes.

## The thief.
@export var player: PartyPlayer

@onready var _hands: Hands = player.get_node(^"Hands")
@onready var _objectives: Control = %Objectives
@onready var _prompt: Label = %Prompt
@onready var _result: Control = %Result
@onready var _verdict: Label = %Verdict


func _ready() -> void:
	(%DetectionMeter as WaryDetectionMeter).player = player


func _process(_delta: float) -> void:
	_prompt.visible = not _hands.prompt.is_empty() and not _result.visible
	_prompt.text = "E:  " + _hands.prompt
	_prompt.reset_size()
	var feet: Vector2 = get_viewport().get_camera_3d().unproject_position(player.global_position)
	_prompt.global_position = feet + Vector2(-_prompt.size.x / 2.0, 24.0)


## Dims the first [param count] objectives, and highlights the next.
func show_progress(count: int) -> void:
	for objective: Label in _objectives.get_children():
		objective.theme_type_variation = &"Current" if objective.get_index() == count else &""
		objective.modulate.a = 0.35 if objective.get_index() < count else 1.0


## Shows the closing banner.
func show_result(won: bool) -> void:
	_verdict.text = "You got away with it" if won else "Caught!"
	_verdict.modulate = StateStyle.color_of(Wary.STATE_IDLE if won else Wary.STATE_COMBAT)
	_result.show()

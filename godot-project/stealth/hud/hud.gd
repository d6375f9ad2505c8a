class_name Hud
extends HeistHud
## Adds a prompt under the thief, for whatever is at hand to use.

@onready var _hands: Hands = player.get_node(^"Hands")
@onready var _prompt: Label = %Prompt


func _process(delta: float) -> void:
	super(delta)
	_prompt.visible = not _hands.prompt.is_empty() and not _result.visible
	_prompt.text = "E:  " + _hands.prompt
	_prompt.reset_size()
	var feet: Vector2 = get_viewport().get_camera_3d().unproject_position(player.global_position)
	_prompt.global_position = feet + Vector2(-_prompt.size.x / 2.0, 24.0)


## Shows the meter, the light gem and the prompt of another thief.
func follow(thief: Player) -> void:
	player = thief
	_hands = thief.get_node(^"Hands")
	_target = thief.get_node(^"WaryTarget3D")
	(%DetectionMeter as WaryDetectionMeter).player = thief


## Shows that [param count] objectives are done, and no closing banner.
func show_progress(count: int) -> void:
	_completed = count - 1
	complete_objective()
	_result.hide()

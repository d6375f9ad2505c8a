extends Node3D
## A badge over an agent's head: a ring that fills with its alert level, round a "?" or a "!".

## The agent to show.
@export var agent: WaryAgent3D

@onready var _mark: Label3D = $Mark
@onready var _meter: ShaderMaterial = ($Meter as MeshInstance3D).material_override.duplicate()


func _ready() -> void:
	($Meter as MeshInstance3D).material_override = _meter


func _process(_delta: float) -> void:
	var state: int = agent.get_state()
	var level: float = agent.get_alert().get_level()
	var color: Color = StateStyle.color_of(state)
	_mark.text = StateStyle.MARKS.get(state, "")
	_mark.modulate = color
	_meter.set_shader_parameter(&"level", level)
	_meter.set_shader_parameter(&"tint", color)
	visible = level > 0.0 or not _mark.text.is_empty()

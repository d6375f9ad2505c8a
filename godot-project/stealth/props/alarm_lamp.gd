extends Node3D
## A red beacon. The level lights it while an alarm is raised.

@onready var _glow: Node3D = $Glow


## Switches the beacon on or off.
func set_lit(lit: bool) -> void:
	_glow.visible = lit

extends Node3D
## A red beacon. The level lights it while the security camera sees the player.

@onready var _glow: Node3D = $Glow


## Switches the beacon on or off.
func set_lit(lit: bool) -> void:
	_glow.visible = lit

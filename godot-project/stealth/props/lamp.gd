class_name Lamp
extends Usable
## A lamp or a torch that the player can put out.
##
## Wary reads the OmniLight3D by itself, so hiding the light is all that it takes to make darkness.
## The WarySmartObject3D under the evidence has the guard who notices light it again.

## What the prompt calls it.
@export var noun: String = "lamp"

@onready var _flame: Node3D = $Flame
@onready var _evidence: WaryEvidence3D = $WaryEvidence3D


func get_prompt(_user: Node3D) -> String:
	return ("Put out the " if is_lit() else "Light the ") + noun


func use(_user: Node3D) -> void:
	set_lit(not is_lit())


## Returns whether it burns.
func is_lit() -> bool:
	return _flame.visible


## Lights it or puts it out.
func set_lit(lit: bool) -> void:
	_flame.visible = lit
	_evidence.active = not lit


func _on_restored(_by: Node3D) -> void:
	set_lit(true)

@tool
class_name Figure
extends Node3D
## The one model that everybody at the party has, in an [Outfit].

## What it wears.
@export var outfit: Outfit:
	set(value):
		outfit = value
		if is_node_ready():
			_dress()

var _accessories: Node


func _ready() -> void:
	_dress()


func _dress() -> void:
	if _accessories != null:
		_accessories.free()
	if outfit == null:
		return
	for part: MeshInstance3D in [$Coat, $LeftArm/Sleeve, $RightArm/Sleeve]:
		part.material_override = outfit.coat
	for part: MeshInstance3D in [$Legs/Left, $Legs/Right]:
		part.material_override = outfit.trousers
	_accessories = outfit.accessories.instantiate()
	for part: MeshInstance3D in _accessories.get_children():
		if part.material_override == null:
			part.material_override = outfit.coat
	add_child(_accessories)

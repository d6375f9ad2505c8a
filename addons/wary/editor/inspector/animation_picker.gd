@tool
extends "name_picker.gd"
## A slot of an animation map. It offers the model's names, and while empty shows the one that fits.

var _list_roots: Callable


## `list_roots` returns the nodes that are being edited.
func _init(list_roots: Callable) -> void:
	super(_offer_animations)
	_list_roots = list_roots


func _update_property() -> void:
	super()
	var enemy := _find_enemy()
	var found: StringName = &""
	if enemy and not text.text:
		found = enemy.call(&"get_animation_for", get_edited_property())
	text.placeholder_text = found
	if found:
		text.tooltip_text = '"%s" is used, since its name fits.' % found


func _offer_animations() -> Dictionary:
	var enemy := _find_enemy()
	return {"Animations": enemy.call(&"get_animation_names") if enemy else [], "Other": ["none"]}


func _find_enemy() -> Node:
	for root: Object in _list_roots.call():
		var is_enemy := root is WaryEnemy3D or root is WaryEnemy2D
		if is_enemy and root.get(&"animation_map") == get_edited_object():
			return root
	return null

extends Usable
## Swaps the player's clothes for a disguise, and back.

## As it is in the zones' [code]allowed_disguises[/code].
@export var disguise: StringName = &"waiter"


func get_prompt(user: Node3D) -> String:
	return "Put on your own clothes" if _is_worn_by(user) else "Dress as a %s" % disguise


func use(user: Node3D) -> void:
	(user as PartyPlayer).target.disguise = &"" if _is_worn_by(user) else disguise


func _is_worn_by(user: Node3D) -> bool:
	return (user as PartyPlayer).target.disguise == disguise

class_name Gatecrasher
extends Intruder
## The stealth sample's scripted player, for the party that is its parent.


func _ready() -> void:
	# He cannot move once the game is over.
	(get_parent() as Party).finished.connect(func(_won: bool) -> void: has_given_up = true)


func _find_player() -> Player:
	return (get_parent() as Party).player

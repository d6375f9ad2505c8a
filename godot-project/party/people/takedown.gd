extends Takedown
## Makes a knock-out a crime, and lets the player take the clothes of a body that has an outfit.

## What is left when the clothes are gone.
@export var underwear: Outfit

@onready var _figure: Figure = $"../Model/Pose"


func get_prompt(user: Node3D) -> String:
	if _can_be_stripped() and (user as Player).burden == null:
		return "Take the %s's uniform" % _agent.profile.outfit
	return super(user)


func use(user: Node3D) -> void:
	if _can_be_stripped():
		if (user as PartyPlayer).target.take_disguise(_body):
			_figure.outfit = underwear
		return
	var is_assault: bool = not _agent.is_unconscious()
	super(user)
	# Damage would report itself, but a knock-out names no culprit.
	if is_assault:
		Wary.report_crime(user, &"assault")


func _can_be_stripped() -> bool:
	var has_outfit: bool = not _agent.profile.outfit.is_empty() and not _agent.is_stripped()
	return has_outfit and _agent.is_unconscious() and carrier == null

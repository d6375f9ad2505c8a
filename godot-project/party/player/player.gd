class_name PartyPlayer
extends Player
## The thief of the stealth sample, with a change of clothes and manners to mind.

## The look of each disguise. The empty name is his own clothes.
@export var outfits: Dictionary[StringName, Outfit] = {}
## Above the profiles' [code]suspicious_threshold[/code], so heads turn, and below their
## [code]alerted_threshold[/code], so that is all.
@export_range(0.0, 1.0) var odd_suspicion: float = 0.45

@onready var target: WaryTarget3D = $WaryTarget3D
@onready var _figure: Figure = $Model/Gait/Pose


func _physics_process(delta: float) -> void:
	super(delta)
	var is_running: bool = velocity.slide(Vector3.UP).length() >= target.run_noise_speed
	if burden != null:
		# Nothing explains a body on his shoulders.
		target.suspicion = 1.0
	else:
		target.suspicion = odd_suspicion if is_running or _is_crouching else 0.0


func _on_disguise_changed(disguise: StringName) -> void:
	_figure.outfit = outfits[disguise]

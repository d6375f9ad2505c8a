class_name ArenaEnemy
extends WaryEnemy3D
## The looks of an enemy: its colour, its caption and its tracers.
##
## The WaryEnemy3D under this script fights, fires its projectiles, deals damage and drives
## the AnimationTree.

const TRACER_COLOR: Color = Color(1.0, 0.45, 0.25)
const HEALING_COLOR: Color = Color(0.45, 1.0, 0.55)
const RELOADING_COLOR: Color = Color(1.0, 0.85, 0.35)
## The world and the player.
const SHOT_MASK: int = 0b011

## The material that takes the variant's colour. It is local to the scene.
@export var cloth: StandardMaterial3D
## Where tracers start. Only an enemy that shoots rays needs it.
@export var muzzle: Marker3D

@onready var variant: WaryVariant = ($WaryVariantSelector as WaryVariantSelector).get_variant()
## Set in the inspector, under the variant's Metadata.
@onready var _tint: Color = variant.get_meta(&"tint")
@onready var _caption: Label3D = $Caption
@onready var _healing_glow: Node3D = $HealingGlow


func _ready() -> void:
	# A dedicated server has no materials.
	if cloth != null:
		cloth.albedo_color = _tint


func _process(_delta: float) -> void:
	var agent: WaryAgent3D = get_agent()
	_healing_glow.visible = agent.is_healing()
	if agent.is_healing():
		_show_caption("Healing", HEALING_COLOR)
	elif agent.get_state() == Wary.STATE_FLEEING:
		_show_caption("Retreating", Color.WHITE)
	elif agent.is_reloading():
		_show_caption("Reloading", RELOADING_COLOR)
	elif agent.is_crouching():
		_show_caption("In cover", Color.WHITE)
	else:
		_show_caption(variant.resource_name, _tint.lightened(0.5))


func _show_caption(text: String, color: Color) -> void:
	_caption.text = text
	_caption.modulate = color


func _on_attack_requested(_target: Node3D, attack: WaryAttack3D) -> void:
	if attack.is_melee or projectile != null:
		return
	var end: Vector3 = attack.origin + attack.direction * Tracer.REACH
	var ray := PhysicsRayQueryParameters3D.create(attack.origin, end, SHOT_MASK)
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	Tracer.spawn(muzzle, hit.get("position", end), TRACER_COLOR)


func _on_died() -> void:
	_caption.hide()

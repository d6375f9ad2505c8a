class_name Tracer
extends Node3D
## The streak of a shot, with a flash at each end. It fades and frees itself.

## How far a shot that hits nothing goes.
const REACH: float = 40.0
const SCENE: String = "res://arena/effects/tracer.tscn"
const FADE_TIME: float = 0.22

## The material of all its parts. It is local to the scene.
@export var glow: StandardMaterial3D


## Shows a shot from [param muzzle] to the global position [param end].
static func spawn(muzzle: Node3D, end: Vector3, color: Color) -> void:
	var start: Vector3 = muzzle.global_position
	if start.is_equal_approx(end) or OS.has_feature("dedicated_server"):
		return
	var tracer: Tracer = (load(SCENE) as PackedScene).instantiate()
	tracer.glow.albedo_color = color
	tracer.look_at_from_position(start, end)
	(tracer.get_node(^"Streak") as Node3D).scale.z = start.distance_to(end)
	(tracer.get_node(^"Impact") as Node3D).position.z = -start.distance_to(end)
	muzzle.get_tree().current_scene.add_child(tracer)


func _ready() -> void:
	var fade: Tween = create_tween().set_ease(Tween.EASE_IN).set_trans(Tween.TRANS_QUAD)
	fade.tween_property(glow, ^"albedo_color:a", 0.0, FADE_TIME)
	fade.tween_callback(queue_free)

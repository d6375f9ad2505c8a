class_name Stone
extends Node3D
## A thrown stone: it arcs over any wall and makes a noise where it lands.

const FLIGHT_TIME: float = 0.7
const ARC_HEIGHT: float = 3.0
const REST_TIME: float = 3.0


## Flies between two global positions, lies there a while, then frees itself.
func fly(from: Vector3, to: Vector3) -> void:
	global_position = from
	reset_physics_interpolation()
	var tween: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_method(_follow_arc.bind(from, to), 0.0, 1.0, FLIGHT_TIME)
	tween.tween_callback(_land)
	tween.tween_callback(queue_free).set_delay(REST_TIME)


func _follow_arc(progress: float, from: Vector3, to: Vector3) -> void:
	global_position = from.lerp(to, progress) + Vector3.UP * ARC_HEIGHT * sin(progress * PI)


func _land() -> void:
	# "stone" is this project's own kind of noise: see wary/noise/kinds in the project settings.
	# It has no source, so the guards learn nothing about who threw it.
	Wary.report_noise_3d(null, global_position, &"stone")
	NoiseRing.spawn(self, &"stone")

class_name Stone2D
extends Node2D
## A thrown stone: it arcs over any wall, and makes a noise where it lands.

const FLIGHT_TIME: float = 0.6
const RIPPLE_TIME: float = 0.9
const ARC_HEIGHT: float = 60.0

var _ripple: float = 0.0

@onready var _sprite: Sprite2D = $Sprite2D


## The ripple spreads as far as the noise carries in the open.
func _draw() -> void:
	var metres: float = ProjectSettings.get_setting("wary/noise/kinds")["stone"]["radius"]
	var radius: float = metres * ProjectSettings.get_setting("wary/2d/pixels_per_meter")
	draw_circle(Vector2.ZERO, radius * _ripple, Color(Color.WHITE, 1.0 - _ripple), false, 1.5, true)


## Flies to a place, then frees itself.
func fly_to(spot: Vector2) -> void:
	var tween: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, ^"position", spot, FLIGHT_TIME)
	tween.parallel().tween_method(_lift, 0.0, PI, FLIGHT_TIME)
	tween.tween_callback(_land)
	tween.tween_method(_spread, 0.0, 1.0, RIPPLE_TIME)
	tween.tween_callback(queue_free)


func _lift(phase: float) -> void:
	_sprite.position.y = -ARC_HEIGHT * sin(phase)


func _land() -> void:
	# It has no source, so the guards learn nothing about who threw it.
	Wary.report_noise_2d(null, global_position, &"stone")


func _spread(share: float) -> void:
	_ripple = share
	queue_redraw()

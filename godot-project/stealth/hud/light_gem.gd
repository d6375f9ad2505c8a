class_name LightGem
extends Control
## A jewel that glows as brightly as the player is lit.

const DARK := Color("161c38")
const BRIGHT := Color("ffe08a")
const SETTING := Color("8f9bc0")

## From 0 to 1, as [method WaryTarget3D.get_light_level] gives it.
var level: float = 0.0:
	set(value):
		level = value
		queue_redraw()


func _draw() -> void:
	var centre: Vector2 = size / 2.0
	var corners := PackedVector2Array()
	for i: int in 5:
		corners.append(centre + Vector2.UP.rotated(i * PI / 2.0) * centre)
	for i: int in 4:
		var facet: Color = DARK.lerp(BRIGHT, level).darkened(0.12 * ((i + 1) % 4))
		draw_colored_polygon([centre, corners[i], corners[i + 1]], facet)
	draw_polyline(corners, SETTING, 1.5, true)

extends "res://support/objects.gd"
## A scenario whose stage is seen through the debug overlay.

var overlay: WaryDebugOverlay


func show_overlay() -> void:
	await lay_out()
	var camera := stage.make("Camera")
	stage.add_child(camera)
	if stage.is_flat:
		camera.zoom = Vector2.ONE * 0.05
	else:
		camera.look_at_from_position(Vector3(0, 30, 10), Vector3.ZERO)
	overlay = WaryDebugOverlay.new()
	overlay.active = true
	stage.add_child(overlay)
	await ticks(12)

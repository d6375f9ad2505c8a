extends "res://support/objects.gd"
## A scenario whose stage is seen through the debug overlay.

var overlay: WaryDebugOverlay


func show_overlay() -> void:
	await lay_out()
	overlay = stage.overlay()
	await ticks(12)

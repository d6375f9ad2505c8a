extends Node3D
## Logs an error unless the guard sees the player, and each file has loaded.


func _ready() -> void:
	var overlay := WaryDebugOverlay.new()
	overlay.active = true
	add_child(overlay)
	add_child(Camera3D.new())
	get_viewport().get_camera_3d().position.z = 10.0
	for i: int in 180:
		await get_tree().physics_frame
	get_tree().quit()
	var agent: WaryAgent3D = $Guard/Agent
	var unlisted: WaryProfile = load("res://ai/unlisted.ron")
	var found: Array = [
		FileAccess.file_exists("res://project.godot"),
		agent.get_target(),
		agent.profile.sight_range,
		agent.get_blackboard().get_value(&"greeting"),
		unlisted.combat_tree.root.duration,
		overlay.get_child(0, true).labels.is_empty(),
	]
	if found != [OS.has_feature("editor"), $Player, 12.0, "halt", 4.0, false]:
		push_error("the game found %s" % [found])

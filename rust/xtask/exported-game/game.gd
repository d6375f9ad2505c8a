extends Node3D
## Logs an error unless each file has come through the export.


func _ready() -> void:
	var overlay := WaryDebugOverlay.new()
	overlay.active = true
	add_child(overlay)
	add_child(Camera3D.new())
	get_viewport().get_camera_3d().position.z = 10.0
	for i: int in 5:
		await get_tree().physics_frame
	get_tree().quit()
	var agent: WaryAgent3D = $Agent
	var unlisted: WaryProfile = load("res://ai/unlisted.ron")
	var found: Array = [
		FileAccess.file_exists("res://project.godot"),
		agent.profile.sight_range,
		agent.get_blackboard().get_value(&"greeting"),
		unlisted.combat_tree.root.duration,
		overlay.get_child(0, true).labels.size(),
	]
	if found != [false, 12.0, "halt", 4.0, 1]:
		push_error("the exported game found %s" % [found])

extends CanvasLayer
## Switches between the samples, and holds the debug overlay. It is an autoload, so all have it.


func _open(scene: String) -> void:
	get_tree().change_scene_to_file(scene)

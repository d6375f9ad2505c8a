extends CanvasLayer
## Switches between the samples. It is an autoload, so every sample shows it.


func _open(scene: String) -> void:
	get_tree().change_scene_to_file(scene)

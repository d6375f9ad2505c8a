extends MeshInstance3D
## A small bar that floats over a body for as long as it lives.

## The health to show.
@export var health: WaryHealth


func _process(_delta: float) -> void:
	visible = not health.is_dead()
	var share: float = health.health / health.max_health
	# A dedicated server has a placeholder.
	if material_override is ShaderMaterial:
		(material_override as ShaderMaterial).set_shader_parameter(&"share", share)

class_name NoiseRing
extends MeshInstance3D
## A ripple that spreads as far as a noise carries to ordinary ears, then frees itself.

const SCENE: String = "res://stealth/indicators/noise_ring.tscn"
const DURATION: float = 0.9


## Shows a noise at [param source]. The [param kind] must be listed in the project setting
## [code]wary/noise/kinds[/code]. [param loudness] multiplies its radius.
static func spawn(source: Node3D, kind: StringName, loudness: float = 1.0) -> void:
	var kinds: Dictionary = ProjectSettings.get_setting("wary/noise/kinds")
	var radius: float = kinds[kind]["radius"] * loudness
	var ring: NoiseRing = (load(SCENE) as PackedScene).instantiate()
	ring.position = source.position + Vector3.UP * 0.1
	ring.scale = Vector3(radius, 1.0, radius)
	source.add_sibling(ring)


func _ready() -> void:
	var tween: Tween = create_tween()
	tween.tween_method(_show_progress, 0.0, 1.0, DURATION)
	tween.tween_callback(queue_free)


func _show_progress(progress: float) -> void:
	# A dedicated server has a placeholder.
	if material_override is ShaderMaterial:
		(material_override as ShaderMaterial).set_shader_parameter(&"progress", progress)

extends MeshInstance3D
## Paints an agent's field of view on the floor, cut off by walls and tinted by its state.
##
## Add it to a body whose origin is on the floor. The mesh is only a box round the agent: the
## shader colours whatever lies in that box and within reach of the rays cast here.

## Must match the shader's RAYS.
const RAYS: int = 48
## Whatever blocks a ray at this height is cover for someone crouching.
const COVER_HEIGHT: float = 0.8

## The agent to show. It needs a profile.
@export var agent: WaryAgent3D

var _ray := PhysicsRayQueryParameters3D.new()

@onready var _material: ShaderMaterial = material_override.duplicate()


func _ready() -> void:
	material_override = _material


func _physics_process(_delta: float) -> void:
	visible = agent.get_perception().sight_enabled
	if not visible:
		return
	var profile: WaryProfile = agent.profile
	var eye: Transform3D = agent.get_perception().get_eye_transform()
	var field_of_view: float = deg_to_rad(profile.field_of_view)
	global_rotation.y = eye.basis.get_euler().y
	_ray.collision_mask = profile.occlusion_mask

	var low: Vector3 = eye.origin
	low.y = minf(low.y, global_position.y + COVER_HEIGHT)
	var reaches := PackedVector2Array()
	for i: int in RAYS:
		var angle: float = field_of_view * (i / (RAYS - 1.0) - 0.5)
		var direction: Vector3 = (-global_basis.z).rotated(Vector3.UP, angle)
		var to_cover: float = _reach(low, direction, profile.sight_range)
		var to_wall: float = to_cover
		if to_cover < profile.sight_range:
			to_wall = _reach(eye.origin, direction, profile.sight_range)
		reaches.append(Vector2(to_cover, to_wall))

	var tint: Color = StateStyle.color_of(agent.get_state())
	_material.set_shader_parameter(&"reaches", reaches)
	_material.set_shader_parameter(&"field_of_view", field_of_view)
	_material.set_shader_parameter(&"sight_range", profile.sight_range)
	_material.set_shader_parameter(&"tint", tint)
	_material.set_shader_parameter(&"opacity", 0.4 if tint == StateStyle.CALM else 0.8)


func _reach(from: Vector3, direction: Vector3, limit: float) -> float:
	_ray.from = from
	_ray.to = from + direction * limit
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(_ray)
	return limit if hit.is_empty() else from.distance_to(hit["position"] as Vector3)

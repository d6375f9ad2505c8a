class_name WaryVisionCone3D
extends Node3D
## Paints a guard's field of view on the floor, cut off by walls and tinted by its state.
##
## Add it to a body that has a [WaryAgent3D] or a [WaryPerception3D]. It follows the eye, wherever
## this node is placed. It casts no rays while it is hidden or the guard cannot see.

const _SHADER: Shader = preload("vision_cone.gdshader")
# Must match the shader's RAYS.
const _RAYS: int = 48
# Of the box in which the shader paints. It leaves room for ramps.
const _BOX_HEIGHT: float = 6.0

## The colour of each state. With none, the defaults.
@export var palette: WaryPalette
## How solid the cone is. It is half as solid while the guard is calm.
@export_range(0.0, 1.0) var opacity: float = 0.6
## Ground behind anything this high, which the guard can see over, is striped. 0 is no stripes.
@export_range(0.0, 2.0, 0.05, "or_greater", "suffix:m") var cover_height: float = 0.8

var _agent: WaryAgent3D
var _perception: WaryPerception3D
var _has_warned: bool = false
var _reaches := PackedVector2Array()
var _default_profile := WaryProfile.new()
var _default_palette := WaryPalette.new()
var _ray := PhysicsRayQueryParameters3D.new()
var _material := ShaderMaterial.new()
var _box := MeshInstance3D.new()


func _init() -> void:
	_material.shader = _SHADER
	_material.render_priority = -1
	_box.mesh = BoxMesh.new()
	_box.material_override = _material
	_box.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_box.top_level = true
	_box.visible = false
	add_child(_box, false, INTERNAL_MODE_BACK)


func _exit_tree() -> void:
	_agent = null
	_perception = null


func _physics_process(_delta: float) -> void:
	var was_drawn: bool = _box.visible
	_box.visible = is_visible_in_tree() and _find_eyes() and _can_see()
	_reaches.clear()
	if _box.visible:
		_paint(_get_profile())
		if not was_drawn:
			_box.reset_physics_interpolation()


## Returns how far each ray got, from the guard's right to its left: metres to the first low cover
## in [code]x[/code], and to the first wall in [code]y[/code]. Empty while no cone is drawn.
func get_reaches() -> PackedVector2Array:
	return _reaches.duplicate()


## Returns the colour that the cone has now, with its opacity.
func get_tint() -> Color:
	var state: int = _agent.get_state() if is_instance_valid(_agent) else Wary.STATE_IDLE
	var tint: Color = (palette if palette else _default_palette).get_color(state)
	tint.a *= opacity * (0.5 if state in [Wary.STATE_IDLE, Wary.STATE_PATROL] else 1.0)
	return tint


func _find_eyes() -> bool:
	if is_instance_valid(_perception) and _perception.is_inside_tree():
		return true
	_agent = null
	_perception = _first_under(get_parent(), "WaryPerception3D", true)
	var ancestor: Node = get_parent()
	while ancestor != null and _agent == null:
		_agent = _first_under(ancestor, "WaryAgent3D", false)
		ancestor = ancestor.get_parent()
	if _agent != null and _perception == null:
		_perception = _agent.get_perception()
	elif _agent != null and _agent.get_perception() != _perception:
		_agent = null
	if _perception == null and not _has_warned:
		_has_warned = true
		push_warning(
			'WaryVisionCone3D "%s": its body has no WaryAgent3D or WaryPerception3D.' % get_path()
		)
	return _perception != null and _perception.is_inside_tree()


func _first_under(node: Node, type: String, recursive: bool) -> Node:
	if node.is_class(type):
		return node
	return node.find_children("*", type, recursive, false).pop_front()


func _get_profile() -> WaryProfile:
	if is_instance_valid(_agent) and _agent.profile != null:
		return _agent.profile
	return _perception.profile if _perception.profile != null else _default_profile


func _can_see() -> bool:
	if is_instance_valid(_agent) and _agent.get_state() == Wary.STATE_DISABLED:
		return false
	var profile: WaryProfile = _get_profile()
	var extent: float = minf(profile.sight_range, profile.field_of_view)
	var has_cone: bool = extent > 0.0 and is_finite(profile.sight_range + profile.field_of_view)
	return has_cone and profile.sight_enabled and _perception.sight_enabled


func _paint(profile: WaryProfile) -> void:
	var eye: Transform3D = _perception.get_eye_transform()
	var sight_range: float = profile.sight_range
	var field_of_view: float = deg_to_rad(minf(profile.field_of_view, 360.0))
	var heading := Basis(Vector3.UP, atan2(eye.basis.z.x, eye.basis.z.z))
	_ray.collision_mask = profile.occlusion_mask
	_ray.exclude = _get_own_colliders()

	# A body's origin need not be at its feet, and a camera may hang on a wall.
	var limit: float = maxf(sight_range, _BOX_HEIGHT)
	var drop: float = _reach(eye.origin, Vector3.DOWN, limit)
	if drop == limit:
		drop = eye.origin.y - global_position.y
	var ground: Vector3 = eye.origin + Vector3.DOWN * drop
	var has_stripes: bool = cover_height > 0.0 and cover_height < drop

	for i: int in _RAYS:
		var angle: float = field_of_view * (i / (_RAYS - 1.0) - 0.5)
		var direction: Vector3 = (-heading.z).rotated(Vector3.UP, angle)
		var to_wall: float = _reach(eye.origin, direction, sight_range)
		var to_cover: float = to_wall
		if has_stripes:
			to_cover = _reach(ground + Vector3.UP * cover_height, direction, to_wall)
		_reaches.append(Vector2(to_cover, to_wall))

	var size := Vector3(sight_range * 2.0, _BOX_HEIGHT, sight_range * 2.0)
	_box.global_transform = Transform3D(heading * Basis.from_scale(size), ground)
	_material.set_shader_parameter(&"box_size", size)
	_material.set_shader_parameter(&"reaches", _reaches)
	_material.set_shader_parameter(&"field_of_view", field_of_view)
	_material.set_shader_parameter(&"sight_range", sight_range)
	_material.set_shader_parameter(&"tint", get_tint())


func _get_own_colliders() -> Array[RID]:
	var node: Node = _perception
	while node != null and node is not CollisionObject3D:
		node = node.get_parent()
	var colliders: Array[RID] = []
	if node != null:
		colliders.append((node as CollisionObject3D).get_rid())
	return colliders


func _reach(from: Vector3, direction: Vector3, limit: float) -> float:
	_ray.from = from
	_ray.to = from + direction * limit
	var space: PhysicsDirectSpaceState3D = get_world_3d().direct_space_state
	var hit: Dictionary = space.intersect_ray(_ray)
	# A player on the walls' layer must not seem to stand outside the cone.
	while hit.get("collider") is CharacterBody3D:
		var excluded: Array[RID] = _ray.exclude
		excluded.append(hit["rid"])
		_ray.exclude = excluded
		hit = space.intersect_ray(_ray)
	return limit if hit.is_empty() else from.distance_to(hit["position"] as Vector3)

extends RefCounted
## What [WaryVisionCone2D] and [WaryVisionCone3D] share: finding a guard's eyes, and casting rays.
##
## The twin classes have no common base, so they are held as plain nodes, and vectors as variants.

## How many rays make a cone. It must match the shader's RAYS.
const RAYS: int = 48

var _cone: Node
var _suffix: String
var _agent: Node
var _perception: Node
var _has_warned: bool = false
var _default_profile := WaryProfile.new()
var _default_palette := WaryPalette.new()
var _ray: RefCounted
var _space: Object


func _init(cone: Node) -> void:
	_cone = cone
	_suffix = "2D" if cone is Node2D else "3D"
	_ray = ClassDB.instantiate("PhysicsRayQueryParameters" + _suffix)
	cone.tree_exiting.connect(_forget)


## Returns the angle of a ray in radians, from the guard's right to its left, which is positive.
static func get_angle(ray: int, field_of_view: float) -> float:
	return field_of_view * (ray / (RAYS - 1.0) - 0.5)


## Returns whether there is a cone to draw. Only the tint may be asked for if there is not.
func are_open() -> bool:
	if not _cone.is_visible_in_tree() or not _find():
		return false
	if is_instance_valid(_agent) and _agent.get_state() == Wary.STATE_DISABLED:
		return false
	var profile: WaryProfile = get_profile()
	var extent: float = minf(profile.sight_range, profile.field_of_view)
	var has_cone: bool = extent > 0.0 and is_finite(profile.sight_range + profile.field_of_view)
	return has_cone and profile.sight_enabled and _perception.sight_enabled


func get_tint(palette: WaryPalette, opacity: float) -> Color:
	var state: int = _agent.get_state() if is_instance_valid(_agent) else Wary.STATE_IDLE
	var tint: Color = (palette if palette else _default_palette).get_color(state)
	tint.a *= opacity * (0.5 if state in [Wary.STATE_IDLE, Wary.STATE_PATROL] else 1.0)
	return tint


func get_profile() -> WaryProfile:
	if is_instance_valid(_agent) and _agent.profile != null:
		return _agent.profile
	return _perception.profile if _perception.profile != null else _default_profile


## In radians.
func get_field_of_view() -> float:
	return deg_to_rad(minf(get_profile().field_of_view, 360.0))


## Readies this tick's rays in a direct space state, and returns the eye's global transform.
func look(space: Object) -> Variant:
	_space = space
	_ray.collision_mask = get_profile().occlusion_mask
	var body: Node = _perception
	while body != null and not body.is_class("CollisionObject" + _suffix):
		body = body.get_parent()
	var own: Array[RID] = []
	if body != null:
		own.append(body.get_rid())
	_ray.exclude = own
	return _perception.get_eye_transform()


## Returns how far a ray gets, in the engine's units.
func reach(from: Variant, direction: Variant, limit: float) -> float:
	_ray.from = from
	_ray.to = from + direction * limit
	var hit: Dictionary = _space.intersect_ray(_ray)
	# A player on the walls' layer must not seem to stand outside the cone.
	while hit.get("collider") is CharacterBody3D or hit.get("collider") is CharacterBody2D:
		var excluded: Array[RID] = _ray.exclude
		excluded.append(hit["rid"])
		_ray.exclude = excluded
		hit = _space.intersect_ray(_ray)
	return limit if hit.is_empty() else from.distance_to(hit["position"])


func _forget() -> void:
	_agent = null
	_perception = null


func _find() -> bool:
	if is_instance_valid(_perception) and _perception.is_inside_tree():
		return true
	_agent = null
	_perception = _first_under(_cone.get_parent(), "WaryPerception" + _suffix, true)
	var ancestor: Node = _cone.get_parent()
	while ancestor != null and _agent == null:
		_agent = _first_under(ancestor, "WaryAgent" + _suffix, false)
		ancestor = ancestor.get_parent()
	if _agent != null and _perception == null:
		_perception = _agent.get_perception()
	elif _agent != null and _agent.get_perception() != _perception:
		_agent = null
	if _perception == null and not _has_warned:
		_has_warned = true
		var text := 'WaryVisionCone{0} "{1}": its body has no WaryAgent{0} or WaryPerception{0}.'
		push_warning(text.format([_suffix, _cone.get_path()]))
	return _perception != null and _perception.is_inside_tree()


func _first_under(node: Node, type: String, recursive: bool) -> Node:
	if node.is_class(type):
		return node
	return node.find_children("*", type, recursive, false).pop_front()

extends RefCounted
## One tick's shapes for the overlay, in the world's coordinates, and what they mean.

enum Form { LINE, DASHES, FAN, DOT, CROSS, DIAMOND, SQUARE, CAPTION, RING }

const PassageText := preload("passage_text.gd")

const CLEAR := Color("7dff8a")
const BLOCKED := Color("ff5a5a")
const NOISE := Color("5fd0ff")
const PATH := Color("f2f2f2")
const MEMORY := Color("ffb347")
const COVER := Color("a8c4ff")
const POOR := Color("4f7dff")
const BEST := Color("f4ff5a")
const SEARCH := Color("d98bff")
const PASSAGE := Color("3fe0c5")
const BARRED := Color("ff6f9c")
const MARKED := Color("ffe066")
const REMEMBERED := Color("ff8a3d")
const OBJECT := Color("b5e86b")
const ALARM := Color("ff7a59")
const COMPANY := Color("8cf2ff")
const WAY_OUT := Color("ffd0a1")

const CONE_RAYS := 32
const RING_SIDES := 40
## In seconds.
const QUERY_LIFE := 4.0
const MOST_PLACES := 400

## Each has `form`, `points`, `color`, `size` in pixels, `text`, and the `part` that it is of.
var shapes: Array[Dictionary] = []
## The set of the shapes' colours.
var colors: Dictionary[Color, bool] = {}
## Whether a target's status is drawn.
var has_status := false

var _shown: int
var _part: int
var _search_cells: Dictionary = {}


func _init(shown: int) -> void:
	_shown = shown


## `found` is the agent's inspection. It casts rays, so call it in a physics tick.
func add_agent(agent: Node, found: Dictionary, color: Color, is_focus: bool) -> void:
	if found.state == Wary.STATE_DISABLED:
		return
	if _begin(WaryDebugOverlay.SHOW_SEARCH):
		_add_search(agent.get_search_map())
	if _begin(WaryDebugOverlay.SHOW_CONES) and found.sees and found.field_of_view > 0.0:
		_add_cone(found, color)
	if _begin(WaryDebugOverlay.SHOW_QUERIES) and found.query:
		if is_focus or found.query.age < QUERY_LIFE:
			_add_query(found.query, is_focus)
	if _begin(WaryDebugOverlay.SHOW_PATHS) and found.path:
		_add(Form.LINE, [found.body.global_position] + Array(found.path), Color(PATH, 0.8), 1.5)
		_add(Form.DOT, [found.path[-1]], PATH, 3.0)
	if _begin(WaryDebugOverlay.SHOW_PATHS) and found.is_waiting and found.passage:
		_add_wait(found.body.global_position, found.passage)
	if _begin(WaryDebugOverlay.SHOW_PATHS) and found.object and found.object.stage != "using":
		_add(Form.DASHES, [found.body.global_position, found.object.place], OBJECT, 1.5)
	if _begin(WaryDebugOverlay.SHOW_PATHS):
		_add_company(found)
	if _begin(WaryDebugOverlay.SHOW_RAYS):
		_add_rays(found.rays)
	if _begin(WaryDebugOverlay.SHOW_MEMORY):
		for memory: Dictionary in found.memories:
			if not memory.in_sight:
				_add_memory(memory, found.body.global_position)
		if found.cover != null:
			_add(Form.DASHES, [found.body.global_position, found.cover], COVER, 1.5)
			_add(Form.SQUARE, [found.cover], COVER, 5.0, "Cover")


## `age` goes from 0 to 1 as the noise fades from the screen.
func add_noise(noise: Dictionary, age: float) -> void:
	if not _begin(WaryDebugOverlay.SHOW_NOISES):
		return
	var color := Color(NOISE, 1.0 - age * age)
	_add(Form.LINE, _ring(noise.position, noise.radius), color, 1.5)
	_add(Form.DOT, [noise.position], color, 3.0, "%s, %.0f m" % [noise.kind, noise.radius])


## A door, a ladder or a lift, from its inspection.
func add_passage(passage: Dictionary) -> void:
	if not _begin(WaryDebugOverlay.SHOW_PATHS):
		return
	var color := BARRED if passage.is_barred or passage.is_given_up else PASSAGE
	var ends := Array(passage.ends)
	var outline := Array(passage.outline)
	var is_solid: bool = passage.kind == "ladder" or passage.kind == "door" and not passage.position
	_add(Form.LINE if is_solid else Form.DASHES, ends, color, 3.0 if is_solid else 1.5)
	if passage.kind == "lift":
		_add(Form.LINE, outline + outline.slice(0, 1), color, 2.0)
	elif outline and not is_solid:
		_add(Form.LINE, outline, color, 3.0)
	_add(Form.SQUARE, ends, color, 3.0)
	for rider: Node in passage.riders:
		if rider.is_inside_tree():
			_add(Form.DIAMOND, [rider.global_position], color, 5.0)
	var text := "%s: %s" % [PassageText.name_of(passage), PassageText.describe(passage)]
	_add(Form.CAPTION, ends, color, 0.0, text)


## A smart object, a hiding place or an alarm, from the probe's list, and the `text` for it.
func add_object(object: Dictionary) -> void:
	if not _begin(WaryDebugOverlay.SHOW_PATHS):
		return
	var color := OBJECT if object.is_enabled else BARRED
	if object.phase != Wary.ALARM_CALM:
		color = ALARM
		_add(Form.LINE, _ring(object.position, object.radius), color, 2.0)
	_add(Form.RING, [object.position], color, 6.0)
	_add(Form.CAPTION, [object.position, object.position], color, 0.0, object.text)
	if object.holders or object.occupants:
		_add(Form.DOT, [object.position], color, 3.0)


## A zone, from the survey's list.
func add_zone(zone: Dictionary) -> void:
	if _begin(WaryDebugOverlay.SHOW_PATHS):
		for line: Array in zone.lines:
			_add(Form.LINE, line, zone.color, 1.5)
		_add(Form.CAPTION, [zone.center, zone.center], zone.color, 0.0, zone.text)


## A target, from the survey's list.
func add_target(target: Dictionary, color: Color) -> void:
	if _begin(WaryDebugOverlay.SHOW_LABELS):
		has_status = true
		_add(Form.RING, [target.position], color, 9.0)
		_add(Form.CAPTION, [target.position, target.position], color, 0.0, target.text)


func add_obstacle(obstacle: Dictionary) -> void:
	if _begin(WaryDebugOverlay.SHOW_PATHS):
		var outline := Array(obstacle.outline)
		var color := REMEMBERED if obstacle.is_remembered else MARKED
		_add(Form.LINE, outline + outline.slice(0, 1), color, 2.0)


static func _ring(center: Variant, meters: float) -> Array:
	var ring := []
	for i: int in RING_SIDES + 1:
		var out := Vector2.from_angle(TAU * i / RING_SIDES) * meters
		ring.append(center + (out * _pixels() if center is Vector2 else Vector3(out.x, 0, out.y)))
	return ring


static func _pixels() -> float:
	return ProjectSettings.get_setting("wary/2d/pixels_per_meter")


func _begin(part: int) -> bool:
	_part = part
	return _shown & part != 0


func _add(form: Form, points: Array, color: Color, size: float, text := "") -> void:
	colors[color] = true
	shapes.append(
		{"part": _part, "form": form, "points": points, "color": color, "size": size, "text": text}
	)


func _add_cone(found: Dictionary, color: Color) -> void:
	var eye: Variant = found.eye
	var is_flat := eye is Transform2D
	var world: Resource = found.body.get_world_2d() if is_flat else found.body.get_world_3d()
	var space: Object = world.direct_space_state
	var ray: RefCounted = (
		PhysicsRayQueryParameters2D.new() if is_flat else PhysicsRayQueryParameters3D.new()
	)
	ray.from = eye.origin
	ray.collision_mask = found.occlusion_mask
	if found.body.has_method(&"get_rid"):
		ray.exclude = [found.body.get_rid()]
	var reach: float = minf(found.sight_range, 1000.0) * (_pixels() if is_flat else 1.0)
	var points: Array = [eye.origin]
	for i: int in CONE_RAYS + 1:
		var angle := deg_to_rad(minf(found.field_of_view, 360.0)) * (float(i) / CONE_RAYS - 0.5)
		var way: Variant = (
			eye.x.rotated(angle)
			if is_flat
			else -eye.basis.z.rotated(eye.basis.y.normalized(), angle)
		)
		ray.to = eye.origin + way.normalized() * reach
		var hit: Dictionary = space.intersect_ray(ray)
		# A player on the walls' layer must not seem to stand outside the cone.
		while hit.get("collider") is CharacterBody3D or hit.get("collider") is CharacterBody2D:
			ray.exclude += [hit.rid]
			hit = space.intersect_ray(ray)
		points.append(hit.get("position", ray.to))
	_add(Form.FAN, points, Color(color, 0.22), 0.0)
	_add(Form.LINE, points + [eye.origin], Color(color, 0.4), 1.0)


func _add_company(found: Dictionary) -> void:
	for other: Node in [found.leader, found.escorted, found.reporting_to]:
		if other and other.is_inside_tree():
			_add(Form.DASHES, [found.body.global_position, other.global_position], COMPANY, 1.5)
	if found.way_out:
		_add(Form.LINE, Array(found.way_out), WAY_OUT, 2.5)
		_add(Form.DOT, [found.way_out[-1]], WAY_OUT, 4.0, "Way out")


func _add_rays(rays: Array) -> void:
	var named := []
	for ray: Dictionary in rays:
		if not ray.blocker:
			_add(Form.LINE, Array(ray.ends), CLEAR, 1.5)
			continue
		var stop: Variant = _find_stop(ray)
		_add(Form.LINE, [ray.ends[0], stop], BLOCKED, 1.5)
		_add(Form.DASHES, [stop, ray.ends[1]], Color(BLOCKED, 0.5), 1.0)
		_add(Form.CROSS, [stop], BLOCKED, 4.0, "" if ray.blocker in named else ray.blocker.name)
		named.append(ray.blocker)


# The look notes what stopped a ray but not where, so it is cast again, past everything else.
func _find_stop(ray: Dictionary) -> Variant:
	var blocker: Node = ray.blocker
	if not blocker.is_inside_tree():
		return ray.ends[1]
	var query: RefCounted
	var space: Object
	if ray.ends is PackedVector2Array:
		query = PhysicsRayQueryParameters2D.create(ray.ends[0], ray.ends[1])
		space = blocker.get_viewport().find_world_2d().direct_space_state
	else:
		query = PhysicsRayQueryParameters3D.create(ray.ends[0], ray.ends[1])
		space = blocker.get_viewport().find_world_3d().direct_space_state
	var hit: Dictionary = space.intersect_ray(query)
	while hit and hit.collider != blocker:
		query.exclude += [hit.rid]
		hit = space.intersect_ray(query)
	return hit.get("position", ray.ends[1])


func _add_memory(memory: Dictionary, from: Variant) -> void:
	var who: String = memory.target.name if memory.target else "Someone"
	_add(Form.DASHES, [from, memory.position], Color(MEMORY, 0.5), 1.0)
	_add(Form.DIAMOND, [memory.position], MEMORY, 7.0, "%s? %d%%" % [who, memory.confidence * 100])


func _add_wait(from: Variant, passage: Dictionary) -> void:
	var ends: Variant = passage.ends
	var to: Variant = ends[int(from.distance_to(ends[1]) < from.distance_to(ends[0]))]
	if passage.kind == "door":
		to = ends[0].lerp(ends[1], 0.5)
	_add(Form.DASHES, [from, to], PASSAGE, 1.5)


func _add_query(query: Dictionary, is_focus: bool) -> void:
	if is_focus:
		_add(Form.CROSS, Array(query.failed.slice(0, MOST_PLACES)), Color(PATH, 0.45), 2.5)
		_add(Form.DOT, Array(query.skipped.slice(0, MOST_PLACES)), Color(PATH, 0.45), 1.5)
	var scores := Array(query.scores.slice(0, MOST_PLACES))
	if scores.is_empty():
		return
	var low: float = scores.min()
	var spread: float = maxf(scores.max() - low, 0.001)
	for i: int in scores.size():
		var color := POOR.lerp(BEST, (scores[i] - low) / spread) if i else BEST
		var text: String = "%.2f" % scores[i] if is_focus or i == 0 else ""
		_add(Form.DOT, [query.passed[i]], color, 3.5 if i else 6.5, text)


func _add_search(chances: Dictionary) -> void:
	if chances.is_empty():
		return
	var most: float = maxf(chances.values().max(), 0.000001)
	for place: Variant in chances:
		var share: float = chances[place] / most
		# A squad shares one map.
		if share > 0.02 and place not in _search_cells:
			_search_cells[place] = true
			_add(Form.SQUARE, [place], Color(SEARCH, 0.25 + 0.55 * share), 1.5 + 4.5 * sqrt(share))

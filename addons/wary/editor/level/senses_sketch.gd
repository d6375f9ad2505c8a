@tool
extends "sketch.gd"
## What a guard sees, up to any wall or smoke. When selected, also its ranges and their handles.

const Edit := preload("edit.gd")
const Guard := preload("guard.gd")
const Sightlines := preload("sightlines.gd")
const Space := preload("space.gd")

const SIGHT := Color(1.0, 0.85, 0.3)
const NEAR := Color(1.0, 0.5, 0.4)
const DEGREES_PER_RAY := 3.0
## Turns a frame onto its side, so that its arcs stand upright.
const UPRIGHT := Transform3D(Vector3.UP, Vector3.LEFT, Vector3.BACK, Vector3.ZERO)

var _guard: Guard
## The eye, scaled so that lengths in it are metres.
var _eye: Transform3D


func _init(guard: Guard, is_selected: bool, lines: Sightlines) -> void:
	_guard = guard
	_eye = guard.eye.orthonormalized().scaled_local(Vector3.ONE * Space.meter(guard.body))
	var profile := guard.profile
	if not profile.sight_enabled:
		return
	var view := _view(profile.field_of_view, lines)
	var alpha := 0.2 if is_selected else 0.11
	fill(view, Color(SIGHT, alpha))
	fill(_view(minf(profile.focus_angle, profile.field_of_view), lines), Color(SIGHT, alpha))
	line(view + view.slice(0, 1), Color(SIGHT, 0.45), 1.0)
	if is_selected:
		_draw_ranges(profile)
		if guard.can_be_tuned():
			_add_handles(profile)


func _view(degrees: float, lines: Sightlines) -> PackedVector3Array:
	var points := PackedVector3Array([_eye.origin])
	var rays := maxi(ceili(degrees / DEGREES_PER_RAY), 1)
	for ray: int in rays + 1:
		var end := on_arc(_eye, _guard.profile.sight_range, degrees * (float(ray) / rays - 0.5))
		points.append(lines.reach(_guard, end))
	return points


func _draw_ranges(profile: WaryProfile) -> void:
	var origin := PackedVector3Array([_eye.origin])
	line(origin + arc(_eye, profile.sight_range, profile.field_of_view) + origin, SIGHT, 2.0)
	line(arc(_eye, profile.lose_sight_range, profile.field_of_view), SIGHT, 1.5, true)
	line(origin + arc(_eye, _focus_radius(), profile.focus_angle) + origin, SIGHT, 1.0)
	line(arc(_eye, profile.proximity_range, 360.0), NEAR)
	if not Space.is_flat(_guard.body):
		var height := arc(_eye * UPRIGHT, _height_radius(), profile.vertical_field_of_view)
		line(origin + height + origin, Color(SIGHT, 0.7), 1.0)


func _add_handles(profile: WaryProfile) -> void:
	_add_range(&"sight_range", 0.0)
	# Off the axis, so that it can be grabbed when the two ranges are equal.
	_add_range(&"lose_sight_range", -profile.field_of_view / 4.0)
	_add_range(&"proximity_range", 180.0)
	_add_angle(&"field_of_view", _eye, profile.sight_range, 360.0)
	_add_angle(&"focus_angle", _eye, _focus_radius(), 360.0)
	if not Space.is_flat(_guard.body):
		_add_angle(&"vertical_field_of_view", _eye * UPRIGHT, _height_radius(), 180.0)


func _add_range(setting: StringName, degrees: float) -> void:
	var at := on_arc(_eye, maxf(_guard.profile.get(setting), 0.5), degrees)
	var way := on_arc(_eye, 1.0, degrees) - _eye.origin
	handle(setting.capitalize(), at, _drag_range.bind(setting, way)).axis = way


func _add_angle(setting: StringName, frame: Transform3D, radius: float, most: float) -> void:
	var at := on_arc(frame, radius, _guard.profile.get(setting) / 2.0)
	var added := handle(setting.capitalize(), at, _drag_angle.bind(setting, frame, most))
	added.normal = frame.basis.y.normalized()


func _drag_range(point: Vector3, edit: Edit, setting: StringName, way: Vector3) -> String:
	var profile := _guard.tune(edit)
	var meters := maxf(snappedf((point - _eye.origin).dot(way) / way.length_squared(), 0.1), 0.0)
	var sight: float = edit.original(profile, &"sight_range")
	# A target must not be lost nearer than it is first seen.
	if setting == &"sight_range":
		var margin := maxf(edit.original(profile, &"lose_sight_range") - sight, 0.0)
		edit.put(profile, &"lose_sight_range", meters + margin)
	elif setting == &"lose_sight_range":
		meters = maxf(meters, sight)
	edit.put(profile, setting, meters)
	return "%s: %.1f m" % [setting.capitalize(), meters]


func _drag_angle(
	point: Vector3, edit: Edit, setting: StringName, frame: Transform3D, most: float
) -> String:
	var profile := _guard.tune(edit)
	var local := frame.affine_inverse() * point
	var degrees := minf(roundf(2.0 * absf(rad_to_deg(atan2(local.x, -local.z)))), most)
	# The inner cone stays inside the outer.
	if setting == &"field_of_view":
		edit.put(profile, &"focus_angle", minf(edit.original(profile, &"focus_angle"), degrees))
	elif setting == &"focus_angle":
		degrees = minf(degrees, profile.field_of_view)
	edit.put(profile, setting, degrees)
	return "%s: %d°" % [setting.capitalize(), degrees]


func _focus_radius() -> float:
	return _guard.profile.sight_range * 0.7


func _height_radius() -> float:
	return _guard.profile.sight_range * 0.4

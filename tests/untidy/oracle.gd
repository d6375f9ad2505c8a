extends RefCounted
## Says which errands are possible, with nothing but Godot's navigation server.
## It has a map of its own, whose mesh has every prop baked in and whose links are the passages.

const Errand := preload("errand.gd")
const Prop := preload("prop.gd")
const Venue := preload("venue.gd")

const EVERY_LAYER := 0xFFFFFFFF
## How far a 3D mesh floats over the floor.
const HOVER := Vector3.UP * 0.35

var _server: Object
var _is_flat: bool
## The engine's units in a metre.
var _unit: float
var _map: RID
var _region: RID
var _links: Array[RID] = []
var _props: Array
var _passages: Array
var _venues: Array


## `mesh` is a `NavigationMesh` or a `NavigationPolygon`.
func _init(mesh: Resource, props: Array, venues: Array) -> void:
	_is_flat = mesh is NavigationPolygon
	_server = NavigationServer2D if _is_flat else NavigationServer3D
	_unit = Prop.SCALE if _is_flat else 1.0
	_props = props
	_venues = venues
	_passages = props.filter(func(prop): return not prop.ends.is_empty())
	assert(_passages.size() < 32, "each passage needs a navigation layer")
	_map = _server.map_create()
	_server.map_set_active(_map, true)
	_server.map_set_link_connection_radius(_map, 0.7 * _unit)
	_region = _server.region_create()
	_server.region_set_map(_region, _map)
	if _is_flat:
		_server.region_set_navigation_polygon(_region, mesh)
	else:
		_server.region_set_navigation_mesh(_region, mesh)
	for prop in _passages:
		var link: RID = _server.link_create()
		_links.append(link)
		_server.link_set_map(link, _map)
		_server.link_set_navigation_layers(link, 1 << _links.size())
		_server.link_set_start_position(link, _on_mesh(prop.place * prop.ends[0]))
		_server.link_set_end_position(link, _on_mesh(prop.place * prop.ends[1]))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid in _links + [_region, _map]:
			_server.free_rid(rid)


func is_ready() -> bool:
	if _server.map_get_iteration_id(_map) == 0:
		return false
	return _server.map_get_closest_point_owner(_map, _on_mesh(Vector3.ZERO)) == _region


func nearest(point):
	return _server.map_get_closest_point(_map, point)


## The way for a body that fits every door and has every key. Empty if there is none.
func path(from, to, layers := EVERY_LAYER) -> Array:
	var found := Array(_server.map_get_path(_map, from, to, true, layers))
	return found if found and _is_at(found[0], from) and _is_at(found[-1], to) else []


## Fills in the errand's length, and whether it is locked out. Returns false if it cannot tell.
func judge(errand: Errand, from, to) -> bool:
	var ends := [from, to].map(Prop.in_metres)
	for prop in _props:
		if ends.any(func(end): return prop.distance_to(end) < 0.6):
			return false
	var parts := func(venue): return venue.has_point(ends[0]) != venue.has_point(ends[1])
	errand.is_locked_out = _venues.any(func(it): return it.is_locked_for(errand) and parts.call(it))
	var layers := 1
	for i in _passages.size():
		layers |= int(errand.is_locked_out or _passages[i].admits(errand)) << (i + 1)
	var way := path(from, to, layers)
	errand.length = 0.0
	for i in range(1, way.size()):
		errand.length += way[i].distance_to(way[i - 1]) / _unit
	return not way.is_empty()


func _on_mesh(point: Vector3):
	return Prop.in_pixels(point) if _is_flat else point + HOVER


## Two bakes of one floor differ a little in height.
func _is_at(found, wanted) -> bool:
	var offset := Prop.in_metres(found - wanted)
	return (
		Vector2(offset.x, offset.z).length() < (0.003 if _is_flat else 0.05)
		and absf(offset.y) < 0.3
	)

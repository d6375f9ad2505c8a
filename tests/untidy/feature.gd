extends RefCounted
## A named part of a 3D level: some solids, and the kind of collision that they are given.

const COLLISIONS := ["boxes", "hulls", "trimesh", "csg"]
## What stands on a floor goes this far into it, since the ground is not level.
const SINK := 0.2

var title: String
var collision: String
var parameters := {}
var place := Transform3D()
## The floor that it takes up, as polygons on its own X and Z.
var footprints: Array[PackedVector2Array] = []
## Its doors and the like. They are in its own space until it is given a place in the level.
var props := []

## Each is a convex `outline` on X and Y, drawn out by `depth` about the Z of its `place`.
var _solids: Array[Dictionary] = []
## Heights a metre apart, in a square round the origin.
var _heights := PackedFloat32Array()


func _init(of_title: String, of_collision: String) -> void:
	title = of_title
	collision = of_collision


func _to_string() -> String:
	var turn := roundi(rad_to_deg(place.basis.get_euler().y))
	var values := parameters.keys().map(func(key): return "%s %s" % [key, parameters[key]])
	var where := "%s, at %.2v, turned %d°" % [collision, place.origin, turn]
	return "%s (%s; %s)" % [title, where, ", ".join(values)]


static func corners(area: Rect2) -> PackedVector2Array:
	var low := area.position
	return [low, Vector2(area.end.x, low.y), area.end, Vector2(low.x, area.end.y)]


## A box over `area`, which is on the X and Z of `frame`.
func block(area: Rect2, bottom: float, top: float, frame := Transform3D()) -> void:
	var centre := Vector3(area.get_center().x, (bottom + top) / 2, area.get_center().y)
	var face := Vector2(area.size.x, top - bottom)
	prism(corners(Rect2(-face / 2, face)), area.size.y, frame.translated_local(centre))
	_solids[-1].is_box = true


## An upright prism over a convex outline on X and Z.
func column(outline: PackedVector2Array, bottom: float, top: float) -> void:
	var frame := Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3.UP * (bottom + top) / 2)
	prism(outline, top - bottom, frame)


func prism(outline: PackedVector2Array, depth: float, frame: Transform3D) -> void:
	if Geometry2D.is_polygon_clockwise(outline):
		outline.reverse()
	_solids.append({outline = outline, depth = depth, place = frame, is_box = false})


## Ground that is `side` metres square, with `height_at(x, z)`.
func terrain(side: int, height_at: Callable) -> void:
	for z in side + 1:
		for x in side + 1:
			_heights.append(height_at.call(x - side / 2.0, z - side / 2.0))


## Whether it only stands for the floor that its props take up.
func is_empty() -> bool:
	return _solids.is_empty() and _heights.is_empty()


func distance_to(point: Vector3) -> float:
	var local := place.affine_inverse() * point
	var least := INF
	if _heights:
		var half := Vector3(_side() / 2.0, 1.5, _side() / 2.0)
		# Whatever stands on it is more likely to be the obstacle.
		least = local.distance_to(local.clamp(-half, half)) + 0.6
	for solid in _solids:
		var own: Vector3 = solid.place.affine_inverse() * local
		var flat := Vector2(own.x, own.y)
		var gap := 0.0 if Geometry2D.is_point_in_polygon(flat, solid.outline) else INF
		for i in solid.outline.size():
			var ends := [solid.outline[i - 1], solid.outline[i]]
			var nearest := Geometry2D.get_closest_point_to_segment(flat, ends[0], ends[1])
			gap = minf(gap, flat.distance_to(nearest))
		least = minf(least, Vector2(gap, maxf(absf(own.z) - solid.depth / 2, 0)).length())
	return least


func instantiate() -> Node3D:
	var node: Node3D = CSGCombiner3D.new() if collision == "csg" else StaticBody3D.new()
	node.transform = place
	if collision == "csg":
		node.use_collision = true
		for solid in _solids:
			node.add_child(_brush(solid))
	elif collision == "height map":
		var map := HeightMapShape3D.new()
		map.map_width = _side() + 1
		map.map_depth = _side() + 1
		map.map_data = _heights
		_attach(node, map)
	elif collision == "trimesh":
		var trimesh := ConcavePolygonShape3D.new()
		trimesh.set_faces(_faces())
		_attach(node, trimesh)
	else:
		for solid in _solids:
			_attach(node, _convex(solid), solid.place)
	return node


func _attach(body: Node3D, shape: Shape3D, frame := Transform3D()) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.transform = frame
	body.add_child(collider)


func _convex(solid: Dictionary) -> Shape3D:
	if solid.is_box and collision == "boxes":
		var box := BoxShape3D.new()
		box.size = Vector3(solid.outline[2].x * 2, solid.outline[2].y * 2, solid.depth).abs()
		return box
	var hull := ConvexPolygonShape3D.new()
	hull.points = _rim(solid, -1) + _rim(solid, 1)
	return hull


func _brush(solid: Dictionary) -> CSGShape3D:
	var brush := CSGPolygon3D.new()
	brush.polygon = solid.outline
	brush.depth = solid.depth
	brush.transform = solid.place.translated_local(Vector3.BACK * solid.depth / 2)
	return brush


## Triangles, clockwise as they are seen from outside.
func _faces() -> PackedVector3Array:
	var faces := PackedVector3Array()
	for solid in _solids:
		var back: PackedVector3Array = solid.place * _rim(solid, -1)
		var front: PackedVector3Array = solid.place * _rim(solid, 1)
		for i in back.size():
			faces.append_array([back[i - 1], front[i], back[i]])
			faces.append_array([back[i - 1], front[i - 1], front[i]])
			if i >= 2:
				faces.append_array([front[0], front[i], front[i - 1]])
				faces.append_array([back[0], back[i - 1], back[i]])
	for z in _side():
		for x in _side():
			faces.append_array([_vertex(x, z), _vertex(x + 1, z), _vertex(x, z + 1)])
			faces.append_array([_vertex(x + 1, z), _vertex(x + 1, z + 1), _vertex(x, z + 1)])
	return faces


func _rim(solid: Dictionary, side: float) -> PackedVector3Array:
	var depth: float = side * solid.depth / 2
	return Array(solid.outline).map(func(point): return Vector3(point.x, point.y, depth))


func _side() -> int:
	return maxi(roundi(sqrt(_heights.size())) - 1, 0)


func _vertex(x: int, z: int) -> Vector3:
	return Vector3(x - _side() / 2.0, _heights[z * (_side() + 1) + x], z - _side() / 2.0)

extends "site.gd"
## A 2D site, whose level is made of named groups of polygons.

const Feature := preload("feature.gd")
const Figure := preload("figure_2d.gd")

const SCALE := Figure.SCALE

## Each has a `title`, a `collision`, and `outlines` in pixels.
var _features: Array[Dictionary] = []


func origin(copy: int):
	return Vector2.DOWN * copy * 50 * SCALE


func describe(place) -> String:
	var ranked := _features.map(func(it): return [_distance(place, it), it.title, it.collision])
	ranked.sort()
	var near := ranked.slice(0, 2 if ranked[1][0] < SCALE else 1)
	var say := func(it): return "%s (%s), %.1f pixels away" % [it[1], it[2], it[0]]
	return "\n      and ".join(near.map(say))


## The outlines are in metres. `collision` is "rectangles", "polygons" or "segments".
func _add(title: String, collision: String, outlines: Array, place := Transform2D()) -> void:
	var to_pixels := place.scaled(Vector2.ONE * SCALE)
	outlines = outlines.map(func(outline): return to_pixels * PackedVector2Array(outline))
	_features.append({title = title, collision = collision, outlines = outlines})


func _add_copy(copy: int) -> Node2D:
	var level := Node2D.new()
	level.position = origin(copy)
	for feature in _features:
		var body := StaticBody2D.new()
		for outline in feature.outlines:
			body.add_child(_collider(outline, feature.collision))
		level.add_child(body)
	_add_props(level, true)
	add_child(level)
	return level


func _collider(outline: PackedVector2Array, collision: String) -> Node2D:
	if collision == "rectangles":
		var box := CollisionShape2D.new()
		box.shape = RectangleShape2D.new()
		box.shape.size.x = outline[0].distance_to(outline[1])
		box.shape.size.y = outline[1].distance_to(outline[2])
		box.position = (outline[0] + outline[2]) / 2
		box.rotation = outline[0].angle_to_point(outline[1])
		return box
	var polygon := CollisionPolygon2D.new()
	polygon.polygon = outline
	if collision == "segments":
		polygon.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
	return polygon


func _distance(point: Vector2, feature: Dictionary) -> float:
	var least := INF
	for outline in feature.outlines:
		if Geometry2D.is_point_in_polygon(point, outline):
			return 0.0
		for i in outline.size():
			var nearest := Geometry2D.get_closest_point_to_segment(
				point, outline[i - 1], outline[i]
			)
			least = minf(least, point.distance_to(nearest))
	return least

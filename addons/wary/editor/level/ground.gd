@tool
extends RefCounted
## Divides the places where a body can stand into cells: those of navigation meshes, tiles, grid
## maps and grid regions, and the walked links of waypoint graphs.

const Classes := preload("../common/classes.gd")
const Sightlines := preload("sightlines.gd")
const Space := preload("space.gd")

## In metres, the side of a cell unless that would make over `MOST_CELLS`.
const CELL := 0.5
const MOST_CELLS := 16000
## In metres, how far up a body the point is that guards must see.
const BODY_HEIGHT := 1.0
## In metres, how far a baked mesh may float over the floor.
const FLOAT := 0.8

## For each cell, the point that is looked at.
var points := PackedVector3Array()
## For each cell, the middle of its paint.
var centres := PackedVector3Array()
## A cell's two sides.
var sides: Array[Vector3]

var _anchor: Node
var _size: float
var _taken: Dictionary[Vector3i, bool] = {}


## `anchor` is any node of the world and the dimension that is wanted.
func _init(nodes: Array[Node], anchor: Node) -> void:
	_anchor = anchor
	Sightlines.refresh_physics(anchor)
	var triangles := PackedVector3Array()
	var graphs: Array[Node] = []
	for node: Node in nodes:
		if Space.is_flat(node) == Space.is_flat(anchor):
			triangles.append_array(_triangles_of(node))
			if Space.is_a(node, "WaryWaypointGraph"):
				graphs.append(node)
	# Only Wary knows what a grid region makes of its tiles.
	if nodes.any(func(node: Node) -> bool: return node is WaryGridRegion2D):
		triangles = Space.lift_all(
			ClassDB.class_call_static(Classes.SUPPORT, &"list_ground", anchor)
		)
	var area := 0.0
	for index: int in range(0, triangles.size(), 3):
		var corner := triangles[index]
		area += (triangles[index + 1] - corner).cross(triangles[index + 2] - corner).length() / 2.0
	_size = maxf(CELL * Space.meter(anchor), sqrt(area / MOST_CELLS))
	sides = [Vector3.RIGHT * _size, (Vector3.UP if Space.is_flat(anchor) else Vector3.BACK) * _size]
	for index: int in range(0, triangles.size(), 3):
		_cover(triangles[index], triangles[index + 1], triangles[index + 2])
	for graph: Node in graphs:
		for link: Dictionary in graph.get_links():
			if link.kind == Wary.LINK_WALK:
				_follow(Space.lift_all(link.points))


func _triangles_of(node: Node) -> PackedVector3Array:
	var triangles := PackedVector3Array()
	if Space.is_a(node, "NavigationRegion") and node.enabled:
		var mesh: Resource = node.navigation_polygon if node is Node2D else node.navigation_mesh
		triangles = _triangulate(mesh, Space.frame_of(node))
	elif node is TileMapLayer and node.tile_set and node.enabled and node.navigation_enabled:
		for cell: Vector2i in node.get_used_cells():
			var tile: TileData = node.get_cell_tile_data(cell)
			var frame := Space.frame_of(node).translated_local(Space.lift(node.map_to_local(cell)))
			for layer: int in node.tile_set.get_navigation_layers_count() if tile else 0:
				triangles.append_array(_triangulate(tile.get_navigation_polygon(layer), frame))
	elif node is GridMap and node.mesh_library and node.bake_navigation:
		var library: MeshLibrary = node.mesh_library
		for cell: Vector3i in node.get_used_cells():
			var item: int = node.get_cell_item(cell)
			var frame := Transform3D(node.get_cell_item_basis(cell), node.map_to_local(cell))
			frame = Space.frame_of(node) * frame * library.get_item_navigation_mesh_transform(item)
			triangles.append_array(_triangulate(library.get_item_navigation_mesh(item), frame))
	return triangles


func _triangulate(mesh: Resource, frame: Transform3D) -> PackedVector3Array:
	var triangles := PackedVector3Array()
	if not mesh:
		return triangles
	var vertices := frame * Space.lift_all(mesh.get_vertices())
	for index: int in mesh.get_polygon_count():
		var polygon: PackedInt32Array = mesh.get_polygon(index)
		for corner: int in range(2, polygon.size()):
			for vertex: int in [0, corner - 1, corner]:
				triangles.append(vertices[polygon[vertex]])
	return triangles


func _cover(a: Vector3, b: Vector3, c: Vector3) -> void:
	var bounds := AABB(a, Vector3.ZERO).expand(b).expand(c)
	var up := Space.up(_anchor)
	var above := up * (maxf(bounds.end.dot(up), bounds.position.dot(up)) + 1.0)
	var low := _on_grid(bounds.position)
	var high := _on_grid(bounds.end)
	for column: int in range(low.x, high.x + 1):
		for row: int in range(low.y, high.y + 1):
			var from := sides[0] * (column + 0.5) + sides[1] * (row + 0.5) + above
			var hit: Variant = Geometry3D.ray_intersects_triangle(from, -up, a, b, c)
			if hit == null:
				continue
			if Space.is_flat(_anchor):
				_add(hit, Vector3.ZERO)
			else:
				_add(_floor_under(hit), up)


func _floor_under(point: Vector3) -> Vector3:
	var ray := PhysicsRayQueryParameters3D.create(
		point + Vector3.UP * 0.1, point + Vector3.DOWN * FLOAT
	)
	var space := (_anchor as Node3D).get_world_3d().direct_space_state
	return space.intersect_ray(ray).get("position", point)


# A graph in 2D is seen from the side, or else has no walked links.
func _follow(course: PackedVector3Array) -> void:
	var up := Vector3.DOWN if Space.is_flat(_anchor) else Vector3.UP
	for index: int in range(1, course.size()):
		var steps := ceili(2.0 * course[index].distance_to(course[index - 1]) / _size) + 1
		for step: int in steps + 1:
			var point := course[index - 1].lerp(course[index], float(step) / steps)
			var middle := (Vector2(_on_grid(point)) + Vector2(0.5, 0.5)) * _size
			point.x = middle.x
			point.z = 0.0 if Space.is_flat(_anchor) else middle.y
			_add(point, up)


func _on_grid(point: Vector3) -> Vector2i:
	return Vector2i((Vector2(point.dot(sides[0]), point.dot(sides[1])) / (_size * _size)).floor())


func _add(feet: Vector3, up: Vector3) -> void:
	var key := Vector3i((feet / _size).floor())
	if key in _taken:
		return
	_taken[key] = true
	points.append(feet + up * BODY_HEIGHT * Space.meter(_anchor))
	# Clear of the ledge that is seen from the side, and of the slope that a level cell would cut.
	centres.append(feet + up * _size / 2.0)

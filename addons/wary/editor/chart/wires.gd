@tool
extends RefCounted
## The shapes of a graph's wires.

const Router := preload("router.gd")

const CORNER := 6.0

## By the two ports, in the graph's own units.
var _lines: Dictionary[Vector4i, PackedVector2Array] = {}
## The boxes and the ports that the lines were found for.
var _routed: Array


## Finds each connection a way round these boxes. Returns whether any line is new.
func route(graph: GraphEdit, nodes: Array) -> bool:
	var boxes: Array[Rect2] = []
	for node: GraphNode in nodes:
		boxes.append(Rect2(node.position_offset, node.size))
	var wires: Array[Router.Wire] = []
	var ends: Array[Vector4i] = []
	for connection: Dictionary in graph.connections:
		var source: GraphNode = graph.get_node(NodePath(connection.from_node))
		var target: GraphNode = graph.get_node(NodePath(connection.to_node))
		var wire := Router.Wire.new()
		wire.source = nodes.find(source)
		wire.target = nodes.find(target)
		wire.from = source.position_offset + source.get_output_port_position(connection.from_port)
		wire.to = target.position_offset + target.get_input_port_position(connection.to_port)
		wires.append(wire)
		ends.append(_key(wire.from, wire.to))
	if [boxes, ends] == _routed:
		return false
	_routed = [boxes, ends]
	_lines.clear()
	var unit := EditorInterface.get_editor_scale()
	Router.new(boxes, unit).route(wires)
	for wire: Router.Wire in wires:
		_lines[_key(wire.from, wire.to)] = _round(wire.corners, CORNER * unit)
	return true


## The line between two ports at a zoom. While either end is dragged, it is a plain curve.
func get_line(from: Vector2, to: Vector2, zoom: float) -> PackedVector2Array:
	var key := _key(from / zoom, to / zoom)
	if key in _lines:
		return Transform2D.IDENTITY.scaled(Vector2(zoom, zoom)) * _lines[key]
	var line := Curve2D.new()
	var handle := Vector2(absf(to.x - from.x) / 2.0, 0.0)
	line.add_point(from, Vector2.ZERO, handle)
	line.add_point(to, -handle)
	return line.tessellate(5, 2.0)


# Ports are on whole or half pixels, where an error from zooming would tip plain rounding.
func _key(from: Vector2, to: Vector2) -> Vector4i:
	return Vector4i((Vector4(from.x, from.y, to.x, to.y) + Vector4.ONE * 0.23).floor())


func _round(corners: PackedVector2Array, radius: float) -> PackedVector2Array:
	var line := PackedVector2Array([corners[0]])
	for index: int in range(1, corners.size() - 1):
		var corner := corners[index]
		var back := corner + ((corners[index - 1] - corner) * 0.45).limit_length(radius)
		var onward := corner + ((corners[index + 1] - corner) * 0.45).limit_length(radius)
		line.append_array([back, corner.lerp(back.lerp(onward, 0.5), 0.55), onward])
	line.append(corners[-1])
	return line

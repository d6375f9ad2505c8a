@tool
extends RefCounted
## A drawing in the level's own space, which any viewport can show.

const Handle := preload("handle.gd")
const Lens := preload("lens.gd")
const Pen := preload("pen.gd")
const _Space := preload("space.gd")

const DEGREES_PER_SEGMENT := 6.0

var handles: Array[Handle] = []
## Each is [points, color, width, is_dashed].
var lines: Array[Array] = []
## Each is [points, color].
var fills: Array[Array] = []
## Each is [tip, direction, color].
var arrows: Array[Array] = []
## Each is [point, color, radius, text].
var dots: Array[Array] = []
## Each is [point, color].
var padlocks: Array[Array] = []
## Each is [point, color, text].
var labels: Array[Array] = []
## Each is [point, color, text, points to keep clear of].
var captions: Array[Array] = []
## The colour of each kind of thing that it shows, by name.
var legend: Dictionary[String, Color] = {}
## The other nodes whose moves make it out of date.
var anchors: Array[Node] = []


## An arc about a frame's origin and its Y, from -Z to both sides.
static func arc(frame: Transform3D, radius: float, degrees: float) -> PackedVector3Array:
	var points := PackedVector3Array()
	var segments := maxi(ceili(degrees / DEGREES_PER_SEGMENT), 1)
	for index: int in segments + 1:
		points.append(on_arc(frame, radius, degrees * (float(index) / segments - 0.5)))
	return points


## The point that lies so many degrees to the right of a frame's -Z.
static func on_arc(frame: Transform3D, radius: float, degrees: float) -> Vector3:
	return frame * (Vector3.FORWARD.rotated(Vector3.DOWN, deg_to_rad(degrees)) * radius)


func line(points: PackedVector3Array, color: Color, width := 1.5, is_dashed := false) -> void:
	lines.append([points, color, width, is_dashed])


func fill(points: PackedVector3Array, color: Color) -> void:
	fills.append([points, color])


func arrow(tip: Vector3, direction: Vector3, color: Color) -> void:
	arrows.append([tip, direction, color])


## An arrowhead half-way along a line.
func arrow_along(points: PackedVector3Array, color: Color) -> void:
	var middle := points.size() >> 1
	var step := points[middle] - points[middle - 1]
	arrow(points[middle] - step / 2.0, step, color)


## A line with an arrowhead.
func pointer(from: Vector3, way: Vector3, color: Color, width: float) -> void:
	if way:
		line([from, from + way * 0.85], color, width)
		arrow(from + way, way, color)


func dot(point: Vector3, color: Color, radius: float, text := "") -> void:
	dots.append([point, color, radius, text])


func padlock(point: Vector3, color: Color) -> void:
	padlocks.append([point, color])


func label(point: Vector3, color: Color, text: String) -> void:
	labels.append([point, color, text])


## Text above a point, and above other points that it must not hide.
func caption(point: Vector3, color: Color, text: String, clear: PackedVector3Array = []) -> void:
	captions.append([point, color, text, clear])


func handle(title: String, at: Vector3, drag: Callable) -> Handle:
	handles.append(Handle.new(title, at, drag))
	return handles[-1]


## Where another node is. The sketch is made again when that moves.
func anchor(node: Node) -> Vector3:
	anchors.append(node)
	return _Space.frame_of(node).origin


## Adds another sketch's shapes and captions.
func include(other: RefCounted) -> void:
	for list: StringName in [&"lines", &"fills", &"arrows", &"dots", &"captions", &"anchors"]:
		get(list).append_array(other.get(list))


func draw_shapes(pen: Pen, lens: Lens) -> void:
	for entry: Array in fills:
		pen.fan(lens.project_polygon(entry[0]), entry[1])
	for entry: Array in lines:
		for piece: PackedVector2Array in lens.project_line(entry[0]):
			pen.line(piece, entry[1], entry[2], entry[3])
	for entry: Array in arrows:
		for piece: PackedVector2Array in lens.project_line([entry[0] - entry[1], entry[0]]):
			pen.arrowhead(piece[1], piece[1] - piece[0], entry[2])


## What must be legible, and so goes over every sketch's shapes.
func draw_marks(pen: Pen, lens: Lens) -> void:
	for entry: Array in dots:
		if not lens.is_behind(entry[0]):
			pen.dot(lens.project(entry[0]), entry[1], entry[2], entry[3])
	for entry: Array in padlocks:
		if not lens.is_behind(entry[0]):
			pen.padlock(lens.project(entry[0]), entry[1])
	for entry: Array in labels:
		if not lens.is_behind(entry[0]):
			pen.label(lens.project(entry[0]), entry[1], entry[2])
	for entry: Array in captions:
		if not lens.is_behind(entry[0]):
			var at := lens.project(entry[0])
			for point: Vector3 in entry[3]:
				at.y = at.y if lens.is_behind(point) else minf(at.y, lens.project(point).y)
			pen.caption(at, entry[1], entry[2])
	for entry: Handle in handles:
		if not lens.is_behind(entry.position):
			pen.handle(lens.project(entry.position))

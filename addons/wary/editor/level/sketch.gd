@tool
extends RefCounted
## A drawing in the level's own space, which any viewport can show.

const Handle := preload("handle.gd")
const Lens := preload("lens.gd")
const Pen := preload("pen.gd")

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
## The colour of each kind of thing that it shows, by name.
var legend: Dictionary[String, Color] = {}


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


func dot(point: Vector3, color: Color, radius: float, text := "") -> void:
	dots.append([point, color, radius, text])


func padlock(point: Vector3, color: Color) -> void:
	padlocks.append([point, color])


func label(point: Vector3, color: Color, text: String) -> void:
	labels.append([point, color, text])


func handle(title: String, at: Vector3, drag: Callable) -> Handle:
	handles.append(Handle.new(title, at, drag))
	return handles[-1]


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
	for entry: Handle in handles:
		if not lens.is_behind(entry.position):
			pen.handle(lens.project(entry.position))

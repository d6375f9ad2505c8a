@tool
extends RefCounted
## The shapes of wires, which leave a box on its right and enter another on its left.

const CLEARANCE := 12.0
const CORNER := 8.0


static func curve(from: Vector2, to: Vector2) -> PackedVector2Array:
	var line := Curve2D.new()
	var handle := Vector2(absf(to.x - from.x) / 2.0, 0.0)
	line.add_point(from, Vector2.ZERO, handle)
	line.add_point(to, -handle)
	return line.tessellate(5, 2.0)


## A wire that leads back goes round its own box, behind which a curve would be lost.
static func round_box(from: Vector2, to: Vector2, box: Rect2, unit: float) -> PackedVector2Array:
	# Those from higher rows take wider lanes, so that they do not cross.
	var lane := CLEARANCE * unit + 0.12 * (box.end.y - from.y)
	var level := box.end.y + lane
	var entry := to.x - 1.5 * CLEARANCE * unit
	var corners: PackedVector2Array = [
		from,
		Vector2(from.x + lane, from.y),
		Vector2(from.x + lane, level),
		Vector2(entry, level),
		Vector2(entry, to.y),
		to,
	]
	var line := Curve2D.new()
	line.add_point(from)
	for index: int in range(1, corners.size() - 1):
		var back := (corners[index - 1] - corners[index]).limit_length(2.0 * CORNER * unit) / 2.0
		var onward := (corners[index + 1] - corners[index]).limit_length(2.0 * CORNER * unit) / 2.0
		line.add_point(corners[index] + back, Vector2.ZERO, -back / 2.0)
		line.add_point(corners[index] + onward, -onward / 2.0)
	line.add_point(to)
	return line.tessellate(2, 8.0)

@tool
extends "link_sketch.gd"
## A lift's deck at both stops. When selected, also the time of a ride, and a handle.

const BodyBoxes := preload("body_boxes.gd")

## A shape with this share of the widest one's area may be the deck.
const DECK_SHARE := 0.7


func _init(lift: Node, is_selected: bool) -> void:
	super(lift, is_selected)
	var decks := BodyBoxes.list(lift).map(_measure)
	if decks.is_empty():
		return
	var deck := _choose(decks)
	var frame := Space.frame_of(lift.get_parent())
	frame.origin = Space.frame_of(lift).origin if lift.position else deck.middle
	var way := frame.basis * Space.lift(lift.travel)
	var stops: Array[Vector3] = [frame.origin, frame.origin + way]
	for stop: int in 2:
		var outline := BodyBoxes.outline(stops[stop], deck.long, deck.short)
		fill(outline, Color(_color, 0.18))
		line(outline, _color, 2.0 if deck.short else 4.0)
	for corner: Vector3 in BodyBoxes.outline(stops[0], deck.long, deck.short).slice(1):
		line([corner, corner + way], Color(_color, 0.5), 1.0, true)
	line(stops, _color)
	arrow_along(stops, _color)
	dot(stops[0], _color, 3.0)
	dot(stops[1], _color, 3.0)
	if is_selected:
		_offer_end(&"travel", frame)


# The top of one of the body's shapes.
func _measure(box: AABB) -> Dictionary:
	var body := _node.get_parent()
	var sides := BodyBoxes.sides(body, box)
	var middle := Space.frame_of(body) * box.get_center() + sides[0] / 2.0
	var long := sides[1]
	var short := sides[2]
	var meter := Space.meter(body)
	var is_thin := short.length() <= minf(long.length() / 2.0, meter)
	# A thin solid bar is a platform that is seen from the side.
	if body is PhysicsBody2D and is_thin and absf(long.x) > absf(long.y):
		middle.y -= short.length() / 2.0
		return {middle = middle, long = long, short = Vector3.ZERO, area = long.length() * meter}
	return {middle = middle, long = long, short = short, area = long.length() * short.length()}


# The widest, and of several such the lowest, since a cabin has walls and a roof.
func _choose(decks: Array) -> Dictionary:
	var widest: float = decks.map(func(deck: Dictionary) -> float: return deck.area).max()
	var up := -1.0 if Space.is_flat(_node) else 1.0
	var lowest := {}
	for deck: Dictionary in decks:
		if deck.area >= DECK_SHARE * widest:
			if lowest.is_empty() or deck.middle.y * up < lowest.middle.y * up:
				lowest = deck
	return lowest

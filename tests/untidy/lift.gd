extends "prop.gd"
## A lift whose deck is round the origin at its first stop. It is left toward -Z at the second.

const Dice := preload("dice.gd")

const THICKNESS := 0.2

## Seen from above it is a ferry, whose riders stand within its shape.
var is_ferry := false

var _deck: Rect2
var _travel: Vector3
var _speed: float
var _capacity: int


func _init(dice: Dice, deck: Rect2, travel: Vector3) -> void:
	_deck = deck
	_travel = travel
	_speed = dice.pick([1.5, dice.between(1.0, 2.5)])
	_capacity = dice.pick([0, 0, 1, 2])
	height = travel.y
	clearance = deck.merge(Rect2(deck.position + Vector2(travel.x, travel.z), deck.size))
	outlines.append(Feature.corners(clearance))
	ends = [Vector3(0, 0, deck.end.y + 1), travel + Vector3(0, 0, deck.position.y - 1)]
	var values := [deck.size, travel, _speed, _capacity]
	title = "lift of %.2v by %.2v, speed %.2f, capacity %d" % values


func _build() -> Node:
	var body := _make("Area" if is_ferry else "AnimatableBody")
	body.add_child(_box(_deck, -THICKNESS, 0))
	var lift := _make("WaryLift")
	lift.travel = _vector(_travel)
	lift.speed = _speed
	lift.capacity = _capacity
	body.add_child(lift)
	return body

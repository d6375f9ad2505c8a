extends "prop.gd"
## A ladder with its foot at the origin.

const Dice := preload("dice.gd")

var _top: Vector3
var _speed: float


func _init(dice: Dice, top: Vector3) -> void:
	_top = top
	_speed = dice.pick([1.5, dice.between(1.0, 2.5)])
	height = top.y
	clearance = Rect2(-0.5, 0, 1, 0.5).expand(Vector2(top.x, top.z))
	ends = [Vector3.BACK, top + Vector3.FORWARD]
	title = "ladder to %.2v, speed %.2f" % [top, _speed]


func _build() -> Node:
	var ladder := _make("WaryLadder")
	ladder.top = _vector(_top)
	ladder.speed = _speed
	return ladder

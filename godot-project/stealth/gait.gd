class_name Gait
extends Node3D
## Rocks a model from foot to foot while its body moves, in place of a walk animation. On a ladder,
## it also goes hand over hand.

## Metres between a ladder's rungs.
const RUNG_SPACING: float = 0.4
## How far forward and up a climber's arms turn, and how far each way from there, in radians.
const REACH: float = 2.3
const PULL: float = 0.45

## The body whose speed sets the pace.
@export var body: CharacterBody3D
## Metres covered by one step.
@export var stride: float = 0.7
## The parts that reach for a ladder's rungs, left and right in turn.
@export var arms: Array[Node3D] = []
## The height that they turn about.
@export var shoulder_height: float = 1.16

## Whether the body is on a ladder.
var is_climbing: bool = false:
	set(value):
		is_climbing = value
		_turn_arms(0.0, 0.0)

var _phase: float = 0.0
var _rests: Array[Transform3D] = []


func _ready() -> void:
	for arm: Node3D in arms:
		_rests.append(arm.transform)


func _physics_process(delta: float) -> void:
	var speed: float = Vector2(body.velocity.x, body.velocity.z).length()
	_phase = fmod(_phase + speed * delta / stride * PI, TAU)
	var swing: float = sin(_phase) * minf(speed, 1.0)
	if is_climbing:
		swing = sin(body.global_position.y / RUNG_SPACING * PI)
		_turn_arms(REACH, swing * PULL)
	rotation.z = swing * 0.08
	position.y = absf(swing) * 0.07


func _turn_arms(angle: float, apart: float) -> void:
	var shoulders: Vector3 = Vector3.UP * shoulder_height
	for index: int in _rests.size():
		var turn := Basis(Vector3.RIGHT, angle + (apart if index % 2 == 0 else -apart))
		arms[index].transform = Transform3D(turn, shoulders - turn * shoulders) * _rests[index]

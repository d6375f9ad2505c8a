class_name Door
extends Usable
## A double door. Guards open it and shut it behind them; one that the player leaves open is a clue.
##
## Shut, it is an ordinary collider, which blocks sight and light and muffles sound. Keep it out of
## the navigation mesh's bake, so that paths lead through it.

const SWING_TIME: float = 0.3

var _is_open: bool = false
var _shuts_when_clear: bool = false

@onready var _collider: CollisionShape3D = $Barrier/CollisionShape3D
@onready var _doorway: Area3D = $Doorway
@onready var _evidence: WaryEvidence3D = $WaryEvidence3D


func _physics_process(_delta: float) -> void:
	if not is_multiplayer_authority():
		return
	var bodies: Array[Node3D] = _doorway.get_overlapping_bodies()
	if bodies.any(func(body: Node3D) -> bool: return body is not Player):
		_shuts_when_clear = true
		_set_open(true)
	elif _shuts_when_clear and not bodies.any(_is_in_the_way):
		_shuts_when_clear = false
		_set_open(false)


func get_prompt(user: Node3D) -> String:
	if not _is_open:
		return "Open the door"
	return "" if _is_in_the_way(user) else "Shut the door"


func use(_user: Node3D) -> void:
	_set_open(not _is_open)
	_evidence.active = _is_open


## Returns whether it stands open.
func is_open() -> bool:
	return _is_open


## Returns its state, for [method restore].
func capture() -> Array:
	return [_is_open, _shuts_when_clear, _evidence.active]


## Takes on a state that [method capture] returned.
func restore(state: Array) -> void:
	_set_open(state[0])
	_shuts_when_clear = state[1]
	_evidence.active = state[2]


func _is_in_the_way(body: Node3D) -> bool:
	return absf(to_local(body.global_position).z) < 0.4


func _set_open(open: bool) -> void:
	if open == _is_open:
		return
	_is_open = open
	_collider.disabled = open
	if not open:
		_evidence.active = false
	var angle: float = PI / 2.0 if open else 0.0
	var swing: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_parallel()
	swing.tween_property($LeftHinge, ^"rotation:y", angle, SWING_TIME)
	swing.tween_property($RightHinge, ^"rotation:y", -angle, SWING_TIME)

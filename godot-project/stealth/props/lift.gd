class_name Lift
extends Node3D
## A goods lift. It takes up whoever stands on it, and comes down again.
##
## Wary carries a guard on any [AnimatableBody3D]. To have a patrol ride this one, put a stop on the
## deck, with a wait that outlasts the ride, and the next stop on the upper floor.
##
## The deck is not baked, so the ground's mesh serves at the bottom, and
## [code]Landing[/code] is a patch of mesh for the top. The link from there leads one way, so that
## no path ends in the empty shaft.

enum Phase { DOWN, RISING, UP, SINKING }

## How long somebody must stand on the deck before it starts, in seconds.
const BOARDING_TIME: float = 2.0
## How long it stays at the top once it is empty, in seconds.
const UNLOADING_TIME: float = 1.5

## From the bottom to the top, in metres.
@export var travel: float = 1.95
## How long that takes, in seconds.
@export var ride_time: float = 3.0

var _phase: Phase = Phase.DOWN
var _waited: float = 0.0
var _progress: float = 0.0

@onready var _deck: AnimatableBody3D = $Deck
@onready var _aboard: Area3D = $Deck/Aboard
@onready var _beneath: Area3D = $Deck/Beneath
@onready var _bottom: float = _deck.position.y


func _physics_process(delta: float) -> void:
	if is_multiplayer_authority():
		_run(delta)
	_deck.position.y = _bottom + get_height()


## Returns how far the deck is above the bottom, in metres.
func get_height() -> float:
	return travel * smoothstep(0.0, 1.0, _progress)


## Sends it to the top, from wherever it is.
func send_up() -> void:
	_enter(Phase.RISING)


## Returns its state, for a save or for the other player.
func capture() -> Array:
	return [_phase, _waited, _progress]


## Takes on a state that [method capture] returned.
func restore(state: Array) -> void:
	var old_height: float = get_height()
	_phase = state[0]
	_waited = state[1]
	_progress = state[2]
	if is_multiplayer_authority() or absf(get_height() - old_height) > 0.3:
		_place_deck()


func _run(delta: float) -> void:
	if _phase in [Phase.RISING, Phase.SINKING]:
		_hold_riders()
	match _phase:
		Phase.DOWN:
			_waited = _waited + delta if _aboard.has_overlapping_bodies() else 0.0
			if _waited >= BOARDING_TIME:
				send_up()
		Phase.RISING:
			_progress = move_toward(_progress, 1.0, delta / ride_time)
			if _progress == 1.0:
				_enter(Phase.UP)
		Phase.UP:
			_waited = 0.0 if _aboard.has_overlapping_bodies() else _waited + delta
			if _waited >= UNLOADING_TIME:
				_enter(Phase.SINKING)
		Phase.SINKING when _beneath.has_overlapping_bodies():
			send_up()
		Phase.SINKING:
			_progress = move_toward(_progress, 0.0, delta / ride_time)
			if _progress == 0.0:
				_enter(Phase.DOWN)


## Between floors there is no mesh to walk on. A stunned guard stands still, but is carried, sees
## and hears, and sets off once the deck stops.
func _hold_riders() -> void:
	for body: Node3D in _aboard.get_overlapping_bodies():
		var agent := body.get_node_or_null(^"WaryAgent3D") as WaryAgent3D
		if agent != null:
			agent.stun(0.1)


func _enter(phase: Phase) -> void:
	_phase = phase
	_waited = 0.0


## The engine takes a kinematic body's jump for speed, which flings a rider, so it jumps as static.
func _place_deck() -> void:
	_deck.sync_to_physics = false
	PhysicsServer3D.body_set_mode(_deck.get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	_deck.position.y = _bottom + get_height()
	_deck.force_update_transform()
	PhysicsServer3D.body_set_mode(_deck.get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)
	_deck.sync_to_physics = true
	_deck.reset_physics_interpolation()

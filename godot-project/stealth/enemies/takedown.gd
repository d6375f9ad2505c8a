class_name Takedown
extends Usable
## Lets the player knock a guard out from behind, carry him off and put him down.
##
## Wary does the rest: he is a body to find, and time or a friend who finds him wakes him. He does
## not wake while he is the child of another character.

## The model's place on the floor, and across a carrier's shoulders.
const LYING := Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3(0.0, 0.35, 0.7))
const CARRIED := Transform3D(Vector3.FORWARD, Vector3.RIGHT, Vector3.DOWN, Vector3(-0.9, 1.65, 0.4))
const FALL_TIME: float = 0.4

## How long he lies if nobody finds him, in seconds.
@export var knock_out_time: float = 90.0

## Who has him on his shoulders, or null.
var carrier: Player
## The locker that he is shut in, or null.
var locker: Locker

## From 0 while he stands to 1 while he lies.
var _slump: float = 0.0

@onready var _agent: WaryAgent3D = $"../WaryAgent3D"
@onready var _body: CharacterBody3D = get_parent()
@onready var _model: Node3D = $"../Model"
@onready var _head: Node3D = $"../Model/Pose/Head"
@onready var _poses: AnimationPlayer = $"../Poses"
@onready var _stars: Node3D = $Stars
@onready var _layer: int = _body.collision_layer
@onready var _home: Node = _body.get_parent()
@onready var _index: int = _body.get_index()


func _physics_process(delta: float) -> void:
	var is_down: bool = _agent.is_unconscious()
	if not is_down and _slump == 0.0:
		return
	_body.collision_layer = 0 if is_down else _layer
	_slump = move_toward(_slump, float(is_down), delta / FALL_TIME)
	_set_limp(_slump > 0.0)
	if carrier != null:
		_model.global_transform = carrier.get_stance() * CARRIED
	else:
		_model.transform = Transform3D.IDENTITY.interpolate_with(LYING, _slump)
	_model.visible = locker == null or not is_down
	_stars.visible = is_down and locker == null
	_stars.global_position = _head.global_position + Vector3.UP * 0.5
	_stars.rotate_y(4.0 * delta)


func get_prompt(user: Node3D) -> String:
	if user == carrier:
		return "Put down"
	if carrier != null or locker != null or (user as Player).burden != null:
		return ""
	if _agent.is_unconscious():
		return "Pick up"
	var is_behind: bool = (
		global_basis.z.dot(global_position.direction_to(user.global_position)) > 0.3
	)
	return "Knock out" if is_behind and _agent.get_target() == null else ""


func use(user: Node3D) -> void:
	if _agent.is_unconscious():
		set_carrier(null if user == carrier else user)
	else:
		_agent.knock_out(knock_out_time)


## Puts him on a player's shoulders or, with null, down at his carrier's feet.
func set_carrier(player: Player) -> void:
	if player == carrier:
		return
	if carrier != null:
		carrier.burden = null
		_body.global_transform = carrier.get_stance()
		_body.reparent(_home)
		_home.move_child(_body, mini(_index, _home.get_child_count() - 1))
	carrier = player
	if carrier != null:
		carrier.burden = self
		_body.reparent(carrier)
		_body.position = Vector3.ZERO
	_body.reset_physics_interpolation()


func _set_limp(limp: bool) -> void:
	if _model.is_physics_processing() != limp:
		return
	_model.set_physics_process(not limp)
	if limp:
		# He may have been sitting or lying.
		_poses.play(&"stand", 0.0)
		_poses.advance(0.0)
	# The dozy guard's waking animation would stand him up again.
	for animations: AnimationPlayer in _body.find_children("*", "AnimationPlayer", false):
		animations.active = not limp
	for snore: Label3D in _body.find_children("Snore"):
		snore.hide()

class_name Player
extends CharacterBody3D
## The thief. The WaryTarget3D child is all that enemies need to see and hear this body.
##
## His [code]floor_max_angle[/code] is steep, so that the capsule rolls over the edges of stairs.

const STONE: PackedScene = preload("res://stealth/player/stone.tscn")
const STANDING_HEIGHT: float = 1.7
const CROUCHING_HEIGHT: float = 0.9
const ACCELERATION: float = 40.0
const TURN_RATE: float = 14.0
## The other player is put straight where he is said to be, if that is this many metres off.
const SNAP_DISTANCE: float = 1.5

## Below the target's [code]walk_noise_speed[/code], so crouching is silent.
@export var crouch_speed: float = 2.2
## Heard as [code]walk[/code].
@export var walk_speed: float = 3.4
## Above the target's [code]run_noise_speed[/code], so heard as [code]run[/code].
@export var run_speed: float = 6.0
## With a guard on his shoulders. He can neither run nor crouch then.
@export var carry_speed: float = 2.4
## Up or down a ladder.
@export var climb_speed: float = 2.0
## Scales how fast a watcher's meter fills while the player crouches.
@export_range(0.0, 1.0) var crouch_visibility: float = 0.35
## The longest throw, in metres.
@export var throw_range: float = 12.0

## The way to push to go up the ladder that he is at, or zero.
var ladder_direction := Vector3.ZERO
## The guard whom he carries, or null.
var burden: Takedown
## Whether he is in a locker, with his elbows in.
var is_hidden: bool = false:
	set(value):
		is_hidden = value
		_model.scale.x = 0.8 if value else 1.0

var _is_crouching: bool = false
var _pointer: Vector2
var _wants_to_throw: bool = false
var _told_speed: float = 0.0

@onready var _told_position: Vector3 = position
@onready var _target: WaryTarget3D = $WaryTarget3D
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _model: Node3D = $Model
@onready var _throw_cooldown: Timer = $ThrowCooldown


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = (event as InputEventMouse).position
	if event.is_action_pressed(&"throw") and _throw_cooldown.is_stopped() and not is_hidden:
		_wants_to_throw = true


func _physics_process(delta: float) -> void:
	if is_hidden:
		return
	if not is_multiplayer_authority():
		_catch_up(delta)
		return
	_set_crouching((Input.is_action_pressed(&"crouch") and burden == null) or not _has_headroom())
	_move(delta)
	# Aiming casts rays, which is only safe during the physics tick.
	if _wants_to_throw:
		_wants_to_throw = false
		_throw_stone()


## Returns the place of his feet, turned the way that he faces.
func get_stance() -> Transform3D:
	return Transform3D(Basis(Vector3.UP, _model.global_rotation.y), global_position)


## Puts down the guard whom he carries, if there is one.
func put_down() -> void:
	if burden != null:
		burden.set_carrier(null)


## Puts him at [param spot], in a locker or out of one, turned to [param heading].
func set_hidden(hidden: bool, spot: Vector3, heading: float) -> void:
	_model.rotation.y = heading
	is_hidden = hidden
	global_position = spot
	_told_position = position
	velocity = Vector3.ZERO
	reset_physics_interpolation()


## Returns where and how he stands, for a save or for the other player.
func capture() -> Array:
	return [position, velocity, _model.rotation.y, _is_crouching, is_hidden]


## Takes on a state that [method capture] returned. The other player walks there, if it is near.
func restore(state: Array) -> void:
	_told_position = state[0]
	velocity = state[1]
	_told_speed = velocity.length()
	_model.rotation.y = state[2]
	_set_crouching(state[3])
	var is_far: bool = position.distance_to(_told_position) > SNAP_DISTANCE
	# He cannot walk through a locker's door.
	var is_put: bool = is_hidden or state[4]
	is_hidden = state[4]
	if is_multiplayer_authority() or is_far or is_put:
		position = _told_position
		reset_physics_interpolation()


## Guards hear how fast this body moves, so uneven packets must not make it dart.
func _catch_up(delta: float) -> void:
	var speed: float = 1.1 * maxf(_told_speed, crouch_speed)
	velocity = ((_told_position - position) / delta).limit_length(speed)
	move_and_slide()


func _move(delta: float) -> void:
	var input: Vector2 = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	var speed: float = run_speed if Input.is_action_pressed(&"run") else walk_speed
	if _is_crouching:
		speed = crouch_speed
	elif burden != null:
		speed = carry_speed
	var flat := Vector2(velocity.x, velocity.z).move_toward(input * speed, ACCELERATION * delta)
	velocity = Vector3(flat.x, velocity.y, flat.y) + get_gravity() * delta
	if ladder_direction != Vector3.ZERO:
		var is_going_up: bool = ladder_direction.dot(Vector3(input.x, 0.0, input.y)) > 0.5
		velocity.y = climb_speed if is_going_up else -climb_speed
	move_and_slide()

	if not input.is_zero_approx():
		var heading: float = atan2(-input.x, -input.y)
		_model.rotation.y = lerp_angle(_model.rotation.y, heading, TURN_RATE * delta)


func _has_headroom() -> bool:
	var rise: Vector3 = Vector3.UP * (STANDING_HEIGHT - CROUCHING_HEIGHT)
	return not _is_crouching or not test_move(global_transform, rise)


func _set_crouching(crouching: bool) -> void:
	if crouching == _is_crouching:
		return
	_is_crouching = crouching
	# Wary looks for the head, chest and feet of this shape, so low cover hides a short one.
	var height: float = CROUCHING_HEIGHT if crouching else STANDING_HEIGHT
	(_collider.shape as CapsuleShape3D).height = height
	_collider.position.y = height / 2.0
	_model.scale.y = height / STANDING_HEIGHT
	_target.visibility = crouch_visibility if crouching else 1.0


func _throw_stone() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var aim: Vector3 = _cast(
		camera.project_ray_origin(_pointer), camera.project_position(_pointer, camera.far)
	)
	var reach: Vector3 = global_position + (aim - global_position).limit_length(throw_range)
	var landing: Vector3 = _cast(reach + Vector3.UP * 5.0, reach + Vector3.DOWN * 5.0)
	_launch_stone.rpc(landing)


## The stone flies on both peers, and the host's guards hear the host's.
@rpc("call_local", "reliable")
func _launch_stone(landing: Vector3) -> void:
	var stone: Stone = STONE.instantiate()
	add_sibling(stone)
	stone.fly(global_position + Vector3.UP, landing)
	_throw_cooldown.start()


## Returns where a ray first meets the world, or its end if it meets nothing.
func _cast(from: Vector3, to: Vector3) -> Vector3:
	var ray := PhysicsRayQueryParameters3D.create(from, to, 1)
	return get_world_3d().direct_space_state.intersect_ray(ray).get("position", to)


## The WaryTarget3D makes the footstep noise itself; this only shows how far it carries.
func _on_footstep_timer_timeout() -> void:
	var speed: float = get_real_velocity().slide(Vector3.UP).length()
	if speed >= _target.walk_noise_speed and not is_hidden:
		var kind: StringName = &"run" if speed >= _target.run_noise_speed else &"walk"
		NoiseRing.spawn(self, kind, _get_floor_loudness())


func _get_floor_loudness() -> float:
	var ray := PhysicsRayQueryParameters3D.create(
		position + Vector3.UP * 0.3, position + Vector3.DOWN, 1
	)
	var ground: Node = get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	return 1.0 if ground == null else ground.get_meta(&"wary_footsteps", 1.0)

class_name ArenaPlayer
extends CharacterBody3D
## Runs, faces the mouse and shoots.
##
## Enemies find it by its WaryTarget3D, and hurt it through its WaryHealth.

const TRACER_COLOR: Color = Color(0.45, 0.95, 1.0)
## Just over the sandbags.
const GUN_HEIGHT: float = 1.25
## Where a shot meets an enemy who crouches.
const LOW_HEIGHT: float = 0.6
## The world and the enemies.
const SHOT_MASK: int = 0b101

## In metres a second.
@export var speed: float = 5.5
## What one shot takes from an enemy.
@export var damage: float = 12.0

var _pointer: Vector2

@onready var health: WaryHealth = $WaryHealth
@onready var _model: Node3D = $Model
@onready var _muzzle: Marker3D = %Muzzle
@onready var _reload: Timer = $Reload


func _ready() -> void:
	_pointer = get_viewport().get_mouse_position()


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = (event as InputEventMouse).position


func _physics_process(_delta: float) -> void:
	var wish: Vector2 = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	velocity = Vector3(wish.x, 0.0, wish.y) * speed
	move_and_slide()
	_face_pointer()
	if Input.is_action_pressed(&"shoot") and _reload.is_stopped():
		_reload.start()
		_shoot()


func _face_pointer() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var aim: Variant = Plane(Vector3.UP, GUN_HEIGHT).intersects_ray(
		camera.project_ray_origin(_pointer), camera.project_ray_normal(_pointer)
	)
	if aim != null:
		var away: Vector3 = global_position - aim
		_model.rotation.y = atan2(away.x, away.z)


func _shoot() -> void:
	var hit: Dictionary = _cast(GUN_HEIGHT)
	var low_hit: Dictionary = _cast(LOW_HEIGHT)
	if low_hit.get("collider") is WaryEnemy3D and hit.get("collider") is not WaryEnemy3D:
		hit = low_hit
	Tracer.spawn(_muzzle, hit["position"], TRACER_COLOR)
	Wary.report_noise_3d(self, global_position, &"gunshot")
	var enemy := hit.get("collider") as WaryEnemy3D
	if enemy != null:
		enemy.apply_damage(damage, self)


## Returns what a level shot meets, or only its [code]position[/code] if it meets nothing.
func _cast(height: float) -> Dictionary:
	# From the body, because the muzzle can poke through a wall.
	var start: Vector3 = global_position + Vector3.UP * height
	var end: Vector3 = start - _model.global_basis.z * Tracer.REACH
	var ray := PhysicsRayQueryParameters3D.create(start, end, SHOT_MASK)
	return get_world_3d().direct_space_state.intersect_ray(ray).merged({"position": end})


func _on_died() -> void:
	set_physics_process(false)
	velocity = Vector3.ZERO
	var fall: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	fall.tween_property(_model, ^"rotation:x", 1.4, 0.3)

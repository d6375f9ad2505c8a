extends Usable
## Lets the player fell a guard from behind. Wary treats an agent with no health as a body to find.

var _is_down: bool = false
var _fall: Tween

@onready var _agent: WaryAgent3D = $"../WaryAgent3D"
@onready var _health: WaryHealth = $"../WaryHealth"
@onready var _body: CharacterBody3D = get_parent()
@onready var _model: Node3D = $"../Model"
@onready var _layer: int = _body.collision_layer


func _physics_process(_delta: float) -> void:
	# A load, or joining a game, changes health with no signal.
	if _health.is_dead() != _is_down:
		_set_down(not _is_down)


func get_prompt(user: Node3D) -> String:
	var is_behind: bool = (
		global_basis.z.dot(global_position.direction_to(user.global_position)) > 0.3
	)
	return (
		"Take down" if is_behind and _agent.get_target() == null and not _health.is_dead() else ""
	)


func use(user: Node3D) -> void:
	_health.apply_damage(_health.health, user)


func _set_down(down: bool) -> void:
	_is_down = down
	_body.collision_layer = 0 if down else _layer
	_model.set_physics_process(not down)
	# The dozy guard's waking animation would stand him up again.
	for animations: AnimationPlayer in _body.find_children("*", "AnimationPlayer", false):
		animations.active = not down
	if _fall != null:
		_fall.kill()
	if not down:
		_model.transform = Transform3D.IDENTITY
		return
	for snore: Label3D in _body.find_children("Snore"):
		snore.hide()
	_fall = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_parallel()
	_fall.tween_property(_model, ^"rotation:x", -PI / 2.0, 0.4)
	_fall.tween_property(_model, ^"position", Vector3(0.0, 0.35, 0.7), 0.4)

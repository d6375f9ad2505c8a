extends Usable
## Lets the player fell a guard from behind. Wary treats an agent with no health as a body to find.

@onready var _agent: WaryAgent3D = $"../WaryAgent3D"
@onready var _health: WaryHealth = $"../WaryHealth"
@onready var _body: CharacterBody3D = get_parent()
@onready var _model: Node3D = $"../Model"


func get_prompt(user: Node3D) -> String:
	var is_behind: bool = (
		global_basis.z.dot(global_position.direction_to(user.global_position)) > 0.3
	)
	return (
		"Take down" if is_behind and _agent.get_target() == null and not _health.is_dead() else ""
	)


func use(user: Node3D) -> void:
	_health.apply_damage(_health.health, user)


func _on_died() -> void:
	_body.collision_layer = 0
	_model.set_physics_process(false)
	# The dozy guard's waking animation would stand him up again.
	for animations: Node in _body.find_children("*", "AnimationPlayer", false):
		animations.queue_free()
	for snore: Label3D in _body.find_children("Snore"):
		snore.hide()
	var fall: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_parallel()
	fall.tween_property(_model, ^"rotation:x", -PI / 2.0, 0.4)
	fall.tween_property(_model, ^"position", Vector3(0.0, 0.35, 0.7), 0.4)

extends "../guards.gd"
## The ready enemy's model, its animation map, and mirrored art.

const Course := preload("res://support/course.gd")

## What a slot is changed to. No slot is filled with it by its name.
const OTHER := &"other"

var enemy: Node


func is_live() -> bool:
	return true


func list_rows() -> Array:
	var art := func(): return enemy.get_node("Art")
	var model := {
		animates = false,
		animation_node = func(): return enemy.get_node("Spare"),
		animation_map = WaryAnimationMap.new,
	}
	return [
		row("WaryEnemy", _walk, model),
		row("WaryEnemy", _walk, {flip_node = art}),
		row("WaryAgent", _walk, {flip_node = art}),
		_row(_walk, ["idle", "walk"]),
		row("WaryAnimationMap", _map_of.bind(_walk), {blend_time = 0.5}),
		_row(_leap, ["jump", "fall"]),
		_row(_ladder, ["climb"]),
		_row(_alarm.bind(Wary.STATE_SUSPICIOUS), ["suspicious"]),
		_row(_alarm.bind(Wary.STATE_SEARCHING), ["searching"]),
		_row(_investigation, ["investigating"]),
		_row(_duel, ["run", "combat", "attack"]),
		_row(_rout, ["hurt", "fleeing"]),
		_row(_healing, ["heal"]),
		_row(_cover, ["crouch"]).only("3D"),
		_row(_reload, ["reload"]),
		_row(_misfortune, ["stunned", "unconscious", "get_up", "death"]),
	]


func _row(situation: Callable, slots: Array) -> Row:
	var changes := {}
	for slot in slots:
		changes[slot] = OTHER
	return row("WaryAnimationMap", _map_of.bind(situation), changes)


func _map_of(situation: Callable) -> WaryAnimationMap:
	situation.call()
	enemy.animation_map = WaryAnimationMap.new()
	return enemy.animation_map


func _spawn(seconds: float, point := Vector2.ZERO) -> void:
	duration = seconds
	enemy = stage.put(stage.character("WaryEnemy"), point)
	enemy.profile = WaryProfile.new()
	agent = attach(stage.make("WaryAgent"), enemy)
	var art := attach(stage.make("Node"), enemy)
	art.name = "Art"
	witness.watch("the art", art.get_scale)
	var model := animate(enemy)
	var library := model.get_animation_library(&"")
	library.add_animation(OTHER, Animation.new())
	library.rename_animation(&"wave", &"idle")
	library.rename_animation(&"bow", &"walk")
	witness.watch("the animation", model.get_assigned_animation)
	attach(AnimationPlayer.new(), enemy).name = "Spare"


func _stand(seconds: float) -> void:
	field()
	_spawn(seconds)


# The game's own animation ends the guessing of an enemy that has no map.
func _walk() -> void:
	_stand(1.5)
	if not is_flat:
		enemy.rotation.y = 0
	after(0.3, agent.move_to.bind(stage.at(Vector2(-4, 0))))
	after(1.0, part("AnimationPlayer").play.bind(&"idle", 0.0, 10.0))


func _leap() -> void:
	restage(Course.new(is_flat))
	var graph: Node = stage.ledges()
	_spawn(2.0, Vector2(4, 0))
	enemy.waypoint_graph = graph
	send(Vector2(10.5, 0))


func _ladder() -> void:
	var top = stage.at(Vector2(3, 0)) if is_flat else Vector3.UP * 3
	field([Rect2(-5, -3, 5.5, 6)])
	field([Rect2(1, -3, 6, 6)])
	stage.get_child(-1).position += top
	stage.put(stage.make("WaryLadder"), Vector2(0.95, 0)).top = top
	_spawn(1.5)
	after(0.1, agent.move_to.bind(stage.at(Vector2(5, 0)) + top))


func _alarm(state: int) -> void:
	_stand(0.3)
	enemy.profile.suspicious_tree = tree("Stay()")
	enemy.profile.searching_tree = tree("Stay()")
	after(0.1, agent.set_state.bind(state))


func _investigation() -> void:
	_stand(1.5)
	after(0.1, agent.start_investigation.bind(stage.at(Vector2(6, 0))))


func _duel() -> void:
	_stand(2.5)
	admit(Vector2(11, 0))
	after(0.1, agent.report_damage.bind(1, player))


func _rout() -> void:
	_stand(1.5)
	admit(Vector2(6, 0))
	after(0.1, enemy.apply_damage.bind(80, player))


func _healing() -> void:
	_stand(0.5)
	enemy.profile.idle_tree = tree("Heal()")


func _cover() -> void:
	_duel()
	duration = 3.0
	enemy.profile.attack_style = Wary.ATTACK_COVER
	var low_wall := stage.crate(Rect2(1, -2, 0.5, 4))
	if not is_flat:
		low_wall.position.y = -0.3


func _reload() -> void:
	_duel()
	enemy.profile.magazine_size = 1
	enemy.profile.combat_tree = tree("Sequence(children: [RangedAttack(), Reload()])")


func _misfortune() -> void:
	_stand(1.2)
	after(0.1, agent.stun.bind(0.1))
	after(0.3, agent.knock_out.bind(0.2))
	after(1.0, enemy.apply_damage.bind(100, null))

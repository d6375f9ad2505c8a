class_name FightLog
extends Node
## Prints the first time that each thing is seen to happen in the arena.

const EXPECTED: PackedStringArray = [
	"struck the player",
	"shot the player",
	"hit the player with a bullet",
	"lobbed a grenade",
	"hit the player with a grenade",
	"crouched behind cover",
	"reloaded behind cover",
	"flanked",
	"hid",
	"healed",
	"died",
	"played move",
	"played attack",
	"played hurt",
	"played heal",
	"played death",
	"played crouch",
	"lost",
	"won",
]
## How far round the player an enemy must go, in degrees.
const FLANK_ANGLE: float = 50.0
## How steeply a lob starts, at least, in degrees.
const LOB_ANGLE: float = 15.0
## The height of a standing body's eyes.
const EYE: float = 1.6

var _first_tick: int = Engine.get_physics_frames()
var _seen: PackedStringArray = []
var _player: ArenaPlayer
var _player_start: Vector3
## From the player to each melee enemy, when that began to fight.
var _bearings: Dictionary[int, Vector3] = {}


func _physics_process(_delta: float) -> void:
	if not is_instance_valid(_player):
		return
	for enemy: ArenaEnemy in get_tree().get_nodes_in_group(&"enemies"):
		var playback: AnimationNodeStateMachinePlayback = enemy.get_node(^"AnimationTree").get(
			&"parameters/playback"
		)
		_note(enemy.get_parent(), "played " + playback.get_current_node())
		var agent: WaryAgent3D = enemy.get_agent()
		if agent.is_healing() and _is_behind_cover(enemy):
			_note(enemy.get_parent(), "hid")
		if agent.is_crouching() and _is_behind_cover(enemy):
			_note(enemy.get_parent(), "crouched behind cover")
		_look_for_flanking(enemy)


func watch(arena: Arena) -> void:
	_player = arena.player
	_player_start = _player.position
	_player.health.damaged.connect(_on_player_damaged)
	arena.enemy_spawned.connect(_on_enemy_spawned)
	arena.finished.connect(func(won: bool) -> void: _note(_player, "won" if won else "lost"))


func has_seen(event: String) -> bool:
	return event in _seen


func get_missing() -> PackedStringArray:
	return Array(EXPECTED).filter(func(event: String) -> bool: return event not in _seen)


## Only a melee enemy's way in counts, since any gunner moves between bursts.
func _look_for_flanking(enemy: ArenaEnemy) -> void:
	var agent: WaryAgent3D = enemy.get_agent()
	var bearing: Vector3 = enemy.global_position - _player.global_position
	var id: int = enemy.get_instance_id()
	if (
		enemy.profile.attack_style != Wary.ATTACK_MELEE
		or agent.get_state() != Wary.STATE_COMBAT
		or not _player.position.is_equal_approx(_player_start)
		or bearing.length() < 3.0
	):
		_bearings.erase(id)
	elif rad_to_deg(bearing.angle_to(_bearings.get_or_add(id, bearing))) > FLANK_ANGLE:
		_note(enemy.get_parent(), "flanked")


func _is_behind_cover(enemy: ArenaEnemy) -> bool:
	var height: float = enemy.profile.crouch_height if enemy.get_agent().is_crouching() else EYE
	var ray := PhysicsRayQueryParameters3D.create(
		_player.global_position + Vector3.UP * EYE, enemy.global_position + Vector3.UP * height, 1
	)
	return not _player.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func _on_enemy_spawned(enemy: ArenaEnemy) -> void:
	enemy.died.connect(_note.bind(enemy.get_parent(), "died"))
	enemy.get_health().healed.connect(_note.bind(enemy.get_parent(), "healed").unbind(1))
	enemy.get_agent().reloaded.connect(_on_reloaded.bind(enemy))
	enemy.projectile_fired.connect(_on_projectile_fired.bind(enemy.get_parent()))


func _on_reloaded(enemy: ArenaEnemy) -> void:
	if _is_behind_cover(enemy):
		_note(enemy.get_parent(), "reloaded behind cover")


func _on_projectile_fired(projectile: WaryProjectile3D, who: Node) -> void:
	if projectile.get_velocity().angle_to(Vector3.UP) < deg_to_rad(90.0 - LOB_ANGLE):
		_note(who, "lobbed a grenade")


func _on_player_damaged(_amount: float, enemy: ArenaEnemy) -> void:
	var event: String = "shot the player"
	if enemy.profile.attack_style == Wary.ATTACK_MELEE:
		event = "struck the player"
	elif enemy.projectile != null:
		event = (
			"hit the player with a %s" % enemy.projectile.get_state().get_node_name(0).to_lower()
		)
	_note(enemy.get_parent(), event)


func _note(who: Node, event: String) -> void:
	if event in EXPECTED and event not in _seen:
		_seen.append(event)
		var time: float = (
			(Engine.get_physics_frames() - _first_tick) / float(Engine.physics_ticks_per_second)
		)
		print("%6.1f s  %s %s" % [time, who.name, event])

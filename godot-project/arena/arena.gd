class_name Arena
extends Node3D
## The rules of the arena: beat each wave of enemies, and stay alive.
##
## Nothing here tells an enemy what to do. Its profile and its variant decide that.

## Emitted when an enemy has entered the arena.
signal enemy_spawned(enemy: ArenaEnemy)
## Emitted once, when the last enemy or the player dies.
signal finished(won: bool)

const AUTOPLAY_SCENE: String = "res://arena/autoplay/autoplay.tscn"

## What the player regains after each wave.
@export var wave_reward: float = 90.0

var _wave: int = 0
var _enemies_left: int = 0
var _is_over: bool = false

@onready var player: ArenaPlayer = $Player
@onready var _waves: Node3D = $Waves
@onready var _hud: ArenaHud = $Hud
@onready var _wave_timer: Timer = $WaveTimer


func _ready() -> void:
	player.health.died.connect(_finish.bind(false))
	_hud.show_wave(1, _waves.get_child_count(), 0)
	# It goes under the root, to outlive a restart.
	if "--autoplay" in OS.get_cmdline_user_args() and not has_node(^"/root/ArenaAutoplay"):
		var autoplay: PackedScene = load(AUTOPLAY_SCENE)
		get_tree().root.add_child.call_deferred(autoplay.instantiate())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()


func _start_wave() -> void:
	for point: SpawnPoint in _waves.get_child(_wave).get_children():
		var enemy: ArenaEnemy = point.spawn()
		enemy.died.connect(_on_enemy_died)
		_enemies_left += 1
		enemy_spawned.emit(enemy)
	_wave += 1
	_hud.show_wave(_wave, _waves.get_child_count(), _enemies_left)


func _on_enemy_died() -> void:
	_enemies_left -= 1
	_hud.show_wave(_wave, _waves.get_child_count(), _enemies_left)
	if _enemies_left > 0:
		return
	if _wave == _waves.get_child_count():
		_finish(true)
	else:
		player.health.heal(wave_reward)
		_wave_timer.start()


func _finish(won: bool) -> void:
	if not _is_over:
		_is_over = true
		_hud.show_result(won)
		finished.emit(won)

extends Node
## Plays the arena twice when it is run with [code]-- --autoplay[/code], and checks the enemies.
##
## If everything in [constant FightLog.EXPECTED] happened, the top-down level plays itself next.
## Otherwise the game exits with 1.

const NEXT_SCENE: String = "res://top_down/autoplay/autoplay.tscn"
## The check is of the enemies, not of how well a script dodges.
const FIGHTER_HEALTH: float = 2000.0

@onready var _log: FightLog = $FightLog
@onready var _fighter: Fighter = $Fighter


func _ready() -> void:
	# The stealth level's intruder may have left a key down.
	for action in InputMap.get_actions():
		Input.action_release(action)
	var arena := get_tree().current_scene as Arena
	_log.watch(arena)
	print("The player stands still in the arena.")
	await arena.finished

	var restart := InputEventAction.new()
	restart.action = &"restart"
	restart.pressed = true
	get_viewport().push_input.call_deferred(restart)
	await get_tree().scene_changed

	arena = get_tree().current_scene as Arena
	_log.watch(arena)
	print("The player restarts and fights back.")
	arena.player.health.max_health = FIGHTER_HEALTH
	_fighter.take_over(arena)
	await arena.finished
	_finish()


func _finish() -> void:
	var missing: PackedStringArray = _log.get_missing()
	if missing.is_empty():
		print("Arena autoplay passed: %s." % ", ".join(FightLog.EXPECTED))
		get_tree().change_scene_to_file(NEXT_SCENE)
		queue_free()
	else:
		print("Arena autoplay failed. Nobody ", "; nobody ".join(missing))
		get_tree().quit(1)

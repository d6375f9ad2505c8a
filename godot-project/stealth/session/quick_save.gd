class_name QuickSave
extends Node
## Saves and loads the heist: the game's own state, and the guards in one call to Wary.

## A few words on what has happened, for the screen.
signal reported(text: String)

## Raise it with any change to what is saved.
const VERSION: int = 2

## The file.
@export var path: String = "user://heist.save"

@onready var _level: Level = owner.get_parent()
@onready var _player: Player = _level.get_node(^"Player")
@onready var _lift: Lift = _level.get_node(^"Lift")
@onready var _sweep: AnimationPlayer = _level.get_node(^"Enemies/SecurityCamera/AnimationPlayer")


## Writes the file.
func save_game() -> void:
	if not is_multiplayer_authority():
		reported.emit("Only the host can save")
		return
	var saved: Dictionary = {
		"version": VERSION,
		"level": _level.capture(),
		"player": _player.capture(),
		"lift": _lift.capture(),
		"sweep": _sweep.current_animation_position,
		"wary": Wary.save_state(_level),
	}
	var file := FileAccess.open_compressed(path, FileAccess.WRITE, FileAccess.COMPRESSION_ZSTD)
	reported.emit("Saved" if file != null and file.store_var(saved) else "Could not save")


## Goes back to the file's moment. A guest stays where he is.
func load_game() -> void:
	if not is_multiplayer_authority():
		reported.emit("Only the host can load")
		return
	var file := FileAccess.open_compressed(path, FileAccess.READ, FileAccess.COMPRESSION_ZSTD)
	var saved: Variant = file.get_var() if file != null else null
	if saved is not Dictionary or saved.get("version") != VERSION:
		reported.emit("There is no save")
		return
	# Guards must find the doors, the lamps, the lift and the player as they were.
	_level.restore(saved["level"])
	_lift.restore(saved["lift"])
	_player.restore(saved["player"])
	_sweep.seek(saved["sweep"], true)
	reported.emit("Loaded" if Wary.load_state(_level, saved["wary"]) == OK else "A damaged save")

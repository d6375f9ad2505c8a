class_name QuickSave
extends Node
## Saves and loads the heist: the game's own state in one file, and the guards in another.

## A few words on what has happened, for the screen.
signal reported(text: String)

## Raise it with any change to what is saved.
const VERSION: int = 6

## The game's file. The guards' is beside it.
@export var path: String = "user://quick.save"

@onready var _level: Level = owner.get_parent()
@onready var _coop: Coop = $"../Coop"
@onready var _player: Player = _level.get_node(^"Player")
@onready var _lift: Lift = _level.get_node(^"Lift")
@onready var _sweep: AnimationPlayer = _level.get_node(^"Enemies/SecurityCamera/AnimationPlayer")


## Writes both files. If either fails, the last save is still whole.
func save_game() -> void:
	if not is_multiplayer_authority():
		reported.emit("Only the host can save")
		return
	# A guard is saved by his path, and the guest may be gone when the save is loaded.
	if _coop.guest != null:
		_coop.guest.put_down()
	# The guards take turns between two files, so that the last save's is not overwritten.
	var slot: int = 1 - _read().get("slot", 1)
	var saved: Dictionary = {
		"version": VERSION,
		"slot": slot,
		"level": _level.capture(),
		"player": _player.capture(),
		"lift": _lift.capture(),
		"sweep": _sweep.current_animation_position,
	}
	var is_saved: bool = Wary.save_to_file(_level, get_guards_path(slot)) == OK and _write(saved)
	reported.emit("Saved" if is_saved else "Could not save")


## Goes back to the file's moment. A guest stays where he is.
func load_game() -> void:
	if not is_multiplayer_authority():
		reported.emit("Only the host can load")
		return
	var saved: Dictionary = _read()
	if saved.is_empty():
		reported.emit("There is no save")
		return
	# Guards must find the lamps, the lift and the player as they were, and one who was being carried
	# must be back at that path. Wary restores the doors, the lockers, the bells and the clock.
	_level.restore(saved["level"])
	_lift.restore(saved["lift"])
	_player.restore(saved["player"])
	_sweep.seek(saved["sweep"], true)
	var error: Error = Wary.load_from_file(_level, get_guards_path(saved["slot"]))
	reported.emit("Loaded" if error == OK else "A damaged save")


## One of the guards' two files: 0 or 1.
func get_guards_path(slot: int) -> String:
	return "%s.guards%d" % [path, slot]


func _write(saved: Dictionary) -> bool:
	var temporary: String = path + ".tmp"
	var file := FileAccess.open(temporary, FileAccess.WRITE)
	if file == null or not file.store_var(saved):
		return false
	file.close()
	var is_whole: bool = FileAccess.get_size(temporary) > var_to_bytes(saved).size()
	return is_whole and DirAccess.rename_absolute(temporary, path) == OK


## Empty if there is no save.
func _read() -> Dictionary:
	var file := FileAccess.open(path, FileAccess.READ)
	var saved: Variant = file.get_var() if file != null else null
	return saved if saved is Dictionary and saved.get("version") == VERSION else {}

class_name Door
extends Usable
## The player's handle on a double door. Each leaf's WaryDoor3D does the rest.
##
## Guards open it and shut it behind them, and one that the player leaves open is a clue.

@onready var _left: WaryDoor3D = $LeftLeaf/WaryDoor3D
@onready var _leaves: Array[WaryDoor3D] = [_left, $RightLeaf/WaryDoor3D]
@onready var _lock: Node3D = $LeftLeaf/Lock


func _process(_delta: float) -> void:
	# A load changes the lock with no signal.
	_lock.visible = is_locked()


func get_prompt(_user: Node3D) -> String:
	if is_open():
		return "Shut the door"
	if not is_locked():
		return "Open the door"
	return "Unlock the door" if _has_key() else "Locked: the warden has the key"


func use(user: Node3D) -> void:
	var shuts: bool = is_open()
	for leaf: WaryDoor3D in _leaves:
		if _has_key():
			leaf.locked = false
		if shuts:
			leaf.close(user)
		else:
			leaf.open(user)


## Returns whether either leaf is open.
func is_open() -> bool:
	return _leaves.any(func(leaf: WaryDoor3D) -> bool: return leaf.is_open())


## Returns whether it takes a key to open it.
func is_locked() -> bool:
	return _left.locked


func _has_key() -> bool:
	return (owner as Level).has_key()

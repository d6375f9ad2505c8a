class_name SessionTrial
extends Node
## Checks quick save and load, and then hosts a scripted guest, who is another process.

## Something was not as expected.
signal failed(reason: String)

const TICK_MSEC: int = 16

var _intruder: Intruder
var _saved: Array = []
var _guest_process: int = -1

@onready var _level: Level = get_tree().current_scene
@onready var _quick_save: QuickSave = _level.get_node(^"Session/QuickSave")
@onready var _coop: Coop = _level.get_node(^"Session/Coop")
@onready var _player: Player = _level.get_node(^"Player")
@onready var _lift: Lift = _level.get_node(^"Lift")
@onready var _guard: WaryAgent3D = _level.get_node(^"Enemies/YardGuard/WaryAgent3D")
@onready var _takedown: Takedown = _guard.get_node(^"../Takedown")


func _init(intruder: Intruder) -> void:
	name = "SessionTrial"
	_intruder = intruder


func _ready() -> void:
	_quick_save.path = "user://autoplay_%d.save" % OS.get_process_id()
	_coop.port = 0


func _physics_process(_delta: float) -> void:
	# A headless game runs flat out, and would leave the guest behind.
	if _is_guest_running() and DisplayServer.get_name() == "headless":
		OS.delay_msec(TICK_MSEC)


func _exit_tree() -> void:
	DirAccess.remove_absolute(_quick_save.path)
	for slot: int in 2:
		DirAccess.remove_absolute(_quick_save.get_guards_path(slot))
	if _is_guest_running():
		OS.kill(_guest_process)


## Saves, and notes how everything stands.
func save() -> void:
	_intruder.press(KEY_K)
	_saved = _observe()


## Loads, and checks that all is as it was at the save.
func load_and_compare() -> void:
	_intruder.press(KEY_L)
	_expect(_observe() == _saved, "a load to bring back %s, not %s" % [_saved, _observe()])


## Plays the rest. The yard guard must have just stopped, so that the guest can get behind him.
func load_and_host() -> void:
	save()
	await _try_loading()
	if not _intruder.has_given_up:
		await _try_hosting()


func _try_loading() -> void:
	await _carry_off_the_guard()
	(_level.get_node(^"Doors/Alley") as Door).use(_player)
	(_level.get_node(^"Lamps/Hole/Lamp") as Lamp).use(_player)
	for prize: String in ["Key", "GemCase", "Getaway"]:
		var area: Area3D = _level.find_child(prize, true, false)
		area.body_entered.emit(_player)
	_intruder.drop_in(_player.position + Vector3.BACK)
	_expect(_level.capture()["is_over"], "the heist to be won")
	load_and_compare()
	await _intruder.visit(_player.position)
	_expect((_guard.get_parent() as CharacterBody3D).collision_layer != 0, "the guard to get up")


func _try_hosting() -> void:
	await _carry_off_the_guard()
	(_level.get_node(^"Lamps/Garden/Lamp") as Lamp).use(_player)
	(_level.get_node(^"Doors/Alley") as Door).use(_player)
	_intruder.press(KEY_H)
	var arguments: PackedStringArray = ["--headless", "--", "--autoplay-guest", str(_coop.port)]
	if OS.has_feature("editor"):
		var project: PackedStringArray = ["--path", ProjectSettings.globalize_path("res://")]
		arguments = project + arguments
	_guest_process = OS.create_process(OS.get_executable_path(), arguments)
	await _await_guest(func() -> bool: return _coop.guest != null, "to join")
	_lift.send_up()
	await _await_guest(
		func() -> bool: return _coop.guest != null and _coop.guest.is_hidden, "to hide"
	)
	var has_stone: Callable = func() -> bool:
		return _level.get_children().any(func(child: Node) -> bool: return child is Stone)
	await _await_guest(has_stone, "to throw a stone")
	await _await_guest(func() -> bool: return not has_stone.call(), "to wait for it to land")
	_intruder.press(KEY_L)
	await _await_guest(_guard.is_unconscious, "to knock a guard out")
	await _await_guest(func() -> bool: return _takedown.carrier != null, "to pick him up")
	var camera: WaryAgent3D = _level.get_node(^"Enemies/SecurityCamera/WaryAgent3D")
	await _await_guest(func() -> bool: return camera.get_alert().get_level() > 0.0, "to be seen")
	_expect(camera.get_alert().get_awareness_of(_player) == 0.0, "the host to be unseen")
	await _intruder.until(func() -> bool: return not _is_guest_running())
	_expect(OS.get_process_exit_code(_guest_process) == 0, "the guest's own checks to pass")
	await _intruder.until(func() -> bool: return _coop.guest == null)
	await _intruder.visit(_player.position)
	_expect(is_instance_valid(_guard) and _guard.is_unconscious(), "the guest to leave the guard")


func _carry_off_the_guard() -> void:
	_takedown.use(_player)
	_takedown.use(_player)
	await _intruder.visit(_player.position)
	_expect(_player.burden == _takedown, "the host to carry the guard")


func _await_guest(condition: Callable, deed: String) -> void:
	await _intruder.until(func() -> bool: return condition.call() or not _is_guest_running())
	_expect(condition.call(), "the guest " + deed)


func _is_guest_running() -> bool:
	return _guest_process > 0 and OS.is_process_running(_guest_process)


func _observe() -> Array:
	var seen: Array = [_level.capture(), _lift.capture(), _player.capture(), _player.can_process()]
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		seen.append([agent.get_state_name(), agent.global_position.snappedf(0.01)])
		seen.append(agent.get_perception().sight_enabled)
	for door: WaryDoor3D in _level.find_children("*", "WaryDoor3D"):
		seen.append([door.is_open(), door.locked, door.get_open_ratio()])
	for place: WaryHidingPlace3D in _level.find_children("*", "WaryHidingPlace3D"):
		seen.append(place.get_occupants())
	for alarm: WaryAlarm3D in _level.find_children("*", "WaryAlarm3D"):
		seen.append([alarm.enabled, alarm.get_phase()])
	seen.append((_level.get_node(^"Guardroom/WaryClock") as WaryClock).time)
	return seen


func _expect(is_so: bool, what: String) -> void:
	if not is_so:
		failed.emit("expected " + what)

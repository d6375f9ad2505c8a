extends Node
## Joins a [SessionTrial] at the port that ends the command line. It exits with 0 if all goes well.

const TIME_LIMIT: float = 45.0
const BEFORE_CAMERA := Vector3(8.0, 0.0, 2.0)

var _awaited: String = "the host"

@onready var _coop: Coop = $"../Session/Coop"
@onready var _lamp: Lamp = $"../Lamps/Garden/Lamp"
@onready var _door: Door = $"../Doors/Alley"
@onready var _strongroom: Door = $"../Doors/Strongroom"
@onready var _locker: Locker = $"../Compound/Guardroom/Locker3"
@onready var _deck: Node3D = $"../Lift/Deck"
@onready var _guard: WaryAgent3D = $"../Enemies/YardGuard/WaryAgent3D"
@onready var _host: Player = $"../Player"
@onready var _camera: Node3D = $"../Enemies/SecurityCamera"
@onready var _meter: WaryDetectionMeter = $"../Hud/DetectionMeter"


func _ready() -> void:
	get_tree().create_timer(TIME_LIMIT).timeout.connect(_give_up)
	_coop.port = OS.get_cmdline_user_args()[-1].to_int()
	_coop.join()
	await multiplayer.connected_to_server
	await get_tree().physics_frame
	var intruder := Intruder.new()
	add_child(intruder)

	# First, since a guard may soon light it again.
	_awaited = "a doused lamp"
	await intruder.until(func() -> bool: return not _lamp.is_lit())

	_awaited = "the host's lift to reach the terrace"
	await intruder.until(func() -> bool: return _deck.position.y > HeightLog.TERRACE_HEIGHT - 0.01)

	_awaited = "an open door and an unlocked one"
	await intruder.until(func() -> bool: return _door.is_open() and not _strongroom.is_locked())

	_awaited = "a guard on the host's shoulders"
	await intruder.until(_is_carried_by.bind(_host))

	_awaited = "a locker to take him in and let him out"
	var start: Vector3 = _coop.guest.position
	await intruder.visit(_locker.global_position + Vector3.BACK)
	await intruder.use()
	await intruder.until(func() -> bool: return _coop.guest.is_hidden)
	await intruder.use()
	await intruder.until(func() -> bool: return not _coop.guest.is_hidden)
	await intruder.visit(start)
	await intruder.throw_at(_coop.guest.position + Vector3.RIGHT * 3.0)

	_awaited = "the host's load"
	await intruder.until(func() -> bool: return not _guard.is_unconscious() and _lamp.is_lit())
	await intruder.until(func() -> bool: return not _door.is_open())
	await intruder.visit(_coop.guest.position)
	await intruder.visit(_coop.guest.position)

	_awaited = "a knock-out, and the guard on his own shoulders"
	await intruder.go(start, Intruder.Pace.CROUCH)
	while _coop.guest.burden == null:
		if not _guard.is_unconscious():
			await intruder.visit(_guard.to_global(Vector3.BACK * 1.2))
		await intruder.use()
	await intruder.visit(start)
	await intruder.until(_is_carried_by.bind(_coop.guest))

	_awaited = "the camera's ring on his own meter"
	await intruder.visit(BEFORE_CAMERA)
	await intruder.until(func() -> bool: return _meter.get_markers().any(_is_cameras))
	print("The guest joined, hid, threw a stone, followed a load, carried a guard and was seen.")
	get_tree().quit()


func _is_carried_by(player: Player) -> bool:
	var is_near: bool = _guard.global_position.distance_to(player.global_position) < 0.5
	var is_shown: bool = _guard.is_visible_in_tree() and _guard.is_unconscious()
	return player.is_ancestor_of(_guard) and is_near and is_shown


func _is_cameras(marker: WaryDetectionMeter.Marker) -> bool:
	return marker.guard == _camera and _meter.player == _coop.guest


func _give_up() -> void:
	print("The guest waited in vain for ", _awaited)
	get_tree().quit(1)

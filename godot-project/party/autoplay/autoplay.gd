extends Node
## Plays the party three times and checks it. The game exits with 0 if all is well.

## How long a run may take, in simulated seconds.
const PATIENCE: float = 150.0
## How long the player lingers when he is warned, well within the profile's trespass time.
const HESITATION: float = 2.0
## Those that the guests and the staff must get round to while the player is at work.
const ACTIVITIES: Array[String] = [
	"dance", "drink", "eat", "sofa", "chat", "cook", "chop", "fetch", "serve"
]

## The level that is played.
@export var level: PackedScene

var _party: Party
var _target: WaryTarget3D
var _player: Gatecrasher
var _log: PartyLog
var _first_tick: int = 0
var _awaited: String = ""
var _has_failed: bool = false


func _ready() -> void:
	await _steal_in_disguise()
	await _get_escorted_out()
	await _get_reported()
	if not _has_failed:
		print("Party autoplay passed.")
		get_tree().quit()


func _physics_process(_delta: float) -> void:
	if _get_time() > PATIENCE:
		_fail(_awaited)


func _steal_in_disguise() -> void:
	_start("The player goes to the party, and works his way into the study.")
	await _walk($ToTheWardrobe)
	await _player.use()
	_check("the player is dressed as a waiter", _target.disguise == &"waiter")
	await _walk($ToTheCellar)
	var guard: WaryAgent3D = _get_agent("Guards/CellarGuard")
	await _player.use()
	_check("the guard in the cellar is knocked out", guard.is_unconscious())
	await _player.use()
	_check("the player has his uniform", _target.disguise == &"guard" and guard.is_stripped())
	await _walk($ToTheCorridor)
	await _expect("the chief leaves the study", _is_chief_leaving)
	await _walk($ToTheStatuette)
	_check("the player is in the study", _target.get_zone().kind == Wary.ZONE_HOSTILE)
	await _player.use()
	await _walk($ToTheVan)
	_check("the player gets away", _log.has_won)
	_check("he was never trespassing", Wary.STATUS_TRESPASSING not in _log.statuses)
	_check("he was never compromised", Wary.STATUS_COMPROMISED not in _log.statuses)
	_check("he was never hunted", Wary.STATUS_HUNTED not in _log.statuses)
	var follower: WaryAgent3D = _get_agent("Guards/Follower")
	var gap: float = follower.global_position.distance_to(follower.leader.global_position)
	_check("the pair of guards is still together", gap < 4.0)
	var unused: Array = ACTIVITIES.filter(
		func(tag: String) -> bool: return tag not in _log.activities
	)
	_check("every activity was taken up", unused.is_empty())


func _get_escorted_out() -> void:
	_start("The player starts again, and strolls into the kitchen in his own clothes.")
	await _drop_in($IntoTheKitchen)
	await _expect("a guard warns him", _has_heard.bind(&"trespass_warning"))
	_check("he is trespassing", _target.get_status() == Wary.STATUS_TRESPASSING)
	var guard: WaryAgent3D = _get_agent("Guards/KitchenGuard")
	await _expect("the guard comes up to him", _is_near_player.bind(guard))
	await get_tree().create_timer(HESITATION, false, true).timeout
	await _walk($OutOfTheKitchen)
	await _expect("the guard sees him out", _has_heard.bind(&"escorted_out"))
	await _expect("the guard calms down", _is_in.bind(guard, Wary.STATE_IDLE))
	await _expect("nobody minds him", _has_status.bind(Wary.STATUS_UNNOTICED))
	_check("he was never hunted", Wary.STATUS_HUNTED not in _log.statuses)
	_check("he was never attacked", not _log.has_seen_attack)


func _get_reported() -> void:
	_start("The player starts again, runs to the bar, and steals the tips.")
	await _drop_in($ToTheBar, Intruder.Pace.RUN)
	_check("his running turned heads", Wary.STATUS_SUSPICIOUS in _log.statuses)
	var places: Dictionary[Node3D, Vector3] = {}
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		places[agent.get_parent() as Node3D] = agent.global_position
	await _player.use()
	var barman: WaryAgent3D = _get_agent("Staff/Barman")
	_check("the barman has seen it", not _get_theft(barman).is_empty())
	_check("the player is compromised", _target.get_status() == Wary.STATUS_COMPROMISED)
	_check("no guard knows yet", _find_informed_guard() == null)
	await _expect("a guard learns of it", func() -> bool: return _find_informed_guard() != null)
	var guard: WaryAgent3D = _find_informed_guard()
	var theft: Dictionary = _get_theft(guard)
	var witness: Node3D = theft["informant"]
	_check("a witness told him", witness != null)
	_check("the witness has run", witness.position.distance_to(places[witness]) > 1.0)
	_check("the witness is with him", witness.position.distance_to(guard.global_position) < 4.0)
	_check("he knows who did it", theft["target"] == _party.player)
	await _expect("the witness says so", _has_heard.bind(&"reporting"))
	await _expect("the player is hunted", _has_status.bind(Wary.STATUS_HUNTED))


func _start(title: String) -> void:
	print(title)
	for action: StringName in InputMap.get_actions():
		Input.action_release(action)
	if _party != null:
		_party.free()
	_first_tick = Engine.get_physics_frames()
	_party = level.instantiate()
	add_child(_party)
	_target = _party.player.target
	_player = Gatecrasher.new()
	_log = PartyLog.new()
	_party.add_child(_player)
	_party.add_child(_log)
	# Nobody looks at them, and their rays would take most of the run's time.
	if DisplayServer.get_name() == "headless":
		for cone: Node3D in _party.find_children("VisionCone"):
			cone.hide()


func _walk(way: Path3D, pace: Intruder.Pace = Intruder.Pace.WALK) -> void:
	_awaited = "the player gets to the end of " + way.name
	for index: int in way.curve.point_count:
		await _player.go(way.curve.get_point_position(index), pace)


## Appears at the start of [param way], which spares a run the walk through the garden.
func _drop_in(way: Path3D, pace: Intruder.Pace = Intruder.Pace.WALK) -> void:
	await _player.visit(way.curve.get_point_position(0))
	await _walk(way, pace)


func _expect(what: String, condition: Callable) -> void:
	_awaited = what
	await _player.until(condition)
	_check(what, condition.call())


func _check(what: String, is_true: bool) -> void:
	if is_true:
		print("%6.1f s  %s" % [_get_time(), what])
	else:
		_fail(what)


func _fail(what: String) -> void:
	print("Party autoplay failed at %s. It never saw that %s." % [_party.player.position, what])
	_has_failed = true
	get_tree().quit(1)


func _get_agent(person: String) -> WaryAgent3D:
	return _party.get_node(person + "/WaryAgent3D")


## Returns what [param agent] knows of a theft, or nothing.
func _get_theft(agent: WaryAgent3D) -> Dictionary:
	for crime: Dictionary in agent.get_known_crimes():
		if crime["kind"] == &"theft":
			return crime
	return {}


func _find_informed_guard() -> WaryAgent3D:
	for agent: WaryAgent3D in _party.get_node(^"Guards").find_children("*", "WaryAgent3D"):
		if not _get_theft(agent).is_empty():
			return agent
	return null


## He is then in the lounge, with his walk to the terrace and back still ahead of him.
func _is_chief_leaving() -> bool:
	var chief: CharacterBody3D = _party.get_node(^"Guards/Chief")
	return chief.velocity.z > 0.5 and chief.position.z > -3.0 and chief.position.z < 3.0


func _is_near_player(agent: WaryAgent3D) -> bool:
	return agent.global_position.distance_to(_party.player.global_position) < 3.0


func _is_in(agent: WaryAgent3D, state: int) -> bool:
	return agent.get_state() == state


func _has_status(status: int) -> bool:
	return _target.get_status() == status


func _has_heard(bark: StringName) -> bool:
	return bark in _log.barks


func _get_time() -> float:
	return (Engine.get_physics_frames() - _first_tick) / float(Engine.physics_ticks_per_second)

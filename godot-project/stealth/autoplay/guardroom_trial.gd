class_name GuardroomTrial
extends Node
## Watches the guardroom's daily round, and then tries its torch, its lockers and its bell.

## Something was not as expected.
signal failed(reason: String)

const HIDEOUT := Vector3(-13.3, 0.0, 6.6)
## From a prop's origin to where the player stands to use it.
const BEFORE := Vector3(0.0, 0.0, 1.0)
## A gunshot at this loudness carries little further than the room.
const CLATTER: float = 0.3

var _log: GuardLog
var _intruder: Intruder
var _session: SessionTrial
var _lines: PackedStringArray = []
var _last_speaker: WaryAgent3D
var _sleepers: Dictionary[WaryAgent3D, bool] = {}
var _keeper: WaryAgent3D

@onready var _level: Level = get_tree().current_scene
@onready var _player: Player = _level.get_node(^"Player")
@onready var _post: Marker3D = _level.get_node(^"Guardroom/Post")
@onready var _talk: WarySmartObject3D = _level.get_node(^"Guardroom/Conversation")
@onready var _bell: AlarmBell = _level.get_node(^"Guardroom/AlarmBell")
@onready var _torch: Lamp = _level.get_node(^"Lamps/Torch")
@onready var _props: Node3D = _level.get_node(^"Compound/Guardroom")
@onready var _watches: Array[WaryAgent3D] = [
	_level.get_node(^"Enemies/EarlyWatch/WaryAgent3D"),
	_level.get_node(^"Enemies/LateWatch/WaryAgent3D"),
]


func _init(guard_log: GuardLog, intruder: Intruder, session: SessionTrial) -> void:
	name = "GuardroomTrial"
	_log = guard_log
	_intruder = intruder
	_session = session


func _ready() -> void:
	var bench: WarySmartObject3D = _props.get_node(^"Bench/WarySmartObject3D")
	bench.use_started.connect(_on_bench_use_started)
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		agent.barked.connect(_on_barked.bind(agent))


## A change of shift counts if one who has slept takes the post before the other has left it.
func _physics_process(_delta: float) -> void:
	if _log.has_seen("went to bed after a shift"):
		return
	for watch: WaryAgent3D in _watches:
		if watch.is_asleep():
			_sleepers[watch] = true
			if watch == _keeper and _log.has_seen("took over the post"):
				_log.note(watch.get_parent(), "went to bed after a shift")
		elif _keeper == null and _is_near_post(watch, 0.5):
			_keeper = watch
		elif watch != _keeper and _sleepers.has(watch) and _is_near_post(watch, 2.6):
			if _is_near_post(_keeper, 0.5) and not _log.has_seen("took over the post"):
				_log.note(watch.get_parent(), "took over the post")


## Plays the part that needs the intruder.
func play() -> void:
	await _try_the_torch()
	await _try_the_rope()
	await _try_the_lockers()


func _try_the_torch() -> void:
	var spot: Vector3 = _torch.global_position.slide(Vector3.UP) + BEFORE * 0.5
	await _intruder.until(_is_unwatched.bind(spot))
	_log.say(_intruder, "puts out the torch")
	await _use_at(spot)
	_intruder.drop_in(HIDEOUT)
	_expect(not _torch.is_lit(), _player, "put out the torch")
	var relight: WarySmartObject3D = _torch.get_node(^"WaryEvidence3D/Relight")
	await _intruder.until(func() -> bool: return not relight.get_users().is_empty())
	var lighters: Array[Node3D] = relight.get_users()
	await _intruder.until(_torch.is_lit)
	for lighter: Node3D in lighters:
		_expect(lighter.global_position.distance_to(spot) < 1.5, lighter, "relit the torch")


func _try_the_rope() -> void:
	var spot: Vector3 = _bell.global_position + BEFORE * 0.5
	await _intruder.until(_is_unwatched.bind(spot))
	_log.say(_intruder, "saves, cuts the bell rope, and loads")
	_session.save()
	await _use_at(spot)
	_expect(not _bell.alarm.enabled, _player, "cut the bell rope")
	_session.load_and_compare()


func _try_the_lockers() -> void:
	var first: Locker = _props.get_node(^"Locker1")
	var last: Locker = _props.get_node(^"Locker3")
	var behind: Vector3 = _post.to_global(Vector3.BACK * 1.2)
	await _intruder.until(func() -> bool: return _get_watch() != null and _is_unwatched(behind))
	var watch: WaryAgent3D = _get_watch()
	if _intruder.has_given_up:
		return
	_log.say(_intruder, "knocks out the watch, shuts him in one locker and hides in another")
	await _use_at(behind)
	await _intruder.use()
	await _use_at(first.global_position + BEFORE)
	_expect(watch.get_parent() in first.place.get_occupants(), _player, "hid a body")
	await _use_at(last.global_position + BEFORE)

	_log.say(_intruder, "saves, steps out, and loads")
	_session.save()
	await _intruder.use()
	_expect(not _player.is_hidden and last.place.get_occupants().is_empty(), _player, "stepped out")
	_session.load_and_compare()
	_expect(_player.is_hidden and _player in last.place.get_occupants(), _player, "hid in a locker")

	_log.say(_intruder, "makes a clatter, and loads once he is found")
	for locker: Locker in [first, _props.get_node(^"Locker2"), last]:
		locker.place.searched.connect(_log.note.bind("opened a locker"))
	last.place.found.connect(_on_intruder_found)
	_clatter_at(first)
	await _intruder.until(func() -> bool: return not _player.is_hidden or _is_hunted())
	_expect(not _player.is_hidden, _player, "stayed unseen until found")
	_session.load_and_compare()

	_log.say(_intruder, "slips away, and makes another")
	await _intruder.use()
	_intruder.drop_in(HIDEOUT)
	first.place.found.connect(_on_body_found)
	_bell.alarm.raised.connect(_on_raised)
	_clatter_at(first)
	await _intruder.until(_bell.is_raised)


func _clatter_at(locker: Locker) -> void:
	Wary.report_noise_3d(null, locker.global_position + BEFORE * 2.0, &"gunshot", CLATTER)


func _use_at(spot: Vector3) -> void:
	await _intruder.visit(spot)
	await _intruder.use()


## The one who stands still at the post, or null.
func _get_watch() -> WaryAgent3D:
	for watch: WaryAgent3D in _watches:
		var is_facing: bool = watch.global_basis.z.dot(_post.global_basis.z) > 0.9
		if _is_near_post(watch, 0.5) and is_facing and _watches.any(_is_asleep):
			return watch
	return null


func _is_asleep(agent: WaryAgent3D) -> bool:
	return agent.is_asleep()


func _is_near_post(agent: WaryAgent3D, distance: float) -> bool:
	return agent != null and agent.global_position.distance_to(_post.global_position) < distance


## Whether all in the room are calm and still, and none near by faces the spot.
func _is_unwatched(spot: Vector3) -> bool:
	for agent: WaryAgent3D in get_tree().get_nodes_in_group(&"agents"):
		if agent.global_position.z > -11.0:
			continue
		var way: Vector3 = agent.to_local(spot)
		var is_facing: bool = way.length() < agent.profile.sight_range and way.z < -absf(way.x)
		var is_still: bool = agent.get_desired_velocity().is_zero_approx()
		if is_facing or way.length() < 1.1 or not is_still or agent.get_state() != Wary.STATE_IDLE:
			return false
	return true


func _is_hunted() -> bool:
	return get_tree().get_nodes_in_group(&"agents").any(
		func(agent: WaryAgent3D) -> bool: return agent.can_see_target()
	)


func _expect(has_happened: bool, who: Node, event: String) -> void:
	if not has_happened:
		failed.emit("expected that %s %s" % [who.name, event])
	elif not _intruder.has_given_up:
		_log.note(who, event)


func _on_bench_use_started(user: Node3D) -> void:
	if not _log.has_seen("sat on the bench"):
		var poses: AnimationPlayer = user.get_node(^"Poses")
		var bench: Node3D = _props.get_node(^"Bench")
		var is_near: bool = user.global_position.distance_to(bench.global_position) < 1.5
		_expect(is_near and poses.current_animation == &"sit", user, "sat on the bench")


## A conversation counts if its lines come in order, and from each speaker in turn.
func _on_barked(bark: StringName, agent: WaryAgent3D) -> void:
	if bark not in _talk.barks or _log.has_seen("had a conversation"):
		return
	if bark == _talk.barks[0] or agent == _last_speaker:
		_lines.clear()
	_lines.append(bark)
	_last_speaker = agent
	if _lines == _talk.barks:
		_log.note(agent.get_parent(), "had a conversation")


func _on_body_found(_body: Node3D, by: Node3D) -> void:
	_log.note(by, "found a body in a locker")


func _on_intruder_found(_body: Node3D, by: Node3D) -> void:
	_log.note(by, "found the intruder in a locker")


func _on_raised(by: Node3D) -> void:
	_expect(by.global_position.distance_to(_bell.global_position) < 1.5, by, "ran for the bell")

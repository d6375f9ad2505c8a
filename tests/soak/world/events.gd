extends RefCounted
## What a game does to its guards and its levels, at random.

## The mean seconds between two of each.
const PERIODS := {
	free = 3.0,
	queue_free = 3.0,
	free_part = 8.0,
	copy = 20.0,
	reparent = 2.0,
	pool = 5.0,
	disable = 5.0,
	teleport = 4.0,
	order = 1.0,
	query = 0.5,
	pause = 60.0,
	scale_time = 60.0,
	rebake = 20.0,
	free_fixture = 15.0,
	free_intruder = 60.0,
	edit_profile = 5.0,
	show_overlays = 60.0,
	save = 30.0,
	load = 90.0,
	rewind = 10.0,
}
## Those that a handler does to the guard whose signal it is.
const IN_HANDLERS := [
	"free", "queue_free", "free_part", "reparent", "pool", "disable", "teleport", "rewind"
]

var _game: Node
var _counts := {}
# The root, and its bytes.
var _saved := []


func _init(game: Node):
	_game = game


func step():
	for event in PERIODS:
		# Each also happens early on, so that a short soak has them all.
		if randf() * 60 * PERIODS[event] < 1 or (event not in _counts and randi() % 120 == 0):
			cause(event, _game.cast.pick())


func cause(event: String, guard: RefCounted):
	if guard and guard.is_present():
		_game.did.emit("%s: %s" % [event, guard.body.get_path()])
		_counts[event] = _counts.get(event, 0) + 1
		call("_" + event, guard)


func summary() -> String:
	var counts := PERIODS.keys().map(func(event): return "%s %d" % [event, _counts.get(event, 0)])
	return "Events: %s." % ", ".join(counts)


func save_size() -> int:
	return _saved[1].size() if _saved else 0


func _free(guard):
	_destroy(guard.body)


func _queue_free(guard):
	guard.body.queue_free()


func _free_part(guard):
	var parts: Array = guard.body.get_children(true).slice(1)
	if guard.is_victim and parts:
		_destroy(parts.pick_random())


func _copy(guard):
	var copy: Node = guard.body.duplicate(Node.DUPLICATE_SCRIPTS)
	guard.body.add_sibling(copy, true)
	_game.undoing.free_soon(copy)


func _reparent(guard):
	var arena: RefCounted = _game.arenas.pick_random()
	var is_visit: bool = arena != guard.arena and arena.plan.is_flat == guard.arena.plan.is_flat
	if is_visit and guard.is_victim:
		_game.undoing.soon(_put_back, [guard])
	else:
		arena = guard.arena
	_game.handlers.restrained(guard.body.reparent.bind(arena.folders.pick_random()))


func _pool(guard):
	_game.handlers.restrained(guard.body.get_parent().remove_child.bind(guard.body))
	_game.subjects.keep_orphan(guard.body)
	_game.undoing.soon(_put_back, [guard])


func _put_back(guard):
	if not guard.exists():
		return
	if guard.body.get_parent():
		_game.handlers.restrained(guard.body.get_parent().remove_child.bind(guard.body))
	_game.handlers.restrained(guard.arena.folders[0].add_child.bind(guard.body, true))
	_teleport(guard)
	if guard.is_present() and randi() % 2:
		guard.is_ordered = false
		guard.agent.initialize(guard.profile)


func _disable(guard):
	_game.undoing.remember(guard.body, "process_mode")
	_game.handlers.restrained(guard.body.set_process_mode.bind(Node.PROCESS_MODE_DISABLED))


func _teleport(guard):
	guard.body.global_position = guard.stage.at(guard.arena.spot())


func _order(guard):
	# Some of these are inside walls, or off the level.
	var offset := Vector2(randf_range(-8, 8), randf_range(-8, 8)) * (randi() % 2)
	guard.agent.move_to(guard.stage.at(guard.arena.spot() + offset))
	guard.is_ordered = not guard.is_victim and guard.is_present()


func _query(guard):
	_game.subjects.enrol(guard.agent.run_query(_game.subjects.pick("WaryQuery")))


func _pause(_guard):
	_game.undoing.remember(_game.get_tree(), "paused")
	_game.get_tree().paused = true


func _scale_time(_guard):
	_game.undoing.remember(Engine, "time_scale")
	Engine.time_scale = [0.0, 0.01, 0.5, 4.0].pick_random()


func _rebake(_guard):
	_game.arenas.pick_random().rebake()


func _free_fixture(_guard):
	var arena: RefCounted = _game.arenas.pick_random()
	var title: String = arena.fixtures.keys().pick_random()
	if title == "Graph" and arena.fixture(title) and randi() % 2:
		_game.undoing.free_soon(arena.fixture(title))
		_destroy(arena.fixture(title).get_children().pick_random())
	elif title != "Crate" and arena.fixture(title):
		_destroy(arena.fixture(title))


func _free_intruder(guard):
	var body = guard.arena.intruders.pick_random().body
	if is_instance_valid(body):
		_destroy(body)


func _edit_profile(_guard):
	var profile: WaryProfile = _game.documents.sound_profiles.pick_random()
	var settings := ClassDB.class_get_property_list("WaryProfile", true)
	var setting: Dictionary = settings.filter(func(it): return it.type == TYPE_FLOAT).pick_random()
	var usual: float = ClassDB.class_get_property_default_value("WaryProfile", setting.name)
	profile.set(setting.name, usual * randf_range(0.6, 1.4))


func _show_overlays(guard):
	var overlay := WaryDebugOverlay.new()
	overlay.active = true
	var meter := WaryDetectionMeter.new()
	var player = guard.arena.intruders[0].body
	meter.player = player if is_instance_valid(player) else null
	var cone: Node = (WaryVisionCone2D if guard.stage.is_flat else WaryVisionCone3D).new()
	for node in [overlay, meter, cone]:
		(guard.body if node == cone else guard.stage).add_child(node, true)
		_game.subjects.enrol(node)
		_game.undoing.free_soon(node)


func _save(guard):
	var root: Node = [_game, guard.stage].pick_random()
	_saved = [root, Wary.save_state(root)]


func _load(_guard):
	if _saved:
		for guard in _game.cast.guards:
			guard.is_ordered = false
		_restore.callv(_saved)


func _rewind(guard):
	var bytes := Wary.save_state(guard.body)
	guard.is_ordered = false
	_restore(guard.body, bytes)
	_game.undoing.soon(_rewind_to, [guard, bytes])


func _rewind_to(guard, bytes: PackedByteArray):
	if guard.is_present():
		guard.is_ordered = false
		_restore(guard.body, bytes)


func _restore(root: Node, bytes: PackedByteArray):
	var error := Wary.load_state(root, bytes)
	# Its guards may have been freed, moved or replaced since.
	if error not in [OK, ERR_DOES_NOT_EXIST, ERR_CANT_RESOLVE]:
		_game.faulted.emit("a sound save was refused: " + error_string(error))


# The engine itself refuses to free an object whose method or signal is under way.
func _destroy(node: Node):
	if _game.handlers.is_busy(node):
		node.queue_free()
	else:
		_game.handlers.restrained(func(): node.free())

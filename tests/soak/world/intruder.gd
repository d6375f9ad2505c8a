extends RefCounted
## A player who sneaks, runs, shoots back and hides, so that guards notice, fight and search.

const HIDEOUT := Vector2(0, 500)

var body: Node

var _game: Node
# Weak, since the arena holds its intruders.
var _arena: WeakRef
var _way := []
var _speed := 3.0
var _is_out := false
var _next_change := 0


func _init(game: Node, arena: RefCounted):
	_game = game
	_arena = weakref(arena)
	_spawn(arena)


func step():
	var arena: RefCounted = _arena.get_ref()
	if not is_instance_valid(body):
		_spawn(arena)
	if _game.tick >= _next_change:
		_change(arena)
	if not _is_out or _game.get_tree().paused:
		return
	if _way.is_empty():
		_plan(arena)
	var stride: float = _speed / 60 * (arena.stage.SCALE if arena.plan.is_flat else 1.0)
	body.position = body.position.move_toward(_way[0], stride)
	if body.position == _way[0]:
		_way.pop_front()
	if randi() % 120 == 0:
		_shoot(arena)


func _spawn(arena: RefCounted):
	body = arena.stage.player(HIDEOUT)
	body.get_child(-1).footsteps_enabled = true
	body.get_child(-1).light_mode = [Wary.LIGHT_FULL, Wary.LIGHT_SCENE].pick_random()
	body.add_child(WaryHealth.new(), true)
	body.get_child(-1).max_health = 1000
	_game.subjects.enrol_all(body)
	_is_out = false
	_next_change = 0


func _change(arena: RefCounted):
	_is_out = not _is_out
	_next_change = _game.tick + (randi_range(300, 900) if _is_out else randi_range(900, 6000))
	_speed = randf_range(1, 7)
	_way.clear()
	body.position = arena.stage.at(arena.spot() if _is_out else HIDEOUT)
	body.get_node("WaryHealth").health = 1000


func _plan(arena: RefCounted):
	var goal = arena.stage.at(arena.spot())
	var method := "find_path_2d" if arena.plan.is_flat else "find_path_3d"
	_way = Array(Wary.call(method, body, body.position, goal)) + [goal]


func _shoot(arena: RefCounted):
	var method := "report_noise_2d" if arena.plan.is_flat else "report_noise_3d"
	Wary.call(method, body, body.position, [&"gunshot", &"run", &"walk"].pick_random())
	for guard in _game.cast.guards:
		if guard.is_present() and guard.agent.get_target() == body and guard.health():
			guard.health().apply_damage(randf_range(20, 80), body)
			return

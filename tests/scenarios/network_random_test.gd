extends "res://support/meshed_peers.gd"
## Peers join, leave, lose links, change level and trade guards at random on a bad line, then agree.

const Match := preload("res://support/match.gd")

const STEPS := 50
const MOST_SIDES := 4
## The guards that the server may kill and free. The others change hands.
const MORTALS := 2

var _seed: int
var _dice := RandomNumberGenerator.new()
var _done := {}


func new_lan() -> Lan:
	var mesh := super()
	mesh.loss = 0.15
	mesh.delay = 8
	mesh.line_seed = _seed
	return mesh


func test_all_agree_over_raw_packets():
	await _play_seeds([1, 2, 3])


func test_all_agree_over_rpcs():
	new_api = new_listening_api
	await _play_seeds([4, 5])


func _play_seeds(seeds: Array):
	for each in seeds:
		_seed = each
		print("seed ", _seed)
		await play(_story)
	for step in _steps():
		check(step.get_method() in _done, "never done: " + step.get_method())


func _steps() -> Array[Callable]:
	return [_join, _join, _leave, _cut, _mend, _change_level, _trade, _trade, _trade, _hurt, _kill]


func _pick(list: Array):
	return list[_dice.randi() % list.size()]


func _match(side: Node) -> Match:
	return side.get_node("Match")


func _furnish(side: Node) -> void:
	side.post(Vector2(-25, -25))
	side.admit(1, Vector2(14, 0))
	side.add_child(Match.new(_dice.randi()))


func _story():
	_dice.seed = _seed
	sides.map(_furnish)
	_match(server).announce.rpc(1, {})
	for count in STEPS:
		var step: Callable = _pick(_steps())
		if step.call():
			_done[step.get_method()] = true
		await ticks(_dice.randi_range(1, 40))
	for side in sides:
		for other in sides.filter(func(it): return it != side):
			peer_of(side).link(peer_of(other))
	await seconds(6)
	for side in sides:
		side.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(2)
	for index in Match.GUARDS:
		_check_guard(index)


func _check_guard(index: int) -> void:
	var bodies := sides.map(func(side): return _match(side).guard(index))
	if not bodies[0]:
		for body in bodies.slice(1):
			check(not body.visible and body.get_node("Health").is_dead(), "a ghost")
		return
	var owning: int = bodies[0].get_multiplayer_authority()
	check(owning in sides.map(id_of), "its owner has left")
	for body in bodies:
		check_eq(body.get_multiplayer_authority(), owning)
		check(body.visible and body.get_node("Replicator").is_relevant(), str(body.get_path()))
	var agents := bodies.map(func(body): return body.get_node("Agent"))
	agents.push_front(agents.pop_at(maxi(sides.map(id_of).find(owning), 0)))
	check_agree(agents)


func _join() -> bool:
	if sides.size() == MOST_SIDES:
		return false
	sides.append(lan.host(Outpost.new(server.is_flat)))
	_furnish(sides[-1])
	return true


func _leave() -> bool:
	if sides.size() <= 2:
		return false
	var side: Node = sides.pop_at(_dice.randi_range(1, sides.size() - 1))
	peer_of(side).close()
	side.get_parent().free()
	return true


func _cut() -> bool:
	var pair := [_pick(sides), _pick(sides)]
	peer_of(pair[0]).unlink(peer_of(pair[1]))
	return pair[0] != pair[1]


func _mend() -> bool:
	var side: Node = _pick(sides)
	for other in sides.filter(func(it): return it != side):
		peer_of(side).link(peer_of(other))
	return true


func _change_level() -> bool:
	_match(server).announce.rpc(_match(server).number + 1, {})
	return true


func _trade() -> bool:
	_match(server).give.rpc(_dice.randi_range(MORTALS, Match.GUARDS - 1), id_of(_pick(sides)))
	return true


## On every side, as code that runs everywhere would.
func _hurt() -> bool:
	var index := _dice.randi_range(MORTALS, Match.GUARDS - 1)
	for side in sides.filter(func(it): return _match(it).guard(index)):
		_match(side).guard(index).get_node("Health").apply_damage(35, side.get_node("Player1"))
	return true


func _kill() -> bool:
	var body := _match(server).guard(_dice.randi() % MORTALS)
	if not body:
		return false
	body.get_node("Health").apply_damage(500, null)
	body.queue_free()
	return true

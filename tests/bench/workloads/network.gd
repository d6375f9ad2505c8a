extends "res://bench/workload.gd"
## One crowd is sent to a client by Wary, and at once by synchronizers in several set-ups, each over
## a connection of its own. A synchronizer's interval is by the wall clock, so here it has none, and
## its API is polled at Wary's send rate.

const Intruder := preload("res://bench/intruder.gd")
const Lan := preload("res://support/lan.gd")
const Synchronized := preload("res://bench/synchronized_guard.gd")

const CROWD := 200
const INTRUDERS := 12
const SECONDS := 20
const TICKS_PER_SEND := 3
const ALWAYS := Synchronized.ALWAYS
const ON_CHANGE := Synchronized.ON_CHANGE
## The pose's mode, the mode of the rest, and whether the position is split into integers.
const SET_UPS := {
	"always": [ALWAYS, ALWAYS, false],
	"on change": [ON_CHANGE, ON_CHANGE, false],
	"pose always, the rest on change": [ALWAYS, ON_CHANGE, false],
	"on change, position as integers": [ON_CHANGE, ON_CHANGE, true],
	"pose always, position as integers": [ALWAYS, ON_CHANGE, true],
}

## With it, Wary sends every target, as the synchronizers do.
var shares_targets := false

var _agents: Array[WaryAgent3D]
var _player: Node
var _wary: Dictionary
var _rivals := {}


func _init():
	description = "bytes on the wire for %d guards who patrol and fight" % CROWD


func run():
	_wary = await _connect()
	for title in SET_UPS:
		_rivals[title] = await _connect()
		for side in [_rivals[title].server, _rivals[title].client]:
			for i in CROWD:
				side.add_child(Synchronized.new.callv(SET_UPS[title]), true)
	_build_crowd()
	get_tree().multiplayer_poll = false
	await _play(5)
	for link in [_wary] + _rivals.values():
		link.lan.take_traffic()
	var fighting := await _play(SECONDS)
	get_tree().multiplayer_poll = true
	print("  %.0f %% are in combat on average; bytes an agent a second:" % (100 * fighting))
	var own := _measure("Wary", _wary)
	var best: float = _rivals.keys().map(func(it): return _measure(it, _rivals[it])).min()
	if require(fighting > 0.1, "too few fought") and require(_have_kept_up(), "a client lags"):
		report_at_most("Wary's bytes an agent a second", own, 161, "")
		report_at_most("Wary's share of the best synchronizer's", 100 * own / best, 33.3, " %")


func _connect() -> Dictionary:
	var link := {lan = Lan.new(), server = Node3D.new(), client = Node3D.new()}
	link.server.name = "Crowd"
	link.client.name = "Crowd"
	add_child(link.lan)
	link.lan.host(link.server)
	await link.lan.join(link.client)
	return link


func _build_crowd():
	var squad := Squad.new(Level.new(), CROWD)
	_wary.server.add_sibling(squad.level)
	for side in [_wary.server, _wary.client]:
		var intruders := Intruder.spawn(side, INTRUDERS, squad.level.size)
		for i in INTRUDERS:
			intruders[i].name = "Intruder%d" % i
			intruders[i].add_child(WaryTarget3D.new())
		intruders[0].set_multiplayer_authority(_wary.client.multiplayer.get_unique_id())
		var agents := squad.add_agents(side)
		for i in CROWD:
			agents[i].get_parent().name = "Guard%d" % i
			var replicator := WaryReplicator.new()
			replicator.share_targets = shares_targets
			agents[i].get_parent().add_child(replicator, true)
		if side == _wary.server:
			_agents = agents
			_player = intruders[0]


## Returns the mean share of the guards that were in combat.
func _play(seconds: int) -> float:
	var shares := []
	for tick in seconds * Engine.physics_ticks_per_second:
		await ticks(1)
		_poll(_wary)
		if tick % TICKS_PER_SEND:
			continue
		var fighters := _agents.filter(func(it): return it.get_state() == Wary.STATE_COMBAT)
		shares.append(fighters.size() / float(CROWD))
		for link in _rivals.values():
			for i in CROWD:
				link.server.get_child(i).copy(_agents[i], _player)
			_poll(link)
	return mean(shares)


func _poll(link: Dictionary):
	link.server.multiplayer.poll()
	link.client.multiplayer.poll()


func _measure(title: String, link: Dictionary) -> float:
	var rate: float = link.lan.take_traffic() / CROWD / SECONDS
	print("    %-36s %6.0f" % [title, rate])
	return rate


func _have_kept_up() -> bool:
	for i in CROWD:
		var truth: Vector3 = _agents[i].get_parent().position
		var places := [_wary.client.get_node("Guard%d" % i).position]
		for title in _rivals:
			var copy: Synchronized = _rivals[title].client.get_child(i)
			var steps := Vector3(copy.x, copy.y, copy.z)
			places.append(steps / Synchronized.STEPS_PER_METRE if SET_UPS[title][2] else copy.place)
		if places.any(func(place): return place.distance_to(truth) > 1.5):
			return false
	return true

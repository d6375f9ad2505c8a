extends RefCounted
## Plays a seeded yard in which the target slips away to a hideout, and records what guards do.

const Dice := preload("../untidy/dice.gd")
const Layout := preload("layout.gd")
const Oracle := preload("oracle.gd")
const Yard := preload("yard.gd")

const HIDEOUTS := ["still in a vault", "pacing in another", "running far off", "near in the dark"]
## Every run has the target in the first vault for this many ticks, so that all lose it alike.
const SLIP_TICKS := 15

var yard: Yard
var layout: Layout
var dice: Dice
var player: Node
## Those who are recorded.
var guards := []
## A row for each guard in each tick, and one for each signal.
var rows := []
## Since the target reached its hideout: the names of the guards' states and signals, and "cover".
var seen := {}
## How far the guards have gone since then, in metres.
var travel := 0.0

var _hideout: String
var _tick := 0
## Below 0 while the target is at its post.
var _vanished_at := -1
var _places := {}


func _init(view: Yard.View, perch: String, of_seed: int, hideout: String) -> void:
	dice = Dice.new("replay", view, perch, of_seed)
	yard = Yard.new(view)
	layout = Layout.new(yard, dice, perch)
	_hideout = hideout


## Builds the level under a node, with the target at its post. Await it.
func build(parent: Node) -> void:
	parent.add_child(yard)
	await layout.build(2)
	player = yard.player(layout.post)
	await yard.ticks(1)


## Adds a guard that faces a place from some way off, with a clear line to the post if it can.
func add_guard(settings := {}, faced := layout.post, distance := 10.0) -> Node:
	var oracle := Oracle.new(yard, layout)
	var is_fit := func(place):
		var is_apart := guards.all(func(it): return yard.where(it).distance_to(place) > 1.5)
		return is_apart and yard.has_room(place, 0.3) and layout.is_in_play(place)
	var cost := func(place):
		return absf(place.distance_to(faced) - distance) + (0 if oracle.is_exposed(place) else 5)
	var places := range(100).map(func(_index): return layout.any_place()).filter(is_fit)
	var ranked := places.map(func(place): return [cost.call(place), place])
	ranked.sort()
	var profile := WaryProfile.new()
	for key in settings:
		profile.set(key, settings[key])
	var guard := yard.guard(ranked[0][1], (faced - ranked[0][1]).slide(Vector3.UP), profile)
	for source in [guard.get_agent(), guard.get_agent().get_perception()]:
		for found in ClassDB.class_get_signal_list(source.get_class(), true):
			source.connect(found.name, _note_signal.bind(guard, found.name))
	guards.append(guard)
	return guard


## Has a guard walk between its place and two others, which are random unless given.
func give_route(guard: Node, stops := []) -> void:
	var route := yard.make("WaryPatrolPath")
	route.curve = yard.make("Curve")
	route.curve.add_point(guard.position)
	for stop in stops:
		route.curve.add_point(yard.at(stop))
	while route.curve.point_count < 3:
		var place := layout.any_place()
		if (
			yard.has_room(place, 0.5)
			and layout.vaults.all(func(it): return it.distance_to(place) > 2)
		):
			route.curve.add_point(yard.at(place))
	guard.patrol_path = yard.put(route, Vector3.ZERO)


## Takes the target out of all perception. Await it.
func vanish() -> void:
	_vanished_at = _tick
	player.position = yard.at(layout.vaults[0])
	player.get_node("Target").light_mode = Wary.LIGHT_MANUAL
	player.get_node("Target").light_level = 0.0
	await run(SLIP_TICKS / 60.0)


## Puts the target back at its post, in the light.
func reappear() -> void:
	_vanished_at = -1
	player.position = yard.at(layout.post)
	player.velocity *= 0.0
	player.get_node("Target").light_level = 1.0


## Lets time pass. Await it.
func run(duration: float) -> void:
	for index in roundi(duration * 60):
		if _is_hidden():
			var position = yard.at(_hidden_place(_tick))
			player.velocity = (position - yard.at(_hidden_place(_tick - 1))) * 60
			player.position = position
		await yard.ticks(1)
		_tick += 1
		for guard in guards:
			_note_guard(guard)


## The first row in which another run differs from this one. Empty if none does.
func difference(other: RefCounted) -> String:
	for index in maxi(rows.size(), other.rows.size()):
		var pair := [rows.slice(index, index + 1), other.rows.slice(index, index + 1)]
		if pair[0] != pair[1]:
			return "%s, but %s" % pair
	return ""


func _is_hidden() -> bool:
	return _vanished_at >= 0 and _tick >= _vanished_at + SLIP_TICKS


func _hidden_place(tick: int) -> Vector3:
	var sway := Vector3.RIGHT * sin(tick / 40.0)
	match HIDEOUTS.find(_hideout):
		1:
			return layout.vaults[1] + sway * 0.6
		2:
			return Vector3(-300, 0, 200) + sway * 4
		3:
			# In plain view but for the dark, and where no guard can come within `proximity_range`.
			var is_flat := yard.view == Yard.View.TOP_DOWN
			return sway * 4 + (Vector3(0, 0, 23) if is_flat else Vector3(layout.post.x, 8, 0))
	return layout.vaults[0]


func _note_guard(guard: Node) -> void:
	var agent: Node = guard.get_agent()
	var state: StringName = agent.get_state_name()
	var beliefs := [agent.get_alert().get_level(), agent.get_last_known_location()]
	rows.append([_tick, guard.name, guard.global_transform, agent.transform, state, beliefs])
	if _is_hidden():
		seen[state] = true
		travel += _places.get(guard, yard.where(guard)).distance_to(yard.where(guard))
		if (
			_tick % 30 == 0
			and ClassDB.class_call_static("WaryProbe", "inspect", agent).get("cover")
		):
			seen[&"cover"] = true
	_places[guard] = yard.where(guard)


# The guard and the signal's name are bound last.
func _note_signal(...arguments) -> void:
	if arguments[-2] in guards:
		rows.append([_tick] + arguments.map(_plain))
		if _is_hidden():
			seen[arguments[-1]] = true


## A value that can be compared between runs.
func _plain(value):
	if value is Node:
		return value.name
	if value is Object:
		var fields := ClassDB.class_get_property_list(value.get_class(), true)
		return fields.map(func(field): return _plain(value.get(field.name)))
	return value

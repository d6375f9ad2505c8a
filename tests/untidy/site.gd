extends Node
## A level to run errands in. It is there several times over, far apart, so that several bodies
## can walk at once with their default settings and never meet.

const Dice := preload("dice.gd")
const Door := preload("door.gd")
const Errand := preload("errand.gd")
const Prop := preload("prop.gd")

## The last is for the crowd.
const COPIES := 7
## How many guards are in the crowd.
const CROWD := 20
## How far from its goal a body may stop, in metres: `arrival_distance`, and a little more.
const NEAR := 0.5

var level_seed: int
## Its doors, ladders, lifts and loose obstacles.
var props := []
## The places that only those lead to.
var venues := []


## Makes the level and its copies. Await it.
func build() -> void:
	pass


## The errands, in parties. Those of one party share a copy of the level.
func parties() -> Array[Array]:
	return []


## Errands for default guards who all share a copy, and cross its passages both ways.
func crowd() -> Array:
	return []


## A kind of body that fits the level. With no dice, the default guard.
func figure(_dice: Dice) -> RefCounted:
	return null


## An errand between two places in metres, or null unless its right result is known.
func errand_between(_from: Vector3, _to: Vector3, _figure: RefCounted, _keys: Array) -> Errand:
	return null


## Where a copy of the level is.
func origin(_copy: int):
	return null


## Adds the errand's body to a copy, and returns its agent.
func spawn(errand: Errand, copy: int) -> Node:
	var agent: Node = errand.figure.spawn(self, errand.start + origin(copy))
	# An agent's path is its random seed, so automatic names would make a replay differ.
	agent.name = "Agent"
	agent.get_parent().name = "Body"
	agent.get_parent().get_parent().name = "Errand%d" % errand.number
	if errand.keys:
		agent.profile = WaryProfile.new()
		agent.profile.door_keys = errand.keys
	return agent


## Whether the errand's feet may not go from one place to the next, in metres.
func forbids(errand: Errand, from: Vector3, to: Vector3) -> bool:
	for prop in props:
		if prop.forbids(errand, from, to):
			return true
	return false


func is_at_goal(_errand: Errand, _feet) -> bool:
	return false


func is_out_of_level(_feet) -> bool:
	return false


## Names what is nearest to a place.
func describe(_place) -> String:
	return ""


## Names the prop that is nearest to a place, if any is near.
func describe_props(place) -> String:
	var ranked := props.map(func(prop): return [prop.distance_to(Prop.in_metres(place)), str(prop)])
	ranked.sort()
	return (
		"\n      and %s, %.2f m away" % [ranked[0][1], ranked[0][0]]
		if ranked and ranked[0][0] < 3
		else ""
	)


## Adds the props that are baked in, or those that are left out.
func _add_props(level: Node, are_baked: bool) -> void:
	for prop in props:
		if prop.is_baked == are_baked:
			level.add_child(prop.instantiate(level is Node2D), true)


## Some bodies have some keys.
func _keys(number: int) -> Array:
	var dice := Dice.new(level_seed, "keys", number)
	return Door.KEYS.filter(func(_key): return dice.chance(0.4)) if props else []


func _ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


## Waits by the wall clock, since ticks that take no time would outrun a thread.
func _wait_for(condition: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + 30_000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			push_error("gave up waiting for " + what)
			return
		OS.delay_msec(2)
		await _ticks(1)


func _length_of(path) -> float:
	var length := 0.0
	for i in range(1, path.size()):
		length += path[i].distance_to(path[i - 1])
	return length

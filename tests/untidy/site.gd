extends Node
## A level to run errands in. It is there several times over, far apart, so that several bodies
## can walk at once with their default settings and never meet.

const Dice := preload("dice.gd")
const Errand := preload("errand.gd")

const COPIES := 6
## How far from its goal a body may stop, in metres: `arrival_distance`, and a little more.
const NEAR := 0.5

var level_seed: int


## Makes the level and its copies. Await it.
func build() -> void:
	pass


## The errands, in parties. Those of one party share a copy of the level.
func parties() -> Array[Array]:
	return []


## Where a copy of the level is.
func origin(_copy: int):
	return null


## Adds the errand's body to a copy, and returns its agent.
func spawn(errand: Errand, copy: int) -> Node:
	var agent: Node = errand.figure.spawn(self, errand.start + origin(copy))
	agent.get_parent().name = "Errand%d" % errand.number
	return agent


func is_at_goal(_errand: Errand, _feet) -> bool:
	return false


func is_out_of_level(_feet) -> bool:
	return false


## Names what is nearest to a place.
func describe(_place) -> String:
	return ""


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

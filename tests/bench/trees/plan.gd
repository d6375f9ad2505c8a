extends RefCounted
## What both sides' trees have in common. A selector has four branches that each check a key,
## count a reaction and pause, and a last one that counts a round and pauses: 20 nodes.

enum Kind {
	## The keys are checked only between pauses.
	WAITING,
	## A key interrupts the pause, by each side's cheapest means.
	GUARDING,
	## Both sides check the keys in every tick.
	POLLING,
	## As WAITING, but the last pause is a GDScript task that counts ticks.
	SCRIPTED,
}

const CONDITIONS: Array[StringName] = [&"hurt", &"sees_enemy", &"heard_noise", &"hungry"]
const REACTIONS := &"reactions"
const ROUNDS := &"rounds"
const PAUSE := 2.0
const PAUSE_TICKS := 120

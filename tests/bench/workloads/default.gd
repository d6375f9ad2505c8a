extends "res://bench/race.gd"
## What a user gets with nothing changed: Wary's guards collide with the level and each other,
## steer round each other and call allies. The baseline's have the same bodies, and only slide.


func _init():
	description = "%d patrolling CharacterBody3Ds with default settings" % GUARDS
	rounds = 2
	timed_ticks = 300
	least_work = 0.9


func run():
	var squad := Squad.new(Level.new(), GUARDS)
	squad.has_bodies = true
	squad.collision_layer = 1
	squad.movement = Wary.MOVEMENT_PHYSICS
	squad.baseline_avoids = false
	await race_guards(squad, {baseline = 4.0, limboai = 0.0})

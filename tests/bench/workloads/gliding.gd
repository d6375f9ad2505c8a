extends "res://bench/race.gd"
## Gliding does no collision sweeps, where the other sides call move_and_slide.


func _init():
	description = "%d patrolling CharacterBody3Ds, Wary's gliding, with no avoidance" % GUARDS
	rounds = 2
	timed_ticks = 240


func run():
	var squad := Squad.new(Level.new(), GUARDS)
	squad.has_bodies = true
	squad.profile.avoidance_enabled = false
	await race_guards(squad, {baseline = 8.0, limboai = 0.0})

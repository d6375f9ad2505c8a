extends "res://bench/race.gd"


func _init():
	description = "%d patrolling guards with no bodies and no avoidance" % GUARDS
	rounds = 3


func run():
	var squad := Squad.new(Level.new(), GUARDS)
	squad.profile.avoidance_enabled = false
	await race_guards(squad, {baseline = 5.0, limboai = 0.0})

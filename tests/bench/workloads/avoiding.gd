extends "res://bench/race.gd"


func _init():
	description = "%d patrolling guards with no bodies, steering round each other" % GUARDS
	rounds = 3


func run():
	await race_guards(Squad.new(Level.new(), GUARDS), {baseline = 5.0})

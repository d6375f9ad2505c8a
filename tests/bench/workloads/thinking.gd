extends "res://bench/race.gd"


func _init():
	description = "%d guards that sense and think but do not move" % GUARDS
	timed_ticks = 900


func run():
	var squad := Squad.new(Level.new(), GUARDS)
	squad.movement = Wary.MOVEMENT_NONE
	await race_guards(squad, {baseline = 5.0, limboai = 15.0})

extends "res://bench/race.gd"

const FlatSquad := preload("res://bench/flat_squad.gd")


func _init():
	description = "%d patrolling guards in 2D, with no bodies and no avoidance" % GUARDS
	rounds = 3


func run():
	var squad := FlatSquad.new(Level.new(), GUARDS)
	squad.profile.avoidance_enabled = false
	add_child(squad.build_level())
	await race_guards(squad, {baseline = 5.0})
	print("  The same, but Wary's guards call no allies, as the baseline's do not:")
	squad.profile.team_enabled = false
	squad.profile.reinforcement_range = 0.0
	await race_guards(squad, {baseline = 0.0})

extends "res://runner/scenario.gd"
## Wherever an attacker can shoot a guard, the guards hit back or leave its line of fire in 10 s.
## These are the first few of the seeds that `tests/ambush/run.gd` plays any number of.

const Tally := preload("res://ambush/tally.gd")
const Trial := preload("res://ambush/trial.gd")
const Yard := preload("res://ambush/yard.gd")


func test_in_3d():
	# Godot says these of baking CSG in a game, and of some meshes that it baked itself.
	allow_messages("had to parse RenderingServer meshes at runtime")
	allow_messages("edge error(s)")
	await _try(Yard.View.SOLID, range(1, 29))


func test_in_3d_with_the_other_styles():
	allow_messages("had to parse RenderingServer meshes at runtime")
	allow_messages("edge error(s)")
	await _try(Yard.View.SOLID, range(29, 57))


func test_from_above():
	allow_messages("edge error(s)")
	await _try(Yard.View.TOP_DOWN, range(1, 33))


func test_from_the_side():
	await _try(Yard.View.SIDE_ON, range(1, 27))


func test_from_the_side_with_the_other_styles():
	await _try(Yard.View.SIDE_ON, range(27, 53))


func test_a_guard_that_stands_and_takes_it_is_caught():
	for view in Yard.View.values():
		# In each view, the first seed has an island.
		var trial := Trial.new(view, 1)
		for style in Trial.STYLES:
			trial.trees[style] = WaryTree.from_ron("(root: Stay())")
		await trial.play(self)
		check(trial.failure, trial.title)


func _try(view: Yard.View, seeds: Array) -> void:
	var tally := Tally.new()
	for level_seed in seeds:
		var trial := Trial.new(view, level_seed)
		await trial.play(self)
		tally.add(trial)
		check(not trial.failure, trial.failure)
	print(tally)
	check(tally.shots >= 0.9 * tally.trials, "the attacker has a shot: %s" % tally)
	check(tally.unreachable >= 0.5 * tally.trials, "it is often out of reach: %s" % tally)
	check(tally.hopeless <= 0.2 * tally.trials, "guards seldom have no way out: %s" % tally)

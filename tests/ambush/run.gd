extends SceneTree
## godot --headless --fixed-fps 60 --path tests -s res://ambush/run.gd -- ARGUMENTS

const Tally := preload("tally.gd")
const Trial := preload("trial.gd")

const VIEWS := ["3d", "top_down", "side_on"]
const FIGHTS := {ranged = "combat", melee = "melee", burst = "minion", cover = "cover"}
const USAGE := "Give 3d, top_down or side_on, seeds such as 7 or 1-99, and perhaps trace or files."


func _initialize():
	var words := Array(OS.get_cmdline_user_args())
	var ranges := words.filter(func(word): return word.get_slice("-", 0).is_valid_int())
	if ranges.is_empty() or words[0] not in VIEWS:
		printerr(USAGE)
		quit(2)
		return
	var trees := {}
	for style in FIGHTS if "files" in words else {}:
		trees[style] = load("res://addons/wary/stock/%s.ron" % FIGHTS[style])
	await physics_frame
	var tally := Tally.new()
	for ends in ranges.map(func(word): return word.split_floats("-")):
		for level_seed in range(ends[0], ends[-1] + 1):
			var trial := Trial.new(VIEWS.find(words[0]), level_seed)
			trial.is_traced = "trace" in words
			trial.trees = trees
			await trial.play(root)
			tally.add(trial)
			if trial.failure or trial.was_hopeless:
				print(trial.failure if trial.failure else trial.title + ", hopeless")
	print(words[0], ": ", tally)
	quit(1 if tally.failures else 0)

extends SceneTree
## godot --headless --fixed-fps 60 --path tests -s res://soak/soak.gd -- [SEED [MINUTES]]

const Supervisor := preload("supervisor.gd")


func _initialize():
	var given := Array(OS.get_cmdline_user_args())
	var words := given + ["1", "60"].slice(given.size())
	if words.size() > 2 or not words[0].is_valid_int() or words[1].to_float() <= 0:
		printerr("Give a whole number for the seed, and then the minutes, above 0.")
		quit(2)
		return
	var supervisor := Supervisor.new()
	supervisor.said.connect(func(line): print(line))
	var has_passed := supervisor.run(words)
	print("Seed %s %s." % [words[0], "passed" if has_passed else "FAILED"])
	quit(0 if has_passed else 1)

extends SceneTree
## Saves each level in both dimensions, with a record of what each save must load as.
## Run it with a released library, in the copy of this project that `cargo xtask test` leaves:
##
##     godot --headless --fixed-fps 60 -s res://support/saves/record.gd -- <a new folder>

const Level := preload("res://support/saves/level.gd")
const LEVELS := ["states", "search", "moves", "jump", "attacks", "scripts"]


func _initialize():
	var folder := OS.get_cmdline_user_args()[0]
	# Saves that a release made cannot be made again, so none is overwritten.
	var is_sound := DirAccess.make_dir_absolute(folder) == OK
	if not is_sound:
		printerr("%s exists already, or cannot be made" % folder)
	for title in LEVELS:
		for is_flat in [false, true]:
			if is_sound:
				await physics_frame
				var level: Level = load("res://support/saves/%s.gd" % title).new(is_flat)
				root.add_child(level)
				is_sound = await _save(
					level, "%s/%s_%s" % [folder, title, "2d" if is_flat else "3d"]
				)
				level.free()
	quit(0 if is_sound else 1)


## Saves in the first tick in which all the level's facts hold.
func _save(level: Level, stem: String) -> bool:
	await level.ticks(20)
	await level.arrange()
	var unmet := []
	for tick in 300:
		var facts := level.facts()
		if facts.values().all(func(holds): return holds):
			FileAccess.open(stem + ".bin", FileAccess.WRITE).store_buffer(Wary.save_state(level))
			return _record(level).save(stem + ".txt") == OK
		if tick == 0:
			unmet = facts.keys().filter(func(fact): return not facts[fact])
		await physics_frame
	printerr("%s: its facts never all held. At first these did not: %s" % [stem, unmet])
	return false


func _record(level: Level) -> ConfigFile:
	var record := ConfigFile.new()
	for title in level.agents:
		var seen := level.observe(title)
		if level.get_node(title).has_meta(&"variables"):
			seen.variables = level.plain(level.get_node(title).get_meta(&"variables"))
		for field in seen:
			record.set_value(title, field, seen[field])
	return record

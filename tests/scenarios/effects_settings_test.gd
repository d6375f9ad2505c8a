extends "res://effects/comparison.gd"
## Each project setting changes what happens. Some are read once, so each run is a new engine.

const Settings := preload("res://effects/tables/settings.gd")

const OVERRIDES := "res://override.cfg"


func test_settings():
	var rows := Run.list_rows(Settings)
	var base := play_all()
	var again := play_all()
	for index in rows.size():
		check_repeats(str(rows[index].changes.keys()), base[index], again[index])
		for setting in rows[index].changes:
			var line := "%s=%s" % [setting, var_to_str(rows[index].changes[setting])]
			check_parts(setting, base[index], play_all(line)[index])


func play_all(override := "") -> Array:
	var usual := FileAccess.get_file_as_string(OVERRIDES)
	FileAccess.open(OVERRIDES, FileAccess.WRITE).store_string("%s\n%s\n" % [usual, override])
	var command := ["--headless", "--fixed-fps", "60", "--script", "res://effects/settings_main.gd"]
	var output := []
	command += ["--path", ProjectSettings.globalize_path("res://")]
	OS.execute(OS.get_executable_path(), command, output, true)
	FileAccess.open(OVERRIDES, FileAccess.WRITE).store_string(usual)
	# The runner judges the other engine's messages as it does this one's.
	for complaint in RegEx.create_from_string("(ERROR|WARNING).*").search_all(output[0]):
		push_warning("with [%s]: %s" % [override, complaint.get_string()])
	return Marshalls.base64_to_variant(
		output[0].get_slice("traces ", 1).get_slice("\n", 0).strip_edges()
	)

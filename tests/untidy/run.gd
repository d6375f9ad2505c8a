extends SceneTree
## godot --headless --fixed-fps 60 --path tests -s res://untidy/run.gd -- ARGUMENTS

const Trial := preload("trial.gd")

const SITES := {
	"3d": preload("storeys_site.gd"),
	"top_down": preload("top_down_site.gd"),
	"side_on": preload("side_on_site.gd"),
}
const USAGE := "Give 3d, top_down or side_on, and then FIRST-LAST or SEED [ERRAND [trace]]."


func _initialize():
	var form := RegEx.create_from_string(r"^(\w+) (\d+)(?:-(\d+)| (\d+)( trace)?)?$")
	var found := form.search(" ".join(OS.get_cmdline_user_args()))
	if not found or found.get_string(1) not in SITES:
		printerr(USAGE)
		quit(2)
		return
	var trial := Trial.new()
	trial.only = found.get_string(4).to_int() if found.get_string(4) else -1
	trial.is_traced = not found.get_string(5).is_empty()
	var first := found.get_string(2).to_int()
	# The default bake often overlaps a few edges, and each copy of a level would say so.
	for dimension in ["2d", "3d"]:
		ProjectSettings.set_setting(
			"navigation/%s/warnings/navmesh_edge_merge_errors" % dimension, false
		)
	await physics_frame
	for level_seed in range(first, maxi(first, found.get_string(3).to_int()) + 1):
		await trial.run(SITES[found.get_string(1)].new(level_seed), root)
	for line in trial.totals().split("\n"):
		print("Total, ", line)
	quit(0 if trial.has_passed() else 1)

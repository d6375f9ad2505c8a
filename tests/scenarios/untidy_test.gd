extends "res://runner/scenario.gd"
## A few of the generated levels that `cargo xtask levels` runs many of.

const SideOnSite := preload("res://untidy/side_on_site.gd")
const StoreysSite := preload("res://untidy/storeys_site.gd")
const TopDownSite := preload("res://untidy/top_down_site.gd")
const Trial := preload("res://untidy/trial.gd")

const CONFIGURATIONS := ["jolt", "godot_physics"]


func test_bodies_get_about_3d_levels():
	# Godot says these of baking CSG in a game, and of some meshes that it baked itself.
	allow_messages("had to parse RenderingServer meshes at runtime")
	allow_messages("edge error(s)")
	# The later ones have, in turn: a scrap of mesh beside a lift, a long body on a ladder, a
	# doorway that touches its room at a corner, and a ramp along which GodotPhysics throws a cylinder.
	await _try(StoreysSite, [1, 2, 3, 4, 20, 43, 88, 99])


func test_bodies_get_about_top_down_levels():
	allow_messages("edge error(s)")
	# The later ones have, in turn: a door that closes as a guard walks into its swing, a wedge
	# between a crate and a rock, and a crate that turns a guard toward an obstacle.
	await _try(TopDownSite, [1, 2, 3, 38, 63, 95])


func test_bodies_get_along_side_on_courses():
	# Ladders and lifts that are left out of the bake are not there yet when the graph is checked.
	allow_messages("no links join")
	# The later ones have, in turn: a crate before a locked door, that door beyond a slope, an
	# obstacle beyond a slope, and a loose crate to step on.
	await _try(SideOnSite, [1, 2, 3, 13, 20, 26, 84])


func _try(site: GDScript, seeds: Array) -> void:
	var trial := Trial.new()
	for level_seed in seeds:
		# A crowd takes as long as the rest of a level's errands.
		trial.has_crowds = level_seed == seeds[0]
		await trial.run(site.new(level_seed), self)
	check(trial.has_passed(), trial.totals())

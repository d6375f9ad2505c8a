extends SceneTree
## A game that plays a saved level, and stands its player at each of some points. Its arguments are
## the level and a file that holds the points. It prints why the guard does or does not see each.

const MARK := "reasons: "
## Long enough for a look, and for the light to be measured before it.
const TICKS := 7


func _initialize():
	var arguments := OS.get_cmdline_user_args()
	var level: Node = load(arguments[0]).instantiate()
	root.add_child(level)
	await _ticks(60)
	var player := level.get_node("Player")
	var senses: Node = level.get_node("Guard/Agent").get_perception()
	var reasons := []
	for point in str_to_var(FileAccess.get_file_as_string(arguments[1])):
		player.global_position = point
		await _ticks(TICKS)
		reasons.append(senses.explain(player).reason)
	print(MARK, JSON.stringify(reasons))
	quit()


func _ticks(count: int) -> void:
	for tick in count:
		await physics_frame

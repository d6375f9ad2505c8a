@tool
extends RefCounted
## The utility scores in snapshots, for the tree view and the timeline, which share their colours.

const COLORS: PackedColorArray = [
	Color("f5a742"),
	Color("56b4f0"),
	Color("e673c4"),
	Color("9bd155"),
	Color("a98bf5"),
	Color("3fcfbd")
]


## The colour of each row of an outline that a utility selector chooses among, by its index.
static func color_choices(outline: Array) -> Dictionary[int, Color]:
	var colors: Dictionary[int, Color] = {}
	for index: int in outline.size():
		var path: String = outline[index][0]
		if path.get_base_dir().ends_with(":UtilitySelector"):
			colors[index] = COLORS[colors.size() % COLORS.size()]
	return colors


## A `color` and `points` of time and score for each choice, and each stretch in which its tree ran.
static func list_lines(snapshots: Array[Dictionary], outlines: Dictionary[int, Array]) -> Array:
	var lines := []
	var colors := {}
	var open := {}
	for snapshot: Dictionary in snapshots:
		var continued := {}
		for lane: int in snapshot.scores.size():
			var id: int = snapshot.trees[lane][0]
			for row: int in snapshot.scores[lane]:
				if id not in colors:
					colors[id] = color_choices(outlines.get(id, []))
				if row not in colors[id]:
					continue
				var key := [lane, id, row]
				if key not in open:
					open[key] = {"color": colors[id][row], "points": []}
					lines.append(open[key])
				continued[key] = open[key]
				open[key].points.append(Vector2(snapshot.time, snapshot.scores[lane][row]))
		open = continued
	return lines

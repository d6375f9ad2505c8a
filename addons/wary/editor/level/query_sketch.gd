@tool
extends "sketch.gd"
## Every place that a query tries for a guard, coloured by its score.

const Classes := preload("../common/classes.gd")
const Space := preload("space.gd")

const WORST := Color(0.3, 0.45, 0.95)
const BEST := Color(0.45, 1.0, 0.4)
const RULED_OUT := Color(0.9, 0.3, 0.3, 0.7)
const TARGET := Color(1.0, 0.55, 0.9)
## Only the best places have their scores written, since more would hide each other.
const LABELS := 5

## The places that pass, best first, each as [score, point].
var ranking: Array[Array] = []
## What came of it, in words.
var summary: String


func _init(guard: Node, query: WaryQuery, target: Node, uses_light: bool) -> void:
	var aim := Space.frame_of(target).origin
	dot(aim, TARGET, 9.0)
	label(aim, TARGET, "Target")
	summary = _find_problem(query)
	if summary:
		return
	var result: Dictionary = ClassDB.class_call_static(
		Classes.SUPPORT, &"preview_query", guard, query, target, uses_light
	)
	if result.is_empty():
		summary = "It does not run. The guard must be active, and keys are empty in the editor."
		return
	for point: Vector3 in Space.lift_all(result.failed):
		dot(point, RULED_OUT, 2.5)
	for index: int in result.passed.size():
		ranking.append([result.scores[index], Space.lift(result.passed[index])])
	ranking.sort_custom(func(a: Array, b: Array) -> bool: return a[0] > b[0])
	summary = "%d of %d places pass" % [ranking.size(), ranking.size() + result.failed.size()]
	if ranking:
		_draw_ranking(Space.frame_of(guard).origin, Space.meter(guard))
	legend["Ruled out"] = Color(RULED_OUT, 1.0)


# The compiler checks trees, so it is shown one that only runs the query.
func _find_problem(query: WaryQuery) -> String:
	var tree := WaryTree.new()
	tree.root = WaryRunQuery.new()
	tree.root.query = query
	return RegEx.create_from_string("^root:\\w+(/query:Query)?(: |/)").sub(
		Classes.find_problem(tree), ""
	)


func _draw_ranking(origin: Vector3, meter: float) -> void:
	var best: float = ranking[0][0]
	var worst: float = ranking[-1][0]
	var labelled: Array[Vector3] = []
	for entry: Array in ranking:
		var share := inverse_lerp(worst, best, entry[0]) if best > worst else 1.0
		var color := WORST.lerp(BEST, share)
		dot(entry[1], color, lerpf(4.0, 7.0, share))
		var is_crowded := labelled.any(
			func(other: Vector3) -> bool: return other.distance_to(entry[1]) < 2.5 * meter
		)
		if labelled.size() < LABELS and not is_crowded:
			label(entry[1], color.lightened(0.4), ("%.2f" if labelled else "Best: %.2f") % entry[0])
			labelled.append(entry[1])
	line([origin, ranking[0][1]], BEST, 2.0, true)
	legend["Best, %.2f" % best] = BEST
	legend["Worst, %.2f" % worst] = WORST

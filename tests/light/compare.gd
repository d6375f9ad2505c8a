extends SceneTree
## Fails unless `get_light_level()` ranks the points of a yard as their rendered brightness does.

const Yard := preload("res://light/yard.gd")
const Meter := preload("res://light/meter.gd")
const LEAST_CORRELATION := 0.9


func _initialize():
	var yard := Yard.new()
	var meter := Meter.new()
	var target := WaryTarget3D.new()
	var marker := Marker3D.new()
	target.light_mode = Wary.LIGHT_SCENE
	target.add_child(marker, true)
	target.sample_points = [NodePath(marker.name)]
	meter.add_child(target)
	root.disable_3d = true
	root.add_child(yard)
	root.add_child(meter)
	await process_frame

	var levels := []
	var brightnesses := []
	for point in yard.points():
		meter.position = point
		brightnesses.append(await meter.measure())
		levels.append(target.get_light_level())
	var correlation := _correlation(_ranks(levels), _ranks(brightnesses))
	var figures := [correlation, levels.size(), LEAST_CORRELATION]
	print("Spearman's rank correlation is %.3f at %d points; it must be at least %s." % figures)
	quit(0 if correlation >= LEAST_CORRELATION and levels.size() >= 50 else 1)


## Equal values share the mean of their ranks.
func _ranks(values: Array) -> Array:
	var sorted := values.duplicate()
	sorted.sort()
	return values.map(func(value): return (sorted.find(value) + sorted.rfind(value)) / 2.0)


func _correlation(a: Array, b: Array) -> float:
	var mean := (a.size() - 1) / 2.0
	var sums := Vector3.ZERO
	for index in a.size():
		var x: float = a[index] - mean
		var y: float = b[index] - mean
		sums += Vector3(x * y, x * x, y * y)
	return sums.x / sqrt(sums.y * sums.z)

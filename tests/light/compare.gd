extends SceneTree
## Fails unless `get_light_level()` ranks places as their rendered brightness does, in 3D and in 2D.

const Court := preload("res://light/court.gd")
const Yard := preload("res://light/yard.gd")
const Meter := preload("res://light/meter.gd")
const LEAST_CORRELATION := 0.9
## In 2D a level is a pixel's brightness, so all points but those on a shadow's edge are this close.
const TOLERANCE := 0.02
const LEAST_CLOSE := 0.97


func _initialize():
	root.disable_3d = true
	var results := [await _compare_3d(), await _compare_2d()]
	quit(1 if false in results else 0)


func _compare_3d() -> bool:
	var yard := Yard.new()
	var meter := Meter.new()
	_add_target(WaryTarget3D.new(), meter)
	root.add_child(yard)
	root.add_child(meter)
	await process_frame

	var levels := []
	var brightnesses := []
	for point in yard.points():
		meter.position = point
		brightnesses.append(await meter.measure())
		levels.append(meter.get_node("Target").get_light_level())
	yard.free()
	meter.free()
	return _report("3D", levels, brightnesses)


func _compare_2d() -> bool:
	var court := Court.new()
	var targets := []
	for point in court.points():
		var body := Node2D.new()
		body.position = point
		targets.append(_add_target(WaryTarget2D.new(), body))
		court.add_child(body)
	root.add_child(court)
	# So many targets take turns, within the budget of rays.
	for tick in 120:
		await physics_frame
	await RenderingServer.frame_post_draw

	var picture := court.get_texture().get_image()
	var levels := []
	var brightnesses := []
	var close := 0
	for target in targets:
		levels.append(target.get_light_level())
		brightnesses.append(picture.get_pixelv(target.global_position).get_luminance())
		close += int(absf(levels[-1] - brightnesses[-1]) <= TOLERANCE)
	court.free()
	var is_ranked := _report("2D", levels, brightnesses)
	var least := ceili(LEAST_CLOSE * levels.size())
	print("2D: %d are within %s of their pixel; at least %d must be." % [close, TOLERANCE, least])
	return is_ranked and close >= least


## Makes a body a target that the scene lights, and that is a single point.
func _add_target(target: Node, body: Node) -> Node:
	target.name = "Target"
	target.light_mode = Wary.LIGHT_SCENE
	target.sample_points = [^".."] as Array[NodePath]
	body.add_child(target)
	return target


func _report(dimension: String, levels: Array, brightnesses: Array) -> bool:
	var correlation := _correlation(_ranks(levels), _ranks(brightnesses))
	var figures := [dimension, correlation, levels.size(), LEAST_CORRELATION]
	print("%s: Spearman's rank correlation is %.3f at %d points; it must be at least %s." % figures)
	return correlation >= LEAST_CORRELATION and levels.size() >= 50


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

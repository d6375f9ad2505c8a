@tool
extends "res://support/levels.gd"
## The coverage map and the cones, against the game itself.

const Blockers := preload("res://support/blockers.gd")
const Sightlines := preload("res://addons/wary/editor/level/sightlines.gd")
const Witness := preload("res://support/sight_witness.gd")

const POINTS := 300
## The game first sees a target only through a gap of 3 cm, which the map does not ask for.
const MOST_MISMATCHES := 3


func guard():
	return level.gizmos.guards[scene.get_node("Guard/Agent")]


## How far the guard's cone gets toward a thing.
func reach(thing: String) -> float:
	var end := Space.lift(stage.at(stage.toward(thing, Blockers.RANGE)))
	end.y = end.y if stage.is_flat else guard().eye.origin.y
	return plan(Sightlines.new().reach(guard(), end)).length()


func cell_at(point: Vector2) -> int:
	var distances := Array(level.coverage.ground.points).map(
		func(centre): return plan(centre).distance_to(point)
	)
	return distances.find(distances.min())


## Plays the saved scene, and returns why its guard does or does not see each cell.
func ask_the_game(map, cells: Array) -> Array:
	var points := cells.map(func(cell): return Space.lower(map.ground.points[cell], scene))
	var file := SCRATCH.path_join("points.data")
	FileAccess.open(file, FileAccess.WRITE).store_string(var_to_str(points))
	var arguments := ["--headless", "--fixed-fps", "60", "--quit-after", "20000"]
	arguments += ["--path", ProjectSettings.globalize_path("res://")]
	arguments += ["-s", "res://support/sight_witness.gd", "--", scene.scene_file_path, file]
	var output := []
	OS.execute(OS.get_executable_path(), arguments, output, true)
	# Jolt says this on a busy machine, and goes on.
	var printed: String = output[0].replace("WARNING: Jolt Physics job system", "")
	check(
		Witness.MARK in printed and "ERROR" not in printed and "WARNING" not in printed,
		printed.left(1000)
	)
	return JSON.parse_string(output[0].get_slice(Witness.MARK, 1).get_slice("\n", 0))


## Compares the map with the game on random cells, and returns how often the game gave each reason.
func compare_with_the_game() -> Dictionary:
	var map = level.coverage
	var random := RandomNumberGenerator.new()
	random.seed = 21
	var cells := range(POINTS).map(func(_index): return random.randi() % map.shares.size())
	cells += stage.things.keys().map(func(thing): return cell_at(stage.toward(thing, 7.5)))
	var reasons := ask_the_game(map, cells)
	var counts := {}
	var mismatches := []
	for index in cells.size():
		var reason: String = reasons[index]
		counts[reason] = counts.get(reason, 0) + 1
		var is_seen: bool = map.shares[cells[index]] > 0.0
		if is_seen != (reason == "visible") or map.dark[cells[index]] and reason != "too_dark":
			mismatches.append([plan(map.ground.points[cells[index]]), reason])
			check(index < POINTS, "behind a thing: %s" % [mismatches[-1]])
	check(mismatches.size() <= MOST_MISMATCHES, "the game says %s" % [mismatches])
	return counts


## All that the scene holds, with its internal nodes and its colliders.
func snapshot() -> Array:
	var server = PhysicsServer2D if stage.is_flat else PhysicsServer3D
	var parts := []
	for node in scene.find_children("*", "", true, false):
		parts.append([node, node.get("transform")])
		if node is PhysicsBody2D or node is PhysicsBody3D:
			var placed = server.body_get_state(node.get_rid(), server.BODY_STATE_TRANSFORM)
			check(placed.is_equal_approx(node.global_transform), "%s is in place" % node.name)
			check_eq(server.body_get_collision_layer(node.get_rid()), node.collision_layer)
	return parts


func test_the_map_agrees_with_the_game():
	await in_both(_map_story, Blockers)


func _map_story():
	stage.build(SCRATCH)
	await open()
	level.toolbar.coverage.button_pressed = true
	for thing in stage.things:
		var share: float = level.coverage.shares[cell_at(stage.toward(thing, 7.5))]
		check_eq(share, 0.0 if stage.things[thing].blocks else 1.0, thing)
	var counts := compare_with_the_game()
	check(counts.visible > 80 and counts.occluded > 10 and counts.obscured > 1, str(counts))


func test_the_lit_map_agrees_with_the_game_and_leaves_the_scene_alone():
	await in_both(_light_story, Blockers)


func _light_story():
	stage.build(SCRATCH)
	stage.light_up()
	await open()
	await save()
	var before := [snapshot(), FileAccess.get_file_as_string(scene.scene_file_path)]
	level.toolbar.coverage.button_pressed = true
	check(1 not in level.coverage.dark, "light is full until it is asked for")
	level.toolbar.light.button_pressed = true
	var shaded := cell_at(Vector2(1.8, 1.8))
	check_eq(level.coverage.color_of(shaded), level.coverage.DARK)
	var counts := compare_with_the_game()
	check(counts.visible > 30 and counts.too_dark > 30, str(counts))
	level.toolbar.light.button_pressed = false
	check_eq(level.coverage.shares[shaded], 1.0)
	await save()
	check_eq([snapshot(), FileAccess.get_file_as_string(scene.scene_file_path)], before)


func test_cones_end_where_sight_does():
	await in_both(_cone_story, Blockers)


func _cone_story():
	stage.build(SCRATCH)
	await open()
	for thing in stage.things:
		check_near(
			reach(thing),
			Blockers.RING if stage.things[thing].blocks else Blockers.RANGE,
			0.4,
			thing
		)
	var drawn := _outline()
	# The editor's physics takes no step, in which a kinematic body would follow its node.
	await edit(scene.get_node("ClosedDoor"), "position", stage.at(Vector2(30, 30)))
	check_near(reach("ClosedDoor"), Blockers.RANGE, 0.1, "a door that was moved away")
	check(_outline() > drawn + 5.0, "the cone is drawn longer")
	await undo()
	await edit(scene.get_node("ClosedDoor").get_child(1), "starts_open", true)
	check_near(reach("ClosedDoor"), Blockers.RANGE, 0.1, "a door that starts open")


# The sum of the drawn cone's rays.
func _outline() -> float:
	var points: Array = Array(level.gizmos.sketches[guard().lead].fills[0][0])
	return points.reduce(func(sum, point): return sum + plan(point).length(), 0.0)


func test_a_patrol_opens_its_door():
	await in_both(_patrol_story)


func _patrol_story():
	stage.wall(Rect2(0, -10, 0.2, 9))
	stage.wall(Rect2(0, 1, 0.2, 9))
	var leaf: Node = stage.crate(Rect2(0, -1, 0.2, 2), "AnimatableBody")
	if not stage.is_flat:
		leaf.get_child(0).shape.size.y = 3.0
		leaf.get_child(0).position.y = 1.5
	leaf.add_child(stage.make("WaryDoor"))
	leaf.get_child(1).motion = Wary.DOOR_SLIDE
	stage.bake(20.0)
	var path: Node = stage.route([Vector2(-6, 0), Vector2(6, 0)], 4.0)
	stage.guard(Vector2(-6, 0), {field_of_view = 360.0}).patrol_path = path
	await open()
	level.toolbar.coverage.button_pressed = true
	for x in [-8, 8]:
		var share: float = level.coverage.shares[cell_at(Vector2(x, 0))]
		check(share > 0.4 and share < 0.75, "each side is seen for %s of the time" % share)
	snapshot()


func test_a_query_knows_the_walls_and_the_light():
	await in_both(_query_story, Blockers)


func _query_story():
	stage.build(SCRATCH)
	stage.light_up()
	await open()
	level.toolbar.query.button_pressed = true
	var bar = level.query_bar
	bar.picker.edited_resource = (
		WaryQuery
		. from_ron(
			(
				"""(generator: RingGenerator(radius: 7.5, count: %d),
			tests: [SightTest(context: Self, purpose: Filter, visible: false)])"""
				% Blockers.SLOTS
			)
		)
	)
	bar.changed.emit()
	await ticks(3)
	var hidden: Array = level.preview.ranking.map(func(place): return plan(place[1]))
	for thing in ["Tiles", "SceneTiles", "GridMap", "Csg", "ClosedDoor", "SlidDoor", "Ally"]:
		if thing in stage.things:
			var is_hidden := hidden.any(
				func(place): return place.distance_to(stage.toward(thing, 7.5)) < 1.0
			)
			check_eq(is_hidden, stage.things[thing].blocks, thing)
	bar.picker.edited_resource = WaryQuery.from_ron(
		"(generator: RingGenerator(radius: 9), tests: [LightTest(purpose: Filter, maximum: 0.15)])"
	)
	bar.changed.emit()
	await ticks(3)
	check_eq(level.preview.ranking, [] as Array[Array])
	level.toolbar.light.button_pressed = true
	await ticks(3)
	check(level.preview.ranking.size() in range(1, 16), bar.summary.text)
	level.toolbar.light.button_pressed = false

extends "res://runner/scenario.gd"
## What the overlay, the debugger and the vision cones show of cover, aim and knock-outs.

const Sketch := preload("res://addons/wary/debug/sketch.gd")
const Snapshot := preload("res://addons/wary/debug/snapshot.gd")
const Stage := preload("res://support/stage.gd")
const GLASS := 4
const MIDDLE := 24

var overlay := WaryDebugOverlay.new()
var stage: Stage


func _ready():
	overlay.active = true
	add_child(overlay)


func build(is_flat: bool) -> void:
	if stage:
		stage.free()
	stage = Stage.new(is_flat)
	add_child(stage)
	var camera := stage.make("Camera")
	stage.add_child(camera)
	if is_flat:
		camera.zoom = Vector2.ONE * 0.05
	else:
		camera.look_at_from_position(Vector3(0, 30, 10), Vector3.ZERO)


func shapes(part: int, form: int) -> Array:
	var fits := func(shape): return shape.part == part and shape.form == form
	return overlay.get_child(-1, true).sketch.shapes.filter(fits)


## Whether both the overlay's label and the debugger's heading have these words.
func says(agent: Node, words: String) -> bool:
	var labels: Array = overlay.get_child(-1, true).labels
	var is_written := labels.any(func(it): return words in str(it.lines).to_lower())
	return is_written and words in Snapshot.new().take(agent).condition


func cone_on(agent: Node) -> Node:
	var cone: Node = WaryVisionCone2D.new() if stage.is_flat else WaryVisionCone3D.new()
	agent.get_parent().add_child(cone)
	return cone


func engage(agent: Node, player: Node) -> void:
	await ticks(2)
	agent.report_damage(1, player)


## A guard that fights a player at (10, 0) from behind a wall, which in 3D is a low one.
func gunman() -> Node:
	if stage.is_flat:
		stage.wall(Rect2(2, 0.5, 0.5, 3))
	else:
		stage.crate(Rect2(2, -2, 0.5, 4)).position.y = -0.35
	stage.bake(40)
	var agent := stage.guard(Vector2(0, -1), {attack_style = Wary.ATTACK_COVER, magazine_size = 3})
	await engage(agent, stage.player(Vector2(10, 0)))
	return agent


func test_an_unconscious_guard_is_named_so_and_has_no_cone():
	for is_flat in [false, true]:
		build(is_flat)
		stage.bake(20)
		var agent := stage.guard(Vector2.ZERO)
		var cone := cone_on(agent)
		var cones := func():
			return [shapes(overlay.SHOW_CONES, Sketch.Form.FAN).size(), cone.get_reaches().size()]
		await seconds(0.5)
		check_eq(cones.call(), [1, 48])
		agent.knock_out(1.0)
		await until(says.bind(agent, "unconscious"), 0.1)
		check_eq(cones.call(), [0, 0])
		await seconds(1.5)
		check_eq(cones.call(), [1, 48])
		check_eq(Snapshot.new().take(agent).condition, "")


func test_cover_and_a_reload_are_shown():
	for is_flat in [false, true]:
		build(is_flat)
		var agent := await gunman()
		await until(says.bind(agent, "reloading" if is_flat else "crouching, reloading"), 15.0)
		var place = shapes(overlay.SHOW_MEMORY, Sketch.Form.SQUARE)[0].points[0]
		check_near(stage.plan(place), stage.where(agent), 0.5)
		check_eq(Snapshot.new().take(agent).cover, Snapshot.describe(place))
		check(not says(agent, "blocked"), "it only hides")
		agent.active = false
		await ticks(2)
		check_eq(Snapshot.new().take(agent).cover, "")


func test_glass_is_said_to_block_the_line_of_fire():
	for is_flat in [false, true]:
		build(is_flat)
		stage.bake(40)
		stage.wall(Rect2(3, -20, 0.2, 40))
		var glass := stage.get_child(-1)
		glass.collision_layer = GLASS
		var agent := stage.guard(Vector2.ZERO, {shot_mask = GLASS | 1})
		agent.movement = Wary.MOVEMENT_NONE
		await engage(agent, stage.player(Vector2(6, 0)))
		await until(says.bind(agent, "line of fire blocked"), 3.0)
		glass.free()
		await seconds(1)
		check_eq([agent.get_state(), Snapshot.new().take(agent).condition], [Wary.STATE_COMBAT, ""])


func test_the_overlays_cone_drops_in_a_crouch():
	build(false)
	var agent := await gunman()
	await until(agent.is_crouching, 10.0)
	await seconds(0.5)
	var fan: Array = shapes(overlay.SHOW_CONES, Sketch.Form.FAN)[0].points
	check_near(fan[0].y, 0.9, 0.1)
	check_near(fan[1 + Sketch.CONE_RAYS / 2].x, 2.0, 0.01, "the low wall cuts it")


func test_a_painted_cone_ends_at_the_wall_that_a_guard_crouches_behind():
	build(false)
	var agent := await gunman()
	var cone := cone_on(agent)
	await until(agent.is_crouching, 10.0)
	await seconds(0.5)
	check_near(agent.get_perception().get_eye_transform().origin.y, 0.9, 0.1)
	check(cone.get_reaches()[MIDDLE].y < 3.0, str(cone.get_reaches()[MIDDLE]))
	await until(func(): return not agent.is_crouching(), 10.0)
	await ticks(3)
	check_near(cone.get_reaches()[MIDDLE].y, 20.0, 0.01, "it sees over once it stands")


func test_the_overlays_cone_tilts_up_and_a_painted_one_stays_level():
	build(false)
	stage.bake(40)
	var agent := stage.guard(Vector2.ZERO)
	var cone := cone_on(agent)
	var player := stage.player(Vector2(6, 0))
	player.position.y = 6.0
	await engage(agent, player)
	await until(agent.can_see_target, 2.0)
	await ticks(2)
	var fan: Array = shapes(overlay.SHOW_CONES, Sketch.Form.FAN)[0].points
	var ahead: Vector3 = fan[0].direction_to(fan[1 + Sketch.CONE_RAYS / 2])
	check_near(ahead, fan[0].direction_to(player.position + Vector3.UP * 0.9), 0.1)
	check_near(cone.get_reaches()[MIDDLE], Vector2(20, 20), 0.01)


func test_a_painted_cone_drops_with_an_eye_that_the_scene_has_placed():
	build(false)
	var agent := await gunman()
	var eye := WaryPerception3D.new()
	eye.position.y = 1.6
	agent.get_parent().add_child(eye)
	var cone := cone_on(agent)
	await until(agent.is_crouching, 10.0)
	await seconds(0.5)
	check_near(eye.get_eye_transform().origin.y, 0.9, 0.1)
	check(cone.get_reaches()[MIDDLE].y < 3.0, str(cone.get_reaches()[MIDDLE]))


func test_a_side_on_cone_tilts_up_to_a_target():
	build(true)
	stage.wall(Rect2(-20, 0.4, 40, 1))
	var body := stage.character()
	body.motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	var agent := WaryAgent2D.new()
	agent.facing = Wary.FACING_FLIP
	body.add_child(agent)
	stage.put(body, Vector2.ZERO)
	await engage(agent, stage.player(Vector2(3, -8)))
	await until(agent.can_see_target, 2.0)
	await ticks(2)
	var fan: Array = shapes(overlay.SHOW_CONES, Sketch.Form.FAN)[0].points
	var ahead: Vector2 = fan[0].direction_to(fan[1 + Sketch.CONE_RAYS / 2])
	check(ahead.y < -0.8, str(ahead))
	check_near(agent.get_perception().get_eye_transform().x, ahead, 0.05)

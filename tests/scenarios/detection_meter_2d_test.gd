extends "res://support/set.gd"
## WaryDetectionMeter, for a 2D player.

const Stage := preload("res://support/stage.gd")

var stage := Stage.new(true)
var camera := Camera2D.new()
var meter := WaryDetectionMeter.new()


func _ready():
	var viewport := SubViewport.new()
	viewport.size = Vector2(800, 600)
	var hud := CanvasLayer.new()
	hud.add_child(meter)
	for node in [stage, camera, hud]:
		viewport.add_child(node)
	add_child(viewport)
	meter.height = 2


## A guard at the origin that has begun to notice the meter's player.
func watcher() -> WaryAgent2D:
	var agent := stage.guard(Vector2.ZERO, {detection_time = 3.0})
	agent.movement = Wary.MOVEMENT_NONE
	meter.player = stage.player(Vector2(6, 0))
	await until_state(agent, Wary.STATE_SUSPICIOUS, 3)
	return agent


func test_a_ring_follows_the_camera_and_points_from_the_edge():
	var agent := await watcher()
	for case in [
		[Vector2.ZERO, 1, Vector2(400, 236), Vector2.ZERO],
		[Vector2(50, 0), 2, Vector2(300, 172), Vector2.ZERO],
		[Vector2(0, 280), 1, Vector2(400, 40), Vector2.ZERO],
		[Vector2(-900, -64), 1, Vector2(760, 300), Vector2.RIGHT],
		[Vector2(0, -900), 1, Vector2(400, 560), Vector2.DOWN],
	]:
		camera.position = case[0]
		camera.zoom = Vector2.ONE * case[1]
		await ticks(2)
		var marker := meter.get_markers()[0]
		check_eq([marker.guard, marker.state], [agent.get_parent(), agent.get_state()])
		check_near(marker.position, case[2], 1.0, str(case[0]))
		check_near(marker.direction, case[3], 0.01, str(case[0]))


func test_it_needs_no_camera():
	camera.free()
	await watcher()
	meter.get_viewport().canvas_transform = Transform2D(0, Vector2(100, 200))
	check_near(meter.get_markers()[0].position, Vector2(100, 136), 1.0)


func test_a_player_with_no_target_is_reported_once():
	expect_message(["WaryDetectionMeter", "no WaryTarget2D"])
	meter.player = camera
	await ticks(10)
	check_eq(meter.get_markers().size(), 0)


func test_a_pulsing_ring_leaves_no_textures_in_the_font():
	await watcher()
	var font: FontFile = meter.get_theme_default_font()
	font.clear_size_cache(0)
	for radius in range(8, 33):
		meter.radius = radius
		await ticks(2)
	check_eq(font.get_size_cache_list(0).size(), 0)

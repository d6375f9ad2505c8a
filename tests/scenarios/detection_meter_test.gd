extends "res://support/set.gd"
## WaryDetectionMeter.

const SCREEN := Vector2(800, 600)

var camera := Camera3D.new()
var meter := WaryDetectionMeter.new()


func _ready():
	var viewport := SubViewport.new()
	viewport.size = SCREEN
	viewport.add_child(camera)
	viewport.add_child(meter)
	add_child(viewport)
	camera.position = Vector3(0, 2.4, 10)


## A guard at the origin that has begun to notice the meter's player.
func watcher() -> WaryAgent3D:
	var agent := fixed_guard(Vector3.ZERO, {detection_time = 3.0})
	meter.player = player(Vector3(0, 0, -6))
	await until(func(): return not meter.get_markers().is_empty(), 2)
	return agent


func test_a_ring_fills_over_each_aware_guard_alone():
	fixed_guard(Vector3(0, 0, -40))
	var agent := await watcher()
	var first := meter.get_markers()[0].level
	await seconds(1.5)
	check_eq(meter.get_markers().size(), 1)
	var marker := meter.get_markers()[0]
	check_eq([marker.guard, marker.state], [agent.get_parent(), Wary.STATE_SUSPICIOUS])
	check(marker.level > first)
	check_near(marker.level, agent.get_alert().get_level(), 0.001)
	check_near(marker.position, SCREEN / 2, 1.0)
	check_eq(marker.direction, Vector2.ZERO)


func test_off_screen_or_behind_it_sits_at_the_edge_and_points():
	await watcher()
	for case in [
		[Vector3(-30, 2.4, 10), Vector2(760, 300), Vector2.RIGHT],
		[Vector3(30, 2.4, 10), Vector2(40, 300), Vector2.LEFT],
		[Vector3(0, -30, 10), Vector2(400, 40), Vector2.UP],
		[Vector3(0, 2.4, -10), Vector2(400, 560), Vector2.DOWN],
		[Vector3(-10, 2.4, -10), Vector2(660, 560), Vector2.ONE.normalized()],
		[Vector3(-10, 2.4, 0), Vector2(760, 300), Vector2.RIGHT],
		[Vector3(0, 2.4, 0), Vector2(400, 560), Vector2.DOWN],
	]:
		camera.position = case[0]
		await ticks(2)
		var marker := meter.get_markers()[0]
		check_near(marker.position, case[1], 1.0, str(case[0]))
		check_near(marker.direction, case[2], 0.01, str(case[0]))


func test_the_ring_goes_with_its_guard_the_camera_or_the_player():
	for victim in 3:
		var agent := await watcher()
		var thief := meter.player
		var doomed: Node = [agent.get_parent(), thief, camera][victim]
		doomed.free()
		await ticks(3)
		check_eq(meter.get_markers().size(), 0, "victim %d" % victim)
		if victim == 0:
			thief.free()
		elif victim == 1:
			agent.get_parent().free()


func test_a_player_with_no_target_is_reported_once():
	expect_message(["WaryDetectionMeter", "no WaryTarget3D"])
	meter.player = camera
	await ticks(10)
	check_eq(meter.get_markers().size(), 0)


func test_a_radius_that_cannot_be_drawn_is_refused_by_name():
	await watcher()
	for radius in [-1.0, NAN, 1e12]:
		expect_message(["WaryDetectionMeter", "radius is %s" % radius, "Give"])
		meter.radius = radius
		await ticks(3)
		check_eq(meter.radius, 16.0)

extends "res://support/set.gd"

const CONFIGURATIONS := ["small_pixels"]


func test_the_scale_turns_metres_into_pixels():
	var stage := preload("res://support/stage.gd").new(true)
	add_child(stage)
	stage.bake()
	var agent := stage.guard(Vector2.ZERO)
	var intruder := stage.player(Vector2(-5, 0))
	agent.move_to(Vector2(500, 0))
	await seconds(1)
	check_near(agent.get_desired_velocity(), Vector2(32, 0), 0.1, "2 m/s")
	var gap: float = agent.global_position.x - intruder.position.x
	check_near(agent.get_perception().explain(intruder).distance, gap / 16, 0.5)

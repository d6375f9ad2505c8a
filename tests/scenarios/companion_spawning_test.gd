extends "res://support/society.gd"
## A follower whose level is still being set up.

const CONFIGURATIONS := ["async_navigation"]


func test_a_leader_that_is_set_at_spawn_is_followed_with_no_warning():
	await on_each(_spawn, MESHES)


func _spawn():
	stage.wall(Rect2(3, -3, 0.3, 6))
	stage.bake(40)
	var player := dressed(Vector2(8, 0))
	var agent := companion(Vector2.ZERO)
	agent.leader = player
	await until(func(): return gap(agent, player) < 2.8, 600)

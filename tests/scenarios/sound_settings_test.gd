extends "res://support/rooms.gd"
## The project settings for walls.

const CONFIGURATIONS := ["thin_walls"]


func test_the_project_says_which_walls_muffle_and_how_much():
	var agent := fixed_guard(Vector3(0, 0, 3))
	var screen := wall(0, 0, 9, 0.4)
	check_near(await way_to(agent, Vector3(0, 0, -3)), 6.0, 0.01)
	screen.collision_layer = 4
	check_near(await way_to(agent, Vector3(0, 0, -3)), 8.0, 0.01)

extends "res://support/set.gd"
## WaryVisionCone2D.

const CONFIGURATIONS := ["jolt", "small_pixels"]
const Stage := preload("res://support/stage.gd")
const Course := preload("res://support/course.gd")
const MIDDLE := 24

var stage := Stage.new(true)
## Metres in one unit of the stage's plan.
var unit: float = Stage.SCALE / ProjectSettings.get_setting("wary/2d/pixels_per_meter")


func _ready():
	add_child(stage)


func cone_on(agent: Node) -> WaryVisionCone2D:
	var cone := WaryVisionCone2D.new()
	agent.movement = Wary.MOVEMENT_NONE
	agent.get_parent().add_child(cone)
	return cone


func test_walls_cut_it_and_characters_do_not():
	stage.wall(Rect2(4, -1, 1, 2))
	stage.wall(Rect2(-1, 3, 2, 1))
	var bystander := stage.put(stage.character(), Vector2(2, 0))
	bystander.collision_layer = WORLD
	var agent := stage.guard(Vector2.ZERO, {field_of_view = 180.0})
	var cone := cone_on(agent)
	cone.position = Vector2(50, 50)
	await ticks(4)
	check_near(cone.get_reaches()[MIDDLE], 4 * unit, 0.05)
	check_near(cone.get_reaches()[0], 3 * unit, 0.05, "the first ray is on the guard's right")
	check_near(cone.get_reaches()[-1], 20.0, 0.01, "the range is in metres")
	agent.get_parent().rotation = PI / 2
	await ticks(3)
	check_near(cone.get_reaches()[MIDDLE], 3 * unit, 0.05)


func test_it_turns_with_the_eye_of_a_body_that_stays_upright():
	stage.wall(Rect2(-1, -7, 2, 1))
	stage.bake()
	var agent := stage.guard(Vector2.ZERO)
	agent.facing = Wary.FACING_FLIP
	var cone := cone_on(agent)
	agent.movement = Wary.MOVEMENT_PHYSICS
	agent.set_focal_point(stage.at(Vector2(0, -6)))
	await seconds(1)
	check_eq(agent.get_parent().rotation, 0.0)
	check_near(cone.get_reaches()[MIDDLE], 6 * unit, 0.05)


func test_from_the_side_it_starts_at_the_head():
	var course := Course.new(true)
	add_child(course)
	course.block(-10, 10, 0)
	course.block(2, 3, 1)
	course.block(6, 7, 4, 4)
	var cone := cone_on(course.guard(Vector2.ZERO))
	await seconds(1)
	check_near(cone.get_reaches()[MIDDLE], 6 * unit, 0.05, "over the low block")


func test_it_is_tinted_by_state_and_gone_while_hidden_or_disabled():
	var agent := stage.guard(Vector2.ZERO)
	var cone := cone_on(agent)
	cone.palette = WaryPalette.new()
	cone.opacity = 1
	await ticks(4)
	check_eq(cone.get_tint(), Color(cone.palette.calm, 0.5))
	stage.player(Vector2(3, 0))
	await until_state(agent, Wary.STATE_COMBAT, 5)
	check_eq(cone.get_tint(), cone.palette.combat)
	for switch in [[cone, "visible"], [agent, "active"]]:
		for on in [false, true]:
			switch[0].set(switch[1], on)
			await ticks(4)
			check_eq(cone.get_reaches().is_empty(), not on, str(switch))


func test_with_no_eyes_it_warns_once_and_takes_up_those_of_a_new_body():
	expect_message(["WaryVisionCone2D", "no WaryAgent2D"])
	var cone := WaryVisionCone2D.new()
	stage.put(stage.character(), Vector2(0, 9)).add_child(cone)
	await ticks(10)
	check(cone.get_reaches().is_empty())
	for sight_range in [5.0, 7.0]:
		var agent := stage.guard(Vector2(0, -sight_range), {sight_range = sight_range})
		agent.movement = Wary.MOVEMENT_NONE
		cone.reparent(agent.get_parent())
		await ticks(4)
		check_near(cone.get_reaches()[MIDDLE], sight_range, 0.01)

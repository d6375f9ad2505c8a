extends "res://runner/scenario.gd"
## The warnings that the running game gives for mistakes that are no error.

const Stage := preload("res://support/stage.gd")


func stage_of(is_flat: bool) -> Stage:
	var stage := Stage.new(is_flat)
	add_child(stage)
	stage.bake(20.0)
	return stage


func test_a_misspelt_key_is_warned_of_once():
	for is_flat in [false, true]:
		var stage := stage_of(is_flat)
		var tree := WaryTree.from_ron('(root: MoveTo(key: "stimulus_locatio"))')
		var guard := "WaryAgent2D" if is_flat else "WaryAgent3D"
		expect_message([guard, "suspicious_tree", "root:MoveTo", "mean `stimulus_location`?"])
		for x in 3:
			stage.guard(Vector2(2 * x, 0), {suspicious_tree = tree})
		await ticks(5)
		check(stage.is_inside_tree())


func test_a_key_that_the_game_writes_is_no_mistake():
	var text := '(root: Sequence(children: [Face(key: "wombat_late"), Face(key: "emu_nest"),'
	text += ' Face(key: "numbat_7"), Stay()]))'
	var agent := stage_of(false).guard(Vector2.ZERO, {idle_tree = WaryTree.from_ron(text)})
	var board: WaryBlackboard = agent.get_blackboard()
	board.set_value("emu nest".to_snake_case(), Vector3.ONE)
	await ticks(5)
	board.set_value(&"wombat_late", Vector3.ONE)
	board.set_value("numbat_%d" % 7, Vector3.ONE)
	check_eq(board.get_value(&"wombat_late"), Vector3.ONE)


func test_an_abort_with_no_effect():
	expect_message(["idle_tree", "0:CanSee", "abort is Self", "no child"])
	var tree := WaryTree.from_ron("(root: Sequence(children: [CanSee(abort: Self), Stay()]))")
	check(stage_of(false).guard(Vector2.ZERO, {idle_tree = tree}))
	await ticks(5)


func test_pixels_typed_as_metres_in_2d_only():
	expect_message(["WaryAgent2D", "patrol_speed is 60 m/s", "set it to 1.88"])
	expect_message(["WaryAgent2D", "follow()'s distance is 48 m", "set it to 1.5"])
	for is_flat in [false, true]:
		var stage := stage_of(is_flat)
		var agent := stage.guard(Vector2.ZERO, {patrol_speed = 60.0, sight_range = 0.0})
		var leader := stage.player(Vector2(5, 0))
		for distance in [48.0, 3.0, 48.0]:
			agent.follow(leader, distance)
			await ticks(2)
		check(agent.is_inside_tree())

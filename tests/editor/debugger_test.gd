@tool
extends "res://support/debugging.gd"


func scored(panel: Control) -> Array:
	return rows(panel.branches.get_root().get_child(0).get_child(0))


func test_a_running_game_is_shown_and_can_be_scrubbed_after_it_stops():
	var panel := await play()
	reveal(panel)
	await wait_for(func(): return listed(panel) == ["Cook: Idle", "Sentry: Combat"], "the agents")
	panel.agents.items.item_selected.emit(1)
	await wait_for(func(): return "meter 1.00" in panel.heading.text, "the meter")
	panel.record_button.button_pressed = false
	await wait_for(
		func(): return not EditorInterface.is_playing_scene(), "the game stops recording"
	)
	EditorInterface.stop_playing_scene()
	panel.record_button.button_pressed = true
	reveal(panel)
	await ticks(3)
	check(panel.heading.text.match("Sentry: Combat*target Thief"), panel.heading.text)
	check("Thief=in sight" in rows(panel.knowledge.memory))
	check_eq(rows(panel.knowledge.passages), ["Rungs, 4 m=disabled"])
	check("mood=Game" in rows(panel.knowledge.blackboard))
	check_eq(panel.branches.running[0].get_text(0), "Sequence")
	var reasons := rows(panel.changes.get_root())
	var reason := "*=Suspicious → Alerted: saw Thief at 9.? m, 3 of 3 points, light 1.0"
	check(reasons[1].match(reason), str(reasons))

	panel.step(-1)
	await ticks(2)
	panel.changes.get_root().get_child(1).select(0)
	await ticks(2)
	check_eq(listed(panel), ["Cook: Idle", "Sentry: Alerted"])
	check_near(panel.meter.level, 0.65, 0.1)

	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position.x = panel.timeline.size.x * 0.3 / maxf(panel.recording.end, 10)
	panel.timeline._gui_input(click)
	await ticks(2)
	check(panel.heading.text.match("Sentry: Idle*meter 0.00*"), panel.heading.text)
	check('mood="bored"' in rows(panel.knowledge.blackboard))
	check_eq(rows(panel.knowledge.memory), [])

	panel.step(1)
	panel.agents.filter.text = "susp"
	await ticks(2)
	check_eq(listed(panel), ["Sentry: Suspicious"])
	panel.agents.filter.clear()


func test_scores_and_an_objects_use_are_shown_and_recorded():
	var panel := await play("res://editor/needs_game.gd")
	reveal(panel)
	await wait_for(func(): return "using Stove" in panel.heading.text, "the use")
	check_eq(scored(panel), ['Score   key: "hunger"=0.90', "Score   weight: 0.4=0.40"])
	check_eq(rows(panel.knowledge.duties), ["Object=using Stove", "Reason=a task of its tree"])
	var lit: TreeItem = panel.branches.running[-1]
	check_eq([lit.get_parent().get_text(0), lit.get_text(0)], ["Smart object's tree", "Stay"])
	panel.record_button.button_pressed = false
	await wait_for(func(): return not EditorInterface.is_playing_scene(), "the game stops")
	EditorInterface.stop_playing_scene()
	panel.record_button.button_pressed = true
	reveal(panel)
	panel.scrub(0.6)
	await ticks(3)
	check_eq(scored(panel), ['Score   key: "hunger"=0.10', "Score   weight: 0.4=0.40"])
	check(not panel.knowledge.duties.visible)
	var lines: Array = panel.timeline.score_lines
	check_eq(lines.size(), 2)
	check_near(Vector2(lines[0].points[0].y, lines[0].points[-1].y), Vector2(0.1, 0.9), 0.001)
	check(lines[0].color != lines[1].color)

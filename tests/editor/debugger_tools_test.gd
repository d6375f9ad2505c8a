@tool
extends "res://support/debugging.gd"
## Results, breakpoints, stepping and editing, on a game that is running.

const Breakpoints := preload("res://addons/wary/editor/debugger/breakpoints.gd")
const ODD := preload("paused_game.gd").ODD
const EVERYONE := ["Cook: Idle", "Lamp: Runner", "Sentry: Idle"]
const RUN := 2

var panel: Control


func _exit_tree():
	EditorInterface.stop_playing_scene()
	tool("debugger").sessions.breakpoints.clear()


func start() -> void:
	panel = await play("res://editor/paused_game.gd")
	reveal(panel)
	await wait_for(func(): return panel.status.text.match("?.? s of*"), "the game")
	await wait_for(func(): return listed(panel) == EVERYONE, "the agents and the runner")
	await select("Lamp")


func stop() -> void:
	EditorInterface.stop_playing_scene()
	reveal(panel)
	await wait_for(func(): return "has stopped" in panel.status.text, "the game stops")


func select(title: String) -> void:
	var index := listed(panel).find_custom(func(text): return text.begins_with(title))
	panel.agents.items.item_selected.emit(index)
	var is_named := func(track): return track.path.ends_with(title)
	var is_fresh := func():
		var track = panel.recording.tracks.values().filter(is_named)[0]
		return track.snapshot_at(INF).get("time") == panel.recording.end
	await wait_for(is_fresh, "the details of " + title)
	await ticks(8)
	check(panel.heading.text.begins_with(title), panel.heading.text)


func key_row(key: String) -> TreeItem:
	for row in panel.knowledge.blackboard.get_children():
		if row.get_text(0) == key:
			return row
	return null


func value(key: String) -> String:
	return key_row(key).get_text(1) if key_row(key) else ""


func open(key: String) -> String:
	var editor: Control = panel.key_editor
	panel.knowledge.button_clicked.emit(key_row(key), 1, 0, MOUSE_BUTTON_LEFT)
	await wait_for(func(): return editor.field.editable or editor.note.visible, "the value")
	return editor.field.text


## Returns why it was refused.
func edit(key: String, text: String) -> String:
	var editor: Control = panel.key_editor
	await open(key)
	var before: String = editor.note.text
	editor.field.text_submitted.emit(text)
	await wait_for(func(): return not editor.visible or editor.note.text != before, "an answer")
	await ticks(8)
	return editor.note.text


## The row of a node of the first tree shown, by the index of each child on the way to it.
func node(indices: Array) -> TreeItem:
	var row: TreeItem = panel.branches.get_root().get_child(0).get_child(0)
	for index in indices:
		row = row.get_child(index)
	return row


func break_on_node(indices: Array) -> void:
	panel.branches.button_clicked.emit(node(indices), RUN, 0, MOUSE_BUTTON_LEFT)


func break_on_state(state: String) -> void:
	press(panel.breakpoint_list.states)
	var menu: PopupMenu = panel.breakpoint_list.menu
	menu.hide()
	menu.index_pressed.emit(range(menu.item_count).map(menu.get_item_text).find(state))


func breakpoints() -> Array:
	return panel.breakpoint_list.rows.get_root().get_children().map(func(it): return it.get_text(0))


func press_on_breakpoint(index: int, button: int) -> void:
	var list: Tree = panel.breakpoint_list.rows
	list.button_clicked.emit(list.get_root().get_child(index), 0, button, MOUSE_BUTTON_LEFT)
	await ticks(2)


func press(button: Button) -> void:
	check(not button.disabled, button.tooltip_text)
	button.pressed.emit()


func wait_for_pause(status: String) -> void:
	await wait_for(func(): return not panel.run_bar.step_button.disabled, "a pause")
	await ticks(8)
	check(panel.status.text.begins_with(status + ".  "), panel.status.text)


func go_on() -> void:
	var time: float = panel.recording.end
	press(panel.run_bar.continue_button)
	await wait_for(func(): return panel.recording.end > time + 0.5, "the game goes on")


func test_a_lone_runner_shows_its_nodes_names_and_results_now_and_in_the_past():
	await start()
	await wait_for(func(): return "Running for 1." in node([2, 1]).get_tooltip_text(RUN), "a wait")
	check_eq(value("watts"), "40")
	check(not panel.meter.visible and not panel.knowledge.memory.visible)
	var flat := ODD.replace("\n", " ")
	check_eq(node([0]).get_text(0), flat + "   # Why " + flat)
	check_eq(node([0]).get_tooltip_text(0), ODD + " (Selector)\nWhy " + ODD)
	check_eq([node([1]).get_text(RUN), node([1]).get_button_count(RUN)], ["disabled", 0])
	check_eq(node([0, 0]).get_tooltip_text(RUN), "Failed after 0.00 s")
	check(node([0, 1]).get_tooltip_text(RUN).match("Succeeded after 0.* s"))
	check_eq(node([3]).get_tooltip_text(RUN), "No run was recorded.")
	var before: float = panel.recording.end
	var waited := node([2, 1]).get_text(RUN).to_float()
	await edit("lit", "true")
	await wait_for(func(): return node([3]) in panel.branches.running, "the next task")
	check(node([2, 1]).get_tooltip_text(RUN).begins_with("Aborted after"))
	await stop()
	panel.scrub(before - 0.5)
	await ticks(2)
	check(node([2, 1]).get_tooltip_text(RUN).begins_with("Running for"))
	check_near(node([2, 1]).get_text(RUN).to_float(), waited - 0.5, 0.25)
	check_eq(node([3]).get_text(RUN), "")
	check_eq(key_row("lit").get_button_count(1), 0, "the past cannot be edited")


func test_a_paused_game_steps_one_tick_and_keeps_its_own_pause():
	await start()
	for is_paused in ["false", "true"]:
		press(panel.run_bar.pause_button)
		await wait_for_pause("Paused")
		var tick := value("ticks").to_int()
		OS.delay_msec(200)
		await select("Cook")
		await select("Lamp")
		for step in 3:
			check_eq([value("ticks").to_int(), value("paused")], [tick + step, is_paused])
			press(panel.run_bar.step_button)
			await wait_for_pause("Paused")
		check_eq(await edit("order", '"pause"'), "")
		check_eq(value("order"), '"pause"')
		press(panel.run_bar.continue_button)
		await wait_for(func(): return value("ticks").to_int() > tick + 30, "the game goes on")
		check_eq(value("paused"), "true")
	check_eq(EditorInterface.get_script_editor().get_open_scripts(), [])
	await stop()


func test_a_states_breakpoint_pauses_in_that_tick_and_selects_the_agent():
	await start()
	await select("Sentry")
	break_on_state("On Break")
	break_on_state("Disabled")
	await press_on_breakpoint(0, 0)
	check_eq(breakpoints(), ["On Break (Sentry)", "Disabled"])
	await select("Lamp")
	for order in [["break", "On Break"], ["off", "Disabled"]]:
		await open("order")
		panel.key_editor.field.text_submitted.emit('"%s"' % order[0])
		panel.agents.filter.text = "Lamp"
		panel.get_parent().current_tab = 1
		await wait_for_pause("Paused at " + order[1])
		check(panel.is_visible_in_tree(), "the tab comes forward")
		check(panel.heading.text.begins_with("Sentry: %s for 0.0 s" % order[1]), panel.heading.text)
		check(panel.agents.items.is_selected(2))
		await select("Lamp")
		check_eq(value("entered_in"), value("ticks"))
		await go_on()
	await select("Sentry")
	check_eq(panel.changes.get_root().get_child_count(), 3, "each change is listed once")
	await press_on_breakpoint(1, 1)
	await press_on_breakpoint(0, 0)
	check_eq(breakpoints(), ["On Break"])
	await stop()
	await start()
	await edit("order", '"break"')
	await wait_for_pause("Paused at On Break (2 agents)")
	await stop()


func test_a_nodes_breakpoint_pauses_in_that_tick_and_in_the_next_run():
	await start()
	break_on_node([2, 0, 0])
	await edit("lit", "true")
	await wait_for_pause("Paused at SetKey")
	check_eq([value("seen"), value("entered_in")], ["true", value("ticks")])
	check_eq(node([3]).get_text(RUN), "0.00 s")
	break_on_node([0])
	var title := ODD.replace("\n", " ")
	check_eq(breakpoints(), ["SetKey", title])
	check_eq(Breakpoints.new().all.size(), 2, "the project remembers them")
	await go_on()
	await edit("order", '"idle update"')
	await wait_for_pause("Paused at " + title)
	check_eq([value("entered_in"), value("entered_in_frame")], [value("ticks"), value("frames")])
	await stop()

	await play("res://editor/paused_game.gd")
	await wait_for_pause("Paused at " + title)
	check_near(panel.recording.end, 1.0 / 60.0, 0.001, "the first tick")
	check_eq(listed(panel), EVERYONE)
	press(panel.breakpoint_list.clear_button)
	check_eq(breakpoints(), [])
	await go_on()
	await edit("lit", "true")
	await wait_for(func(): return node([3]) in panel.branches.running, "the next task")
	check(panel.run_bar.step_button.disabled, "it has not paused")
	await stop()


func test_godots_own_pause_and_skip_breakpoints_are_respected():
	await start()
	var session: EditorDebuggerSession = tool("debugger").sessions.get_session(0)
	session.send_message("set_skip_breakpoints", [true])
	break_on_node([2, 0, 0])
	await edit("lit", "true")
	await wait_for(func(): return value("seen") == "true", "it went past the node")
	press(panel.run_bar.pause_button)
	await wait_for_pause("Paused")
	await go_on()
	session.send_message("set_skip_breakpoints", [false])
	await open("watts")
	session.send_message("break", [])
	await wait_for_pause("Paused by Godot's debugger")
	panel.key_editor.field.text_submitted.emit("75")
	press(panel.run_bar.step_button)
	await wait_for_pause("Paused")
	check_eq(value("watts"), "75")
	await stop()


func test_a_busy_game_takes_messages_in_order():
	await start()
	await edit("busy", "true")
	for trial in 3:
		await open("watts")
		for watts in 20:
			panel.key_editor.field.text_submitted.emit(str(trial * 100 + watts))
		await wait_for(func(): return not panel.key_editor.visible, "an answer")
		check_eq(await open("watts"), str(trial * 100 + 19))
	await stop()


func test_with_recording_off_breakpoints_are_kept_from_the_game():
	await start()
	break_on_node([2, 0, 0])
	check(OS.has_environment("WARY_BREAKPOINTS"))
	await open("lit")
	panel.record_button.button_pressed = false
	check(not OS.has_environment("WARY_BREAKPOINTS"))
	check(panel.run_bar.pause_button.disabled)
	panel.key_editor.field.text_submitted.emit("true")
	OS.delay_msec(500)
	await ticks(8)
	check(panel.run_bar.continue_button.disabled, "it has not paused")
	panel.record_button.button_pressed = true
	await wait_for(func(): return value("seen") == "true", "it went past the node")
	await stop()


func test_keys_are_edited_while_the_game_runs_and_a_refusal_says_why():
	await start()
	check_eq(await edit("watts", "60"), "")
	await wait_for(func(): return value("watts") == "60", "the new value")
	check("Int" in await edit("watts", '"bright"'), panel.key_editor.note.text)
	check("not a value" in await edit("watts", "60 W"))
	check("not objects" in await edit("friend", "Object(Node)"))
	check_eq([value("watts"), value("friend")], ["60", "Game"])
	var text := await open(ODD)
	check_eq(str_to_var(text), ODD)
	check_eq(await edit(ODD, "[%s]" % text), "")
	check_eq(str_to_var(await open(ODD)), [ODD])
	await select("Cook")
	check(not panel.key_editor.visible)
	await open("ai_state")
	check_eq(panel.key_editor.note.text, "This key is read-only.")
	check(not panel.key_editor.field.editable)
	await stop()

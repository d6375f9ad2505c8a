extends "res://support/trees.gd"
## State charts.

const NAP := """
states: [
	(name: "nap", parent: "idle", tree: (root: <nap>)),
	(name: "dream", parent: "nap"),
],
"""


func charted(fields: String) -> WaryAgent3D:
	return fixed_guard(Vector3.ZERO, {chart = chart(fields)})


func test_events_lead_through_nested_states():
	var agent := charted(
		(
			NAP
			+ """transitions: [
		(from: ["idle"], to: "nap", event: "doze"),
		(from: ["nap"], to: "dream", event: "sink"),
		(from: ["nap"], to: "rest", event: "wake"),
	]"""
		)
	)
	await ticks(2)
	var entered := record(agent.state_entered)
	var by_machine := record(agent.get_state_machine().state_entered)
	var changes := record(agent.state_changed)
	for step in [["sink", "idle"], ["doze", "nap"], ["sink", "dream"], ["wake", "idle"]]:
		agent.send_event(step[0])
		check_eq(agent.get_state_name(), step[1])
		await ticks(2)
	check_eq(entered, [[&"nap"], [&"dream"], [&"idle"]])
	check_eq(by_machine, entered)
	check_eq(changes, [])
	check_eq(story(), ["nap enter", "nap aborted", "nap enter", "nap aborted"])


func test_a_nested_state_is_left_as_its_parent_is():
	var agent := charted(NAP)
	agent.enter_state(&"dream")
	await ticks(2)
	check_eq([agent.get_state_name(), agent.get_state()], [&"dream", Wary.STATE_IDLE])
	player(Vector3(0, 0, -8))
	await until_state(agent, Wary.STATE_COMBAT, 3)
	check_eq(story(), ["nap enter", "nap aborted"])
	expect_message(["enter_state()", "`nap`"])
	agent.enter_state(&"Nap")


func test_a_tree_may_send_an_event_or_end_its_state():
	var agent := charted(
		"""
		states: [
			(name: "idle", tree: (root: Delay(child: SendEvent(event: "doze")))),
			(name: "nap", parent: "idle", tree: (root: Wait(duration: 2))),
		],
		transitions: [
			(to: "nap", event: "doze"),
			(from: ["nap"], to: "idle", when: ["behavior_done"], unless: ["sees_target"]),
		]"""
	)
	check_near(await until(func(): return agent.get_state_name() == &"nap", 2), 1, 0.05)
	check_near(await until(func(): return agent.get_state_name() == &"idle", 3), 2, 0.05)


func test_conditions_lead_to_states():
	for condition in [
		'KeyCondition(key: "tired")',
		'Expression(expression: "tired", keys: ["tired"])',
		probe("Condition", "tired"),
	]:
		var agent := charted(NAP + 'transitions: [(to: "nap", condition: %s)]' % condition)
		await seconds(0.5)
		check_eq(agent.get_state_name(), "idle", condition)
		agent.get_blackboard().set_value(&"tired", true)
		diary.clear()
		await seconds(0.15)
		check_eq(agent.get_state_name(), "nap", condition)
		await seconds(0.5)
		check_eq(story(), ["nap enter"], condition)
		agent.free()


func test_services_run_in_their_states_and_the_charts_in_all_but_disabled():
	var services := [probe("Service", "all"), probe("Service", "idle")]
	var states := 'states: [(name: "idle", services: [%s]), (name: "nap", parent: "idle")]'
	var agent := charted(("services: [%s], stock_transitions: false, " + states) % services)
	for state in STATE_NAMES + ["nap"]:
		agent.enter_state(state)
		diary.clear()
		await seconds(0.5)
		check_eq("all tick" in diary, state != "disabled", state)
		check_eq("idle tick" in diary, state in ["idle", "nap"], state)


func test_a_profiles_tree_comes_before_the_charts():
	var settings := {
		chart = chart('stock_transitions: false, states: [(name: "idle", tree: (root: <x>))]')
	}
	for state in STATE_NAMES.slice(0, 7):
		settings[state + "_tree"] = tree("<%s>" % state)
	var agent := fixed_guard(Vector3.ZERO, settings)
	for state in STATE_NAMES.slice(0, 7):
		agent.enter_state(state)
		await ticks(2)
		check_eq(story().back(), state + " enter")


func test_a_copy_of_the_stock_chart_behaves_as_the_stock_guard():
	field()
	var stock := "res://addons/wary/stock/"
	for folder in ["", "queries/"]:
		for file in DirAccess.get_files_at(stock + folder):
			write(folder + file, FileAccess.get_file_as_string(stock + folder + file))
	var path := route([Vector3.ZERO, Vector3(0, 0, -6)])
	var traces := []
	for used in [null, load(scratch("chart.ron"))]:
		var agent := guard(Vector3.ZERO, {chart = used})
		agent.get_parent().name = "Guard"
		agent.patrol_path = path
		var states := record_states(agent)
		var attacks := record(agent.attack_requested)
		var thief := player(Vector3(0, 0, -18))
		await seconds(6)
		var fought_at := where(agent)
		thief.position.y = -500
		await seconds(40)
		traces.append([states, attacks.size(), fought_at])
		thief.free()
		agent.get_parent().free()
		await ticks(2)
	check_eq(traces[0][0], ["patrol", "suspicious", "alerted", "combat", "searching", "patrol"])
	check_eq(traces[1].slice(0, 2), traces[0].slice(0, 2))
	check_near(traces[1][2], traces[0][2], 0.5)

extends "res://support/queries.gd"
## A query that cannot be answered finds nothing, and nobody waits for ever.

const SLOW := "GridGenerator(radius: 45)"


func test_no_place_passes():
	var none := query("RingGenerator()", "DistanceTest(maximum: 1)")
	check_eq(await fixed_guard().run_query(none).finished, [])


func test_a_null_query():
	expect_message(["run_query()", "null"])
	check_eq(await fixed_guard().run_query(null).finished, [])


func test_a_query_with_no_generator():
	expect_message(["generator"])
	check_eq(await fixed_guard().run_query(WaryQuery.new()).finished, [])


func test_run_query_with_no_query():
	expect_message(["RunQuery", "query"])
	var runner := run("RunQuery()", {}, fixed_guard().get_parent())
	await ticks(3)
	check_eq(runner.get_blackboard().get_value(&"destination"), null)


func test_bad_settings_are_named():
	var agent := fixed_guard()
	for case in [
		["GridGenerator(radius: 50)", "", "10201 samples"],
		["DonutGenerator(rings: 101, count: 100)", "", "10100 samples"],
		["RandomGenerator(count: 0)", "", "makes 0 samples"],
		["GroupGenerator()", "", "group"],
		["RingGenerator(context: Key)", "", "context_key is empty"],
		["RingGenerator()", 'SightTest(context_key: "door")', "Set context to Key"],
		["RingGenerator()", "DistanceTest(minimum: 5, maximum: 2)", "above maximum"],
		["RingGenerator()", "QueryTest()", "script"],
	]:
		var asked := query(case[0], case[1])
		expect_message([case[2]])
		check_eq(await ask(agent, asked), [], case[2])


func test_ten_thousand_samples_are_allowed():
	var places := await ask(fixed_guard(), query("DonutGenerator(rings: 100, count: 100)"))
	check_eq(places.size(), 10000)


func test_too_many_samples_by_a_key():
	var agent := fixed_guard()
	var asked := query('GridGenerator(radius_key: "reach")')
	expect_message(["over 10000 samples"])
	for reach in [50, INF]:
		agent.get_blackboard().set_value(&"reach", reach)
		check_eq(await ask(agent, asked), [])
	for reach in [-500, NAN]:
		agent.get_blackboard().set_value(&"reach", reach)
		check_eq(await ask(agent, asked), [Vector3.ZERO])


func test_a_context_that_is_not_known():
	var agent := fixed_guard()
	for context in ["Target", "SearchCenter", 'Key, context_key: "unset"']:
		check_eq(await ask(agent, query("RingGenerator(context: %s)" % context)), [], context)
		var distance := "DistanceTest(context: %s)" % context
		check_eq(await ask(agent, query("RingGenerator()", distance)), [], context)
	expect_message(["Targte", "`Target`"])
	check_eq(query("RingGenerator(context: Targte)"), null)


func test_an_agent_that_is_freed_or_disabled_while_waiting():
	for end in [
		func(agent): agent.get_parent().free(),
		func(agent): agent.free(),
		func(agent): agent.active = false,
		func(agent): agent.set_state(Wary.STATE_DISABLED),
	]:
		var agent := fixed_guard()
		var result := agent.run_query(query(SLOW))
		var answers := record(result.finished)
		await ticks(3)
		check(not result.is_finished())
		end.call(agent)
		await seconds(1)
		check_eq(answers, [[[]]])


func test_an_agent_that_is_already_disabled():
	var agent := fixed_guard()
	agent.set_state(Wary.STATE_DISABLED)
	await seconds(1)
	check_eq(await ask(agent, query("RingGenerator()")), [])


func test_a_query_waits_while_its_agent_is_paused_or_out_of_the_tree():
	var agent := fixed_guard()
	var body := agent.get_parent()
	for switch in [
		func(is_on): body.process_mode = PROCESS_MODE_INHERIT if is_on else PROCESS_MODE_DISABLED,
		func(is_on): call("add_child" if is_on else "remove_child", body),
	]:
		var result := agent.run_query(query(SLOW))
		await ticks(3)
		switch.call(false)
		await seconds(1)
		check(not result.is_finished())
		switch.call(true)
		await until(result.is_finished, 1)
		check_eq(result.get_locations().size(), 91 * 91)

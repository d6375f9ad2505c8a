extends "res://support/queries.gd"
## Script tests, and queries that scripts and trees run.

const LINE := [Vector3(1, 0, 0), Vector3(2, 0, 0), Vector3(3, 0, 0)]
const SLOW := "GridGenerator(radius: 45)"


func test_a_script_gives_a_number_a_bool_or_nan():
	var agent := fixed_guard()
	var posts := markers(LINE)
	var by_x := scripted("a", func(_context, at): return int(at.x), "minimum: 1.5, maximum: 3.5")
	var result := await answer(agent, query(posts, by_x))
	check_eq(
		[result.get_locations(), Array(result.get_scores())], [[LINE[2], LINE[1]], [0.75, 0.25]]
	)
	var is_two := func(context, at): return context.agent == agent and at.x == 2
	check_eq(await ask(agent, query(posts, scripted("b", is_two))), [LINE[1]])
	var only_one := func(_context, at): return 7.0 if at.x == 1 else NAN
	check_eq(await ask(agent, query(posts, scripted("c", only_one, "purpose: Score"))), [LINE[0]])


func test_a_script_runs_last_and_for_few_places():
	var agent := fixed_guard()
	var passes := scripted("a", func(_context, _at): return true)
	await ask(agent, query(markers(LINE), passes + ", DistanceTest(maximum: 1.5)"))
	check_eq(diary.size(), 1)
	diary.clear()
	await best(agent, query("GridGenerator(radius: 20)", passes + ", DistanceTest()", ""))
	check(diary.size() <= 64, str(diary.size()))


func test_a_script_that_returns_nonsense_is_reported_once():
	var nonsense := scripted("a", func(_context, _at): return "far")
	expect_message(["_test()", "far", "a number"])
	check_eq(await ask(fixed_guard(), query(markers(LINE), nonsense)), [])


func test_a_script_with_an_error_rules_the_place_out():
	var script := GDScript.new()
	script.source_code = """extends WaryQueryTest
func _test(_context: WaryContext, location: Variant) -> float:
	return location.no_such_field
"""
	script.reload()
	var asked := query(markers(LINE))
	asked.tests = [script.new()]
	allow_messages("no_such_field")
	expect_message(["tests[0]", "error"])
	check_eq(await ask(fixed_guard(), asked), [])


func test_a_script_may_free_its_agent():
	var posts := markers(LINE)
	for how in ["free", "queue_free"]:
		var body := fixed_guard().get_parent()
		var id := body.get_instance_id()
		var fatal := func(_context, _at):
			if is_instance_id_valid(id):
				instance_from_id(id).call(how)
			return 1.0
		check_eq(await ask(body.get_node("Agent"), query(posts, scripted("a", fatal))), [], how)
		check(not is_instance_valid(body))


func test_a_script_awaits_the_result():
	var agent := fixed_guard()
	var posts := markers(LINE)
	var far := agent.run_query(query(posts, "DistanceTest()", ""))
	check_eq([far.is_finished(), far.get_locations()], [false, []])
	var near := query(posts, "DistanceTest(weight: -1)", "")
	check_eq(await agent.run_query(near).finished, [LINE[0]])
	check_eq(await agent.run_query(near).finished, [LINE[0]])
	check_eq(far.get_locations(), [LINE[2]])


func test_a_script_task_polls_the_result():
	var asked := query(markers(LINE), "DistanceTest()", "")
	var results := []
	cues["a enter"] = func(context): results.append(context.agent.run_query(asked))
	cues["a tick"] = func(_context):
		return Wary.SUCCESS if results[0].is_finished() else Wary.RUNNING
	fixed_guard(Vector3.ZERO, {idle_tree = tree("Sequence(children: [<a>, <b>])")})
	await until(func(): return "b enter" in diary, 0.2)
	check_eq(results[0].get_locations(), [LINE[2]])


func test_run_query_stores_the_place_and_its_node():
	var fields := [markers(LINE), 'result_key: "post", node_key: "marker"']
	var root := "RunQuery(query: (generator: %s, tests: [DistanceTest()]), %s)" % fields
	var agent := fixed_guard()
	check_eq(await ending(run(root, {}, agent.get_parent())), Wary.SUCCESS)
	var keys := agent.get_blackboard()
	check_eq([keys.get_value(&"post"), keys.get_value(&"marker").position], [LINE[2], LINE[2]])


func test_run_query_fails_when_nothing_passes():
	var root := 'RunQuery(query: (generator: GroupGenerator(group: "none")))'
	check_eq(await ending(run(root, {}, fixed_guard().get_parent())), Wary.FAILURE)


func test_an_aborted_run_query_stops_and_stores_nothing():
	var agent := fixed_guard()
	var counted := scripted("a", func(_context, _at): return 0.0)
	var task := "RunQuery(query: (generator: %s, tests: [%s]))" % [SLOW, counted]
	var root := 'KeyCondition(key: "go", abort: Self, child: %s)' % task
	var runner := run(root, {go = true}, agent.get_parent())
	await until(func(): return diary.size() > 100, 1)
	agent.get_blackboard().set_value(&"go", false)
	check_eq(await ending(runner), Wary.FAILURE)
	var calls := diary.size()
	await seconds(3)
	check_eq([diary.size(), agent.get_blackboard().get_value(&"destination")], [calls, null])


func test_a_file_loads_saves_and_reloads():
	var agent := fixed_guard()
	var text := "(generator: %s, tests: [DistanceTest(weight: %%d)])" % markers(LINE)
	var asked: WaryQuery = load(write("post.ron", text % 1))
	check_eq(await best(agent, asked), LINE[2])
	for format in ["ron", "tres"]:
		check_eq(ResourceSaver.save(asked, scratch("copy." + format)), OK)
		check_eq(await best(agent, load(scratch("copy." + format))), LINE[2])
	var looping := 'Sequence(children: [RunQuery(query: "post.ron"), Wait(duration: 0.1)])'
	agent.profile = profile({idle_tree = load(write("tree.ron", "(root: %s)" % looping))})
	await seconds(0.5)
	check_eq(agent.get_blackboard().get_value(&"destination"), LINE[2])
	write("post.ron", text % -1)
	await seconds(1)
	check_eq(await best(agent, asked), LINE[0])
	check_eq(agent.get_blackboard().get_value(&"destination"), LINE[0])
	asked.tests[0].weight = 1
	await ticks(2)
	check_eq(await best(agent, asked), LINE[2])

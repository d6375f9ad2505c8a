extends "res://support/trees.gd"
## Composites and decorators, and the aborts that pass through them.

const FAIL := "ForceResult(succeeds: false)"
const COUNT := 'SetKey(key: "n", value: 1, adds: true)'
const COUNT_AND_FAIL := "Invert(child: %s)" % COUNT
const HOLDERS := [
	"Sequence(children: [%s])",
	"Selector(children: [%s])",
	"ReactiveSequence(children: [%s])",
	"ReactiveSelector(children: [%s])",
	"RandomSequence(children: [%s])",
	"RandomSelector(children: [%s])",
	"Parallel(children: [Stay(), %s])",
	"Background(children: [Stay(), %s])",
	"Cooldown(child: %s)",
	"TimeLimit(child: %s)",
	"Delay(duration: 0.01, child: %s)",
	"Repeat(child: %s)",
	"Retry(child: %s)",
	"RunLimit(child: %s)",
	"Chance(probability: 1, child: %s)",
	"Invert(child: %s)",
	"ForceResult(child: %s)",
	'RestartOnChange(key: "other", child: %s)',
	'ForEach(array_key: "items", item_key: "item", child: %s)',
	"Subtree(tree: (root: %s))",
	'Subtree(tree_key: "swap", tree: (root: %s))',
	'Decorator(script: "res://support/probes/decorator.gd", child: %s)',
]


func test_a_condition_that_flips_gives_one_exit_under_and_over_everything():
	var guard_of := 'KeyCondition(key: "go", abort: Self, child: %s)'
	for holder in HOLDERS:
		for root in [holder % (guard_of % "<a>"), guard_of % (holder % "<a>")]:
			diary.clear()
			var runner := run(root, {go = true, items = [1]})
			await ticks(5)
			runner.get_blackboard().set_value(&"go", false)
			await ticks(1)
			var own := func(line): return line.begins_with("a ")
			check_eq(story().filter(own), ["a enter", "a aborted"], root)
			runner.free()
			check_eq(story().filter(own).size(), 2, root)


func test_a_condition_that_turns_true_aborts_what_is_to_its_right():
	var first := 'KeyCondition(key: "go", abort: LowerPriority, child: <a>)'
	var runner := run("Selector(children: [%s, <b>])" % first)
	await ticks(3)
	runner.get_blackboard().set_value(&"go", true)
	await ticks(1)
	runner.get_blackboard().set_value(&"go", false)
	await ticks(3)
	check_eq(story(), ["b enter", "b aborted", "a enter"])


func test_a_wait_lasts_a_second_at_any_tick_rate_and_think_rate():
	for rate in [30, 60, 240]:
		Engine.physics_ticks_per_second = rate
		await ticks(4)
		for interval in [0.02, 0.1, 0.7]:
			diary.clear()
			var times := []
			cues["a tick"] = func(_context):
				times.append(Engine.get_physics_frames())
				return Wary.SUCCESS
			var idle := tree("Sequence(children: [<a>, Wait(), <a>, Stay()])")
			var agent := fixed_guard(Vector3.ZERO, {look_interval = interval, idle_tree = idle})
			await until(func(): return times.size() == 2, 2)
			check_eq(times[1] - times[0], rate, "looking every %s s" % interval)
			agent.get_parent().free()


func test_times_come_from_their_property_or_from_a_key():
	for case in [
		["Wait(%s)", Wary.SUCCESS],
		["Delay(%s, child: ForceResult())", Wary.SUCCESS],
		["TimeLimit(%s, child: Stay())", Wary.FAILURE],
		["Repeat(count: 2, child: Retry(child: Cooldown(%s, child: ForceResult())))", Wary.SUCCESS],
	]:
		await check_ends(run(case[0] % "duration: 0.5"), case[1], 0.5)
		await check_ends(run(case[0] % 'duration_key: "t"', {t = 2}), case[1], 2.0)


func test_extra_makes_waits_differ():
	var ends := []
	for i in 20:
		var finished := run("Wait(duration: 0.5, extra: 1)").finished
		finished.connect(func(_status): ends.append(Engine.get_physics_frames()))
	await seconds(0.5)
	check_eq(ends, [])
	await seconds(1.05)
	check_eq(ends.size(), 20)
	check(ends.max() - ends.min() > 20)


func test_counts_and_results():
	for case in [
		["Repeat(count: 3, child: %s)" % COUNT, Wary.SUCCESS, 3],
		['Repeat(count_key: "four", child: %s)' % COUNT, Wary.SUCCESS, 4],
		["Retry(count: 3, child: %s)" % COUNT_AND_FAIL, Wary.FAILURE, 3],
		['Retry(count_key: "four", child: %s)' % COUNT_AND_FAIL, Wary.FAILURE, 4],
		["Repeat(child: RunLimit(count: 2, child: %s))" % COUNT, Wary.FAILURE, 2],
		['Repeat(child: RunLimit(count_key: "four", child: %s))' % COUNT, Wary.FAILURE, 4],
		["Chance(probability: 0, child: %s)" % COUNT, Wary.FAILURE, 0],
		['Chance(probability: 0, probability_key: "four", child: %s)' % COUNT, Wary.SUCCESS, 1],
		["ForceResult(child: %s)" % COUNT_AND_FAIL, Wary.SUCCESS, 1],
		["Sequence(children: [%s, %s, %s])" % [COUNT, FAIL, COUNT], Wary.FAILURE, 1],
		["Selector(children: [%s, %s, %s])" % [FAIL, COUNT, COUNT], Wary.SUCCESS, 1],
		["RandomSequence(weights: [0, 1], children: [%s, %s])" % [FAIL, COUNT], Wary.SUCCESS, 1],
		["RandomSelector(weights: [1, 0], children: [%s, %s])" % [FAIL, COUNT], Wary.FAILURE, 0],
		["Parallel(children: [%s, %s])" % [COUNT, FAIL], Wary.FAILURE, 1],
		["Parallel(required_successes: 1, children: [Stay(), %s])" % COUNT, Wary.SUCCESS, 1],
		["Background(children: [Wait(duration: 0.05), %s])" % COUNT, Wary.SUCCESS, 3],
		['SetKey(key: "n", value_key: "four")', Wary.SUCCESS, 4],
	]:
		var runner := run(case[0], {n = 0, four = 4})
		check_eq(await ending(runner), case[1], case[0])
		check_eq(runner.get_blackboard().get_value(&"n"), case[2], case[0])


func test_reactive_composites_ask_again_in_every_tick():
	for root in [
		'ReactiveSequence(children: [KeyCondition(key: "stop", negate: true), <a>])',
		'ReactiveSelector(children: [KeyCondition(key: "stop"), <a>])',
	]:
		diary.clear()
		var runner := run(root)
		await ticks(3)
		runner.get_blackboard().set_value(&"stop", true)
		await ticks(1)
		check_eq(story(), ["a enter", "a aborted"], root)


func test_a_changed_key_restarts_a_branch():
	var keys := run('RestartOnChange(key: "k", child: <a>)').get_blackboard()
	for value in [1, 1, 2]:
		await ticks(2)
		keys.set_value(&"k", value)
	await ticks(2)
	check_eq(story(), ["a enter", "a aborted", "a enter", "a aborted", "a enter"])


func test_for_each_takes_any_array_and_stops_at_a_failure():
	var add := 'SetKey(key: "n", value_key: "item", adds: true)'
	var root := 'ForEach(array_key: "items", item_key: "item", child: Sequence(children: [%s]))'
	root %= 'KeyCondition(key: "item", comparison: Less, value: 9), ' + add
	for case in [
		[[], Wary.SUCCESS, 0],
		[[1, 2, 4], Wary.SUCCESS, 7],
		[Array([1, 2], TYPE_INT, "", null), Wary.SUCCESS, 3],
		[PackedInt32Array([2, 4]), Wary.SUCCESS, 6],
		[[1, 9, 4], Wary.FAILURE, 1],
	]:
		var runner := run(root, {n = 0, items = case[0]})
		check_eq(await ending(runner), case[1], str(case))
		check_eq(runner.get_blackboard().get_value(&"n"), case[2], str(case))


func test_every_comparison():
	var answers := {
		IsTrue = [false, true, true],
		IsSet = [true, true, true],
		Equal = [false, true, false],
		NotEqual = [true, false, true],
		Less = [true, false, false],
		LessOrEqual = [true, true, false],
		Greater = [false, false, true],
		GreaterOrEqual = [false, true, true],
	}
	for comparison in answers:
		for number in 3:
			var value := "" if comparison.begins_with("Is") else 'value_key: "one"'
			var root := 'KeyCondition(key: "k", comparison: %s, %s)' % [comparison, value]
			var holds := await ending(run(root, {k = number, one = 1.0})) == Wary.SUCCESS
			check_eq(holds, answers[comparison][number], "%s %d" % [comparison, number])


func test_a_subtree_is_swapped_through_its_key():
	var runner := run('Subtree(tree: (root: <own>), tree_key: "job")')
	for job in [tree("<a>"), tree("Stay()"), tree("<b>"), null]:
		await ticks(3)
		runner.get_blackboard().set_value(&"job", job)
	await ticks(1)
	check_eq(story().slice(0, 4), ["own enter", "own aborted", "a enter", "a aborted"])
	check_eq(story().slice(4), ["b enter", "b aborted", "own enter"])


func test_parameters_are_private_and_bindings_reach_out_even_for_scripts():
	cues["a tick"] = func(context):
		var keys: WaryBlackboard = context.blackboard
		keys.set_value(&"out", keys.get_value(&"out") + keys.get_value(&"amount"))
		return Wary.SUCCESS
	var inner := 'Sequence(children: [SetKey(key: "out", value_key: "amount"), <a>])'
	var use := 'Subtree(tree: (root: %s), parameters: {"amount": %d}, bindings: {"out": "%s"}, %s)'
	var uses := [use % [inner, 2, "left", ""], use % [inner, 5, "right", 'tree_key: "job"']]
	var runner := run("Sequence(children: [%s, %s])" % uses, {amount = 100})
	await check_ends(runner, Wary.SUCCESS)
	var values := ["left", "right", "amount", "out"].map(runner.get_blackboard().get_value)
	check_eq(values, [4, 10, 100, null])

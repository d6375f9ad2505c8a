extends "res://support/trees.gd"
## A tree that cannot run says where it is wrong, once, and does not start.


func check_refused(bad: WaryTree, fragments: Array) -> void:
	expect_message(fragments)
	var runners := [run(bad), run(bad)]
	await ticks(3)
	check(not runners[0].is_running())
	check_eq(diary, [])


func holding(node) -> WaryTree:
	var made := tree("Sequence(children: [<a>])")
	made.root.children.append(node)
	return made


func test_a_cycle():
	var loop := WaryInvert.new()
	var bad := holding(loop)
	loop.child = bad.root
	await check_refused(bad, ["root:Sequence/1:Invert/child", "contains itself"])
	loop.child = WaryStay.new()
	await ticks(2)
	check_eq(story(), ["a enter", "a enter"], "it starts once it is mended")


func test_a_subtree_that_finds_itself_in_its_key():
	expect_message(["128 levels"])
	var endless := tree('Subtree(tree_key: "job")')
	await check_ends(run(endless, {job = endless}), Wary.FAILURE)


func test_missing_parts():
	await check_refused(WaryTree.new(), ["WaryTree: root is missing"])
	await check_refused(holding(null), ["root:Sequence/1 is missing"])
	await check_refused(holding(WaryInvert.new()), ["root:Sequence/1:Invert/child is missing"])
	await check_refused(holding(WaryTask.new()), ["root:Sequence/1:Task", "script"])


func test_the_wrong_class_in_a_slot():
	await check_refused(holding(WaryLowHealth.new()), ["root:Sequence/1 is", "WaryLowHealth"])
	await check_refused(holding(7), ["root:Sequence/1 is 7"])
	var wait := WaryWait.new()
	wait.services = [WaryStay.new()]
	await check_refused(holding(wait), ["1:Wait/services[0]", "WaryStay"])


func test_a_key_of_the_wrong_type():
	var bad := holding(tree('MoveTo(key: "ammo")').root)
	bad.plan = load("res://fixtures/plan.tres")
	await check_refused(bad, ["root:Sequence/1:MoveTo", "`ammo`", "Int"])


func test_the_limits():
	var deep: Resource = WaryStay.new()
	for i in 126:
		var above := WaryInvert.new()
		above.child = deep
		deep = above
	var deepest := WaryInvert.new()
	deepest.child = deep
	await check_refused(holding(deepest), ["128 levels"])
	var wide: Resource = WaryStay.new()
	for i in 40:
		var above := WarySequence.new()
		above.children = [wide, wide]
		wide = above
	await check_refused(holding(wide), ["20000 nodes"])
	run(holding(deep))
	await ticks(1)
	check_eq(story(), ["a enter"])


func test_a_bad_chart_leaves_the_stock_one_running():
	expect_message(["transitions[0]", "`combat`"])
	var bad := chart('transitions: [(to: "combta", event: "go")]')
	var agent := fixed_guard(Vector3.ZERO, {chart = bad})
	player(Vector3(0, 0, -8))
	await until_state(agent, Wary.STATE_COMBAT, 3)


func test_a_problem_is_reported_once_however_often_the_tree_is_edited():
	expect_message(["root:Sequence/1:Invert/child is missing"])
	var runner := run("Sequence(children: [Wait, Invert])")
	for tick in 5:
		runner.tree.root.children[0].duration = tick
		await ticks(2)

extends "res://runner/scenario.gd"
## What guards do never depends on where a target is that none of them perceives.

const Replay := preload("res://ambush/replay.gd")
const Yard := preload("res://ambush/yard.gd")

const STYLES := [Wary.ATTACK_RANGED, Wary.ATTACK_MELEE, Wary.ATTACK_BURST, Wary.ATTACK_COVER]
## Goes to where the target really is.
const CHEAT := """(root: Sequence(children: [
	CallMethod(node: "../Player", method: "get_global_position", result_key: "destination"),
	MoveTo(key: "destination"),
]))"""


func test_patrols():
	var play := func(replay: Replay):
		await replay.vanish()
		for index in 3:
			replay.give_route(replay.add_guard())
		await replay.run(8)
		replay.yard.noise(
			replay.yard.level, replay.yard.where(replay.guards[0]) + Vector3.RIGHT, &"suppressed"
		)
		await replay.run(8)
	await _check_fair(play, ["patrol", "patrol_stop_reached", "suspicious"])


func test_patrols_that_come_on_a_body():
	var play := func(replay: Replay):
		await replay.vanish()
		var victim := replay.add_guard()
		replay.guards.erase(victim)
		victim.apply_damage(1000, null)
		await replay.run(1)
		for index in 2:
			var guard := replay.add_guard({}, replay.yard.where(victim), 22)
			replay.give_route(guard, [replay.yard.where(victim)])
		await replay.run(14)
	await _check_fair(play, ["patrol", "evidence_found"])


func test_searches():
	await _check_fair(_lose_and_search.bind({}), ["searching"])


func test_calls_to_allies():
	var play := func(replay: Replay):
		var caller := replay.add_guard()
		# They have only the call to go by.
		for index in 2:
			replay.add_guard({sight_enabled = false}, replay.yard.where(caller), 6)
		await replay.run(0.1)
		caller.apply_damage(1, replay.player)
		await replay.vanish()
		await replay.run(12)
	await _check_fair(play, ["reinforcement_requested", "alerted", "searching"])


func test_witnesses_of_a_kill_from_hiding():
	var play := func(replay: Replay):
		var victim := await _add_witnesses(replay)
		# Only the victim learns where the shot came from.
		replay.guards.erase(victim)
		victim.apply_damage(1000, replay.player)
		await replay.run(10)
	await _check_fair(play, ["evidence_found", "searching"])


func test_witnesses_of_a_knock_out():
	var play := func(replay: Replay):
		var victim := await _add_witnesses(replay)
		victim.get_agent().knock_out(60)
		await replay.run(10)
	await _check_fair(play, ["evidence_found", "woke_up"])


func test_fights():
	for style in STYLES:
		var expected := ["combat", "cover"] if style == Wary.ATTACK_COVER else ["searching"]
		await _check_fair(_fight.bind(style), expected, "open", style)


func test_fights_that_are_cut_off():
	for style in STYLES:
		await _check_fair(_fight.bind(style), ["combat"], ["island", "fence"][style % 2], style)


func test_fleeing():
	var play := func(replay: Replay):
		var guard := replay.add_guard()
		await replay.run(0.5)
		guard.apply_damage(80, replay.player)
		await replay.vanish()
		await replay.run(12)
	await _check_fair(play, ["fleeing", "heal_requested"])


func test_a_tree_that_cheats_is_caught():
	var play := _lose_and_search.bind({searching_tree = WaryTree.from_ron(CHEAT)})
	for view in Yard.View.values():
		var runs := await _play_in_each_hideout(play, view, "open", 0)
		for run in runs.slice(1):
			check(runs[0].difference(run), Yard.View.keys()[view])


func _lose_and_search(replay: Replay, settings: Dictionary) -> void:
	for index in 3:
		replay.add_guard(settings, replay.layout.post, 6 + 3 * index)
	await replay.run(1.5)
	await replay.vanish()
	await replay.run(16)


## Returns the guard that the others watch.
func _add_witnesses(replay: Replay) -> Node:
	await replay.vanish()
	var victim := replay.add_guard()
	for distance in [2, 7]:
		replay.add_guard({}, replay.yard.where(victim), distance)
	await replay.run(1.37)
	return victim


func _fight(replay: Replay, style: int) -> void:
	for stance in [Wary.STANCE_AGGRESSIVE, Wary.STANCE_DEFENSIVE, Wary.STANCE_FLANKING]:
		var guard := replay.add_guard({attack_style = style}, replay.layout.post, 12)
		guard.get_agent().get_blackboard().set_value(&"combat_stance", stance)
		if stance == Wary.STANCE_DEFENSIVE:
			guard.projectile = replay.yard.projectile({})
	for shot in 3:
		await replay.run(1)
		for guard in replay.guards:
			guard.apply_damage(1, replay.player)
	await replay.vanish()
	await replay.run(10)


## In each view the runs must be the same. Between them, the views must show all of `expected`.
func _check_fair(play: Callable, expected: Array, perch := "open", level_seed := 0) -> void:
	var seen := {}
	for view in Yard.View.values():
		var title := "%s, %s, seed %d" % [Yard.View.keys()[view], perch, level_seed]
		var runs := await _play_in_each_hideout(play, view, perch, level_seed)
		for index in range(1, runs.size()):
			check_eq(runs[0].difference(runs[index]), "", title + ", " + Replay.HIDEOUTS[index])
		check(runs[0].travel > 1, title + ": the guards move while it hides")
		seen.merge(runs[0].seen)
	for word in expected:
		check(StringName(word) in seen, "%s among %s" % [word, seen.keys()])


func _play_in_each_hideout(play: Callable, view: int, perch: String, level_seed: int) -> Array:
	var runs := []
	for hideout in Replay.HIDEOUTS:
		var replay := Replay.new(
			view, perch, level_seed + int(OS.get_environment("WARY_SEED")), hideout
		)
		await replay.build(self)
		await play.call(replay)
		replay.yard.free()
		runs.append(replay)
	return runs

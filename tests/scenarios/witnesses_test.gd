extends "res://support/duels.gd"
## Guards notice others being hurt, evidence counts until it is reported, and calls take time.

const DEAF := {hearing_enabled = false}
const ALONE := {reinforcement_range = 0.0, team_enabled = false}


func test_a_death_beside_a_guard_is_heard_and_one_further_behind_is_not():
	var play := func():
		stage.bake()
		var near := enemy(Vector2(0, 1), ALONE)
		var far := enemy(Vector2(8, 0))
		var victim := enemy(Vector2(-1, 0))
		await seconds(0.3)
		victim.apply_damage(1000, null)
		victim.queue_free()
		await ticks(4)
		check_eq([state_of(near), state_of(far)], ["searching", "idle"])
	await in_both(play)


func test_a_wound_is_seen_unless_a_wall_hides_it_or_the_victim_is_an_enemy():
	for row in [
		[&"guards", 0, "searching"],
		[&"staff", 0, "searching"],
		[&"bandits", 0, "idle"],
		[&"guards", 5, "idle"]
	]:
		var play := func():
			Wary.set_relation(&"guards", &"staff", Wary.RELATION_NEUTRAL)
			stage.wall(Rect2(5, 1, 0.5, 6))
			stage.bake()
			var witness := enemy(Vector2.ZERO, DEAF)
			var victim := enemy(Vector2(10, row[1]), ALONE.merged({faction = row[0]}))
			var player := hero(Vector2(30, 30))
			await seconds(0.3)
			victim.apply_damage(1, player)
			await ticks(4)
			check_eq(state_of(witness), row[2], str(row))
			check_eq(witness.get_agent().get_memory().get_confidence(player), 0.0, "who did it")
		await in_both(play)


func test_the_body_of_a_neutral_is_evidence():
	var play := func():
		Wary.set_relation(&"guards", &"staff", Wary.RELATION_NEUTRAL)
		stage.bake()
		var victim := enemy(Vector2(5, 0), {faction = &"staff"})
		await ticks(3)
		victim.apply_damage(1000, null)
		await seconds(0.3)
		var found := record(enemy(Vector2.ZERO).get_agent().evidence_found)
		await seconds(0.5)
		check_eq(found, [[victim, Wary.EVIDENCE_BODY]])
	await in_both(play)


func test_a_body_counts_until_an_ally_has_been_told():
	for row in [[0.2, true, 1], [1.0, false, 1], [1.0, true, 0]]:
		var play := func():
			stage.bake()
			stage.put(stage.make("WaryEvidence"), Vector2(8, 0))
			var finder := enemy(Vector2.ZERO)
			var squad := [finder] + ([enemy(Vector2(-5, 0), DEAF, PI)] if row[1] else [])
			await finder.get_agent().evidence_found
			await seconds(row[0])
			for body in squad:
				body.free()
			var found := record(enemy(Vector2.ZERO).get_agent().evidence_found)
			await seconds(3)
			check_eq(found.size(), row[2], str(row))
		await in_both(play)


func test_a_lamp_counts_until_its_finder_has_checked_it():
	for row in [[0.3, 1], [12.0, 0]]:
		var play := func():
			stage.bake()
			var lamp := stage.put(stage.make("WaryEvidence"), Vector2(4, 0))
			lamp.kind = Wary.EVIDENCE_LIGHT
			var finder := enemy(Vector2.ZERO)
			await finder.get_agent().evidence_found
			await seconds(row[0])
			finder.free()
			var found := record(enemy(Vector2.ZERO).get_agent().evidence_found)
			await seconds(1)
			check_eq(found.size(), row[1], str(row))
		await in_both(play)


## A guard who is hit from behind, an ally behind a sealed wall, and the player.
func ambush() -> Array:
	stage.wall(Rect2(-50, 8, 100, 1))
	stage.bake()
	var cast := [enemy(Vector2.ZERO), enemy(Vector2(0, 16)), hero(Vector2(-5, 0))]
	await seconds(0.3)
	cast[0].apply_damage(1, cast[2])
	return cast


func test_a_call_arrives_after_call_delay_with_what_the_caller_knows():
	var play := func():
		var cast := await ambush()
		var calls := record(cast[0].get_agent().reinforcement_requested)
		cast[2].position = stage.at(Vector2(-35, -30))
		check_near(await until(func(): return state_of(cast[1]) == "alerted", 1), 0.5, 0.05)
		check_near(stage.plan(cast[1].get_agent().get_last_known_location()), Vector2(-5, 0), 0.01)
		check_eq(calls.size(), 1)
	await in_both(play)


func test_death_or_a_knock_out_cuts_a_call_off():
	for end in [func(it): it.apply_damage(1000, null), func(it): it.get_agent().knock_out(9)]:
		var play := func():
			var cast := await ambush()
			var calls := record(cast[0].get_agent().reinforcement_requested)
			await seconds(0.4)
			end.call(cast[0])
			await seconds(2)
			check_eq([state_of(cast[1]), calls], ["idle", []])
		await in_both(play)


func test_a_stun_cuts_a_call_off_and_the_guard_calls_again_afterwards():
	var play := func():
		var cast := await ambush()
		await seconds(0.4)
		cast[0].get_agent().stun(2)
		check_near(await until(func(): return state_of(cast[1]) != "idle", 3), 2.5, 0.05)
	await in_both(play)


func test_a_sighting_is_not_shared_by_a_guard_who_dies_at_once():
	var play := func():
		stage.wall(Rect2(-50, 3, 100, 1))
		stage.bake()
		var guard := enemy(Vector2.ZERO)
		var ally := enemy(Vector2(0, 8))
		hero(Vector2(5, 0))
		await guard.get_agent().target_acquired
		await seconds(0.2)
		guard.apply_damage(1000, null)
		await seconds(2)
		check_eq(state_of(ally), "idle")
	await in_both(play)

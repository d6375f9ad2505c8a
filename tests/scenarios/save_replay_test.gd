extends "res://support/set.gd"
## A loaded game goes on as the saved one did.

const CONFIGURATIONS := ["jolt", "async_navigation"]
const Heist := preload("res://support/heist.gd")
const AFTER := 420


func begin(is_flat: bool) -> Heist:
	var heist := Heist.new(is_flat)
	add_child(heist)
	await ticks(15)
	return heist


## Loads a save, and plays on from the tick in which the guards do.
func carry_on(heist: Heist, bytes: PackedByteArray, tick: int) -> void:
	var machine: WaryStateMachine = heist.agents[0].get_state_machine()
	heist.tick = tick
	heist.place_thief()
	check_eq(Wary.load_state(heist, bytes), OK)
	var saved_time := machine.get_time_in_state()
	heist.events.clear()
	heist.places.clear()
	while machine.get_time_in_state() == saved_time:
		await ticks(1)
	heist.step()
	await heist.play_to(tick + AFTER)


func compare(heist: Heist, events: Array, places: Array, about: String) -> void:
	check_eq(heist.events, events, about)
	var worst := 0.0
	for tick in AFTER:
		for index in heist.agents.size():
			worst = maxf(worst, heist.places[tick][index].distance_to(places[tick][index]))
	check_near(worst, 0.0, 0.001, about)


func test_a_save_at_any_tick_replays_in_the_same_level_and_in_a_new_one():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var states := {}
	for turn in 8:
		var is_flat := turn % 2 == 1
		var stop := 120 * turn + random.randi_range(60, 240)
		var heist := await begin(is_flat)
		await heist.play_to(stop)
		var bytes := Wary.save_state(heist)
		for agent in heist.agents:
			states[agent.get_state_name()] = true
		heist.events.clear()
		heist.places.clear()
		await heist.play_to(stop + AFTER)
		var played := [heist.events.duplicate(), heist.places.duplicate()]
		var about := "at tick %d, flat: %s" % [stop, is_flat]
		await carry_on(heist, bytes, stop)
		compare(heist, played[0], played[1], "the same level " + about)
		heist.free()
		await ticks(10)
		heist = Heist.new(is_flat)
		add_child(heist)
		await carry_on(heist, bytes, stop)
		compare(heist, played[0], played[1], "a new level " + about)
		heist.free()
		await ticks(10)
	check(states.size() >= 5, "it was saved in only %s" % [states.keys()])


func test_a_version_1_save_from_another_process_still_loads():
	var heist := Heist.new(false)
	add_child(heist)
	# The stock trees and the engine's baker may have changed since.
	allow_messages("has changed since the save")
	check_eq(Wary.load_state(heist, FileAccess.get_file_as_bytes("res://fixtures/save_v1.bin")), OK)
	var expected: Array = str_to_var(FileAccess.get_file_as_string("res://fixtures/save_v1.txt"))
	for index in expected.size():
		var agent = heist.agents[index]
		check_eq(agent.get_state_name(), expected[index].state)
		check_eq(agent.get_last_known_location(), expected[index].last_known)
		check_near(heist.where(agent), expected[index].place, 0.001)
		check_near(agent.get_alert().get_level(), expected[index].level, 0.001)
		check_near(agent.health_ratio, expected[index].health, 0.001)
	check_eq(heist.agents[0].get_blackboard().get_value(&"notes"), [heist.thief, {a = Color.RED}])
	heist.tick = 1000
	await heist.play_to(3400)
	check(heist.agents.all(func(agent): return agent.get_state() <= Wary.STATE_SUSPICIOUS))


## A server that works in the background may announce a level's mesh long after it has been copied.
func test_news_of_a_map_that_has_not_changed_disturbs_nothing():
	for is_flat in [false, true]:
		var heist := await begin(is_flat)
		await heist.play_to(348)
		var bytes := Wary.save_state(heist)
		await carry_on(heist, bytes, 348)
		var played := [heist.events.duplicate(), heist.places.duplicate()]
		var announce := func(): heist.add_child(heist.make("NavigationRegion"))
		for turn in 40:
			get_tree().create_timer(0.1 + turn * 0.15).timeout.connect(announce)
		await carry_on(heist, bytes, 348)
		compare(heist, played[0], played[1], "flat: %s" % is_flat)
		heist.free()
		await ticks(10)

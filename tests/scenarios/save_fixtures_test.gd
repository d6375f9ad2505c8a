extends "res://runner/scenario.gd"
## Saves that a release made load as they were recorded, and their guards finish what they began.
## Movement and the stock trees may change, so after the load only outcomes are checked.

const Level := preload("res://support/saves/level.gd")
const FOLDERS := ["res://fixtures/saves_v1/", "res://fixtures/saves_v2/"]
## What a guard gives up when a stock tree has changed, and it starts that behaviour again.
const TREE_FIELDS := [
	"is_attacking", "is_healing", "search_role", "search_map_size", "search_chance"
]

var label := ""
var saved: ConfigFile


func check(condition, message := "") -> void:
	super(condition, "%s: %s" % [label, message])


## Loads each of a level's saves, both as the level starts and once it runs, and plays on.
func play(title: String, outcome: Callable) -> void:
	for folder in FOLDERS:
		for is_flat in [false, true]:
			for delay in [0, 20]:
				var stem := "%s%s_%s" % [folder, title, "2d" if is_flat else "3d"]
				label = "%s, loaded at tick %d" % [stem, delay]
				var level: Level = load("res://support/saves/%s.gd" % title).new(is_flat)
				add_child(level)
				await ticks(delay)
				load_into(level, stem)
				await outcome.call(level)
				level.free()
				await ticks(10)


func load_into(level: Level, stem: String) -> void:
	for title in level.stock:
		allow_messages(
			'%s": a tree that it was running has changed' % level.agents[title].get_path()
		)
	check_eq(Wary.load_state(level, FileAccess.get_file_as_bytes(stem + ".bin")), OK)
	level.events.clear()
	saved = ConfigFile.new()
	check_eq(saved.load(stem + ".txt"), OK)
	check_eq(Array(saved.get_sections()), level.agents.keys())
	for title in saved.get_sections():
		var seen := level.observe(title)
		for field in saved.get_section_keys(title):
			if field != "variables" and not (title in level.stock and field in TREE_FIELDS):
				check_record(title, field, seen.get(field))


func check_record(title: String, field: String, actual) -> void:
	var expected = saved.get_value(title, field)
	var text := "%s's %s was saved as %s, but is %s" % [title, field, expected, actual]
	check(is_alike(actual, expected), text)


func is_alike(a, b) -> bool:
	if typeof(a) != typeof(b):
		return false
	if a is Dictionary:
		return a.size() == b.size() and a.keys().all(func(key): return is_alike(a[key], b.get(key)))
	if a is Array:
		return a.size() == b.size() and range(a.size()).all(func(i): return is_alike(a[i], b[i]))
	if a is float:
		return a == b or absf(a - b) < 0.001
	if a is Vector2 or a is Vector3:
		return a == b or a.distance_to(b) < 0.001
	return a == b


## Plays until `condition` has been true of each of the guards, though not all at once.
func until_each(titles: Array, what: String, condition: Callable, timeout := 30.0) -> void:
	var left := titles
	for tick in timeout * Engine.physics_ticks_per_second:
		left = left.filter(func(title): return not condition.call(title))
		if left.is_empty():
			break
		await ticks(1)
	check(left.is_empty(), "%s did not %s" % [left, what])


func check_arrivals(level: Level, goals: Dictionary) -> void:
	var has_ended := func(title): return level.emitted(title, "move_finished")
	await until_each(goals.keys(), "end their moves", has_ended)
	for title in goals:
		check_eq(level.emitted(title, "move_finished"), [Wary.MOVE_ARRIVED], title)
		# An order to follow a node ends at arm's length.
		check_near(level.where(title), goals[title], 1.5, title)


func test_guards_in_every_state_carry_on():
	var outcome := func(level: Level):
		var is_calm := func(title): return level.agents[title].get_state() == Wary.STATE_IDLE
		var goals := {
			"Patrol": func(title): return 2 in level.emitted(title, "patrol_stop_reached"),
			"Suspicious": is_calm,
			"Alerted": func(title): return level.where(title).distance_to(level.centre(title)) > 12,
			"Searching": is_calm,
		}
		for title in level.FIGHTERS:
			var foe := level.health(title + "Foe")
			var before := foe.health
			goals[title] = func(_title): return foe.health < before
		for title in ["Fleeing", "Healing"]:
			goals[title] = func(_title): return level.health(title).health > 50
		await until_each(goals.keys(), "carry on", func(title): return goals[title].call(title))
		for title in ["Idle", "Disabled", "Dead"]:
			check_record(title, "state", level.agents[title].get_state_name())
			check_near(level.where(title), level.centre(title), 0.5, title)
		level.agents.Disabled.active = true
		level.health("Dead").health = 100
		var is_up := func(title): return level.agents[title].get_state() != Wary.STATE_DISABLED
		await until_each(["Disabled", "Dead"], "wake", is_up, 1)
		await ticks(2)
		check_eq(level.get_node("Dead").collision_layer, Level.CHARACTERS)
	await play("states", outcome)


func test_a_squad_search_goes_on_and_ends():
	var outcome := func(level: Level):
		var own := level.agents.keys().filter(func(title): return title not in level.stock)
		var is_calm := func(title): return level.agents[title].get_state() == Wary.STATE_IDLE
		await seconds(4)
		check(not level.agents.keys().any(is_calm), "everyone still searches")
		check(level.observe("Own0").search_chance < saved.get_value("Own0", "search_chance"))
		# A search that began again would last longer.
		await until_each(own, "end in the time that was left", is_calm, level.DURATION - 6)
		await until_each(level.stock, "end their search", is_calm)
	await play("search", outcome)


func test_links_orders_and_patrols_are_finished():
	var outcome := func(level: Level):
		var places := {"Held": level.where("Held"), "MidWait": level.where("MidWait")}
		# The order was to follow the node, and not to go where it stood.
		var goals: Dictionary = level.GOALS.merged({"Follower": Vector2(10, 100)}, true)
		level.get_node("Beacon").position = level.at(goals.Follower)
		await seconds(2)
		for title in places:
			check_near(level.where(title), places[title], 0.1, title + " stays")
		level.agents.Held.resume_link()
		var has_left := func(title): return level.where(title).distance_to(places[title]) > 0.5
		await until_each(["MidWait"], "leave in the time that was left", has_left, level.WAIT - 3)
		await check_arrivals(level, goals)
		var stops := func(title): return level.emitted(title, "patrol_stop_reached")
		await until_each(["MidLeg", "MidWait"], "reach a stop", stops)
		check_eq([stops.call("MidLeg").slice(0, 1), stops.call("MidWait").slice(0, 1)], [[1], [1]])
	await play("moves", outcome)


func test_a_jump_lands_and_its_order_arrives():
	await play("jump", func(level: Level): await check_arrivals(level, level.GOALS))


func test_attacks_land_once_and_a_held_token_is_kept():
	var outcome := func(level: Level):
		var before := {}
		for title in level.ATTACKS:
			before[title] = level.health(title + "Foe").health
		var has_ended := func(title): return level.emitted(title, "attack_finished")
		await until_each(level.agents.keys(), "finish an attack", has_ended)
		await seconds(2)
		# Attacks that start after the load, attacks that are completed, and damage.
		var rows := {
			"Ranged": [0, [true], 7], "Melee": [0, [true], 11], "Burst": [1, [true, true], 10]
		}
		for title in rows:
			check_eq(level.emitted(title, "attack_started").size(), rows[title][0], title)
			check_eq(level.emitted(title, "attack_finished"), rows[title][1], title)
			check_eq(before[title] - level.health(title + "Foe").health, rows[title][2], title)
		var turns := level.events.map(func(event): return event[0])
		check(turns.rfind("Burst") < turns.find("Waiter"), "Waiter had the token before its turn")
	await play("attacks", outcome)


func test_queries_scripts_variants_and_shared_keys_carry_on():
	var outcome := func(level: Level):
		var workers := ["Worker", "RunnerWorker"]
		for title in workers:
			for entry in [&"entered", &"exit"]:
				level.get_node(title).remove_meta(entry)
		check(level.value("Red0", &"typed").is_typed(), "an array keeps its type")
		level.agents.Red1.get_blackboard().set_value(&"alarms", 3)
		check_eq(level.SQUADS.keys().map(level.value.bind(&"alarms")), [3, 3, 5])
		# A tree that began again would now ask nothing.
		for title in level.SPOTS:
			level.agents[title].get_blackboard().set_value(&"asks", false)
		for title in ["Variant1", "Variant2"]:
			level.agents[title].move_to(level.at(level.where(title) + Vector2(20, 0)))
		await seconds(2)
		check(level.where("Variant2").x > level.where("Variant1").x + 3, "its override applies")
		await until_each(level.SPOTS.keys(), "use their answers", level.value.bind(&"is_done"))
		for title in level.SPOTS:
			check_near(
				level.plan(level.value(title, &"destination")), level.SPOTS[title], 0.1, title
			)
			check_near(level.where(title), level.SPOTS[title], 1.0, title)
		for title in workers:
			var body := level.get_node(title)
			check_record(title, "variables", level.plain(body.get_meta(&"resumed", {})))
			check(not body.has_meta(&"entered"), title + " began again")
			check_eq(body.get_meta(&"exit", []), [Wary.SUCCESS, 120], title)
	await play("scripts", outcome)

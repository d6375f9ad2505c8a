extends "res://support/saves/level.gd"
## Queries that are being answered, script tasks, variants, and keys of many kinds.

const TASK := 'Task(script: "res://support/saves/chore.gd")'
const ASK := """Sequence(children: [
	KeyCondition(key: "asks"), RunQuery(query: (%s)), MoveTo(key: "destination"),
	SetKey(key: "is_done", value: true), Stay(),
])"""
## 289 places, of which a script tests only 64 in a tick.
const SCRIPTED := """generator: GridGenerator(radius: 8),
	tests: [QueryTest(script: "res://support/saves/nearness.gd", purpose: Score)]"""
## More places than a tick's budget.
const BUILT_IN := """generator: GridGenerator(radius: 8, spacing: 0.4),
	tests: [DistanceTest(context: Key, context_key: "spot", weight: -1), ReachableTest()]"""
const PLAN := """(keys: [
	(name: "rally_point", value_type: Position, shared: true),
	(name: "alarms", value_type: Int, value: 0, shared: true),
	(name: "ammo", value_type: Int, value: 6),
])"""
const SPOTS := {"ScriptAsker": Vector2(6, -4), "Asker": Vector2(74, 4)}
const SQUADS := {"Red0": &"red", "Red1": &"red", "Blue": &"blue"}


func _ready():
	for title in SPOTS:
		var centre := Vector2(80 * agents.size(), 0)
		var ask := tree("Retry(child: %s)" % (ASK % (BUILT_IN if title == "Asker" else SCRIPTED)))
		room(title, centre)
		guard(title, centre, Body.PHYSICS, {idle_tree = ask})

	room("Yard", Vector2(0, 80))
	var chore := tree("Sequence(children: [%s, Stay()])" % TASK)
	guard("Worker", Vector2(-8, 72), Body.PHYSICS, {idle_tree = chore})
	var nested := WaryTree.new()
	nested.root = configure(WarySubtree.new(), {tree = chore, tree_key = &"other"})
	var runner := configure(WaryTreeRunner.new(), {name = "Runner", tree = nested})
	guard("RunnerWorker", Vector2(-4, 72), Body.GLIDER, {}, [runner])

	var declared := WaryBlackboardPlan.from_ron(PLAN)
	for title in SQUADS:
		var board := blackboard({plan = declared, squad = SQUADS[title]})
		guard(title, Vector2(agents.size() * 2 - 10, 80), Body.PHYSICS, {}, [board])

	for index in 2:
		var selector := configure(WaryVariantSelector.new(), {name = "Variants", seed = 1})
		# Only the first can be drawn here, so any other must come from the save.
		selector.variants = [
			WaryVariant.new(),
			configure(WaryVariant.new(), {weight = 0.0, attack_pattern = Wary.STANCE_DEFENSIVE}),
			configure(WaryVariant.new(), {weight = 0.0, overrides = {patrol_speed = 6.0}}),
		]
		var kind := Body.ENEMY if index else Body.PHYSICS
		guard("Variant%d" % (index + 1), Vector2(-10, 86 + index * 4), kind, {}, [selector])
	keys.append_array([&"destination", &"rally_point", &"alarms", &"ammo"])


func observe(title: String) -> Dictionary:
	var seen := super(title)
	if title == "Red0":
		for key in assorted():
			seen["keys/" + key] = plain(value(title, key))
	return seen


func assorted() -> Dictionary:
	return {
		rally_point = at(Vector2(3, 84)),
		alarms = 2,
		ammo = 4,
		flag = true,
		large = 1 << 40,
		fraction = -0.375,
		endless = INF,
		text = "señal",
		word = &"east wing",
		cell = Vector2i(3, -4),
		colour = Color.ORANGE,
		pose = Transform3D(Basis(Vector3.UP, 1), Vector3.ONE),
		bytes = PackedByteArray([0, 1, 255]),
		typed = Array([1, 2], TYPE_INT, &"", null),
		friend = $Blue,
		nested = {$Red1: [self, null, {depth = 3}]},
	}


func arrange():
	for index in [1, 2]:
		var selector := get_node("Variant%d/Variants" % index)
		selector.variants[0].weight = 0.0
		selector.variants[index].weight = 1.0
		selector.draw()
	var values := assorted()
	for key in values:
		agents.Red0.get_blackboard().set_value(key, values[key])
	agents.Blue.get_blackboard().set_value(&"alarms", 5)
	await ticks(20)
	for title in SPOTS:
		agents[title].get_blackboard().set_value(&"spot", at(SPOTS[title]))
		agents[title].get_blackboard().set_value(&"asks", true)
		await ticks(2)


func facts():
	var tested: int = $ScriptAsker.get_meta(&"tested", 0)
	var found := {
		"the script has tested some places": tested > 0 and tested < 289,
		"a squad shares its keys": value("Red1", &"alarms") == 2 and value("Blue", &"alarms") == 5,
		"variants are drawn": observe("Variant1").variant == 1 and observe("Variant2").variant == 2,
	}
	for title in SPOTS:
		found[title + " awaits its answer"] = value(title, &"destination") == null
	for title in ["Worker", "RunnerWorker"]:
		var count: int = get_node(title).get_meta(&"variables", {count = 0}).count
		found[title + " is at work"] = count > 0 and not get_node(title).has_meta(&"exit")
	return found

extends "../trees.gd"
## Composites, decorators, conditions and services.

## When all that the conditions and services look at turns round.
const UPSET := 0.5
const PAUSE := "Wait(duration: 0.1)"
const FAIL := "Invert(child: Wait(duration: 0.1))"


func list_rows() -> Array:
	return _list_composites() + _list_decorators() + _list_conditions() + _list_services()


func _list_composites() -> Array:
	var pair := "children: [%s, Wait(duration: 0.3)]" % PAUSE
	var draw := "children: [Stay(), %s], weights: [1, 0]" % PAUSE
	var rivals := (
		'children: [Score(key: "patience", child: Stay()), Score(weight: 0.05, child: %s)]' % MARK
	)
	return [
		node("UtilitySelector", rivals, {hysteresis = 0.0}, _tire),
		node("Sequence", pair),
		node("Selector", pair),
		node("ReactiveSequence", pair),
		node("ReactiveSelector", pair),
		node("RandomSequence", draw, {weights = [0.0, 1.0]}),
		node("RandomSelector", draw, {weights = [0.0, 1.0]}),
		node("Parallel", pair, {required_successes = 1}),
		node("Background", pair),
		node("Composite", "%s, %s" % [PROBE % "composite", pair]),
	]


func _tire() -> void:
	after(UPSET, func(): runner.get_blackboard().set_value(&"patience", 0.02))


func _list_decorators() -> Array:
	var flat := func(): return tree("Score(curve: [[0, 0], [1, 0]], child: Stay())").root.curve
	var scored := {key = &"zero", minimum = 0.5, maximum = -1.0, curve = flat, weight = 0.0}
	var child := "child: " + PAUSE
	var each := 'array_key: "pair", item_key: "item", ' + child
	return [
		node("Cooldown", "duration: 0.3, " + child, {duration = 0.1, from_start = true}),
		node("AttackToken", child),
		node("TimeLimit", child, {duration = 0.05}),
		node("Delay", "duration: 0.2, " + child, {duration = 0.1}),
		node("Repeat", child, {count = 2}),
		node("Retry", "child: " + FAIL, {count = 2}),
		node("RunLimit", child, {count = 2}),
		node("Chance", "probability: 1, " + child, {probability = 0.0}),
		node("Score", 'key: "patience", ' + child, scored),
		node("Invert", child),
		node("ForceResult", child, {succeeds = false}),
		node("RestartOnChange", 'key: "pair", child: Wait(duration: 0.5)', {key = &"lit"}, _upset),
		node("ForEach", each, {array_key = &"trio", item_key = &"other"}),
		node("Decorator", "%s, %s" % [PROBE % "decorator", child]),
	]


func _list_conditions() -> Array:
	var compared := {key = &"zero", comparison = Wary.COMPARE_LESS, value = 5}
	var near := {key = &"far", distance = 3.0, factor = 0.3}
	var worked_out := {expression = "not lit"}
	return [
		_condition("KeyCondition", 'key: "count", comparison: Equal, value: 2', compared),
		_condition("HasTarget"),
		_condition("CanSee"),
		_condition("IsSuspicious"),
		_condition("IsPanicking", "", {}, _panic),
		_condition("OutsideLeash", "", {}, _stray),
		_condition("MayInvestigate", "", {}, _noise_near_an_ally),
		_condition("InRange", "distance: 8", near),
		row("WaryInRange", act.bind("InRange(distance: 5.5)"), {between_surfaces = true}),
		_condition("HasLineOfFire"),
		_condition("UnderFire"),
		_condition("CanReach", "", {}, _chase_to.bind(Vector2(6, 40))),
		row(
			"WaryCanReach",
			act.bind("CanReach(abort: Self, child: Stay())", _chase_to.bind(Vector2(29, 20))),
			{quickly = true}
		),
		_condition("HasCover", "", {}, _take_cover),
		_condition("MayAdvance", "", {}, _fire_from_cover),
		_condition("Expression", 'expression: "lit", keys: ["lit"]', worked_out),
		row("WaryExpression", act.bind('Expression(expression: "visible")'), {keys = [&"visible"]}),
		_condition("Condition", PROBE % "condition"),
	]


func _list_services() -> Array:
	return [
		_service("TrackTarget", "", {distance_key = &"other", in_sight_key = &"other"}),
		_service("AttackRange", "distance: 8", {key = &"other", distance = 2.0}),
		_service("LowHealth", "", {key = &"other", threshold = 0.05}),
		_service("Service", PROBE % "service"),
	]


## The condition must start true and turn false at the upset.
func _condition(kind: String, fields := "", changes := {}, twist := _upset) -> Row:
	var common := {negate = true, abort = Wary.ABORT_SELF}
	return node(kind, "child: Stay(), " + fields, changes.merged(common), twist)


func _service(kind: String, fields := "", changes := {}) -> Row:
	var root := "Stay(services: [%s(jitter: 0, %s)])" % [kind, fields]
	var situation := func(): return act(root, _upset).services[0]
	return complete(kind, situation, changes, {interval = 0.1, jitter = 0.1})


func _upset() -> void:
	after(UPSET, _turn_all_round)


func _turn_all_round() -> void:
	runner.get_blackboard().set_value(&"lit", false)
	runner.get_blackboard().set_value(&"count", 3)
	agent.health_ratio = 0.2
	player.position = stage.at(Vector2(-20, 0))
	agent.return_to_patrol()


## The guard runs for the place that it is next shot from.
func _chase_to(point: Vector2) -> void:
	agent.profile.combat_tree = tree("Repeat(child: ForceResult(child: MoveTo(distance: 1.0)))")
	after(UPSET, player.set_position.bind(stage.at(point)))
	after(UPSET, agent.report_damage.bind(1, player))


func _take_cover() -> void:
	agent.profile.combat_tree = tree('Sequence(children: [TakeCover(key: "self_actor"), Stay()])')


func _fire_from_cover() -> void:
	var hide := 'TakeCover(key: "self_actor")'
	var steps := [hide, "RangedAttack(windup: 0, duration: 0)", hide, "Wait(duration: 0.3)", hide]
	agent.profile.combat_range = 1
	agent.profile.combat_tree = tree("Sequence(children: [%s, Stay()])" % ", ".join(steps))


func _panic() -> void:
	agent.profile.is_civilian = true
	_upset()


func _stray() -> void:
	agent.profile.leash_range = 10
	agent.home_location = stage.at(Vector2(12, 0))
	after(UPSET, func(): agent.home_location = stage.at(Vector2.ZERO))


func _noise_near_an_ally() -> void:
	_upset()
	var other := ally(Vector2(0, 4))
	other.profile = WaryProfile.new()
	other.profile.hearing_enabled = false
	after(UPSET, func(): other.profile.hearing_enabled = true)
	agent.profile.team_enabled = false
	agent.profile.reinforcement_range = 0
	noise(UPSET + 0.1, Vector2(0, 6))

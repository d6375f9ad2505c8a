extends RefCounted
## The profiles, trees, queries and variants in use. Victims have their own, which are meddled with.

const PLAN := """(keys: [
	(name: "count", value_type: Int, value: 0),
	(name: "alarm", value_type: Bool, value: false, shared: true),
	(name: "place", value_type: Position),
	(name: "things", value: [1, 2, 3]),
])"""
const GENERATORS := ["Grid", "Ring", "Donut", "Cone", "Random"]
const QUERY := """(generator: %s, mode: NearBest, tests: [
	DistanceTest(), DirectionTest(purpose: Score, context: Self), SightTest(purpose: Score),
	PathLengthTest(), ReachableTest(), LightTest(), SpacingTest(purpose: Score),
])"""
const THOUGHTS := """(plan: <plan>, root: ReactiveSelector(
	services: [TrackTarget(), AttackRange(), LowHealth(), Service(<service>)],
	children: [
		HasTarget(child: Parallel(children: [
			SetKey(key: "alarm", value: true),
			InRange(distance: 9.0, child: Delay(child: SendEvent(event: "break"))),
			Decorator(<decorator>, child: TimeLimit(child: Task(<task>))),
		])),
		RandomSequence(children: [
			Wait(),
			ForEach(array_key: "things", item_key: "it", child: SetKey(key: "count", value: 1)),
			ForceResult(child: Chance(child: RunLimit(child: Log(message: "{count}")))),
			ForceResult(child: Retry(count: 2, child: Condition(<condition>))),
			Invert(child: Expression(expression: "count < 0", keys: ["count"])),
			CallMethod(method: "get_index", result_key: "count"),
			SetProperty(property: "process_priority", value: 1),
			EmitSignal(signal_name: "editor_state_changed"),
			TimeLimit(duration: 0.3, child: RestartOnChange(key: "count", child: Task(<task>))),
		]),
	],
))"""
const ROAMING := """(plan: <plan>, root: Repeat(child: ForceResult(child: RandomSelector(children: [
	Sequence(children: [
		RunQuery(result_key: "place", query: (
			generator: RingGenerator(),
			tests: [QueryTest(<query_test>)],
		)),
		Background(children: [MoveTo(key: "place"), Face(key: "home_location")]),
		LookAround(),
	]),
	TimeLimit(duration: 5.0, child: SearchArea(key: "home_location")),
	TimeLimit(duration: 5.0, child: RunAway(key: "home_location")),
	TimeLimit(child: MoveDirectly(key: "home_location")),
	ReactiveSequence(children: [OutsideLeash(negate: true), GoToPost()]),
	IsSuspicious(child: MayInvestigate(child: Patrol())),
	Subtree(tree: (root: Heal())),
]))))"""
const FIGHTING := """(root: Repeat(child: Selector(children: [
	CanSee(abort: Both, child: AttackToken(child: Selector(children: [
		InRange(child: MeleeAttack()),
		Cooldown(child: RangedAttack()),
	]))),
	KeyCondition(key: "has_los", negate: true, child: Sequence(children: [
		CallReinforcements(),
		MoveTo(),
	])),
	TimeLimit(child: Stay()),
])))"""
const CHART := """(
	states: [
		(name: "idle", tree: %s),
		(name: "combat", tree: %s),
		(name: "resting", parent: "patrol", tree: (root: Wait(duration: 3.0))),
	],
	transitions: [
		(from: ["idle", "patrol"], to: "resting", event: "break"),
		(from: ["resting"], to: "rest", when: ["behaviour_done"]),
	],
)"""

## Those of bystanders.
var sound_profiles := []

var _odd_profiles := []
var _variants: Array[WaryVariant] = []
var _plan := WaryBlackboardPlan.from_ron(PLAN)
var _tree := WaryTree.from_ron(_expand(THOUGHTS))
var _others := [WaryPalette.new(), WaryPatrolStop3D.new(), WaryPatrolStop2D.new()]


func _init(game: Node):
	for index in 6:
		for profiles in [sound_profiles, _odd_profiles]:
			profiles.append(WaryProfile.new())
			profiles[-1].attack_style = index % 3
			profiles[-1].leash_range = 40.0 * (index % 2)
			profiles[-1].can_fly = index == 5
		_variants.append(WaryVariant.new())
		_variants[-1].aggression = index % 3
		_variants[-1].patrol_style = index % 2
	var chart := WaryStateChart.from_ron(_expand(CHART % [ROAMING, FIGHTING]))
	_odd_profiles[0].chart = chart
	_odd_profiles[1].chart = chart
	for kind in GENERATORS:
		_others.append(WaryQuery.from_ron(QUERY % (kind + "Generator()")))
	_others.append(WaryQuery.from_ron(QUERY % 'GroupGenerator(group: "soak")'))
	for resource in _odd_profiles + _variants + _others + [_plan, _tree]:
		game.subjects.enrol_all(resource)


func profile(is_odd: bool, may_fly: bool) -> WaryProfile:
	return (_odd_profiles if is_odd else sound_profiles)[randi() % (6 if may_fly else 5)]


func blackboard() -> WaryBlackboard:
	var made := WaryBlackboard.new()
	made.plan = _plan
	return made


func runner() -> WaryTreeRunner:
	var made := WaryTreeRunner.new()
	made.tree = _tree
	return made


func selector() -> WaryVariantSelector:
	var made := WaryVariantSelector.new()
	made.variants = _variants.duplicate()
	return made


# `<task>` and the like are the fields of a script node from `support/probes/`.
func _expand(ron: String) -> String:
	var script := 'script: "res://support/probes/$1.gd", properties: {"label": "soak"}'
	return RegEx.create_from_string("<(\\w+)>").sub(ron.replace("<plan>", PLAN), script, true)

extends RefCounted
## One ambush: an attacker stands at its post and shoots every guard that it can.
##
## A guard's clock starts when it is hit. It stops when the attacker is hurt, or when the guard
## leaves the line of fire and stays out of it for a while. No clock may pass [constant LIMIT].

const Dice := preload("../untidy/dice.gd")
const Layout := preload("layout.gd")
const Oracle := preload("oracle.gd")
const Yard := preload("yard.gd")

const LIMIT := 10.0
## Running past a pillar is not getting out of the line of fire.
const STAY_OUT := 2.0
## Long enough to catch a guard that hides and then comes back to be shot.
const DURATION := 30.0
## The attacker looks every few ticks, and fires at every few looks.
const LOOK_TICKS := 6
const LOOKS_PER_SHOT := 5
const STYLES := ["ranged", "melee", "burst", "cover"]
const STANCES := ["aggressive", "defensive", "flanking"]
const WEAPONS := {
	ray = {}, bullet = {speed = 20}, grenade = {speed = 15, gravity = 9.8, blast_radius = 2}
}

## Whether to print what each guard is doing.
var is_traced := false
## Trees to run in place of the stock fights, by style.
var trees := {}
## What was played, in words.
var title: String
var had_shot := false
var was_unreachable := false
var was_hit_back := false
## Whether a clock ran out for a guard that could have done nothing.
var was_hopeless := false
## Empty unless a clock ran out for a guard that had a way out.
var failure := ""

var _seed: int
var _dice: Dice
var _yard: Yard
var _layout: Layout
var _oracle: Oracle
var _style: String
var _attacker: Node
var _guards := []
## By guard: when and where it was first hit, and when the attacker last had a line to it.
var _clocks := {}


func _init(view: Yard.View, of_seed: int) -> void:
	_seed = of_seed
	_dice = Dice.new("ambush", view, of_seed)
	_yard = Yard.new(view)
	# Seeds in a row take each perch in turn, and then each again with the next style.
	var perches := Layout.perches(view)
	var place := of_seed % perches.size()
	_layout = Layout.new(_yard, _dice, perches[place])
	_style = STYLES[(place + floori(float(of_seed) / perches.size())) % STYLES.size()]


## Plays it under a node. Await it.
func play(parent: Node) -> void:
	parent.add_child(_yard)
	await _layout.build()
	_oracle = Oracle.new(_yard, _layout)
	_attacker = _yard.player(_layout.post)
	if _layout.is_dark:
		_attacker.get_node("Target").light_mode = Wary.LIGHT_MANUAL
		_attacker.get_node("Target").light_level = 0.0
	await _add_guards()
	await _yard.ticks(20)
	await _fight()
	_yard.free()


func _add_guards() -> void:
	var stance: String = _dice.pick(STANCES + ["aggressive"])
	var weapon: String = "ray" if _style == "melee" else _dice.pick(WEAPONS.keys() + ["ray"])
	var profile := WaryProfile.new()
	profile.attack_style = STYLES.find(_style)
	profile.combat_tree = trees.get(_style)
	if _layout.guard_mask != Yard.SOLIDS:
		profile.set("shot_mask", _layout.guard_mask)
	for index in _dice.pick([1, 1, 2, 4]):
		var heading := Vector3.RIGHT.rotated(Vector3.UP, _dice.angle())
		var guard := _yard.guard(_start(index == 0), heading, profile)
		guard.get_agent().get_blackboard().set_value(&"combat_stance", STANCES.find(stance))
		if WEAPONS[weapon]:
			guard.set("projectile", _yard.projectile(WEAPONS[weapon]))
		if is_traced:
			guard.attack_requested.connect(_trace_attack.bind(guard))
		_guards.append(guard)
		await _yard.ticks(1)
	var words := [_layout.perch, " (dark)" if _layout.is_dark else "", _layout.post, _guards.size()]
	title = "seed %d: " % _seed + "%s%s at %.1v, %d " % words + " ".join([_style, stance, weapon])


## The first guard starts in the line of fire, if the post has one to anywhere.
func _start(is_first: bool) -> Vector3:
	var found := Vector3.ZERO
	for attempt in 300:
		var place := _layout.any_place()
		if _yard.has_room(place, 0.3) and _layout.is_in_play(place):
			found = place
			if not is_first or _oracle.is_exposed(place):
				break
	return found


func _fight() -> void:
	var is_loud := _dice.chance(0.5)
	# Otherwise it keeps to one guard for as long as it can.
	var sprays := _dice.chance(0.5)
	var health: WaryHealth = _attacker.get_node("Health")
	var bodies: Array[RID] = [_attacker.get_rid()]
	bodies.append_array(_guards.map(func(guard): return guard.get_rid()))
	for look in roundi(DURATION * 60 / LOOK_TICKS):
		var now := look * LOOK_TICKS / 60.0
		var fires := look % LOOKS_PER_SHOT == 0
		if health.health < health.max_health:
			health.heal(health.max_health)
			was_hit_back = true
			_clocks.clear()
		for guard in _guards:
			if guard not in _clocks and not (fires and (sprays or _clocks.is_empty())):
				continue
			if _oracle.can_shoot(guard, bodies.filter(func(it): return it != guard.get_rid())):
				if _is_out_of_time(guard, now):
					return
				if fires:
					_shoot(guard, is_loud)
			elif guard in _clocks and now - _clocks[guard].exposed_at >= STAY_OUT:
				_clocks.erase(guard)
		if is_traced and fires:
			_trace(now)
		await _yard.ticks(LOOK_TICKS)


func _shoot(guard: Node, is_loud: bool) -> void:
	if not had_shot:
		had_shot = true
		was_unreachable = not _oracle.can_walk_to_attacker(_yard.where(guard))
	guard.apply_damage(1.0, _attacker)
	if is_loud:
		_yard.noise(_attacker, _layout.post, &"gunshot")


## Notes that a guard is in the line of fire, and gives the verdict if it has been for too long.
func _is_out_of_time(guard: Node, now: float) -> bool:
	var clock: Dictionary = _clocks.get_or_add(guard, {hit_at = now, place = _yard.where(guard)})
	clock.exposed_at = now
	if now - clock.hit_at <= LIMIT:
		return false
	var way_out := _oracle.way_out(clock.place, _style == "melee")
	if not way_out:
		# It is judged afresh from where it now is.
		was_hopeless = true
		_clocks.erase(guard)
		return false
	var words := [title, guard.name, clock.hit_at, clock.place, way_out, _describe(guard)]
	failure = "%s\n    %s, shot since %.1f s at %.1v, could have %s\n    %s" % words
	return true


func _trace(now: float) -> void:
	for guard in _guards:
		var clock := "%4.1f" % (now - _clocks[guard].hit_at) if guard in _clocks else "   -"
		print("%4.1f %s %s %s" % [now, guard.name, clock, _describe(guard)])


func _trace_attack(_target: Node, attack: Object, guard: Node) -> void:
	var aim := _yard.place_of(attack.aim_point) - _layout.post
	print("     %s attacks, aiming at %.2v from the post" % [guard.name, aim])


func _describe(guard: Node) -> String:
	var agent: Node = guard.get_agent()
	var rows: Array = ClassDB.class_call_static("WaryProbe", "inspect", agent).tree
	var running := rows.filter(func(row): return row.running)
	var sight := "sees" if agent.can_see_target() else "blind"
	var doing: String = running[-1].path if running else ""
	return "%.1v %s %s %s" % [_yard.where(guard), agent.get_state_name(), sight, doing]

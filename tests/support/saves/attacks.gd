extends "res://support/saves/level.gd"
## A shot, a swing and a burst, each in its windup, and a guard who waits for the burst's token.
## Each tree attacks once and then stays, so that a lost or repeated blow shows.

const ATTACKS := {
	"Ranged": "RangedAttack(deviation: 0, damage: 7, windup: 1.5, duration: 2)",
	"Melee": "MeleeAttack(reach: 1.5, damage: 11, windup: 1.5, duration: 2)",
	"Burst":
	"""AttackToken(child: Repeat(count: 3, child: Sequence(children: [
		RangedAttack(deviation: 0, damage: 5, windup: 0.5, duration: 0.7), Wait(duration: 0.1),
	])))""",
}


func _ready():
	for title in ATTACKS:
		var centre := Vector2(80 * agents.size(), 0)
		room(title, centre)
		guard(title, centre, Body.ENEMY, {combat_tree = once(ATTACKS[title])})
		player(title + "Foe", centre + Vector2(1.3 if title == "Melee" else 6.0, 0), 1)
	var retry := once("Retry(child: RangedAttack(deviation: 0))")
	guard("Waiter", where("Burst") + Vector2(0, 3), Body.PHYSICS, {combat_tree = retry})


func once(attack: String) -> WaryTree:
	return tree("Sequence(children: [%s, Stay()])" % attack)


func arrange():
	for title in ATTACKS:
		health(title).apply_damage(1, get_node(title + "Foe"))
	await ticks(20)
	health("Waiter").apply_damage(1, $BurstFoe)
	await ticks(40)


func facts():
	var found := {
		"Waiter fights": agents.Waiter.get_state() == Wary.STATE_COMBAT,
		"Waiter has had no token": emitted("Waiter", "attack_started").is_empty(),
	}
	for title in ATTACKS:
		var blows := 1 if title == "Burst" else 0
		found[title + " winds up"] = (
			agents[title].is_attacking()
			and emitted(title, "attack_started").size() == blows + 1
			and emitted(title, "attack_requested").size() == blows
		)
	return found

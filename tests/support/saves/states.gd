extends "res://support/saves/level.gd"
## A guard in each state, on the stock trees. Each has a room, out of the others' sight and hearing.

const GUARDS := {
	"Idle": [&"idle", Body.PHYSICS],
	"Patrol": [&"patrol", Body.ENEMY],
	"Suspicious": [&"suspicious", Body.PHYSICS],
	"Alerted": [&"alerted", Body.GLIDER],
	"Ranged": [&"combat", Body.ENEMY],
	"Melee": [&"combat", Body.ENEMY],
	"Burst": [&"combat", Body.ENEMY],
	"Searching": [&"searching", Body.GLIDER],
	"Fleeing": [&"fleeing", Body.ENEMY],
	"Healing": [&"fleeing", Body.PHYSICS],
	"Disabled": [&"disabled", Body.PHYSICS],
	"Dead": [&"disabled", Body.ENEMY],
}
const STYLES := {"Melee": Wary.ATTACK_MELEE, "Burst": Wary.ATTACK_BURST}
const FIGHTERS := ["Ranged", "Melee", "Burst"]


func centre(title: String) -> Vector2:
	var index := GUARDS.keys().find(title)
	return Vector2(index % 4, floor(index / 4.0)) * 80


func _ready():
	for title in GUARDS:
		room(title, centre(title), [Vector2i(1, 1), Vector2i(1, 4)])
		var settings := {attack_style = STYLES.get(title, Wary.ATTACK_RANGED), heal_time = 8.0}
		settings.sight_enabled = title != "Alerted"
		stock_guard(title, centre(title), GUARDS[title][1], settings)
	for title in FIGHTERS + ["Fleeing", "Healing"]:
		player(title + "Foe", centre(title) + Vector2(5, 0))
	player("AlertedFoe", centre("Alerted") + Vector2(11, 11))
	var stops := [Vector2.ZERO, Vector2(10, 0), Vector2(10, 8)]
	$Patrol.patrol_path = route("Route", stops.map(func(it): return it + centre("Patrol")), 0.5)


func arrange():
	for title in FIGHTERS:
		health(title).apply_damage(15, get_node(title + "Foe"))
	health("Healing").apply_damage(80, $HealingFoe)
	health("Dead").apply_damage(100, null)
	agents.Disabled.active = false
	await ticks(240)
	health("Searching").apply_damage(10, null)
	agents.Suspicious.start_investigation(at(centre("Suspicious") + Vector2(9, -9)))
	await ticks(30)
	health("Fleeing").apply_damage(80, $FleeingFoe)
	await ticks(20)
	agents.Alerted.set_target($AlertedFoe)
	await ticks(20)


func facts():
	var found := {
		"one is dead": health("Dead").is_dead() and not health("Disabled").is_dead(),
		"one heals": agents.Healing.is_healing(),
		"one attacks": FIGHTERS.any(func(title): return agents[title].is_attacking()),
	}
	for title in GUARDS:
		found[title + " is in its state"] = agents[title].get_state_name() == GUARDS[title][0]
	for title in ["Patrol", "Suspicious", "Fleeing"]:
		found[title + " is under way"] = plan(get_node(title).velocity).length() > 1
	return found

extends "../guards.gd"
## Zones, disguises and crimes, and the settings of civilians and followers.

const NEAR := Vector2(4, 0)
const CIVILIAN := {is_civilian = true, reaction_time = 0.0}

var _zone: Node


func is_live() -> bool:
	return true


func list_rows() -> Array:
	var size := func(): return _zone.size / 100
	var zone := {size = size, allowed_disguises = PackedStringArray(), enabled = false}
	var guard := {zones_enabled = false, sees_through = PackedStringArray(["waiter"])}
	var flight := CIVILIAN.merged({flee_distance = 2.0})
	return [
		row("WaryZone", _party, zone),
		row("WaryZone", _gatecrasher, {kind = Wary.ZONE_PUBLIC}),
		row("WaryTarget", _party, {disguise = &"chef", suspicion = 1.0}),
		row("WaryProfile", _party, guard),
		row("WaryProfile", _loiterer, {scrutiny_range = 1.0}),
		row("WaryProfile", _trespasser, {trespass_time = 0.3}),
		row("WaryProfile", _theft, {crime_memory_time = 0.1, is_civilian = true}),
		row("WaryProfile", _robbery, {outfit = &"chef"}),
		row("WaryEvidence", _naked_body, {missing_disguise = &"waiter"}),
		row("WaryProfile", _witness, {report_range = 1.0}, CIVILIAN),
		row("WaryProfile", _gunman, {panic_time = 0.5}, flight),
		row("WaryProfile", _stampede, {panic_range = 0.0}, CIVILIAN),
		row("WaryAgent", _stray, {leader = func(): return player}),
		row("WaryEnemy", _stray_enemy, {leader = func(): return player}),
		row("WaryProfile", _follower, {follow_distance = 5.0}),
		row("WaryProfile", _ambush, {holds_fire = true}, {faction = &"player"}),
	]


func _party() -> void:
	sighting(NEAR, 0.8)
	target.disguise = &"waiter"
	_zone = stage.put(stage.make("WaryZone"), Vector2(3, 0))
	_zone.allowed_disguises = ["waiter"]


func _gatecrasher() -> void:
	_party()
	target.disguise = &""


func _loiterer() -> void:
	_party()
	target.suspicion = 1.0


func _trespasser() -> void:
	_gatecrasher()
	_zone.kind = Wary.ZONE_TRESPASSING
	duration = 2.0


func _theft() -> void:
	_party()
	after(0.1, Wary.report_crime.bind(player, &"theft"))
	witness.watch("its crimes", func(): return agent.get_known_crimes().size())


func _robbery() -> void:
	_party()
	after(0.1, agent.knock_out.bind(5))
	after(0.2, target.take_disguise.bind(agent.get_parent()))
	witness.watch("the disguise", target.get_disguise)


func _naked_body() -> void:
	_party()
	stage.put(stage.make("WaryEvidence"), Vector2(3, 1)).kind = Wary.EVIDENCE_BODY
	witness.watch("its crimes", func(): return agent.get_known_crimes().size())


func _witness() -> void:
	_theft()
	stage.guard(Vector2(8, 9))
	duration = 2.0


func _gunman() -> void:
	post(3.0)
	noise(0.1, NEAR, &"gunshot")


func _stampede() -> void:
	post(1.5)
	after(0.1, ally(NEAR).set_state.bind(Wary.STATE_FLEEING))


func _stray() -> void:
	post(1.5)
	admit(Vector2(-6, 0))


func _stray_enemy() -> Node:
	_stray()
	var enemy := stage.put(stage.character("WaryEnemy"), Vector2(0, 3))
	witness.watch("the enemy", enemy.get_position)
	return enemy


func _follower() -> void:
	_stray()
	agent.leader = player


func _ambush() -> void:
	_follower()
	player.position = stage.at(Vector2(-1.5, 0))
	after(0.3, stage.guard.bind(Vector2(7, 0)))

extends "../guards.gd"
## WaryProfile.

const SIGHT := {
	faction = &"player",
	sight_enabled = false,
	sight_range = 5.0,
	detection_time = 3.0,
	suspicious_threshold = 0.1,
	alerted_threshold = 0.4,
	combat_threshold = 0.8,
	aggression_range = 3.0,
}
const CONE := {field_of_view = 60.0, focus_angle = 110.0, peripheral_factor = 1.0}
const TEAM := {team_enabled = false, team_range = 3.0, team_delay = 0.8, team_error = 0.0}
const MEMORY := {target_memory_time = 1.0, threat_memory_time = 1.0, point_memory_time = 0.2}
const NOISE := {
	hearing_enabled = false,
	hearing_sensitivity = 0.2,
	reaction_time = 0.1,
	investigate_speed = 1.0,
	suspicion_range = 2.0,
	look_around_time = 0.3,
	turn_speed = 90.0,
	acceleration = 1.0,
}
const SEARCH := {search_speed = 1.0, search_duration = 0.2, search_radius = 3.0}
const HASTY := {reaction_time = 0.0, look_around_time = 0.2, trick_limit = 1}
const TRICKS := {trick_limit = 0, trick_memory_time = 0.1}
const SHOTS := {
	damage_enabled = false,
	attack_style = Wary.ATTACK_MELEE,
	attack_damage = 25.0,
	attack_interval = 0.7,
	attack_windup = 0.1,
	attack_duration = 0.4,
	attack_animation = &"wave",
	aim_deviation = 30.0,
	combat_range = 3.0,
}
const BURSTS := {attack_style = Wary.ATTACK_BURST, attack_duration = 0.3, burst_shots = 2}
const COVER := {
	attack_style = Wary.ATTACK_COVER, attack_interval = 0.1, burst_shots = 1, magazine_size = 1
}
const FLIGHT := {
	flee_health = 0.1, flee_distance = 6.0, heal_amount = 0.1, heal_time = 1.0, flee_cooldown = 0.1
}


func is_live() -> bool:
	return true


func list_rows() -> Array:
	return _list_senses() + _list_conduct() + _list_fights() + _list_behaviours()


func _list_senses() -> Array:
	var calming := {alert_hold_time = 0.2}
	return [
		_row(sighting.bind(AHEAD, 2.0), SIGHT),
		_row(sighting.bind(Vector2(5, 5)), CONE),
		_row(sighting, {vertical_field_of_view = 5.0}).only("3D"),
		_row(sighting.bind(BEHIND), {proximity_range = 6.0, hunt_enabled = true}),
		_row(sighting_in_dim_light, {darkness_threshold = 0.5}),
		_row(_sighting_through_a_wall, {occlusion_mask = 4}),
		_row(_retreat, {lose_sight_range = 21.0}),
		_row(_dash, {look_interval = 1.0}),
		_row(clue, {evidence_enabled = false}),
		_row(bump, {touch_enabled = false}),
		_row(sighting_with_an_ally, TEAM),
		_row(_glimpse, {alert_hold_time = 0.4, alert_decay = 0.05}, calming),
		_row(_sighting_after_a_fight, {wary_time = 0.1, wary_factor = 3.0}),
		_row(recollection, MEMORY),
	]


func _list_conduct() -> Array:
	return [
		_row(patrol, {patrol_speed = 1.0}),
		_row(errand, {arrival_distance = 1.5}),
		_row(_errand_over_a_kerb, {step_height = 0.1}).only("3D"),
		_row(_crossing, {avoidance_enabled = false}),
		_row(_errand_to_another_layer, {navigation_layers = 3}),
		_row(hearing.bind(&"run", 2.5), NOISE),
		_row(hearing.bind(&"gunshot", 2.5), SEARCH),
		_row(_repeated_noise, TRICKS, HASTY),
		_row(_repeated_noise, {bark_interval = 0.1}, HASTY.merged({trick_limit = 0}, true)),
	]


func _list_fights() -> Array:
	return [
		_row(_fight_with_animations, SHOTS),
		_row(fight.bind(Vector2(16, 0)), {combat_speed = 2.0, leash_range = 1.0}),
		_row(fight, {melee_range = 4.0}, {attack_style = Wary.ATTACK_MELEE}),
		_row(fight.bind(Vector2(6, 0), 3.0), {burst_shots = 1, burst_cooldown = 0.1}, BURSTS),
		_row(_fight_near_an_ally, {reinforcement_range = 5.0, call_delay = 0.1}),
		_row(_fight_through_a_pane, {shot_mask = 4}),
		_row(_fight_with_a_projectile, {aim_lead = 0.0}),
		_row(_fight_from_cover, {magazine_size = 2, reload_time = 0.1}, COVER),
		_row(_fight_from_cover, {crouch_height = 0.0}, COVER).only("3D"),
		_row(_escape, {lost_target_timeout = 0.3}),
		_row(_rout, FLIGHT, {flee_distance = 3.0, heal_time = 0.3}),
	]


func _list_behaviours() -> Array:
	var gaze := ron(WaryTree, "root: LookAround()")
	var chart := 'states: [(name: "idle", tree: (root: LookAround()))]'
	return [
		_row(post.bind(0.5), {idle_tree = gaze, chart = ron(WaryStateChart, chart)}),
		_row(patrol, {patrol_tree = gaze}),
		_row(hearing, {suspicious_tree = gaze}),
		_row(hearing.bind(&"gunshot"), {searching_tree = gaze}),
		_row(sighting.bind(Vector2(3, 0), 1.5), {alerted_tree = gaze, combat_tree = gaze}),
		_row(_rout, {fleeing_tree = gaze}),
	]


func _row(situation: Callable, changes: Dictionary, base := {}) -> Row:
	return row("WaryProfile", situation, changes, base)


func _sighting_through_a_wall() -> void:
	sighting()
	stage.wall(Rect2(4, -2, 1, 4))


func _retreat() -> void:
	sighting(Vector2(18, 0), 1.0)
	after(0.3, player.set_position.bind(stage.at(Vector2(23, 0))))


func _dash() -> void:
	sighting(BEHIND * 3, 0.8)
	after(0.3, player.set_position.bind(stage.at(AHEAD)))


func _glimpse() -> void:
	sighting(AHEAD, 1.0)
	vanish(0.3)


func _sighting_after_a_fight() -> void:
	fight(AHEAD, 1.0)
	after(0.2, agent.return_to_patrol)


func _crossing() -> void:
	errand(Vector2(4, 0))
	ally(Vector2(2, 0.1))


func _errand_over_a_kerb() -> void:
	errand(Vector2(4, 0))
	stage.wall(Rect2(1.5, -3, 1, 6))
	stage.get_child(-1).position.y = -2.7


func _errand_to_another_layer() -> void:
	duration = 2.0
	field([Rect2(-5, -5, 7, 10)])
	field([Rect2(2, -5, 7, 10)], 2)
	agent = stage.guard(Vector2.ZERO)
	send(Vector2(5, 0))


func _repeated_noise() -> void:
	hearing(&"run", 3.5, Vector2(2, 0))
	noise(2.5, Vector2(4, 0))


func _fight_with_animations() -> void:
	fight()
	animate()


func _fight_near_an_ally() -> void:
	fight()
	ally(Vector2(-15, 0))


func _fight_through_a_pane() -> void:
	fight()
	stage.wall(Rect2(3, -2, 0.1, 4))
	stage.get_child(-1).collision_layer = 4


func _fight_with_a_projectile() -> WaryProfile:
	var enemy := armed_enemy()
	enemy.profile = WaryProfile.new()
	throughout(func(time): player.position = stage.at(Vector2(6, 2 * time)))
	return enemy.profile


func _fight_from_cover() -> void:
	fight(Vector2(6, 0), 5.0)
	if not is_flat:
		slab(Vector3(1, 0.6, 0), Vector3(0.2, 1.2, 4))


func _escape() -> void:
	fight()
	vanish(0.3)


func _rout() -> void:
	fight(Vector2(6, 0), 4.0)
	vanish(0.3)
	after(0.2, func(): agent.health_ratio = 0.2)
	after(3.5, agent.report_damage.bind(1, player))

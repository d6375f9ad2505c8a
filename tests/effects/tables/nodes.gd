extends "../guards.gd"
## Agents and their components, targets, routes, fixtures, the ready enemy and variants.


func is_live() -> bool:
	return true


func list_rows() -> Array:
	return _list_agents() + _list_components() + _list_targets() + _list_level() + _list_variants()


func _list_agents() -> Array:
	var blind := ron(WaryProfile, "sight_enabled: false")
	var route := stage.get_node.bind("Route")
	var body := {
		movement = Wary.MOVEMENT_NONE, facing = Wary.FACING_UPRIGHT, use_model_front = true
	}
	var post_keeping := {patrol_path = route, home_location = stage.at(Vector2(0, 3))}
	return [
		row("WaryAgent", sighting, {profile = blind, active = false}),
		row("WaryAgent", _post_by_a_route, post_keeping),
		row("WaryAgent", _errand_with_a_body, body),
		row("WaryAgent", _gradual_errand, {physics_range = 5.0}),
		row("WaryEnemy", _enemy, {profile = blind, patrol_path = route}),
		row("WaryEnemy", armed_enemy, {projectile = null}),
		(
			row("WaryProjectile", _projectile, {speed = 5.0, blast_radius = 3.0, lifetime = 0.1})
			. at_spawn()
		),
		row("WaryProjectile", _projectile, {gravity = 9.0}).only("3D").at_spawn(),
		row("WaryEnemy", _enemy_in_a_fight, {deals_damage = false, corpse_time = 0.1}),
	]


func _list_components() -> Array:
	var slow := ron(WaryProfile, "detection_time: 3.0")
	var jumpy := ron(WaryProfile, "suspicious_threshold: 0.1")
	var forgetful := ron(WaryProfile, "target_memory_time: 1.0")
	var restless := ron(WaryProfile, "idle_tree: (root: LookAround())")
	return [
		row("WaryPerception", unprofiled.bind(sighting), {profile = slow, sight_enabled = false}),
		row("WaryPerception", hearing, {hearing_enabled = false}),
		row("WaryPerception", fight, {damage_enabled = false}),
		row("WaryPerception", bump, {touch_enabled = false}),
		row("WaryPerception", sighting_with_an_ally, {team_enabled = false}),
		row("WaryAlert", unprofiled.bind(sighting), {profile = jumpy}),
		row("WaryMemory", unprofiled.bind(recollection), {profile = forgetful}),
		row("WaryStateMachine", unprofiled.bind(sighting), {profile = restless}),
		row("WaryHealth", _wound, {max_health = 40.0}),
	]


func _list_targets() -> Array:
	var looks := {faction = &"guards", visibility = 0.5, sample_points = [^"../Hat"]}
	var steps := {footsteps_enabled = false, walk_noise_speed = 4.0, run_noise_speed = 2.0}
	return [
		row("WaryTarget", _sighting_of_a_hat, looks),
		row("WaryTarget", sighting_in_dim_light, {light_mode = Wary.LIGHT_FULL, light_level = 0.8}),
		row("WaryTarget", _stroll, steps, {footsteps_enabled = true}),
		row("WaryTarget", _brawl, {attack_tokens = 1}),
	]


func _list_level() -> Array:
	var route := {mode = Wary.PATROL_PING_PONG, wait_time = 0.5, stops = _list_stops}
	var stop := {wait_time = 0.1, look_direction = stage.at(Vector2(0, -1)), animation = &"wave"}
	var small = Vector2.ONE * Stage.SCALE if is_flat else Vector3(1, 4, 1)
	var smoke := {size = small, round = true, opacity = 0.1}
	var shade := {opacity = 0.0, overrides_light = true, light_level = 0.4}
	return [
		row("WaryPatrolPath", patrol.bind(5.0, 0.0), route),
		row("WaryPatrolStop", _patrol_with_a_stop, stop),
		row("WaryEvidence", clue, {kind = Wary.EVIDENCE_DOOR, active = false}),
		row("WaryVolume", _volume.bind(Vector2(4, 1)), smoke, {opacity = 0.2}),
		row("WaryVolume", _volume.bind(AHEAD), {overrides_light = false, light_level = 0.9}, shade),
	]


func _list_variants() -> Array:
	var manners := {attack_pattern = Wary.STANCE_DEFENSIVE, aggression = Wary.AGGRESSION_RECKLESS}
	var habits := {patrol_style = Wary.PATROL_STYLE_STATIONARY, overrides = {patrol_speed = 1.0}}
	var drawn := {variants = _list_paces, seed = 1}
	var selection := {variants = _list_paces.bind([0.5]), seed = 2}
	return [
		row("WaryVariant", _varied.bind(fight.bind(Vector2(12, 0))), manners),
		row("WaryVariant", _varied.bind(patrol), habits),
		row("WaryVariant", _favourite, {weight = 0.0}).at_spawn(),
		row("WaryVariantSelector", patrol, selection, drawn).at_spawn(),
	]


func _list_stops() -> Array:
	var stop := stage.make("WaryPatrolStop")
	stop.wait_time = 1.0
	return [stop, stop]


## Variants that patrol at these speeds.
func _list_paces(speeds := [1.0, 1.5, 2.0, 2.5, 3.0, 3.5]) -> Array:
	var variants := []
	for speed in speeds:
		variants.append(WaryVariant.new())
		variants[-1].overrides = {patrol_speed = speed}
	return variants


func _post_by_a_route() -> void:
	post(0.5)
	stage.route(SQUARE, 0.0).name = "Route"


func _errand_with_a_body() -> void:
	errand()
	witness.watch("the body", agent.get_parent().get_rotation)


# Beyond the range, the real velocity follows the body's gathering speed in coarser steps.
func _gradual_errand() -> void:
	errand(Vector2(-4, 0))
	agent.profile.acceleration = 2.0
	witness.watch("the real velocity", agent.get_parent().get_real_velocity)


func _enemy() -> Node:
	field()
	admit(Vector2(5, 0))
	stage.route(SQUARE, 0.0).name = "Route"
	var enemy := stage.put(stage.make("WaryEnemy"), Vector2.ZERO)
	if is_flat:
		enemy.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	else:
		enemy.rotation.y = -PI / 2
	return enemy


func _enemy_in_a_fight() -> void:
	var enemy := _enemy()
	duration = 1.5
	attach(WaryHealth.new(), player)
	after(0.1, enemy.apply_damage.bind(1, player))
	after(1.0, enemy.apply_damage.bind(1000, player))


## The root of the scene that an enemy fires, at one player who has another beside it.
func _projectile() -> Node:
	var enemy := armed_enemy()
	var root := attach(stage.make("WaryProjectile"), stage)
	attach(WaryHealth.new(), stage.player(Vector2(6, 2)))
	var load_it := func():
		var scene := PackedScene.new()
		scene.pack(root)
		enemy.projectile = scene
	after(0.05, load_it)
	return root


func _wound() -> void:
	sighting(BEHIND)
	after(0.1, part("WaryHealth").apply_damage.bind(50, player))


func _sighting_of_a_hat() -> void:
	sighting()
	stage.put(stage.make("Marker"), Vector2(-4, 0), player).name = "Hat"
	if not is_flat:
		player.rotation.y = 0


func _stroll() -> void:
	sighting(Vector2(-3, -2), 1.2)
	throughout(func(time): player.position = stage.at(Vector2(-3, 3 * time - 2)))


func _brawl() -> void:
	fight()
	after(0.1, stage.guard(Vector2(0, 2)).report_damage.bind(1, player))


func _patrol_with_a_stop() -> Resource:
	patrol(2.0, 0.5)
	animate()
	var stop := stage.make("WaryPatrolStop")
	agent.patrol_path.stops = [stop, stop]
	return stop


func _volume(point: Vector2) -> void:
	sighting()
	target.light_mode = Wary.LIGHT_SCENE
	stage.put(stage.make("WaryVolume"), point)


func _varied(situation: Callable) -> WaryVariant:
	situation.call()
	var variant := WaryVariant.new()
	part("WaryVariantSelector").variants = [variant]
	return variant


func _favourite() -> WaryVariant:
	patrol()
	var variants := _list_paces([1.0, 3.0])
	variants[0].weight = 1000.0
	part("WaryVariantSelector").variants = variants
	return variants[0]

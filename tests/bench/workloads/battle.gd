extends "res://bench/workload.gd"
## Two factions stand mingled over the level, and turn hostile in one tick. Nobody moves or turns,
## so what the benchmark's own rays find in plain view stays there.

## Plain view keeps this far inside the range and the cone, clear of their edges.
const MARGIN := 0.9
const BODY_HEIGHTS: Array[float] = [0.2, 1.0, 1.7]

var _squad := Squad.new(Level.new(), GUARDS)


func _init():
	description = "%d guards against %d" % [GUARDS / 2, GUARDS / 2]


func run():
	_squad.movement = Wary.MOVEMENT_NONE
	await enter(_squad.level)
	Wary.set_relation(&"red", &"blue", Wary.RELATION_NEUTRAL)
	var agents := _squad.add_agents(add_holder())
	var red := _enlist(agents.slice(0, GUARDS / 2), &"red")
	var blue := _enlist(agents.slice(GUARDS / 2), &"blue")
	await ticks(WARM_UP_TICKS)
	var pairs := _pairs(red, blue) + _pairs(blue, red)
	var is_seen := func(pair): return pair.eyes.can_see(pair.hostile)
	if not require(pairs and not pairs.any(is_seen), "there is nothing new for the guards to see"):
		return
	Wary.set_relation(&"red", &"blue", Wary.RELATION_HOSTILE)
	var seconds := await seconds_until(pairs, is_seen, 3.0)
	var times := await time_ticks(300)
	var figures := [pairs.size(), percentile(seconds, 50), percentile(seconds, 99)]
	print("  %d have a hostile in plain view; half see it in %.2f s, 99 %% in %.2f s" % figures)
	print("  ms a tick in the fight: mean %.3f, p99 %.3f" % [mean(times), percentile(times, 99)])
	report_at_most("the last to see its nearest hostile", seconds.max(), 0.25, " s")


func _enlist(agents: Array[WaryAgent3D], faction: StringName) -> Array[WaryAgent3D]:
	var profile: WaryProfile = _squad.profile.duplicate()
	profile.faction = faction
	for agent in agents:
		agent.profile = profile
		agent.get_parent().add_child(WaryTarget3D.new())
	return agents


## The eyes of each guard that has a hostile in plain view, with the nearest such hostile.
func _pairs(guards: Array[WaryAgent3D], hostiles: Array[WaryAgent3D]) -> Array[Dictionary]:
	var pairs: Array[Dictionary] = []
	for guard in guards:
		var eyes := guard.get_perception()
		var eye := eyes.get_eye_transform()
		var in_view := hostiles.filter(func(it): return _is_in_plain_view(eye, it.global_position))
		var distances := in_view.map(func(it): return it.global_position.distance_to(eye.origin))
		if in_view:
			var nearest: WaryAgent3D = in_view[distances.find(distances.min())]
			pairs.append({eyes = eyes, hostile = nearest.get_parent()})
	return pairs


func _is_in_plain_view(eye: Transform3D, feet: Vector3) -> bool:
	var offset := (feet - eye.origin).slide(Vector3.UP)
	var half_angle := deg_to_rad(_squad.profile.field_of_view / 2)
	if offset.length() > MARGIN * _squad.profile.sight_range:
		return false
	if offset.angle_to(-eye.basis.z) > MARGIN * half_angle:
		return false
	for height in BODY_HEIGHTS:
		# A body's width of clear rays: a glimpse past a wall's end is not plain view.
		for aside in [-Squad.RADIUS, 0.0, Squad.RADIUS]:
			var point: Vector3 = feet + Vector3.UP * height + eye.basis.x * aside
			var ray := PhysicsRayQueryParameters3D.create(eye.origin, point)
			if level.get_world_3d().direct_space_state.intersect_ray(ray):
				return false
	return true

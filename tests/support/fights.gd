extends "res://support/trees.gd"
## A scenario with builders for fights.

const AHEAD := Vector3(0, 0, -6)


## Simulated seconds since the engine started.
func now() -> float:
	return float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second


## Puts an agent straight into a fight.
func engage(agent: WaryAgent3D, foe: Node3D) -> void:
	await ticks(2)
	agent.report_damage(1, foe)


## Grows by the time of each emission.
func record_times(source: Signal) -> Array:
	var times := []
	source.connect(func(..._arguments): times.append(now()))
	return times


func give_health(body: Node, most := 100.0) -> WaryHealth:
	var health := WaryHealth.new()
	health.max_health = most
	body.add_child(health)
	return health


## A player of animations of these lengths, by name. With `hit` above 0, each has that marker.
func give_animations(body: Node, lengths: Dictionary, hit := 0.0) -> AnimationPlayer:
	var library := AnimationLibrary.new()
	for title in lengths:
		var animation := Animation.new()
		animation.length = lengths[title]
		animation.loop_mode = Animation.LOOP_LINEAR if title == "move" else Animation.LOOP_NONE
		if hit > 0.0:
			animation.add_marker(&"hit", hit)
		library.add_animation(title, animation)
	var made := AnimationPlayer.new()
	made.name = "Animations"
	made.add_animation_library(&"", library)
	body.add_child(made)
	return made


## Whether the physics engine finds nothing between two heads.
func is_in_view(from: Vector3, to: Vector3) -> bool:
	var head := Vector3.UP * 1.5
	var ray := PhysicsRayQueryParameters3D.create(from + head, to + head, WORLD)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()

extends "res://runner/scenario.gd"
## A scenario that plays fights with ready-made enemies, in 3D and in 2D. Guards face +X.

const Stage := preload("res://support/stage.gd")
const GLASS := 4

var stage: Stage


func check(condition, message := "") -> void:
	super(condition, "%s %s" % ["2D" if stage and stage.is_flat else "3D", message])


## Plays a level of its own in each dimension.
func in_both(play: Callable) -> void:
	for is_flat in [false, true]:
		await in_one(is_flat, play)


func in_one(is_flat: bool, play: Callable) -> void:
	stage = Stage.new(is_flat)
	add_child(stage)
	await play.call()
	stage.free()
	await ticks(3)


func enemy(point: Vector2, settings := {}, turn := 0.0) -> Node:
	var made := stage.make("WaryEnemy")
	made.name = "Enemy"
	made.profile = WaryProfile.new()
	for key in settings:
		assert(key in made.profile, "no such setting: " + key)
		made.profile.set(key, settings[key])
	made.collision_layer = Stage.CHARACTERS
	if stage.is_flat:
		made.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		made.rotation = turn
	else:
		made.rotation.y = turn - PI / 2
	return stage.put(made, point)


## A player with more health than a test can take.
func hero(point: Vector2) -> Node:
	var body := stage.player(point)
	var health := WaryHealth.new()
	health.name = "Health"
	health.max_health = 10000
	body.add_child(health)
	return body


func damage_to(body: Node) -> float:
	return 10000 - body.get_node("Health").health


## A wall that stops bodies and not sight.
func pane(area: Rect2) -> Node:
	stage.wall(area)
	var made := stage.get_child(-1)
	made.collision_layer = GLASS
	return made


## A box that stands on the ground, in 3D.
func block(area: Rect2, height: float, bottom := 0.0) -> StaticBody3D:
	var made := stage.crate(area)
	made.get_child(0).shape.size.y = height
	made.get_child(0).position.y = bottom + height / 2
	return made


func state_of(body: Node) -> String:
	return body.get_agent().get_state_name()


func reason(body: Node, target: Node) -> String:
	return body.get_agent().get_perception().explain(target).reason


func place_of(body: Node) -> Vector2:
	return stage.plan(body.global_position)


func inspect(body: Node) -> Dictionary:
	return ClassDB.class_call_static("WaryProbe", "inspect", body.get_agent())


## Whether a ray from a player's eye meets some of an enemy before it meets the level.
func is_exposed(body: Node, shooter: Node) -> bool:
	var space = body.get_world_2d() if stage.is_flat else body.get_world_3d()
	var query := stage.make("PhysicsRayQueryParameters")
	query.exclude = [shooter.get_rid()]
	for height in [0.0] if stage.is_flat else [0.3, 0.8, 1.2, 1.6]:
		query.from = shooter.global_position
		query.to = body.global_position
		if not stage.is_flat:
			query.from.y += 1.6
			query.to.y += height
		if space.direct_space_state.intersect_ray(query).get("collider") == body:
			return true
	return false

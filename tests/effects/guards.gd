extends "table.gd"
## A table with the situations that several classes share. Guards face +X.

const AHEAD := Vector2(8, 0)
const BEHIND := Vector2(-4, 0)
const SQUARE := [Vector2(0, 0), Vector2(2, 0), Vector2(2, 2), Vector2(0, 2)]

var target: Node


func post(seconds: float, point := Vector2.ZERO) -> void:
	duration = seconds
	field()
	agent = stage.guard(point)


func admit(point: Vector2) -> void:
	player = stage.player(point)
	target = player.get_child(1)


## A second guard with the same profile, who faces the other way.
func ally(point: Vector2) -> Node:
	var other := stage.guard(point)
	other.profile = agent.profile
	other.get_parent().call("rotate" if is_flat else "rotate_y", PI)
	return other


## Makes the guard do nothing of its own in any state.
func still() -> void:
	var stay := tree("Stay()")
	for state in ["idle", "suspicious", "alerted", "combat", "searching", "fleeing"]:
		agent.profile.set(state + "_tree", stay)


func noise(seconds: float, point: Vector2, kind := &"run") -> void:
	var source := stage.put(stage.make("Marker"), point)
	var method := "report_noise_2d" if is_flat else "report_noise_3d"
	after(seconds, Callable(Wary, method).bind(source, source.position, kind))


func send(point: Vector2, who: Node = agent) -> void:
	after(0.1, who.move_to.bind(stage.at(point)))


func vanish(seconds: float) -> void:
	after(seconds, func(): target.visibility = 0.0)


## Gives a body animations that last a second, and watches them.
func animate(body: Node = agent.get_parent()) -> AnimationPlayer:
	var library := AnimationLibrary.new()
	for title in [&"wave", &"bow"]:
		var animation := Animation.new()
		var track := animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(track, ^"Arm:rotation")
		animation.track_insert_key(track, 0.0, 1.0 if title == &"wave" else -1.0)
		animation.track_insert_key(track, 1.0, 0.0)
		library.add_animation(title, animation)
	var arm := attach(Node2D.new(), body)
	arm.name = "Arm"
	var animations := attach(AnimationPlayer.new(), body)
	animations.add_animation_library(&"", library)
	witness.watch("%s's arm" % body.name, arm.get_rotation)
	return animations


func sighting(point := AHEAD, seconds := 0.5) -> void:
	post(seconds)
	admit(point)


func sighting_in_dim_light() -> void:
	sighting()
	target.light_mode = Wary.LIGHT_MANUAL
	target.light_level = 0.3


func sighting_with_an_ally() -> void:
	sighting(Vector2(3, 0), 1.6)
	witness.watch("where the ally is sent", ally(Vector2(-6, 0)).get_last_known_location)
	agent.profile.reinforcement_range = 0


func hearing(kind := &"run", seconds := 0.5, point := Vector2(3, 2)) -> void:
	post(seconds)
	noise(0.1, point, kind)


func clue() -> void:
	post(0.6)
	var evidence := stage.put(stage.make("WaryEvidence"), BEHIND)
	after(0.1, evidence.set_position.bind(stage.at(Vector2(4, 0))))


func bump() -> void:
	sighting(Vector2(-0.7, 0))
	agent.profile.proximity_range = 0


func fight(point := Vector2(6, 0), seconds := 1.5) -> void:
	sighting(point, seconds)
	after(0.1, agent.report_damage.bind(1, player))


## A ready enemy that fires a projectile at a player who has health.
func armed_enemy() -> Node:
	duration = 1.5
	field()
	admit(Vector2(6, 0))
	attach(WaryHealth.new(), player)
	var enemy := stage.put(stage.make("WaryEnemy"), Vector2.ZERO)
	if is_flat:
		enemy.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	enemy.projectile = load(
		"res://addons/wary/projectiles/bullet_%s.tscn" % ("2d" if is_flat else "3d")
	)
	after(0.1, enemy.apply_damage.bind(1, player))
	return enemy


func patrol(seconds := 1.5, wait := 0.3) -> void:
	post(seconds)
	agent.patrol_path = stage.route(SQUARE, wait)


func errand(point := Vector2(2, 2)) -> void:
	post(2)
	send(point)


## Has `agent` lay aside its profile, so that a component's counts.
func unprofiled(situation: Callable) -> void:
	situation.call()
	agent.profile = null


func recollection() -> void:
	sighting(BEHIND)
	after(0.1, _remind)


func _remind() -> void:
	var memory: WaryMemory = agent.get_memory()
	memory.remember(player, player.position)
	memory.add_threat(player, 10)
	memory.add_investigation_point(player.position)
	witness.watch("confidence", memory.get_confidence.bind(player))
	witness.watch("threat", memory.get_threat.bind(player))
	witness.watch("points", memory.get_investigation_points)
